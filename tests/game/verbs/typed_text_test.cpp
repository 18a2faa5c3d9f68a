// Ordinary input, with the standard grammar.

#include "game/verbs/verb_fixture.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(VerbFixture, "say does not double typographic quotation marks") {
    for (const char* line : {"say “hello”", "“hello”", "‘hello", "say «hello»", "say \"hello\""}) {
        CAPTURE(line);
        CHECK(run_line(line) == "You say, \"hello\"\n");
    }
}

TEST_CASE_METHOD(VerbFixture, "the standard grammar reports an unsupported word as such") {
    room.add<Actor>("Bob");
    add_container(room, "box");
    add_item(ann, "coin");
    check_transcript(R"(
        > ask bob for coin
        I don't understand "for" there.
        > put coin under box
        I don't understand "under" there.
        > list
        I don't know the verb "list".)");
}

TEST_CASE_METHOD(VerbFixture, "take with a list that ends in all takes everything") {
    add_item(add_container(room, "crate", {"fixed"}), "nail");
    add_item(room, "lamp");
    check_transcript(R"(
        > take nail and all
        You take the nail from the crate.
        You take the lamp.)");
}

TEST_CASE_METHOD(VerbFixture, "go asks which of two doors is meant") {
    room.connect("red door", area.add<Room>("Yard"));
    room.connect("blue door", area.add<Room>("Barn"));
    check_transcript(R"(
        > go door
        Which do you mean, the red door or the blue door?
        > blue
        Barn
        Exits: none)");
}

TEST_CASE_METHOD(VerbFixture,
                 "examine shows the last detail with a keyword, even the owner's own") {
    const Node sack = add_container(room, "leather sack");
    sack.set("description", "Well worn.");
    sack.set("keywords", "bag");
    sack.set("details",
             Value::List{Value(Value::List{"bag", "First."}), Value(Value::List{"bag", "Last."}),
                         Value(Value::List{"sack cord", "Frayed."})});
    check_transcript(R"(
        > x bag
        Last.
        > x sack
        Well worn.
        > look in bag
        The leather sack is empty.)");
}

}  // namespace worldtree::test
