#include "worldtree/respawn.hpp"

#include <chrono>

#include "support/support.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

struct RespawnFixture : SingleRoomFixture {
    Prototype guard = tree.define_prototype("guard", Kind::actor);
    Prototype sword = tree.define_prototype("sword");
    Prototype chest = tree.define_prototype("chest", Kind::container);

    RespawnSummary run_rules(std::vector<RespawnRule> rules) {
        set_respawn_rules(area, {.rules = std::move(rules)});
        return respawn(tree, area);
    }
};

}  // namespace

TEST_CASE("a dependent rule equips a newly spawned guard but not an existing one") {
    RespawnFixture fixture;
    fixture.run_rules(
        {{SpawnRule{.prototype = fixture.guard.link(), .max = 1}, fixture.room.link()},
         {SpawnRule{.prototype = fixture.sword.link(), .compartment = "held"}, LastActor{}, true}});
    const Node guard = fixture.room.children()[0];
    CHECK(guard.children()[0].compartment() == "held");

    CHECK(respawn(fixture.tree) == RespawnSummary{});
    guard.destroy();
    CHECK(respawn(fixture.tree) == RespawnSummary{.spawned = 2});
}

TEST_CASE("the maximum counts the whole world, except parked nodes") {
    RespawnFixture fixture;
    const Node remote_guard =
        fixture.world.add<Area>("Hills").add<Room>("Pass").spawn(fixture.guard);

    CHECK(fixture
              .run_rules({{SpawnRule{.prototype = fixture.guard.link(), .count = 5, .max = 3},
                           fixture.room.link()}})
              .spawned == 2);
    remote_guard.park();
    CHECK(respawn(fixture.tree).spawned == 1);
}

TEST_CASE("removing and spawning replaces a chest without accumulating copies") {
    RespawnFixture fixture;
    fixture.run_rules({{RemoveRule{fixture.chest.link()}, fixture.room.link()},
                       {SpawnRule{fixture.chest.link()}, fixture.room.link(), true},
                       {SpawnRule{fixture.sword.link()}, NewestOf{fixture.chest.link()}, true}});

    CHECK(respawn(fixture.tree) == RespawnSummary{.spawned = 2, .removed = 1});
    REQUIRE(fixture.room.child_count() == 1);
    CHECK(fixture.room.children()[0].child_count() == 1);
}

TEST_CASE("a chest from an earlier run is refilled, preferring one in the same area") {
    RespawnFixture fixture;
    const Node local_chest = fixture.room.spawn(fixture.chest);
    const Node remote_chest =
        fixture.world.add<Area>("Hills").add<Room>("Pass").spawn(fixture.chest);

    fixture.run_rules({{SpawnRule{fixture.sword.link()}, NewestOf{fixture.chest.link()}}});
    CHECK(local_chest.child_count() == 1);
    local_chest.destroy();
    respawn(fixture.tree);
    CHECK(remote_chest.child_count() == 1);
}

TEST_CASE("a rule whose target or prototype no longer exists fails, with its dependent rules") {
    RespawnFixture fixture;
    const Room attic = fixture.area.add<Room>("Attic");
    const Room loft = fixture.area.add<Room>("Loft");
    const RespawnRule dependent_rule{SpawnRule{fixture.guard.link()}, fixture.room.link(), true};
    set_respawn_rules(fixture.area,
                      {.rules = {{SpawnRule{fixture.guard.link()}, attic.link()},
                                 dependent_rule,
                                 {SpawnRule{fixture.guard.link()}, loft.link()},
                                 dependent_rule,
                                 {SpawnRule{fixture.sword.link()}, fixture.room.link()},
                                 dependent_rule,
                                 {SetRule{{{"alert", true}}}, LastActor{}},
                                 dependent_rule}});
    attic.destroy();
    loft.park();
    fixture.sword.destroy();

    CHECK(respawn(fixture.tree) == RespawnSummary{});
    CHECK(fixture.room.child_count() == 0);
}

TEST_CASE("a rule that throws is named in the error, and rolls back the entire run") {
    RespawnFixture fixture;

    CHECK_THROWS_CODE(fixture.run_rules({{SpawnRule{fixture.guard.link()}, fixture.room.link()},
                                         {SpawnRule{fixture.guard.link()}, fixture.area.link()}}),
                      wrong_nesting, "respawn rule 2 of \"Village\"");
    CHECK(fixture.guard.instance_count() == 0);
}

TEST_CASE("a clone of an area respawns in its own rooms, and a parked one does not respawn") {
    RespawnFixture fixture;
    set_respawn_rules(fixture.area,
                      {.rules = {{SpawnRule{fixture.guard.link()}, fixture.room.link()}}});
    const Area copy = fixture.area.clone(fixture.world);

    respawn(fixture.tree, copy);
    CHECK(copy.children()[0].child_count() == 1);
    CHECK(fixture.room.child_count() == 0);
    copy.park();
    CHECK(respawn(fixture.tree, copy) == RespawnSummary{});
}

TEST_CASE("respawn rules are saved with their area") {
    RespawnFixture fixture;
    const RespawnRules rules{
        .rules = {{SpawnRule{fixture.sword.link(), "held", 2, 0, true}, LastActor{}, true},
                  {SpawnRule{fixture.guard.link()}, fixture.room.link()},
                  {RemoveRule{fixture.sword.link(), true}, NewestOf{fixture.chest.link()}},
                  {SetRule{{{"closed", true}, {"key", fixture.sword.link()}}},
                   fixture.room.link()}},
        .interval = std::chrono::minutes(15),
        .only_when_empty = true};
    set_respawn_rules(fixture.area, rules);
    const TemporaryDirectory directory;
    Store::create(directory / "world.db").save(fixture.tree);

    const Tree loaded_tree = Store::read(directory / "world.db");
    CHECK(respawn_rules(loaded_tree.at(":0:0:0").to<Area>()) == rules);
    set_respawn_rules(fixture.area, {});
    CHECK(fixture.area.all_data().empty());
}

TEST_CASE("respawning rejects invalid arguments") {
    RespawnFixture fixture;
    Tree other_tree;

    CHECK_THROWS_CODE(set_respawn_rules(fixture.area, {.interval = Duration{0}}), invalid_argument,
                      "interval");
    CHECK_THROWS_CODE(fixture.run_rules({{SpawnRule{.prototype = fixture.guard.link(), .count = 0},
                                          fixture.room.link()}}),
                      invalid_argument, "count of 0");
    CHECK_THROWS_CODE(respawn(fixture.tree, fixture.room), invalid_argument,
                      "rules belong to areas");
    CHECK_THROWS_CODE(respawn(other_tree, fixture.area), invalid_argument, "another tree");
    fixture.area.set_data(respawn_data, Value::List{1});
    CHECK_THROWS_CODE(respawn(fixture.tree), type_mismatch, "is not respawn rules");
}

}  // namespace worldtree::test
