#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/support.hpp"

namespace worldtree::test {

struct Health {
    std::int64_t hp = 0;
    std::int64_t max_hp = 0;
};

enum class Mood : std::uint8_t { calm, angry };

struct Profile {
    std::string title;
    Link home;
    Mood mood = Mood::calm;
    bool is_awake = false;
    double speed = 0;
    float scale = 1;
};

inline void define_health(Tree& tree) {
    tree.define_component<Health>("stats", field("hp", &Health::hp),
                                  field("max_hp", &Health::max_hp));
}

inline void define_profile(Tree& tree) {
    tree.define_component<Profile>(
        "profile", field("title", &Profile::title), field("home", &Profile::home),
        field("mood", &Profile::mood), field("is_awake", &Profile::is_awake),
        field("speed", &Profile::speed), field("scale", &Profile::scale));
}

inline void heal_all(Tree& tree) {
    tree.for_each<Health>(
        [](Health& health) { health.hp = std::min(health.hp + 1, health.max_hp); });
}

struct ComponentFixture : SingleRoomFixture {
    ComponentFixture() {
        define_health(tree);
        define_profile(tree);
    }

    Actor add_creature(std::string_view name, std::int64_t hp = 5) const {
        const Actor creature = room.add<Actor>(name);
        creature.set_component(Health{hp, 10});
        return creature;
    }

    /// The names of the nodes that a pass visits, joined without a separator.
    template <class... Arguments, class... Source>
    std::string list_visited(const Source&... source) const {
        std::string names;
        tree.for_each<Arguments..., const Health>(
            source..., [&](const Node& node, const Health&) { names += node.name(); });
        return names;
    }
};

}  // namespace worldtree::test
