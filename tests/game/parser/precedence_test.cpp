// Precedence among the possible parses of a command.

#include "game/parser/parser_fixture.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(ParserFixture, "a word of the grammar does not abbreviate a name") {
    add_item("golden torc").move_to(hero);
    room.add<Actor>("Bob");
    CHECK(parse_line("give gold to bob") == "give: golden torc > Bob");

    grammar.add("pay", "give [number] gold|coin to [thing:actor]");
    CHECK(parse_line("give gold to bob") == "How many?");
    CHECK(parse_line("5") == R"(pay: Bob "5")");
    CHECK(parse_line("drop gold") == R"(You can't see any "gold" here.)");
    CHECK(parse_line("give golden to bob") == "give: golden torc > Bob");

    add_item("coin").move_to(hero);
    CHECK(parse_line("give coin to bob") == "give: coin > Bob");
    CHECK(parse_line("give coin") == "Whom do you want to give the coin to?");
    grammar.add("drag", "drag [thing]");
    room.add<Actor>("dragon");
    CHECK(parse_line("x drag") == "examine: dragon");
}

TEST_CASE_METHOD(ParserFixture, "a plural matches whichever initials the line has") {
    add_item("Mouse");
    add_item("cow").set("plural_name", "kine");
    CHECK(parse_line("take kine") == "take: cow");
    CHECK(parse_line("take mice") == "take: Mouse");
    CHECK(parse_line("g") == "take: Mouse");
}

TEST_CASE_METHOD(ParserFixture, "an exact word takes precedence over a prefix") {
    add_item("golden torc").move_to(hero);
    SECTION("the actor's gold") {
        hero.set("gold", 20);
        CHECK(parse_line("drop gold") == R"(You can't see any "gold" here.)");
    }
    SECTION("a detail") {
        room.set("details", Value::List{Value(Value::List{"gold", "A vein in the rock."})});
        CHECK(parse_line("drop gold") == "That's just part of the scenery.");
    }
}

TEST_CASE_METHOD(ParserFixture, "a complete word does not abbreviate a verb") {
    grammar.add("listen", "listen");
    grammar.add("quit", "logout");
    grammar.add("restart", "restart");
    for (const std::string word : {"list", "log", "rest"}) {
        CHECK(parse_line(word) == "I don't know the verb \"" + word + "\".");
    }
    CHECK(parse_line("lis. liste. exam me") == "listen | listen | examine: hero");
}

TEST_CASE_METHOD(ParserFixture, "a list is not split into a noun and its container") {
    grammar.add("take", "take|get [things:within] [thing:container]");
    const Container crate = room.add<Container>("iron crate");
    crate.add<Item>("iron nail");
    add_item("lamp");

    CHECK(parse_line("take nail and all") == "take: iron nail, iron crate, lamp");
    CHECK(parse_line("take nail, everything") == "take: iron nail, iron crate, lamp");
    CHECK(parse_line("take nail and crate") == "take: iron nail, iron crate");
    CHECK(parse_line("take all crates") == "take: iron crate");
    CHECK(parse_line("take all but the iron crate") == "take: lamp");
    CHECK(parse_line("take iron crate") == "take: iron crate");
    CHECK(parse_line("take nail crate") == "take: iron nail > iron crate");
    CHECK(parse_line("take all crate") == "take: iron nail > iron crate");
}

TEST_CASE_METHOD(ParserFixture,
                 "a preposition that no pattern has gets a reply about the grammar") {
    grammar.add("talk", "ask [thing:actor]");
    grammar.add("talk", "ask [thing:actor] about [text]");
    room.add<Actor>("Bob");
    room.add<Container>("box");
    add_item("coin").move_to(hero);
    add_item("key for the shed");

    CHECK(parse_line("ask bob for coin") == R"(I don't understand "for" there.)");
    CHECK(parse_line("ask bob for unicorn") == R"(I don't understand "for" there.)");
    CHECK(parse_line("put coin under box") == R"(I don't understand "under" there.)");
    CHECK(parse_line("oops in") == "put_in: coin > box");
    CHECK(parse_line("put it behind the box") == R"(I don't understand "behind" there.)");
    CHECK(parse_line("put all near box") == R"(I don't understand "near" there.)");
    CHECK(parse_line("drop coin quickly") == R"(I don't understand "quickly" there.)");
    CHECK(parse_line("put sock under box") == R"(You can't see any "sock" here.)");
    CHECK(parse_line("take key for the barn") == R"(You can't see any "barn" here.)");
    CHECK(parse_line("take coin of Rome") == R"(You can't see any "Rome" here.)");
}

TEST_CASE_METHOD(ParserFixture, "after a verb, an exit is matched by any of its words") {
    const Room yard = area.add<Room>("Yard");
    room.connect("red door", yard);
    add_item("door mat");
    CHECK(parse_line("go door") == R"(go: red door "red door")");

    room.connect("blue door", yard);
    CHECK(parse_line("go to the door. look") ==
          "Which do you mean, the red door or the blue door?");
    CHECK(parse_line("blue") == R"(go: blue door "blue door" | look)");
    CHECK(parse_line("go 2.door") == R"(go: blue door "blue door")");

    room.connect("north", yard).set("door", "iron gate");
    CHECK(parse_line("go gate") == R"(go: north "north")");
    room.connect("green door", yard).set("hidden", true);
    CHECK(parse_line("go green") == R"(I don't know which way "green" is. Name one of the exits.)");
    CHECK(parse_line("go mat") == R"(I don't know which way "mat" is. Name one of the exits.)");
}

TEST_CASE_METHOD(ParserFixture, "an account's name matches no part of another actor's name") {
    parser = Parser(hero, tree);
    add_item("coin").move_to(hero);
    const auto add_character = [&](const Room& location, std::string_view name) {
        const Actor character = location.add<Actor>(name);
        character.add_tag("player");
        return character;
    };
    const std::string other_name = GENERATE("Christine", "Chris-Two", "Mary-Chris", "Chri");
    add_character(room, other_name);
    room.add<Actor>("Christopher the smith");
    const Actor chris = add_character(area.add<Room>("Yard"), "Chris");

    CHECK(parse_line("give coin to chris") == R"(You can't see any "chris" here.)");
    if (other_name == "Christine") {
        CHECK(parse_line("give coin to player chris") ==
              R"(You can't see any "player chris" here.)");
    }
    chris.park();
    CHECK(parse_line("give chris coin") == R"(You can't see any "chris" here.)");
    CHECK(parse_line("give coin to " + other_name) == "give: coin > " + other_name);
    CHECK(parse_line("give coin to christo") == "give: coin > Christopher the smith");
    chris.move_to(room);
    CHECK(parse_line("give coin to chris") == "give: coin > Chris");
}

}  // namespace worldtree::test
