#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "support/support.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {

using namespace std::chrono_literals;

inline constexpr std::int64_t max_integer = std::numeric_limits<std::int64_t>::max();
inline constexpr std::int64_t min_integer = std::numeric_limits<std::int64_t>::min();

/// A cellar with `@hero` in it, whose attack is 100.
struct HeroFixture : SingleRoomFixture {
    Actor hero = room.add<Actor>("hero");

    HeroFixture() {
        hero.set_label("hero");
        hero.set("attack", 100);
    }
};

inline Modifier make_attack_modifier(Op op, Value value, Reach reach = Reach::self) {
    return {.stat = "attack", .op = op, .value = std::move(value), .reach = reach};
}

/// Adds an item to `parent` that has `modifier` under the source `name`.
inline Item add_gear(const Node& parent, std::string_view name, const Modifier& modifier,
                     std::string_view compartment = inside) {
    const Item gear = parent.add<Item>(name, compartment);
    gear.set_modifiers(name, {modifier});
    return gear;
}

// These return a none `Value` for an absent property, which prints better than an optional.
inline Value get_stored(const Node& node, const Key& key) {
    return node.get(key).value_or(Value());
}
inline Value get_attack(const Node& node) { return node.stat("attack").value_or(Value()); }

/// Saves `tree` to a temporary file and returns the loaded copy.
inline Tree save_and_reload(const Tree& tree) {
    const TemporaryDirectory directory;
    Store::create(directory / "world.db").save(tree);
    return Store::read(directory / "world.db");
}

/// Runs `function` in a transaction, and rolls it back.
inline void run_and_roll_back(Tree& tree, const std::function<void()>& function) {
    struct ForcedRollback {};
    try {
        tree.transact([&] {
            function();
            throw ForcedRollback();
        });
    } catch (const ForcedRollback&) {
        return;
    }
}

}  // namespace worldtree::test
