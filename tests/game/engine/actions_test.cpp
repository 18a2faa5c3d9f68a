#include <chrono>
#include <stdexcept>

#include "game/engine/game_fixture.hpp"

namespace worldtree::test {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void throw_hook_error(Action& /*action*/) { throw std::runtime_error("broken"); }

TEST_CASE("before hooks run from the root inward, and the others from the noun outward") {
    GameFixture fixture;
    fixture.room.add<Actor>("cat");
    fixture.yard.add<Actor>("dog");
    fixture.room.add<Container>("box");
    fixture.coin.move_to(fixture.ann);
    OwnerLog before_log(fixture.game, Stage::before);
    OwnerLog instead_log(fixture.game, Stage::instead);
    OwnerLog after_log(fixture.game, Stage::after);

    CHECK(fixture.run_line("put coin in box") == CommandOutcome::done);
    const MessageLines outward_order{"coin",    "box",       "Ann",     "cat", "Cellar",
                                     "Village", "Overworld", "Midgard", "root"};
    CHECK(before_log.take_names() == MessageLines(outward_order.rbegin(), outward_order.rend()));
    CHECK(instead_log.take_names() == outward_order);
    CHECK(after_log.take_names() == outward_order);

    fixture.game.remove_hooks(after_log);
    fixture.run_line("wait");
    CHECK(after_log.take_names().empty());
}

TEST_CASE("an action carries the engine handles of its actor and nouns") {
    GameFixture fixture;
    const Node box = fixture.room.add<Container>("box");
    fixture.coin.move_to(fixture.ann);
    fixture.add_hook(Stage::after, fixture.coin, "put_in", [&](Action& action) {
        CHECK(action.actor().is_restricted());
        CHECK(action.get_engine_actor() == fixture.ann);
        CHECK_FALSE(action.get_engine_actor().is_restricted());
        CHECK(action.get_engine_second() == box);
        CHECK_FALSE(action.get_engine_second().value().is_restricted());
        action.get_engine_noun().value().destroy();
        CHECK_FALSE(action.get_engine_noun().has_value());
    });
    CHECK(fixture.run_line("put coin in box") == CommandOutcome::done);
    CHECK_FALSE(fixture.coin.exists());
}

TEST_CASE("an owner's hooks run before its prototypes', and those for any verb first") {
    GameFixture fixture;
    const Prototype money = fixture.tree.define_prototype("money");
    const Prototype gold = fixture.tree.define_prototype("gold", money);
    fixture.coin.set_prototype(gold);
    MessageLines hook_order;
    const auto add_logging_hook = [&](const Object& owner, const char* verb, const char* name) {
        fixture.add_hook(Stage::before, owner, verb,
                         [&hook_order, name](Action&) { hook_order.emplace_back(name); });
    };
    add_logging_hook(money, "take", "money");
    add_logging_hook(gold, "take", "gold");
    add_logging_hook(fixture.coin, "take", "own");
    add_logging_hook(fixture.coin, "", "any");
    add_logging_hook(fixture.coin, "drop", "drop");
    fixture.game.add_hook({.run = [&](Action&, const Node&) { hook_order.emplace_back("root"); }});

    fixture.run_line("take coin");
    CHECK(hook_order == MessageLines{"root", "any", "own", "gold", "money"});
}

TEST_CASE("a rejection stops the action and the line, keeps its changes, and takes a turn") {
    GameFixture fixture;
    fixture.add_hook(Stage::before, fixture.room, "take", [&](Action& action) {
        fixture.room.set("alarms", 1);
        action.refuse("[The noun] is watched.");
    });
    fixture.add_hook(Stage::before, fixture.coin, "", throw_hook_error);
    fixture.add_hook(Stage::after, fixture.room, "", throw_hook_error);

    CHECK(fixture.run_line("take coin. north") == CommandOutcome::refused);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"The coin is watched."});
    CHECK(fixture.output.messages.at(0).type == Message::Type::refusal);
    CHECK(fixture.room.integer("alarms") == 1);
    CHECK(fixture.coin.parent() == fixture.room);
    CHECK(fixture.ann.parent() == fixture.room);
    CHECK(fixture.ann.integer("turns") == 1);
}

TEST_CASE("finishing an action skips the verb, and not the after hooks") {
    GameFixture fixture;
    fixture.add_hook(GENERATE(Stage::before, Stage::instead), fixture.coin, "take",
                     &Action::finish);
    fixture.add_hook(Stage::instead, fixture.room, "take", throw_hook_error);
    fixture.add_hook(Stage::after, fixture.room, "take",
                     [](Action& action) { action.tell("Clink."); });

    CHECK(fixture.run_line("take coin") == CommandOutcome::done);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"Clink."});
    CHECK(fixture.coin.parent() == fixture.room);
}

TEST_CASE("a failing hook leaves no change and no message of its command") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    const Stage stage = GENERATE(Stage::before, Stage::instead, Stage::after, Stage::turn);
    fixture.run_line("wait");
    fixture.add_hook(stage, fixture.room, "", [&](Action& action) {
        fixture.room.add<Item>("smoke");
        action.report("Bang!");
        fixture.game.end("You have lost");
        throw_hook_error(action);
    });
    const std::size_t node_count = fixture.tree.size();

    CHECK(fixture.run_line("take coin") == CommandOutcome::failed);
    CHECK(fixture.get_messages(fixture.ann) ==
          MessageLines{"Something went wrong, so nothing has happened."});
    CHECK(fixture.get_messages(bob).empty());
    CHECK(fixture.output.faults == MessageLines{"broken"});
    CHECK(fixture.coin.parent() == fixture.room);
    CHECK(fixture.tree.size() == node_count);
    CHECK(fixture.tree.now() == 10s);
    CHECK(fixture.ann.integer("turns") == 1);
    CHECK(!fixture.game.ending());
}

TEST_CASE("a failure rolls back its command for all nouns, and no earlier command") {
    GameFixture fixture;
    const Item gem = fixture.room.add<Item>("gem");
    fixture.add_hook(Stage::after, gem, "take", throw_hook_error);

    CHECK(fixture.run_line("wait. take all. north") == CommandOutcome::failed);
    CHECK(fixture.get_messages(fixture.ann).size() == 2);
    CHECK(fixture.ann.child_count() == 0);
    CHECK(fixture.ann.parent() == fixture.room);
    CHECK(fixture.tree.now() == 10s);
}

TEST_CASE("a drop hook that destroys the coin ends the action cleanly") {
    GameFixture fixture;
    fixture.coin.move_to(fixture.ann);
    const Item gem = fixture.ann.add<Item>("gem");
    const Stage stage = GENERATE(Stage::before, Stage::instead, Stage::after);
    int destroyed_count = 0;
    for (int hook_index = 0; hook_index < 2; ++hook_index) {
        fixture.add_hook(stage, fixture.coin, "drop", [&](Action& action) {
            action.noun()->node.destroy();
            ++destroyed_count;
        });
    }
    MessageLines dropped_names;
    fixture.add_hook(Stage::after, fixture.room, "drop",
                     [&](Action& action) { dropped_names.push_back(action.noun()->node.name()); });

    CHECK(fixture.run_line("drop coin and gem") == CommandOutcome::done);
    CHECK(fixture.output.faults.empty());
    CHECK(destroyed_count == 1);
    CHECK(!fixture.coin.exists());
    CHECK(gem.parent() == fixture.room);
    CHECK(dropped_names == MessageLines{"gem"});
}

TEST_CASE("a noun that a hook moves out of scope is rejected") {
    GameFixture fixture;
    fixture.add_hook(Stage::before, fixture.coin, "take", [&](Action& action) {
        fixture.coin.move_to(fixture.yard);
        CHECK(!action.noun()->node.exists());
        CHECK(fixture.game.unrestricted(action.noun()->node).value().parent() == fixture.yard);
    });
    CHECK(fixture.run_line("take coin") == CommandOutcome::refused);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"You can't see that here."});
}

TEST_CASE("use_up defers destruction until the after hooks have run") {
    GameFixture fixture;
    fixture.coin.add_tag("edible");
    fixture.add_hook(Stage::after, fixture.coin, "eat",
                     [](Action& action) { action.tell("[The noun] was chocolate."); });
    CHECK(fixture.run_line("eat coin") == CommandOutcome::done);
    CHECK(fixture.get_messages(fixture.ann).back() == "The coin was chocolate.");
    CHECK(!fixture.coin.exists());
}

TEST_CASE("an implicit action has its own hooks, and its rejection propagates") {
    GameFixture fixture;
    fixture.game.add_verb({"toss", {"toss [thing]"}, [&](Action& action) {
                               if (action.first({"take", {*action.noun()}})) {
                                   action.tell("Heads.");
                               }
                           }});
    bool should_reject = true;
    fixture.add_hook(Stage::before, fixture.coin, "take", [&](Action& action) {
        CHECK(action.is_implicit());
        if (should_reject) {
            action.refuse("Stuck.");
        }
    });
    CHECK(fixture.run_line("toss coin") == CommandOutcome::refused);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"Stuck."});

    should_reject = false;
    CHECK(fixture.run_line("toss coin") == CommandOutcome::done);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"(first taking the coin)", "Heads."});
    CHECK(fixture.ann.integer("turns") == 2);
}

TEST_CASE("recursive hooks fail at the nesting limit") {
    GameFixture fixture;
    fixture.add_hook(Stage::after, fixture.room, "wait",
                     [](Action& action) { action.perform({"wait"}); });
    fixture.add_hook(Stage::arrival, fixture.yard, "",
                     [&](Action&) { fixture.game.send(fixture.ann, fixture.yard); });

    CHECK(fixture.run_line(GENERATE("wait", "north")) == CommandOutcome::failed);
    CHECK(fixture.output.faults.at(0).starts_with("action nesting exceeds depth 32"));
    CHECK(fixture.output.messages.size() == 1);
    CHECK(fixture.ann.parent() == fixture.room);
    CHECK(fixture.run_line("take coin") == CommandOutcome::done);
}

TEST_CASE("verbs are added, replaced, extended and removed, even while they run") {
    GameFixture fixture;
    fixture.game.add_verb({"rub", {"burnish [thing]"}});
    CHECK(fixture.run_line("burnish coin") == CommandOutcome::refused);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"Nothing happens."});

    fixture.game.add_verb({"rub", {"polish [thing]"}, [&](Action& action) {
                               fixture.game.remove_verb("rub");
                               action.tell("It wears out.");
                           }});
    CHECK_THROWS_CODE(fixture.game.add_verb({"rub", {"rub [thing"}}), syntax, "");
    CHECK_THROWS_CODE(fixture.game.understand("rob", "mug [thing]"), not_found,
                      "unknown verb \"rob\"");
    fixture.game.understand("rub", "buff [thing]");
    CHECK(fixture.game.find_verb("rub").value().grammar ==
          MessageLines{"polish [thing]", "buff [thing]"});
    CHECK(fixture.run_line("burnish coin") == CommandOutcome::refused);
    CHECK(fixture.run_line("buff coin") == CommandOutcome::done);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"It wears out."});
    CHECK(fixture.run_line("polish coin") == CommandOutcome::refused);
}

TEST_CASE("an unavailable verb is unknown to that actor") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    fixture.game.add_verb({.name = "smite",
                           .grammar = {"smite"},
                           .perform = [](Action&) {},
                           .available = [&](const Node& actor) { return actor == bob; }});
    CHECK(fixture.run_line("smite") == CommandOutcome::refused);
    CHECK(fixture.tree.now() == 0s);
    CHECK(fixture.game.perform(fixture.ann, {"smite"}) == CommandOutcome::refused);
    CHECK(fixture.run_line(bob, "smite") == CommandOutcome::done);
}

TEST_CASE("a host verb runs outside any transaction, and only when typed") {
    GameFixture fixture;
    fixture.tree.set_undo_limit(10);
    fixture.game.add_verb({.name = "undo",
                           .grammar = {"undo"},
                           .perform = [&](Action&) { fixture.tree.undo(); },
                           .kind = VerbKind::host});
    fixture.run_line("take coin. score. frobnicate");
    CHECK(fixture.tree.undo_steps() == 1);
    CHECK(fixture.game.perform(fixture.ann, {"undo"}) == CommandOutcome::failed);
    CHECK(fixture.run_line("undo") == CommandOutcome::done);
    CHECK(fixture.coin.parent() == fixture.room);
    CHECK(fixture.tree.now() == 0s);
    CHECK(!fixture.ann.has("turns"));
}

TEST_CASE("the rest of a line is discarded if its player leaves or is destroyed") {
    GameFixture fixture;
    fixture.game.add_verb({"quit",
                           {"quit"},
                           [&](Action& action) { fixture.game.leave(action.actor()); },
                           "",
                           VerbKind::host});
    fixture.add_hook(Stage::before, fixture.room, "wait",
                     [&](Action& action) { fixture.game.unrestricted(action.actor())->destroy(); });
    const Actor bob = fixture.add_player("Bob", fixture.room);

    CHECK(fixture.run_line("quit. take coin") == CommandOutcome::done);
    CHECK_THROWS_CODE(fixture.game.run(fixture.ann, "look"), invalid_argument, "call join first");
    CHECK(fixture.run_line(bob, "wait. take coin") == CommandOutcome::done);
    CHECK(fixture.output.faults.empty());
    CHECK(fixture.run_line(bob, "look") == CommandOutcome::refused);
    CHECK(fixture.output.messages.at(0).text == "You are no longer in the world.");
    CHECK(fixture.coin.parent() == fixture.room);
}

TEST_CASE("perform takes no turn, and its failure propagates to an enclosing command") {
    GameFixture fixture;
    const Actor cat = fixture.room.add<Actor>("cat");
    CHECK(fixture.game.perform(cat, {"take", {{fixture.coin}}}) == CommandOutcome::done);
    CHECK(fixture.coin.parent() == cat);
    CHECK(fixture.tree.now() == 0s);

    fixture.add_hook(Stage::after, fixture.coin, "drop", throw_hook_error);
    CHECK(fixture.game.perform(cat, {"drop", {{fixture.coin}}}) == CommandOutcome::failed);
    fixture.add_hook(Stage::after, cat, "wait",
                     [&](Action&) { fixture.game.perform(cat, {"drop", {{fixture.coin}}}); });
    CHECK(fixture.run_line("wait") == CommandOutcome::failed);
    CHECK(fixture.coin.parent() == cat);
}

TEST_CASE("a turn runs its hooks once, and advances the clock only with Pace::turns") {
    const Pace pace = GENERATE(Pace::turns, Pace::real_time);
    GameFixture fixture(pace);
    fixture.tree.root().set("turn_seconds", 1.5);
    fixture.room.add<Container>("box").add<Item>("pin");
    OwnerLog turn_log(fixture.game, Stage::turn);

    fixture.run_line("take coin. score. xyzzy");
    CHECK(turn_log.take_names() == MessageLines{"coin", "north", "box", "Ann", "Cellar", "Village",
                                                "Overworld", "Midgard", "root"});
    CHECK(fixture.tree.now() == (pace == Pace::turns ? 1500ms : 0ms));
    CHECK(fixture.ann.integer("turns") == (pace == Pace::turns ? 1 : 0));
}

TEST_CASE("a failing timer rolls back its own changes and messages, and not the turn") {
    GameFixture fixture;
    fixture.game.define_timer_handler("fuse", [&](const Node& node, const Timer&) {
        fixture.game.tell_around(fixture.room, "Bang!");
        node.destroy();
        throw std::runtime_error("damp");
    });
    fixture.coin.start_timer({.handler = "fuse", .delay = 5s});

    CHECK(fixture.run_line("take coin") == CommandOutcome::done);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"You take the coin."});
    CHECK(fixture.output.faults == MessageLines{"the timer \"fuse\" of \"coin\" failed: damp"});
    CHECK(fixture.coin.parent() == fixture.ann);
}

TEST_CASE("a listener that fails does not roll back a committed command or its messages") {
    GameFixture fixture;
    const Subscription subscription =
        fixture.tree.listen([](const std::vector<Change>&) { throw std::runtime_error("error"); });
    CHECK(fixture.run_line("take coin") == CommandOutcome::done);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"You take the coin."});
    CHECK(fixture.output.faults.size() == 1);
}

TEST_CASE("an ending is sent to all, blocks the verbs that take a turn, and can be undone") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.yard);
    const Item gem = fixture.room.add<Item>("gem");
    fixture.add_hook(Stage::after, fixture.coin, "take",
                     [&](Action&) { fixture.game.end("You have won"); });
    fixture.tree.set_undo_limit(10);

    fixture.run_line("take all");
    CHECK(fixture.get_messages(bob) == MessageLines{"You have won"});
    CHECK(gem.parent() == fixture.room);
    CHECK(fixture.run_line("take gem") == CommandOutcome::refused);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"The game is over."});
    CHECK(fixture.run_line("score") == CommandOutcome::done);

    fixture.tree.undo();
    CHECK(fixture.run_line("take gem") == CommandOutcome::done);
}

TEST_CASE("the default player is the one named, or else a new one at the start") {
    GameFixture fixture;
    fixture.tree.root().set("start", fixture.yard.link());
    const Node new_player = fixture.game.default_player();
    CHECK(new_player.parent() == fixture.yard);
    CHECK(fixture.game.default_player() == new_player);

    fixture.tree.root().erase("player");
    fixture.ann.set_label("player");
    CHECK(fixture.game.default_player() == fixture.ann);

    Tree empty_tree;
    CHECK_THROWS_CODE(Game(empty_tree).default_player(), not_found, "no room to start in");
}

}  // namespace
}  // namespace worldtree::test
