// Travel, instanced areas and respawning.

#include <chrono>
#include <stdexcept>

#include "game/engine/game_fixture.hpp"
#include "worldtree/respawn.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

using namespace std::chrono_literals;

/// Below the cellar is the template of a crypt, whose rules put a rat in its second room.
struct InstancedAreaFixture : GameFixture {
    Area crypt = world.add<Area>("Crypt");
    Room hall = crypt.add<Room>("Hall");
    Room tomb = crypt.add<Room>("Tomb");
    Exit down = room.connect("down", hall, "up");
    Prototype rat = tree.define_prototype("rat", Kind::actor);

    InstancedAreaFixture() {
        hall.connect("east", tomb, "west");
        hall.add<Item>("skull");
        set_respawn_rules(crypt, {.rules = {{SpawnRule{rat.link()}, tomb.link()}}});
        crypt.park();
        game.start();
    }

    [[nodiscard]] std::size_t count_instances() const { return world.child_count() - 1; }
};

TEST_CASE("travel notifies both rooms, and shows the new one between departure and arrival") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    const Actor cy = fixture.add_player("Cy", fixture.yard);
    fixture.add_hook(Stage::departure, fixture.room, "",
                     [](Action& action) { action.tell("Bye [text]."); });
    fixture.add_hook(Stage::arrival, cy, "", [](Action& action) { action.tell("Hello."); });

    CHECK(fixture.run_line("north") == CommandOutcome::done);
    CHECK(fixture.get_messages(bob) == MessageLines{"Ann goes north."});
    CHECK(fixture.get_messages(cy) == MessageLines{"Ann arrives from the south."});
    const MessageLines actor_messages = fixture.get_messages(fixture.ann);
    REQUIRE(actor_messages.size() > 2);
    CHECK(MessageLines{actor_messages[0], actor_messages[1], actor_messages.back()} ==
          MessageLines{"Bye north.", "Yard", "Hello."});
}

TEST_CASE("departure and arrival hooks run for the locations that are left and entered") {
    GameFixture fixture;
    const Room glade = fixture.world.add<Area>("Forest").add<Room>("Glade");
    glade.add<Actor>("owl");
    OwnerLog departure_log(fixture.game, Stage::departure);
    OwnerLog arrival_log(fixture.game, Stage::arrival);

    fixture.run_line("north");
    CHECK(departure_log.take_names() == MessageLines{"Cellar", "Ann"});
    CHECK(arrival_log.take_names() == MessageLines{"Yard", "Ann"});
    CHECK(fixture.game.send(fixture.ann, glade));
    CHECK(departure_log.take_names() == MessageLines{"Yard", "Ann", "Village"});
    CHECK(arrival_log.take_names() == MessageLines{"Glade", "owl", "Ann", "Forest"});

    fixture.ann.park();
    CHECK(fixture.game.send(fixture.ann, fixture.room));
    CHECK(departure_log.take_names().empty());
    CHECK(arrival_log.take_names() ==
          MessageLines{"Cellar", "Ann", "Village", "Overworld", "Midgard"});
}

TEST_CASE("a departure hook can cancel the move, with no message to observers") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    using BlockingHook = std::function<void(Action&)>;
    const std::vector<BlockingHook> blocking_hooks{
        [](Action& action) { action.refuse("No."); },
        [&](Action&) { fixture.north.set("closed", true); },
        [&](Action&) { fixture.north.destroy(); },
        [&](Action&) { fixture.yard.destroy(); },
    };
    fixture.add_hook(Stage::departure, fixture.room, "",
                     blocking_hooks.at(GENERATE(0U, 1U, 2U, 3U)));

    CHECK(fixture.run_line("north") == CommandOutcome::refused);
    CHECK(fixture.ann.parent() == fixture.room);
    CHECK(fixture.get_messages(fixture.ann).size() == 1);
    CHECK(fixture.get_messages(bob).empty());
}

TEST_CASE("each player gets a populated copy of a template, which is destroyed on leaving") {
    InstancedAreaFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    const std::size_t node_count = fixture.tree.size();

    CHECK(fixture.run_line("down. take skull. east") == CommandOutcome::done);
    CHECK(fixture.run_line(bob, "down. take skull") == CommandOutcome::done);
    CHECK(fixture.count_instances() == 2);
    CHECK(fixture.ann.parent()->child_named("rat"));
    CHECK(fixture.rat.instance_count() == 2);
    CHECK(fixture.down.destination() == fixture.hall);

    CHECK(fixture.run_line("west. up") == CommandOutcome::done);
    CHECK(fixture.count_instances() == 1);
    fixture.run_line(bob, "up");
    CHECK(fixture.tree.size() == node_count + 2);
    CHECK_FALSE(fixture.ann.data("instance_entered_at"));
    CHECK(fixture.hall.child_named("skull"));
}

TEST_CASE("a shared template has one copy, until the last player leaves") {
    InstancedAreaFixture fixture;
    fixture.crypt.add_tag("shared");
    const Actor bob = fixture.add_player("Bob", fixture.room);
    fixture.run_line("down. take skull");
    fixture.run_line(bob, "down");
    CHECK(bob.parent() == fixture.ann.parent());

    fixture.run_line("up");
    CHECK(fixture.count_instances() == 1);
    fixture.run_line(bob, "up");
    CHECK(fixture.run_line(bob, "down. take skull") == CommandOutcome::done);
}

TEST_CASE("guards apply on entering a template, and a denial leaves no copy") {
    InstancedAreaFixture fixture;
    if (GENERATE(true, false)) {
        fixture.down.set_guard("brave", {.action = "go", .rule = "actor has tag brave"});
    } else {
        fixture.hall.set_guard("brave", {.action = "enter", .rule = "actor has tag brave"});
    }
    CHECK(fixture.run_line("down") == CommandOutcome::refused);
    CHECK(fixture.count_instances() == 0);
    CHECK(fixture.down.destination() == fixture.hall);
    fixture.ann.add_tag("brave");
    CHECK(fixture.run_line("down") == CommandOutcome::done);
}

TEST_CASE("a non-player follows a player into a copy, creates none, and is evicted") {
    InstancedAreaFixture fixture;
    const Actor dog = fixture.room.add<Actor>("dog");
    const Command follow_command{"go", {{fixture.down}}};
    CHECK(fixture.game.perform(dog, follow_command) == CommandOutcome::refused);
    CHECK(!fixture.game.send(dog, fixture.hall));

    fixture.run_line("down");
    CHECK(fixture.game.perform(dog, follow_command) == CommandOutcome::done);
    CHECK(dog.parent() == fixture.ann.parent());
    fixture.run_line("up");
    CHECK(fixture.count_instances() == 0);
    CHECK(dog.parent() == fixture.room);
}

TEST_CASE("a hook that sends the last player out of a copy can still use its owner") {
    InstancedAreaFixture fixture;
    const Prototype relic = fixture.tree.define_prototype("relic");
    fixture.hall.child_named("skull")->set_prototype(relic);
    fixture.game.add_hook({Stage::after, relic.link(), "examine", [&](Action&, const Node& skull) {
                               fixture.game.send(fixture.ann, fixture.yard);
                               skull.set("used", true);
                           }});
    CHECK(fixture.run_line("down. examine skull") == CommandOutcome::done);
    CHECK(fixture.ann.parent() == fixture.yard);
    CHECK(fixture.count_instances() == 0);
}

TEST_CASE("undo and rollback revert the creation and the destruction of a copy") {
    InstancedAreaFixture fixture;
    fixture.crypt.add_tag("shared");
    fixture.tree.set_undo_limit(10);
    fixture.run_line("down");
    const Node copy = fixture.ann.parent().value();
    fixture.run_line("up");

    fixture.tree.undo();
    CHECK(fixture.ann.parent() == copy);
    CHECK(fixture.game.send(fixture.ann, fixture.tomb));
    CHECK(fixture.ann.parent()->parent() == copy.parent());
    fixture.tree.undo();
    fixture.tree.undo();
    CHECK(fixture.count_instances() == 0);

    fixture.add_hook(Stage::arrival, fixture.ann, "",
                     [](Action&) { throw std::runtime_error("broken"); });
    CHECK(fixture.run_line("down") == CommandOutcome::failed);
    CHECK(fixture.count_instances() == 0);
    CHECK(fixture.down.destination() == fixture.hall);
}

TEST_CASE("a player who leaves the game inside a copy is moved to the entrance") {
    InstancedAreaFixture fixture;
    fixture.run_line("down. take skull. east");
    fixture.game.leave(fixture.ann);
    CHECK(fixture.ann.parent() == fixture.room);
    CHECK(fixture.ann.child_named("skull"));
    CHECK(fixture.count_instances() == 0);
}

TEST_CASE("a copy that is emptied without travel is destroyed within a minute") {
    InstancedAreaFixture fixture;
    fixture.run_line("down");
    fixture.game.advance(5min);
    CHECK(fixture.count_instances() == 1);
    if (GENERATE(true, false)) {
        fixture.ann.park();
    } else {
        fixture.ann.move_to(fixture.yard);
    }
    fixture.game.advance(1min);
    CHECK(fixture.count_instances() == 0);
    CHECK(fixture.ann.exists());
}

TEST_CASE("a copy persists across a reload, and an unjoined character is evicted") {
    InstancedAreaFixture fixture;
    const TemporaryDirectory directory;
    fixture.run_line("down");
    Store::create(directory / "crypt.db").save(fixture.tree);

    Tree tree = Store::read(directory / "crypt.db");
    Game game(tree);
    game.start();
    const Node ann = tree.find(fixture.ann.uuid()).value();
    CHECK(tree.size() == fixture.tree.size());
    if (GENERATE(true, false)) {
        game.join(ann);
        CHECK(game.run(ann, "east. west. up") == CommandOutcome::done);
    } else {
        game.advance(1min);
    }
    CHECK(ann.parent()->uuid() == fixture.room.uuid());
    CHECK(tree.count(Kind::area) == 2);
}

/// The village's rules add a rat to the yard each minute.
struct RespawnTimerFixture : GameFixture {
    Prototype rat = tree.define_prototype("rat", Kind::actor);
    RespawnRules rules{.rules = {{SpawnRule{rat.link()}, yard.link()}}, .interval = 1min};

    RespawnTimerFixture() { set_respawn_rules(area, rules); }
};

TEST_CASE("start populates a world once, and synchronizes the respawn timers") {
    RespawnTimerFixture fixture;
    if (GENERATE(true, false)) {
        respawn(fixture.tree);
    }
    fixture.game.start();
    CHECK(fixture.rat.instance_count() == 1);
    fixture.game.advance(50s);
    fixture.game.start();
    CHECK(fixture.rat.instance_count() == 1);
    fixture.run_line("wait");
    CHECK(fixture.rat.instance_count() == 2);

    fixture.rules.interval = 20s;
    set_respawn_rules(fixture.area, fixture.rules);
    fixture.game.start();
    fixture.game.advance(1min);
    CHECK(fixture.rat.instance_count() == 5);

    set_respawn_rules(fixture.area, {});
    fixture.game.advance(1min);
    CHECK(fixture.area.timers().empty());
}

TEST_CASE("rules that run only when the area is empty wait for the players to leave") {
    RespawnTimerFixture fixture;
    fixture.rules.only_when_empty = true;
    set_respawn_rules(fixture.area, fixture.rules);
    fixture.game.start();
    fixture.game.advance(5min);
    CHECK(fixture.rat.instance_count() == 1);

    fixture.game.leave(fixture.ann);
    fixture.game.advance(10s);
    CHECK(fixture.rat.instance_count() == 2);
    fixture.game.advance(59s);
    CHECK(fixture.rat.instance_count() == 2);
}

TEST_CASE("an area with invalid rules is reported, and the others are populated") {
    RespawnTimerFixture fixture;
    fixture.world.add<Area>("Ruin").set_data(respawn_data, "nonsense");
    fixture.game.start();
    fixture.collect_output();
    CHECK(fixture.output.faults.size() == 1);
    CHECK(fixture.rat.instance_count() == 1);
}

}  // namespace
}  // namespace worldtree::test
