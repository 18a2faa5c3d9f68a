#include <stdexcept>

#include "game/engine/game_fixture.hpp"

namespace worldtree::test {
namespace {

/// Adds `poke`, which reports `poke.done`.
void add_poke_verb(GameFixture& fixture) {
    fixture.game.add_verb(
        {"poke", {"poke [thing]"}, [](Action& action) { action.report("poke.done"); }});
    fixture.game.reword("poke.done", "[The actor] [pokes|poke] [the noun].");
}

/// The names of the players that receive a `tell_around` from `source`.
MessageLines collect_recipients(GameFixture& fixture, const Node& source) {
    fixture.game.tell_around(source, "Clink.");
    MessageLines names;
    for (const Message& message : fixture.game.take_output().messages) {
        names.push_back(fixture.tree.find(message.recipient).value().name());
    }
    return names;
}

TEST_CASE("the actor, the target and the observers each receive their own variant") {
    GameFixture fixture;
    add_poke_verb(fixture);
    const Actor bob = fixture.add_player("Bob", fixture.room);
    const Actor cy = fixture.add_player("Cy", fixture.room);
    fixture.add_player("Di", fixture.yard);
    fixture.room.add<Actor>("cat");

    fixture.run_line("poke bob");
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"You poke Bob."});
    CHECK(fixture.get_messages(bob) == MessageLines{"Ann pokes you."});
    CHECK(fixture.get_messages(cy) == MessageLines{"Ann pokes Bob."});
    CHECK(fixture.output.messages.size() == 3);

    fixture.game.reword("poke.done.target", "Ouch!");
    fixture.game.reword("poke.done.others", "");
    fixture.run_line("poke bob");
    CHECK(fixture.get_messages(bob) == MessageLines{"Ouch!"});
    CHECK(fixture.output.messages.size() == 2);
}

TEST_CASE("a key with only some variants is never shown as text") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    fixture.game.reword("hum.actor", "You hum.");
    fixture.game.add_verb({"hum", {"hum"}, [](Action& action) { action.report("hum"); }});
    fixture.run_line("hum");
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"You hum."});
    CHECK(fixture.get_messages(bob).empty());
}

TEST_CASE("the nearest node overrides a template") {
    GameFixture fixture;
    add_poke_verb(fixture);
    fixture.game.reword("poke.done.actor", "game");
    fixture.yard.set("messages/poke.done", "elsewhere");
    const auto get_poke_reply = [&] {
        fixture.run_line("poke coin");
        return fixture.get_messages(fixture.ann).at(0);
    };
    CHECK(get_poke_reply() == "game");
    for (const Node& node :
         std::vector<Node>{fixture.tree.root(), fixture.area, fixture.room, fixture.coin}) {
        const std::string override_text = "by " + std::string(to_string(node.kind()));
        node.set("messages/poke.done", override_text);
        CHECK(get_poke_reply() == override_text);
    }
}

TEST_CASE("typed text is not interpreted as a template") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    fixture.game.add_verb(
        {"yell", {"yell [text]"}, [](Action& action) { action.report("[text]"); }});
    fixture.run_line("yell [the actor] game.ended");
    CHECK(fixture.get_messages(bob) == MessageLines{"[the actor] game.ended"});
}

TEST_CASE("silence discards only the verb's own messages") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    fixture.game.add_verb({"toss", {"toss [thing]"}, [](Action& action) {
                               action.report("Up.");
                               action.first({"take", {*action.noun()}});
                               action.report("Down.");
                           }});
    fixture.add_hook(Stage::before, fixture.coin, "toss",
                     [](Action& action) { action.tell("Ready."); });
    fixture.add_hook(Stage::after, fixture.coin, "toss", [](Action& action) {
        action.silence();
        action.tell("Tails.");
    });
    fixture.run_line("toss coin");
    CHECK(fixture.get_messages(fixture.ann) ==
          MessageLines{"Ready.", "(first taking the coin)", "Tails."});
    CHECK(fixture.get_messages(bob).size() == 1);
}

TEST_CASE("a rollback discards its own messages, and output waits for the commit") {
    GameFixture fixture;
    fixture.game.transact([&] {
        fixture.game.tell(fixture.ann, "Kept.");
        CHECK_THROWS(fixture.game.transact([&] {
            fixture.game.tell(fixture.ann, "Dropped.");
            throw std::runtime_error("no");
        }));
        CHECK_THROWS_CODE(fixture.game.take_output(), in_transaction, "rolled back");
    });
    fixture.collect_output();
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"Kept."});
    CHECK(fixture.game.take_output().messages.empty());
}

TEST_CASE("tell_around reaches an object's viewers, and all players in a room or area") {
    GameFixture fixture;
    const Container box = fixture.room.add<Container>("box");
    const Actor bob = fixture.add_player("Bob", box);
    const Actor cy = fixture.add_player("Cy", fixture.yard);
    CHECK(collect_recipients(fixture, fixture.coin) == MessageLines{"Ann", "Bob"});
    CHECK(collect_recipients(fixture, fixture.ann) == MessageLines{"Bob"});

    box.set("closed", true);
    CHECK(collect_recipients(fixture, fixture.coin) == MessageLines{"Ann"});
    fixture.room.set("dark", true);
    CHECK(collect_recipients(fixture, fixture.coin).empty());
    CHECK(collect_recipients(fixture, fixture.room) == MessageLines{"Ann", "Bob"});
    CHECK(collect_recipients(fixture, fixture.area) == MessageLines{"Ann", "Bob", "Cy"});

    cy.expose(fixture.coin);
    CHECK(collect_recipients(fixture, fixture.coin) == MessageLines{"Cy"});
    fixture.game.leave(bob);
    cy.park();
    CHECK(collect_recipients(fixture, fixture.area) == MessageLines{"Ann"});
}

TEST_CASE("the location index follows moves and undo of players and their ancestors") {
    GameFixture fixture;
    fixture.tree.set_undo_limit(10);
    const Container cart = fixture.room.add<Container>("cart");
    fixture.add_player("Bob", cart.add<Container>("barrel"));
    const Item bell = fixture.yard.add<Item>("bell");

    cart.move_to(fixture.yard);
    CHECK(collect_recipients(fixture, bell) == MessageLines{"Bob"});
    cart.destroy();
    CHECK(collect_recipients(fixture, bell).empty());
    fixture.tree.undo();
    CHECK(collect_recipients(fixture, bell) == MessageLines{"Bob"});
    fixture.tree.undo();
    CHECK(collect_recipients(fixture, fixture.coin) == MessageLines{"Ann", "Bob"});

    fixture.game.transact([&] {
        fixture.ann.move_to(fixture.yard);
        cart.move_to(fixture.yard);
        fixture.game.tell_around(cart, "Creak.");
        fixture.game.tell_around(fixture.coin, "Clink.");
    });
    fixture.collect_output();
    CHECK(fixture.output.messages.size() == 2);
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"Creak."});
}

TEST_CASE("each player has its own pronouns and questions") {
    GameFixture fixture;
    const Actor bob = fixture.add_player("Bob", fixture.room);
    const Item red_ball = fixture.room.add<Item>("red ball");
    fixture.room.add<Item>("blue ball");

    CHECK(fixture.run_line("take ball") == CommandOutcome::refused);
    CHECK(fixture.output.messages.at(0).type == Message::Type::question);
    CHECK(fixture.get_messages(bob).empty());
    fixture.run_line(bob, "examine coin");
    fixture.run_line("red");
    fixture.run_line(bob, "take it");
    CHECK(red_ball.parent() == fixture.ann);
    CHECK(fixture.coin.parent() == bob);
}

TEST_CASE("the introduction omits a missing title or intro") {
    GameFixture fixture;
    fixture.game.show_introduction(fixture.ann);
    fixture.tree.root().set("title", "Cellars [and] Yards");
    fixture.game.show_introduction(fixture.ann);
    fixture.collect_output();
    CHECK(fixture.get_messages(fixture.ann) == MessageLines{"Cellars [and] Yards"});
    CHECK(fixture.output.messages.at(0).type == Message::Type::heading);
}

}  // namespace
}  // namespace worldtree::test
