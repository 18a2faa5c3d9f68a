#include "worldtree/checker.hpp"

#include "navigation/navigation_fixture.hpp"
#include "worldtree/respawn.hpp"

namespace worldtree::test {
namespace {

using WarningSummaries = std::vector<std::string>;

struct CheckerFixture : NavigationFixture {
    /// Returns each warning's type and the name of its subject.
    [[nodiscard]] WarningSummaries summarize_warnings() const {
        WarningSummaries summaries;
        for (const Warning& warning : check_world(tree)) {
            const auto node = tree.find(warning.subject);
            summaries.push_back(
                std::string(to_string(warning.type)) + " " +
                (node ? node->name() : tree.find_prototype(warning.subject)->name()));
        }
        return summaries;
    }

    [[nodiscard]] bool first_warning_contains(std::string_view fragment) const {
        const std::string message = check_world(tree).at(0).message;
        UNSCOPED_INFO(message);
        return message.find(fragment) != std::string::npos;
    }
};

TEST_CASE_METHOD(CheckerFixture, "a valid world and an empty world have no warnings") {
    add_adjacent_room(room, "north", "Vault");
    lock_door(*room.exit("north"), room.add<Item>("key"));

    CHECK(summarize_warnings().empty());
    CHECK(check_world(Tree()).empty());
}

TEST_CASE_METHOD(CheckerFixture, "an exit to a destroyed room gets one warning with its location") {
    room.set_label("cellar");
    add_adjacent_room(room, "north", "Hall").destroy();
    room.exit("north")->set("description", "A hall.");

    CHECK(summarize_warnings() == WarningSummaries{"dangling_exit north"});
    CHECK(first_warning_contains(
        R"(exit "north" (:0:0:0:0:0) in room "Cellar" (@cellar) leads to a room that no)"));
}

TEST_CASE_METHOD(CheckerFixture, "an exit must lead to a room, unless it is scenery") {
    const Exit window = room.add<Exit>("west");
    CHECK(first_warning_contains("leads nowhere"));

    window.set("description", "You see the sea.");
    CHECK(summarize_warnings().empty());

    window.set("destination", "@beach");
    CHECK(first_warning_contains("not a link"));
    window.set("destination", area.link());
    CHECK(first_warning_contains("not a room"));

    const Room beach = area.add<Room>("Beach");
    beach.park();
    window.set("destination", beach.link());
    CHECK(first_warning_contains("parked"));
}

TEST_CASE_METHOD(CheckerFixture, "an exit into an instanced area causes no warning") {
    const Area barrow = area.parent()->to<World>().add<Area>("Barrow");
    room.connect("down", barrow.add<Room>("Passage"), "up");
    barrow.park();

    CHECK(summarize_warnings().empty());
}

TEST_CASE_METHOD(CheckerFixture,
                 "dangling links are found in lists, prototypes, parked nodes and rules") {
    const Item pear = room.add<Item>("pear");
    const Prototype worm = tree.define_prototype("worm");
    worm.set("home", pear.link());
    room.spawn(worm);
    room.add<Item>("list").set("fruit", Value::List{1, Value::List{worm.link(), pear.link()}});
    const Actor parked_actor = room.add<Actor>("away");
    parked_actor.set("lunch", pear.link());
    parked_actor.park();
    set_respawn_rules(area, {.rules = {{SpawnRule{worm.link()}, pear.link()}}});
    CHECK(summarize_warnings().empty());

    pear.destroy();
    CHECK(summarize_warnings() == WarningSummaries{"dangling_link worm", "dangling_link Village",
                                                   "dangling_link list", "dangling_link away"});
}

TEST_CASE_METHOD(CheckerFixture,
                 "rooms must be reachable from the start, or else from the first room") {
    const Room roof = area.add<Room>("Roof");
    roof.connect("jump", room);
    room.add<Container>("wardrobe")
        .add<Exit>("in")
        .set("destination", area.add<Room>("Forest").link());
    area.add<Room>("Template").park();
    CHECK(summarize_warnings() == WarningSummaries{"unreachable_room Roof"});

    tree.root().set("start", roof.link());
    CHECK(summarize_warnings().empty());
}

TEST_CASE_METHOD(CheckerFixture,
                 "a key behind its own door is reported, unless another route exists") {
    const Room vault = add_adjacent_room(room, "north", "Vault");
    lock_door(*room.exit("north"),
              add_adjacent_room(vault, "east", "Alcove").add<Item>("brass key"));
    CHECK(summarize_warnings() == WarningSummaries{"key_behind_door north"});
    CHECK(first_warning_contains("brass key"));

    room.connect("chute", vault);
    CHECK(summarize_warnings().empty());
}

TEST_CASE_METHOD(CheckerFixture, "a key locked in its own chest or drawer is reported") {
    const Container chest = room.add<Container>("chest");
    lock_door(chest, chest.add<Container>("pouch").add<Item>("key"));
    const Container desk = room.add<Container>("desk");
    const Item small_key = desk.add<Item>("small key", "drawer");
    lock_door(desk, small_key, "compartments/drawer/");
    CHECK(summarize_warnings() ==
          WarningSummaries{"key_behind_door chest", "key_behind_door desk"});

    small_key.move_to(desk, "on");
    CHECK(summarize_warnings() == WarningSummaries{"key_behind_door chest"});
}

TEST_CASE_METHOD(CheckerFixture, "a cycle of keys and locks is reported, and a chain is not") {
    const Room east = add_adjacent_room(room, "east", "East");
    const Room west = add_adjacent_room(room, "west", "West");
    const Item east_key = west.add<Item>("east key");
    const Item west_key = east.add<Item>("west key");
    lock_door(*room.exit("east"), east_key);
    lock_door(*room.exit("west"), west_key);
    CHECK(summarize_warnings() == WarningSummaries{"key_behind_door east"});

    east_key.move_to(room.add<Actor>("guard"));
    CHECK(summarize_warnings().empty());
}

TEST_CASE_METHOD(CheckerFixture,
                 "only the causing lock is reported, and the search continues past it") {
    add_adjacent_room(room, "east", "Shed");
    const Room vault = add_adjacent_room(room, "north", "Vault");
    lock_door(*room.exit("east"), vault.add<Item>("shed key"));
    lock_door(*room.exit("north"), vault.add<Item>("vault key"));
    const Container safe = vault.add<Container>("safe");
    lock_door(safe, safe.add<Item>("safe key"));

    CHECK(summarize_warnings() ==
          WarningSummaries{"key_behind_door north", "key_behind_door safe"});
}

TEST_CASE_METHOD(CheckerFixture, "a lock without a key is assumed to be opened by a script") {
    const Room vault = add_adjacent_room(room, "north", "Vault");
    room.exit("north")->set("closed", true);
    room.exit("north")->set("locked", true);
    add_adjacent_room(room, "east", "Shed");
    lock_door(*room.exit("east"), vault.add<Item>("shed key"));

    CHECK(summarize_warnings().empty());
}

TEST_CASE_METHOD(CheckerFixture,
                 "a key is reachable if a rule spawns it or a parked player has it") {
    const Room vault = add_adjacent_room(room, "north", "Vault");
    const Prototype key = tree.define_prototype("key");
    const Prototype guard = tree.define_prototype("guard", Kind::actor);
    lock_door(*room.exit("north"), key);
    CHECK(summarize_warnings() == WarningSummaries{"missing_key north"});

    SECTION("given to a guard") {
        const auto spawn_guard_in = [&](const Room& guard_room) {
            set_respawn_rules(area, {.rules = {{SpawnRule{guard.link()}, guard_room.link()},
                                               {SpawnRule{key.link()}, LastActor{}}}});
        };
        spawn_guard_in(vault);
        CHECK(summarize_warnings() == WarningSummaries{"key_behind_door north"});
        spawn_guard_in(room);
    }
    SECTION("among a prototype's contents") {
        guard.set_contents({{key}});
        const Prototype captain = tree.define_prototype("captain", guard);
        set_respawn_rules(area, {.rules = {{SpawnRule{captain.link()}, room.link()}}});
    }
    SECTION("put in a chest") {
        const Prototype chest = tree.define_prototype("chest", Kind::container);
        lock_door(chest, key);
        set_respawn_rules(area, {.rules = {{SpawnRule{chest.link()}, room.link()},
                                           {SpawnRule{key.link()}, NewestOf{chest.link()}}}});
        CHECK(summarize_warnings() == WarningSummaries{"key_behind_door chest"});
        chest.set("locked", false);
    }
    SECTION("with a parked player") {
        const Actor player = room.add<Actor>("player");
        player.spawn(key);
        player.park();
    }
    CHECK(summarize_warnings().empty());
}

TEST_CASE_METHOD(CheckerFixture, "a respawning chest without a key is reported once") {
    const Prototype chest = tree.define_prototype("chest", Kind::container);
    const Prototype key = tree.define_prototype("key");
    key.set_instance_name("a tin key");
    lock_door(chest, key);
    chest.set_contents({{tree.define_prototype("coin"), 3}, {tree.define_prototype("gem")}});
    set_respawn_rules(area, {.rules = {{SpawnRule{chest.link()}, room.link()}}});
    CHECK(summarize_warnings() == WarningSummaries{"missing_key chest"});
    CHECK(first_warning_contains(R"(prototype "key" ("a tin key"))"));

    respawn(tree);
    CHECK(summarize_warnings() == WarningSummaries{"missing_key chest"});
    CHECK(first_warning_contains(R"(in room "Cellar")"));
}

TEST_CASE_METHOD(CheckerFixture, "a modifier on a stat that no object stores is reported") {
    tree.define_prototype("fighter", Kind::actor).set("stats/attack", 10);
    const Prototype sword = tree.define_prototype("sword");
    sword.set_modifiers("blade", {{.stat = "stats/attack", .value = 5, .reach = Reach::wearer},
                                  {.stat = "light", .value = 1}});
    room.spawn(sword);
    CHECK(summarize_warnings().empty());

    sword.set_modifiers("edge", {{.stat = "attack", .value = 1}, {.stat = "attack", .value = 2}});
    room.add<Item>("card").set_collectible({.id = "ace", .modifiers = {{"luck", Op::inc, 1}}});
    room.grant_boost({.id = "fog", .duration = Duration(5), .modifiers = {{"sight", Op::dec, 1}}});
    CHECK(summarize_warnings() ==
          WarningSummaries{"unknown_stat sword", "unknown_stat Cellar", "unknown_stat card"});
    CHECK(first_warning_contains(R"(did you mean "stats/attack"?)"));

    sword.set_modifiers("edge", {{.stat = "stats/atack", .value = 1}});
    CHECK(first_warning_contains(R"(did you mean "stats/attack"?)"));
}

TEST_CASE_METHOD(CheckerFixture,
                 "10,000 nested boxes that each hold their own key are all reported") {
    Node innermost = room;
    for (int index = 0; index < 10'000; ++index) {
        innermost = innermost.add<Container>("box");
        lock_door(innermost, innermost.add<Item>("key"));
    }
    CHECK(summarize_warnings() == WarningSummaries(10'000, "key_behind_door box"));
}

TEST_CASE_METHOD(CheckerFixture, "a warning is one printable line, whatever the names contain") {
    area.add<Room>("\x1b[2J\nRoof");

    CHECK(first_warning_contains(R"(\x1b[2J\nRoof)"));
}

}  // namespace
}  // namespace worldtree::test
