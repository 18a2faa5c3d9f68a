#include <vector>

#include "system_rows.hpp"
#include "worldtree/store.hpp"
#include "worldtree/worldtree.hpp"

namespace worldtree::bench {
namespace {

class WorldtreeCreatures {
public:
    using Handle = Node;

    WorldtreeCreatures(std::size_t room_count, std::size_t guild_count) {
        tree.define_component<Health>("stats", field("hp", &Health::hp),
                                      field("max_hp", &Health::max_hp));
        const Area area = tree.root().add<Realm>("realm").add<World>("world").add<Area>("area");
        while (rooms_.size() < room_count) {
            rooms_.push_back(area.add<Room>("room"));
        }
        while (guilds_.size() < guild_count) {
            guilds_.push_back(area.add<Room>("guild"));
        }
    }

    Node add_creature(const CreatureSpec& spec) {
        const Node creature = rooms_[spec.room].add<Actor>("creature");
        creature.set_component(spec.health);
        set_guild(creature, spec.guild);
        if (spec.is_tagged) {
            creature.add_tag("undead");
        }
        return creature;
    }

    void heal_wounded() const {
        tree.for_each<Health>([](Health& health) {
            if (health.hp < health.max_hp) {
                ++health.hp;
            }
        });
    }
    [[nodiscard]] std::int64_t sum_tagged_hp() const {
        std::int64_t sum = 0;
        tree.for_each<const Health>({.tag = "undead"},
                                    [&](const Health& health) { sum += health.hp; });
        return sum;
    }
    std::int64_t sum_member_hp(std::uint32_t guild) {
        std::int64_t sum = 0;
        tree.for_each<const Health>(guilds_[guild].find_backlinks(guild_key_),
                                    [&](const Health& health) { sum += health.hp; });
        return sum;
    }
    void set_guild(const Node& creature, std::uint32_t guild) {
        creature.set(guild_key_, guilds_[guild]);
    }

    /// Saves the tree, so that a store is attached and must track every node's next change.
    void start_tracking() { store_.save(tree); }

    Tree tree;

private:
    Key guild_key_ = tree.key("guild");
    std::vector<Node> rooms_;
    std::vector<Node> guilds_;
    ScratchDirectory directory_;
    Store store_ = Store::create(directory_ / "world.db");
};

template <Tracking>
using AlwaysTracked = WorldtreeCreatures;
using WorldtreeCreatureFixture = CreatureFixture<WorldtreeCreatures>;

/// Adds two properties that no component has.
struct RuleQueryFixture : WorldtreeCreatureFixture {
    explicit RuleQueryFixture(std::size_t size) : WorldtreeCreatureFixture(size) {
        for (const Node& creature : creatures) {
            creature.set("mana", rng.generate_index(100));
            creature.set("max_mana", 50);
        }
    }
};

std::int64_t measure_rule_query(RuleQueryFixture& fixture, State& state) {
    const Query query = fixture.world.tree.compile_query("mana < max_mana");
    std::size_t count = 0;
    for ([[maybe_unused]] auto iteration : state) {
        count += query.get_count();
    }
    return static_cast<std::int64_t>(count);
}

constexpr std::size_t listener_count = 10'000;

/// Listens to the first `subscription_count` creatures.
struct ListenerFixture : WorldtreeCreatureFixture {
    ListenerFixture(std::size_t size, std::size_t subscription_count)
        : WorldtreeCreatureFixture(2 * size) {
        while (subscriptions.size() < subscription_count) {
            subscriptions.push_back(creatures[subscriptions.size()].listen(
                [&](const auto& /*changes*/) { ++call_count; }));
        }
    }

    std::vector<Subscription> subscriptions;
    std::int64_t call_count = 0;
};

std::int64_t measure_unobserved_write(ListenerFixture& fixture, State& state) {
    const Key key = fixture.world.tree.key("mana");
    const auto creatures = generate_queries(state, [&] {
        return fixture.creatures[listener_count + fixture.rng.generate_index(listener_count)];
    });
    fixture.world.start_tracking();
    std::int64_t mana = 0;
    time_queries(state, creatures, [&](const Node& creature) {
        creature.set(key, ++mana);
        return 0;
    });
    return creatures.front().integer(key) + fixture.call_count;
}

const RowRegistrar row_registrar([] {
    add_system_rows<AlwaysTracked>("worldtree");
    add_row<RuleQueryFixture>({"query_rule", creature_count, "worldtree", 5}, measure_rule_query);
    add_row<ListenerFixture>(
        {"unobserved_write", listener_count, "worldtree", fast_iteration_count},
        measure_unobserved_write, listener_count);
    add_row<ListenerFixture>(
        {"unobserved_write", listener_count, "no_listeners", fast_iteration_count},
        measure_unobserved_write, std::size_t{0});
});

}  // namespace
}  // namespace worldtree::bench
