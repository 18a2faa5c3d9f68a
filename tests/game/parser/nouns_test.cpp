#include "game/parser/parser_fixture.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(ParserFixture, "an object is matched by its name, keywords and adjectives") {
    const Item lamp = add_item("a {yellow}brass{reset} lantern", "lamp");
    lamp.set("keywords", Value::List{"lamp", "light"});
    lamp.set("adjectives", "old dented");

    for (const char* name : {"lantern", "the brass lantern", "LAMP", "a Dented old light", "brass",
                             "lant", "\"lantern\"", "'lamp'", "\"lamp.\"", "  that\tlamp \r\n"}) {
        CHECK(parse_line(std::string("take ") + name) == "take: lamp");
    }
    CHECK(parse_line("take yellow") == R"(You can't see any "yellow" here.)");
    CHECK(parse_line("take the Shiny lamp") == R"(You can't see any "Shiny" here.)");
    CHECK(parse_line("x me") == "examine: hero");
}

TEST_CASE_METHOD(ParserFixture, "case and accents are ignored in any script") {
    for (const auto& [name, typed_text] :
         std::initializer_list<std::pair<std::string, std::string>>{
             {"épée", "ÉPÉE"},
             {"crème", "creme"},
             {"piñata", "pin\u0303ata"},
             {"Straße", "STRASSE"},
             {"Ключ", "кЛЮЧ"},
             {"λύχνος", "ΛΎΧΝΟΣ"},
             {"kılıç", "KILIÇ"},
             {"宝剑", "宝剑"},
             {"مفتاح", "مفتاح"},
             {"king's crown", "king’s crown"}}) {
        add_item(name);
        CHECK(parse_line("TAKE " + typed_text) == "take: " + name);
    }
    grammar.add("take", "взять [things]");
    CHECK(parse_line("ВЗЯТЬ ключ") == "take: Ключ");
}

TEST_CASE_METHOD(ParserFixture,
                 "a noun has priority over an adjective, and a full name over a partial one") {
    add_item("key ring");
    add_item("brass key");
    CHECK(parse_line("take key") == "take: brass key");
    add_item("key");
    CHECK(parse_line("take key") == "take: key");
}

TEST_CASE_METHOD(ParserFixture, "a name may contain parser keywords") {
    add_item("salt and pepper");
    add_item("second key");
    add_item("first key");
    add_item("ship in a bottle").move_to(hero);
    room.add<Actor>("Mr. Smith");
    room.add<Container>("box");

    CHECK(parse_line("take salt and pepper") == "take: salt and pepper");
    CHECK(parse_line("take second key") == "take: second key");
    CHECK(parse_line("put ship in a bottle in box") == "put_in: ship in a bottle > box");
    CHECK(parse_line("x mr. smith. look") == "examine: Mr. Smith | look");
}

TEST_CASE_METHOD(ParserFixture, "objects of one name are selected by ordinal or count") {
    for (const char* label : {"a", "b", "c"}) {
        add_item("a long sword", label);
    }
    CHECK(parse_line("take sword") == "take: a");
    for (const char* second_phrase : {"2.sword", "second sword", "the 2nd long sword"}) {
        CHECK(parse_line(std::string("take ") + second_phrase) == "take: b");
    }
    CHECK(parse_line("take 2 swords") == "take: a, b");
    CHECK(parse_line("take two of the swords") == "take: a, b");
    CHECK(parse_line("take swords") == "take: a, b, c");
    CHECK(parse_line("take all.sword") == "take: a, b, c");
    for (const char* out_of_range :
         {"4.sword", "0.sword", "4 swords", "99999999999999999999999 swords"}) {
        CHECK(parse_line(std::string("take ") + out_of_range) == "There are only 3 of those.");
    }
    CHECK(parse_line("x 2 swords") == "You can name only one thing there.");
    CHECK(parse_line("take 2") == R"(You need to name something after "2".)");
}

TEST_CASE_METHOD(ParserFixture, "all selects the objects that match the slot kind") {
    CHECK(parse_line("take all") == "There is nothing to do that with.");
    add_item("lamp");
    add_item("red gem");
    add_item("blue gem");
    add_item("statue").add_tag("fixed");
    add_item("rope").move_to(hero);
    add_item("hat").move_to(hero, "worn.head");
    room.add<Actor>("Bob").add<Item>("staff", "held");
    const Container chest = room.add<Container>("chest");
    chest.add_tag("scenery");
    chest.add<Item>("coin");

    CHECK(parse_line("take all") == "take: lamp, red gem, blue gem");
    CHECK(parse_line("take everything but the lamp") == "take: red gem, blue gem");
    CHECK(parse_line("take all except gem") == "take: lamp");
    CHECK(parse_line("take all except lamp and red gem") == "take: blue gem");
    CHECK(parse_line("take all except unicorn") == R"(You can't see any "unicorn" here.)");
    CHECK(parse_line("take lamp, red gem and lamp") == "take: lamp, red gem");
    CHECK(parse_line("drop all") == "drop: rope");
    CHECK(parse_line("take off all") == "remove: hat");
    CHECK(parse_line("take all from chest") == "take: coin > chest");
    chest.set("closed", true);
    CHECK(parse_line("take all from chest") == "You would have to open the chest first.");
}

TEST_CASE_METHOD(ParserFixture, "a slot prefers objects of its kind, in either noun order") {
    add_item("red key");
    add_item("blue key").move_to(hero);
    room.add<Actor>("the old guard");
    room.add<Container>("box");

    CHECK(parse_line("take key") == "take: red key");
    CHECK(parse_line("pick key up") == "take: red key");
    CHECK(parse_line("drop key") == "drop: blue key");
    CHECK(parse_line("x my key") == "examine: blue key");
    CHECK(parse_line("give old guard blue key") == "give: blue key > the old guard");
    CHECK(parse_line("give key to guard") == "give: blue key > the old guard");
    CHECK(parse_line("put key box") == "put_in: blue key > box");
    CHECK(parse_line("put key in crate") == R"(You can't see any "crate" here.)");
    CHECK(parse_line("put sock in crate") == R"(You can't see any "sock" here.)");
}

TEST_CASE_METHOD(ParserFixture, "exits, compartments and details can be named") {
    const Room yard = area.add<Room>("Yard");
    const Exit north = room.connect("north", yard);
    north.set("door", "oak door");
    north.set("closed", true);
    room.connect("east", yard).set("closed", true);
    room.connect("rope ladder", yard);
    room.add<Container>("desk").set("compartments/drawer/closed", true);
    room.set("details",
             Value::List{Value(Value::List{Value::List{"mural", "painting"}, "A hunt."})});

    CHECK(parse_line("N") == R"(go: north "north")");
    CHECK(parse_line("go south-west") == R"(go "southwest")");
    CHECK(parse_line("rope ladder") == R"(go: rope ladder "rope ladder")");
    CHECK(parse_line("open oak door") == "open: north");
    CHECK(parse_line("open door") == "Which do you mean, the north oak door or the east door?");
    CHECK(parse_line("east") == "open: east");
    CHECK(parse_line("open the drawer of the desk") == "open: desk/drawer");
    CHECK(parse_line("x painting") == "examine: (A hunt.)");
    CHECK(parse_line("take mural") == "That's just part of the scenery.");
}

TEST_CASE_METHOD(ParserFixture, "an exit with no door is matched by its plural too") {
    const Room yard = area.add<Room>("Yard");
    room.connect("shelf", yard);
    room.connect("stair", yard).set("plural_name", "steps");

    CHECK(parse_line("x shelves") == "examine: shelf");
    CHECK(parse_line("x steps") == "examine: stair");
}

TEST_CASE("no reply discloses hidden, enclosed, guarded or unlit objects") {
    ParserFixture baseline;
    ParserFixture concealing_fixture;
    for (ParserFixture* fixture : {&baseline, &concealing_fixture}) {
        fixture->add_item("brass key");
        fixture->room.add<Container>("chest").set("closed", true);
        fixture->room.add<Actor>("Bob");
    }
    const Node chest = *concealing_fixture.room.child_named("chest");
    concealing_fixture.add_item("iron key").set("hidden", true);
    chest.add<Item>("gold key");
    chest.add<Item>("bone key", "drawer");
    chest.set("compartments/drawer/hidden", true);
    chest.set("keywords", "mimic");
    chest.set_guard("secret", {.action = "read", .path = "keywords", .rule = "false"});
    concealing_fixture.room.child_named("Bob")->add<Item>("tin key");
    const Exit hidden_exit =
        concealing_fixture.room.connect("crawlway", concealing_fixture.area.add<Room>("Vault"));
    hidden_exit.set("hidden", true);
    hidden_exit.set("closed", true);

    const auto compare_replies = [&] {
        for (const char* line : {"take key",
                                 "take iron key",
                                 "take 2.key",
                                 "take keys",
                                 "take 2 keys",
                                 "take all",
                                 "take all but iron",
                                 "take gold key from chest",
                                 "take all from chest",
                                 "x drawer",
                                 "take all from bob",
                                 "x tin",
                                 "x mimic",
                                 "crawlway",
                                 "go crawlway",
                                 "open door",
                                 "take",
                                 "iron",
                                 "x it",
                                 "x them"}) {
            INFO(line);
            CHECK(concealing_fixture.parse_line(line) == baseline.parse_line(line));
        }
    };
    CHECK(concealing_fixture.parse_line("take key") == baseline.parse_line("take key"));
    CHECK(concealing_fixture.parse_line("take key") == "take: brass key");
    compare_replies();

    concealing_fixture.room.set("dark", true);
    concealing_fixture.room.set("details",
                                Value::List{Value(Value::List{"tin", "A sheet of tin."})});
    baseline.room.set("dark", true);
    for (const Node& object : baseline.room.children()) {
        if (object != baseline.hero) {
            object.destroy();
        }
    }
    compare_replies();
    CHECK(concealing_fixture.parse_line("take key") == R"(You can't see any "key" here.)");

    hidden_exit.set("closed", false);
    CHECK(concealing_fixture.parse_line("crawlway") == R"(go: crawlway "crawlway")");
}

TEST_CASE_METHOD(ParserFixture, "a missing-noun prompt expands a one-character verb") {
    grammar.add("attack", "k [thing]");
    CHECK(parse_line("l at") == "What do you want to look at?");
    CHECK(parse_line("x") == "What do you want to examine?");
    CHECK(parse_line("k") == "What do you want to attack?");
}

}  // namespace worldtree::test
