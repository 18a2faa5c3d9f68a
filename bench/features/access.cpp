// Benchmarks of guards and scope.

#include <utility>
#include <vector>

#include "contestants/worldtree.hpp"
#include "tree_rows.hpp"

namespace worldtree::bench {
namespace {

enum class HandleViewpoint : std::uint8_t { engine, hero };

/// The workload's world, with a hero in one of its rooms.
struct ViewerFixture : WorldtreeFixture {
    explicit ViewerFixture(std::size_t size, HandleViewpoint viewpoint = HandleViewpoint::hero)
        : WorldtreeFixture(size) {
        for (const Node item : room.descendants()) {
            if (item != hero) {
                items.push_back(viewpoint == HandleViewpoint::hero ? item.as(hero) : item);
            }
        }
    }
    const Node& pick_item() { return items[rng.generate_index(items.size())]; }

    Node room = pick_room();
    Node hero = room.add<Actor>("hero");
    std::vector<Node> items;  ///< The descendants of `room`, except `hero`.
};

/// Reads properties of items in the hero's room. Moves a coin in or out after every 100 reads.
std::int64_t measure_restricted_read(ViewerFixture& fixture, State& state) {
    const std::array keys{fixture.world.serial_key, fixture.world.durability_key,
                          fixture.world.level_key};
    const std::array parents{fixture.room, fixture.pick_room()};
    const Node coin = fixture.room.add<Item>("coin");
    const auto read_queries = generate_queries(state, [&] {
        return std::pair{fixture.pick_item(), &keys[fixture.rng.generate_index(keys.size())]};
    });
    fixture.world.start_tracking();
    std::size_t read_count = 0;
    return time_queries(state, read_queries, [&](const auto& read) {
        if (++read_count % 100 == 0) {
            coin.move_to(parents[read_count / 100 % 2]);
        }
        return read.first.integer(*read.second);
    });
}

/// Tests whether the hero can reach an item in its room, immediately after a change in that room.
std::int64_t measure_access_check(ViewerFixture& fixture, State& state) {
    const std::array parents{fixture.hero, fixture.room};
    const Node coin = fixture.room.add<Item>("coin");
    std::size_t move_count = 0;
    return time_queries(state, generate_queries(state, [&] { return fixture.pick_item(); }),
                        [&](const Node& item) {
                            coin.move_to(parents[move_count++ % 2]);
                            return item.access() >= Access::reach ? 1 : 0;
                        });
}

enum class GuardPlacement : std::uint8_t { none, other_realm };

/// The workload's world plus a realm of 1,000 items, which is guarded according to `placement`.
struct TwoRealmFixture : WorldtreeFixture {
    TwoRealmFixture(std::size_t size, GuardPlacement placement) : WorldtreeFixture(size) {
        const Realm realm = world.tree.root().add<Realm>("Asgard");
        const Room vault = realm.add<World>("Sky").add<Area>("Palace").add<Room>("Vault");
        for (int index = 0; index < 1'000; ++index) {
            vault.add<Item>("jewel");
        }
        if (placement == GuardPlacement::other_realm) {
            realm.set_guard("gods", {.action = "move", .rule = rule, .subtree = true});
            for (const Node jewel : vault.children()) {
                jewel.set_guard("secret", {.action = "read", .path = "serial", .rule = rule});
            }
        }
    }
    static constexpr const char* rule = "actor has tag god";
};

std::int64_t measure_unguarded_read(WorldtreeFixture& fixture, State& state) {
    return time_queries(state, generate_queries(state, [&] { return fixture.pick_leaf(); }),
                        [&](const Node& node) { return fixture.world.get_serial(node); });
}

const RowRegistrar row_registrar([] {
    constexpr std::int64_t iteration_count = fast_iteration_count;
    for (const std::size_t size : world_sizes) {
        add_row<ViewerFixture>({"restricted_read", size, "worldtree", iteration_count},
                               measure_restricted_read, HandleViewpoint::hero);
        add_row<ViewerFixture>({"restricted_read", size, "engine", iteration_count},
                               measure_restricted_read, HandleViewpoint::engine);
        add_row<ViewerFixture>({"scope_question", size, "worldtree", iteration_count / 10},
                               measure_access_check);
    }
    for (const auto& [name, placement] : {std::pair{"worldtree", GuardPlacement::other_realm},
                                          std::pair{"no_guards", GuardPlacement::none}}) {
        add_row<TwoRealmFixture>({"unguarded_read", small_world_size, name, iteration_count, 25},
                                 measure_unguarded_read, placement);
        add_row<TwoRealmFixture>({"unguarded_move", small_world_size, name, iteration_count, 25},
                                 measure_leaf_move<WorldtreeContestant>, placement);
    }
});

}  // namespace
}  // namespace worldtree::bench
