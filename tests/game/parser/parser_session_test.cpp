#include "game/parser/parser_fixture.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(ParserFixture, "a disambiguation answer resumes the command and its line") {
    add_item("brass key").move_to(hero);
    add_item("iron key").move_to(hero);
    room.add<Container>("red box");
    room.add<Container>("blue box");
    const std::string key_question = "Which do you mean, the brass key or the iron key?";

    for (const char* answer : {"iron", "the IRON key", "iron one", "2", "second"}) {
        CHECK(parse_line("drop key. look") == key_question);
        CHECK(parse_line(answer) == "drop: iron key | look");
    }
    CHECK(parse_line("drop key") == key_question);
    CHECK(parse_line("both") == "drop: brass key, iron key");

    CHECK(parse_line("put key in box") == key_question);
    CHECK(parse_line("gold") == R"(None of those is "gold". Which do you mean?)");
    CHECK(parse_line("brass") == "Which do you mean, the red box or the blue box?");
    CHECK(parse_line("blue") == "put_in: brass key > blue box");
    CHECK(parse_line("again") == "put_in: brass key > blue box");

    CHECK(parse_line("drop key") == key_question);
    CHECK(parse_line("look") == "look");
    CHECK(parse_line("iron") == R"(I don't know the verb "iron".)");
}

TEST_CASE_METHOD(ParserFixture, "an answer cannot select an object destroyed after the question") {
    add_item("brass key");
    const Item iron_key = add_item("iron key");
    parse_line("take key");
    iron_key.destroy();
    CHECK(parse_line("iron") == R"(None of those is "iron". Which do you mean?)");
}

TEST_CASE_METHOD(ParserFixture, "a missing noun causes a prompt") {
    add_item("map").move_to(hero);
    room.add<Container>("box");
    room.add<Actor>("Bob");

    CHECK(parse_line("drop") == "What do you want to drop?");
    CHECK(parse_line("map") == "drop: map");
    CHECK(parse_line("pick up") == "What do you want to pick up?");
    CHECK(parse_line("the box") == "take: box");
    CHECK(parse_line("put map") == "What do you want to put the map in?");
    CHECK(parse_line("box") == "put_in: map > box");
    CHECK(parse_line("put map in") == "What do you want to put the map in?");
    CHECK(parse_line("box") == "put_in: map > box");
    CHECK(parse_line("give map") == "Whom do you want to give the map to?");
    CHECK(parse_line("to bob") == "give: map > Bob");
    CHECK(parse_line("go") == "Which way do you want to go?");
    CHECK(parse_line("n") == R"(go "north")");
    CHECK(parse_line("say") == "What do you want to say?");
    CHECK(parse_line("Hello. Anyone?") == R"(say "Hello. Anyone?")");
    CHECK(parse_line("drop") == "What do you want to drop?");
    CHECK(parse_line("look") == "look");
}

TEST_CASE_METHOD(ParserFixture, "pronouns refer to the last named object while it is in scope") {
    const Item lamp = add_item("lamp");
    add_item("rope");
    room.add<Actor>("Ann").set("sex", "female");

    CHECK(parse_line("take it") == R"(I'm not sure what "it" refers to.)");
    CHECK(parse_line("x ann. x lamp. give it to her") ==
          "examine: Ann | examine: lamp | give: lamp > Ann");
    CHECK(parse_line("take lamp and rope then drop them") == "take: lamp, rope | drop: lamp, rope");
    lamp.destroy();
    CHECK(parse_line("x it") == R"(You can no longer see what "it" referred to.)");
    CHECK(parse_line("drop them") == "drop: rope");
}

TEST_CASE_METHOD(ParserFixture, "a line has several commands, and stops at an error") {
    add_item("lamp");
    CHECK(parse_line("take lamp. look; i then n, e") ==
          R"(take: lamp | look | inventory | go "north" | go "east")");
    CHECK(parse_line("take lamp and look and then drop it") == "take: lamp | look | drop: lamp");
    CHECK(parse_line("take lamp and map") == "take: lamp | map");
    add_item("map");
    CHECK(parse_line("take lamp and map") == "take: lamp, map");
    CHECK(parse_line("look. xyzzy. look") == R"(look | I don't know the verb "xyzzy".)");
    CHECK(parse_line(" . , then ").empty());
    CHECK(parse_line("").empty());
}

TEST_CASE_METHOD(ParserFixture, "each command of a line is resolved after the previous one ran") {
    const Container box = room.add<Container>("box");
    box.add<Item>("gem");
    box.set("closed", true);
    parser.feed("open box. take gem");
    REQUIRE(parser.next(grammar));
    box.open();
    CHECK(std::get<Command>(parser.next(grammar).value()).nouns.at(0).node.name() == "gem");
}

TEST_CASE_METHOD(ParserFixture,
                 "again repeats the last command, and oops replaces its unknown word") {
    add_item("lamp");
    CHECK(parse_line("g") == "There is no command to repeat.");
    CHECK(parse_line("x lamp. g. AGAIN") == "examine: lamp | examine: lamp | examine: lamp");
    CHECK(parse_line("oops lamp") == "There is no word to correct.");
    CHECK(parse_line("take lmap. look") == R"(You can't see any "lmap" here.)");
    CHECK(parse_line("oops lamp") == "take: lamp | look");
}

TEST_CASE_METHOD(ParserFixture, "text, words and numbers are passed as typed") {
    CHECK(parse_line("say Look. Then go NORTH!") == R"(say "Look. Then go NORTH!")");
    CHECK(parse_line("'then what?") == R"(say "then what?")");
    CHECK(parse_line("look. \"and so on") == R"(look | say "and so on")");
    CHECK(parse_line("save Game.db") == R"(save "Game.db")");
    CHECK(parse_line("dial twelve. dial -1.5") == R"(dial "12" | dial "-1.5")");
    CHECK(parse_line("dial home") == R"(That needs a number, not "home".)");
}

TEST_CASE_METHOD(ParserFixture, "verbs may be abbreviated, filtered and removed") {
    CHECK(parse_line("inv") == "inventory");
    CHECK(parse_line("inventory quickly") == R"(I don't understand "quickly" there.)");
    verb_filter = [](std::string_view verb) { return verb != "inventory"; };
    CHECK(parse_line("inventory") == R"(I don't know the verb "inventory".)");
    CHECK(parse_line("inv") == R"(I don't know the verb "inv".)");

    grammar.add("chart", "map");
    CHECK(parse_line("map") == "chart");
    grammar.remove("chart");
    CHECK(parse_line("map") == "map");
}

TEST_CASE("a malformed pattern is rejected with its cause") {
    Grammar grammar;
    CHECK_THROWS_CODE(grammar.add("v", ""), syntax, "has no required word or slot");
    CHECK_THROWS_CODE(grammar.add("v", "take [thing"), syntax, "no \"]\"");
    CHECK_THROWS_CODE(grammar.add("v", "take [noun]"), syntax, "unknown slot \"noun\"");
    CHECK_THROWS_CODE(grammar.add("v", "take| [thing]"), syntax, "a single word is expected");
    CHECK_THROWS_CODE(grammar.add("v", "say [text] loudly"), syntax, "continues after [text]");
    CHECK_THROWS_CODE(grammar.add("v", "mix [thing] [thing] [thing]"), syntax, "more than two");
    CHECK_THROWS_CODE(grammar.add("v", "tie [thing] to [things]"), syntax, "a single object");
    CHECK_THROWS_CODE(grammar.add("v", repeat_text("la ", 17)), syntax, "more than 16");
    CHECK_THROWS_CODE(grammar.add("v", "\xff"), syntax, "not UTF-8");
    grammar.add("v", "(please) Take|get [thing]");
    CHECK(grammar.first_words() == std::vector<std::string>{"get", "please", "take"});
}

}  // namespace worldtree::test
