// Every answer that a "Which do you mean" question offers selects its object.

#include "game/parser/parser_fixture.hpp"
#include "worldtree/markup.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(ParserFixture, "a creature and an account of the same name can each be selected") {
    room.add<Actor>("sexton").set_label("creature");
    room.add<Actor>("Sexton").add_tag("player");
    add_item("coin").move_to(hero);
    const std::string question = "Which do you mean, the sexton or Sexton?";

    for (const auto& [answer, expected] : {std::pair{"the sexton", "creature"},
                                           {"THE SEXTON", "creature"},
                                           {"Sexton", "Sexton"},
                                           {"sexton", "Sexton"},
                                           {"1", "creature"}}) {
        CAPTURE(answer);
        CHECK(parse_line("x sexton. look") == question);
        CHECK(parse_line(answer) == "examine: " + std::string(expected) + " | look");
        CHECK(parse_line("give coin") == "Whom do you want to give the coin to?");
        CHECK(parse_line("sexton") == question);
        CHECK(parse_line(answer) == "give: coin > " + std::string(expected));
    }
    CHECK(parse_line("x the sexton") == "examine: creature");
}

TEST_CASE_METHOD(ParserFixture,
                 "an account with a creature's proper name is offered as the player") {
    room.add<Actor>("Bob").set_label("creature");
    room.add<Actor>("Bob").add_tag("player");
    for (const auto& [answer, expected] :
         {std::pair{"Bob", "creature"}, {"Bob (player)", "Bob"}, {"player", "Bob"}}) {
        CHECK(parse_line("x bob") == "Which do you mean, Bob or Bob (player)?");
        CHECK(parse_line(answer) == "examine: " + std::string(expected));
    }
}

TEST_CASE_METHOD(ParserFixture,
                 "an offered answer matches regardless of its words and punctuation") {
    const auto [first_name, second_name] = GENERATE(table<std::string, std::string>({
        {"orb", "orb!"},
        {"orb (+1)", "orb +1"},
        {"black and white orb", "white and black orb"},
        {"orb, then some", "orb. look"},
        {"{red}red orb{reset}", "{blue}blue orb{reset}"},
    }));
    const Item first_item = add_item(first_name, "first");
    const Item second_item = add_item(second_name, "second");
    for (const Item& expected : {first_item, second_item}) {
        expected.set("keywords", "trinket");
    }
    for (const Item& expected : {first_item, second_item}) {
        const std::string label = name_of(expected, Article::definite);
        CAPTURE(label);
        CHECK(parse_line("x trinket") == "Which do you mean, " +
                                             name_of(first_item, Article::definite) + " or " +
                                             name_of(second_item, Article::definite) + "?");
        CHECK(parse_line(strip_markup(label)) == "examine: " + expected.label().value());
    }
}

TEST_CASE_METHOD(ParserFixture, "a plain object is selected beside one with more adjectives") {
    add_item("key", "plain");
    add_item("key", "rusty").set("adjectives", "rusty");
    for (const auto& [answer, expected] :
         {std::pair{"the key", "plain"}, {"key", "plain"}, {"the rusty key", "rusty"}}) {
        CHECK(parse_line("take key") == "Which do you mean, the key or the rusty key?");
        CHECK(parse_line(answer) == "take: " + std::string(expected));
    }
}

TEST_CASE_METHOD(ParserFixture, "exits without doors are selected by their offered titles") {
    room.connect("north", area.add<Room>("Yard"));
    room.connect("east", area.add<Room>("Barn"));
    CHECK(parse_line("x exit") == "Which do you mean, the way north or the way east?");
    CHECK(parse_line("the way east") == "examine: east");
}

TEST_CASE_METHOD(ParserFixture, "the answer another offers the remaining choices") {
    for (int number = 1; number <= 10; ++number) {
        add_item("gem " + std::to_string(number));
    }
    CHECK(parse_line("take gem").ends_with("the gem 8 or another?"));
    CHECK(parse_line("another") == "Which do you mean, the gem 9 or the gem 10?");
    CHECK(parse_line("the gem 10") == "take: gem 10");
}

TEST_CASE_METHOD(ParserFixture, "objects that differ only in colour markup are not ambiguous") {
    add_item("{red}gem{reset}", "first");
    add_item("{blue}gem{reset}");
    CHECK(parse_line("take gem") == "take: first");
}

}  // namespace worldtree::test
