// Fails each allocation of each kind of change in turn, and checks that the change is atomic.

#include <fmt/format.h>

#include <limits>

#if __has_include(<catch2/generators/catch_generators_range.hpp>)
#include <catch2/generators/catch_generators_range.hpp>
#endif

#include "core/allocation/failing_allocator.hpp"
#include "core/tree/component_fixture.hpp"
#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

using namespace std::chrono_literals;

// Too long for the small-string optimisation, so that copying it allocates.
constexpr const char* long_identifier = "a-word-that-is-long-enough-to-allocate";

/// A world that uses every index and cache, and the free-id bitmap of a parent with many children.
struct IndexedWorldFixture : SingleRoomFixture {
    IndexedWorldFixture() {
        tree.define_index("property7");
        tree.define_index("new");
        define_health(tree);
        define_profile(tree);
        weapon.set_component(Health{1, 9});
        chest.set_component(Health{1, 9});
        chest.set_component(Profile{long_identifier, hall.link()});
        heal_all(tree);
        weapon.add_tag("weapon");
        sword.set_contents({{.prototype = weapon}});
        chest.set_label("a-label-that-is-long-enough-to-allocate");
        chest.add_tag("treasure");
        chest.set_data(long_identifier, "note");
        chest.start_timer({.handler = long_identifier, .delay = 5s});
        for (int index = 0; index < 8; ++index) {
            chest.set(fmt::format("property{}", index), index);
        }
        ring.set_modifiers("gem", {{.stat = "luck", .value = 2, .reach = Reach::holder}});
        for (int index = 0; index < 260; ++index) {
            hall.add<Item>("pebble");
        }
    }

    /// Serializes the tree's state and the results of each index and cache.
    [[nodiscard]] std::string describe_state() const {
        std::string state = dump_tree(tree);
        state += fmt::format(
            "{} {} {} {} {} {} {} {}", tree.size(), sword.instance_count(), weapon.instance_count(),
            tree.find("@a-label-that-is-long-enough-to-allocate").has_value(),
            tree.query("tag treasure or tag weapon").size(), tree.query("tag treasure").size(),
            hall.children({.name = "pebble"}).size(), hall.children({.tag = "treasure"}).size());
        state += fmt::format(" {} {}", tree.query("property7 = 7").size(),
                             tree.query("new > \"a\"").size());
        tree.for_each<const Health>([&](const Health& health) {
            state += fmt::format(" {}/{}", health.hp, health.max_hp);
        });
        tree.for_each<const Profile>([&](const Profile& profile) { state += profile.title; });
        return state + fmt::format(" {} {}", to_string(hero.stat("luck", 0)), tree.undo_steps());
    }

    Room hall = area.add<Room>("Hall");
    Container chest = room.add<Container>("chest");
    Actor hero = room.add<Actor>("hero");
    Item ring = hero.add<Item>("ring");
    Prototype weapon = tree.define_prototype("weapon");
    Prototype sword = tree.define_prototype("sword", weapon);
    Node blade = chest.spawn(weapon);
};

using TreeMutation = void (*)(IndexedWorldFixture&);

void apply_all_changes(IndexedWorldFixture& fixture) {
    fixture.tree.transact([&] {
        fixture.chest.set_data(long_identifier, Value());
        fixture.chest.erase("property7");
        fixture.chest.move_to(fixture.hall);
        fixture.ring.destroy();
        fixture.hero.spawn(fixture.sword);
        fixture.chest.park();
        fixture.chest.destroy();
        fixture.hall.children()[100].destroy();
    });
}

const std::vector<std::pair<std::string, TreeMutation>> operations{
    {"set", [](IndexedWorldFixture& fixture) { fixture.chest.set("new", long_identifier); }},
    {"set in a new compartment",
     [](IndexedWorldFixture& fixture) { fixture.chest.set("compartments/drawer/closed", true); }},
    {"erase", [](IndexedWorldFixture& fixture) { fixture.chest.erase("property7"); }},
    {"add_tag", [](IndexedWorldFixture& fixture) { fixture.hall.child(3)->add_tag("treasure"); }},
    {"add_tag to a prototype",
     [](IndexedWorldFixture& fixture) { fixture.weapon.add_tag("treasure"); }},
    {"rename",
     [](IndexedWorldFixture& fixture) { fixture.hall.child(3)->rename(long_identifier); }},
    {"set_label", [](IndexedWorldFixture& fixture) { fixture.chest.set_label(long_identifier); }},
    {"set_data", [](IndexedWorldFixture& fixture) { fixture.hero.set_data(long_identifier, 1); }},
    {"cancel_timer",
     [](IndexedWorldFixture& fixture) { fixture.chest.cancel_timer(long_identifier); }},
    {"set_prototype",
     [](IndexedWorldFixture& fixture) { fixture.ring.set_prototype(fixture.weapon); }},
    {"add", [](IndexedWorldFixture& fixture) { fixture.ring.add<Item>(long_identifier); }},
    {"spawn", [](IndexedWorldFixture& fixture) { fixture.hall.spawn(fixture.sword); }},
    {"clone", [](IndexedWorldFixture& fixture) { fixture.chest.clone(fixture.hall); }},
    {"move_to", [](IndexedWorldFixture& fixture) { fixture.ring.move_to(fixture.blade); }},
    {"restricted move_to",
     [](IndexedWorldFixture& fixture) { fixture.blade.as(fixture.hero).move_to(fixture.hero); }},
    {"park", [](IndexedWorldFixture& fixture) { fixture.chest.park(); }},
    {"destroy", [](IndexedWorldFixture& fixture) { fixture.chest.destroy(); }},
    {"apply",
     [](IndexedWorldFixture& fixture) {
         fixture.hero.apply({.property = "luck", .op = Op::set, .value = 5});
     }},
    {"grant_boost",
     [](IndexedWorldFixture& fixture) {
         fixture.hero.grant_boost(
             {.id = "charm", .duration = 1s, .modifiers = {{.stat = "luck", .value = 1}}});
     }},
    {"set_component on a prototype",
     [](IndexedWorldFixture& fixture) { fixture.weapon.set_component(Health{3, 4}); }},
    {"for_each", [](IndexedWorldFixture& fixture) { heal_all(fixture.tree); }},
    {"for_each that spawns",
     [](IndexedWorldFixture& fixture) {
         fixture.tree.for_each<Health, Profile>(
             [&](const Node& node, Health& health, Profile& profile) {
                 ++health.hp;
                 profile.title += long_identifier;
                 node.spawn(fixture.sword);
                 ++health.hp;
             });
     }},
    {"transact", apply_all_changes},
};

/// Counts the timers that fire in the next minute, which reads the timer index.
int count_firings(Tree& tree) {
    int firing_count = 0;
    tree.define_timer_handler(long_identifier, [&](const Node&, const Timer&) { ++firing_count; });
    tree.advance(60s);
    return firing_count;
}

}  // namespace

TEST_CASE("a change that runs out of memory is atomic") {
    const auto [name, operation] =
        operations.at(GENERATE(range<std::size_t>(0, operations.size())));
    const FailureMode mode = GENERATE(FailureMode::once, FailureMode::persistent);
    const bool is_observed = GENERATE(false, true);
    CAPTURE(name, mode, is_observed);

    for (std::size_t failure_index = 0;; ++failure_index) {
        CAPTURE(failure_index);
        IndexedWorldFixture fixture;
        int commit_count = 0;
        Subscription subscription;
        if (is_observed) {
            fixture.tree.set_undo_limit(10);
            subscription = fixture.tree.listen([&](const auto& /*changes*/) { ++commit_count; });
        }
        const std::string state_before = fixture.describe_state();
        const InjectionResult result = run_with_allocation_failure(
            failure_index, mode, [&, run_operation = operation] { run_operation(fixture); });
        if (result.has_thrown) {
            REQUIRE(fixture.describe_state() == state_before);
            REQUIRE(commit_count == 0);
            REQUIRE_FALSE(fixture.tree.in_transaction());
            operation(fixture);
        }
        REQUIRE(fixture.describe_state() != state_before);
        if (is_observed) {
            REQUIRE(fixture.tree.undo());
            REQUIRE(fixture.describe_state() == state_before);
            REQUIRE(count_firings(fixture.tree) == 1);
        }
        if (!result.was_injected) {
            break;
        }
    }
}

TEST_CASE("a rollback does not allocate") {
    IndexedWorldFixture fixture;
    const std::string state_before = fixture.describe_state();
    const InjectionResult result = run_with_allocation_failure(
        std::numeric_limits<std::size_t>::max(), FailureMode::persistent, [&] {
            fixture.tree.transact([&] {
                apply_all_changes(fixture);
                for (const Node pebble : fixture.hall.children()) {
                    pebble.destroy();
                }
                fail_next_allocation();
                fixture.hero.rename(long_identifier);
            });
        });
    CHECK(result.has_thrown);
    CHECK(fixture.describe_state() == state_before);
    CHECK(count_firings(fixture.tree) == 1);
}

TEST_CASE("an undo that runs out of memory keeps its step") {
    for (std::size_t failure_index = 0;; ++failure_index) {
        CAPTURE(failure_index);
        IndexedWorldFixture fixture;
        fixture.tree.set_undo_limit(10);
        const Subscription subscription = fixture.tree.listen([](const auto& /*changes*/) {});
        const std::string original_state = fixture.describe_state();
        apply_all_changes(fixture);
        const std::string changed_state = fixture.describe_state();

        const InjectionResult result = run_with_allocation_failure(
            failure_index, FailureMode::persistent, [&] { fixture.tree.undo(); });
        if (result.has_thrown) {
            REQUIRE(fixture.describe_state() == changed_state);
            REQUIRE(fixture.tree.undo());
        }
        REQUIRE(fixture.describe_state() == original_state);
        if (!result.was_injected) {
            break;
        }
    }
}

TEST_CASE("a store saves the correct state after a change runs out of memory") {
    const TreeMutation operation = GENERATE(
        as<TreeMutation>(), [](IndexedWorldFixture& fixture) { fixture.chest.set("new", 1); },
        [](IndexedWorldFixture& fixture) { fixture.chest.destroy(); },
        [](IndexedWorldFixture& fixture) { fixture.chest.cancel_timer(long_identifier); });
    for (std::size_t failure_index = 0;; ++failure_index) {
        CAPTURE(failure_index);
        IndexedWorldFixture fixture;
        const TemporaryDirectory directory;
        Store store = Store::create(directory / "world.db");
        store.save(fixture.tree);

        const InjectionResult result = run_with_allocation_failure(
            failure_index, FailureMode::persistent, [&] { operation(fixture); });
        store.save(fixture.tree);
        REQUIRE(dump_tree(Store::read(directory / "world.db")) == dump_tree(fixture.tree));
        if (!result.was_injected) {
            REQUIRE(failure_index > 0);
            break;
        }
    }
}

}  // namespace worldtree::test
