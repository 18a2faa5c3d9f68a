// Plurals, typographic punctuation and characters that Unicode does not decompose.

#include "game/parser/parser_fixture.hpp"
#include "worldtree/game/typed_text.hpp"
#include "worldtree/game/wording.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(ParserFixture, "the plural of a name inflects its head noun") {
    const auto [singular, expected] = GENERATE(table<std::string, std::string>({
        {"bag full of sand", "bags full of sand"},
        {"bottle half full of water", "bottles half full of water"},
        {"jar filled with honey", "jars filled with honey"},
        {"knife made of bone", "knives made of bone"},
        {"box containing a ring", "boxes containing a ring"},
        {"man holding a torch", "men holding a torch"},
        {"sword that glows", "swords that glows"},
        {"coat without sleeves", "coats without sleeves"},
        {"sword +1", "swords +1"},
        {"axe -2 of woe", "axes -2 of woe"},
        {"key #3", "keys #3"},
        {"golem III", "golems III"},
        {"torch [lit]", "torches [lit]"},
        {"sign “Keep out”", "signs “Keep out”"},
        {"man-at-arms", "men-at-arms"},
        {"jack-in-the-box", "jack-in-the-boxes"},
        {"magic +1 sword", "magic +1 swords"},
        {"old 12 gauge shotgun", "old 12 gauge shotguns"},
        {"old marked card", "old marked cards"},
        {"bottle marked poison", "bottles marked poison"},
        {"small glowing orb", "small glowing orbs"},
        {"large bed of nails", "large beds of nails"},
        {"noble steed of Rohan", "noble steeds of Rohan"},
        {"oil painting of a ship", "oil paintings of a ship"},
        {"trout", "trout"},
        {"smoked salmon", "smoked salmon"},
        {"leather gloves", "leather gloves"},
        {"lens", "lenses"},
        {"pike", "pikes"},
        {"loaded die", "loaded dice"},
        {"oasis", "oases"},
        {"torpedo", "torpedoes"},
    }));
    CHECK(plural_of(add_item(singular)) == expected);
}

TEST_CASE_METHOD(ParserFixture, "a head noun before a postmodifier is matched in both numbers") {
    for (const char* label : {"1", "2"}) {
        add_item("bag full of sand", std::string("bag") + label);
        add_item("sword +1", std::string("sword") + label);
        add_item("trout", std::string("trout") + label);
    }
    add_item("sword belt");
    CHECK(parse_line("take bags") == "take: bag1, bag2");
    CHECK(parse_line("take two bags full of sand") == "take: bag1, bag2");
    CHECK(parse_line("take swords") == "take: sword1, sword2");
    CHECK(parse_line("take sword") == "take: sword1");
    CHECK(parse_line("take 2 trout") == "take: trout1, trout2");
    CHECK(parse_line("take trout") == "take: trout1");
}

TEST_CASE_METHOD(ParserFixture, "typographic quotation marks act as straight ones") {
    add_item("lamp");
    for (const std::string quotation_mark : {"‘", "’", "“", "”", "„", "«"}) {
        CHECK(parse_line(quotation_mark + "hello") == R"(say "hello")");
        CHECK(parse_line("look. " + quotation_mark + "then what") == R"(look | say "then what")");
    }
    CHECK(parse_line("take ‘lamp’") == "take: lamp");
    CHECK(parse_line("take “lamp”") == "take: lamp");
}

TEST_CASE("strip_double_quotes removes only enclosing quotation marks") {
    CHECK(strip_double_quotes("“hello”") == "hello");
    CHECK(strip_double_quotes("\"hello”") == "hello");
    CHECK(strip_double_quotes("hello”") == "hello");
    CHECK(strip_double_quotes("“yes” or “no”") == "“yes” or “no”");
    CHECK(strip_double_quotes("“") == "“");
    CHECK(strip_double_quotes("").empty());
}

TEST_CASE_METHOD(ParserFixture,
                 "characters with strokes and ligatures match their ASCII spelling") {
    const auto [name, typed_text] = GENERATE(table<std::string, std::string>({
        {"łódka", "lodka"},
        {"Łódź", "LODZ"},
        {"smørrebrød", "smorrebrod"},
        {"æther", "aether"},
        {"Þór", "thor"},
        {"đàn", "dan"},
        {"œuf", "oeuf"},
        {"lodka", "łódka"},
        {"half–brick", "half-brick"},
    }));
    add_item(name);
    CHECK(parse_line("take " + typed_text) == "take: " + name);
}

TEST_CASE_METHOD(ParserFixture, "a period before a digit starts a word") {
    add_item(".38 revolver");
    add_item("old .45 revolver");
    CHECK(parse_line("take .38 revolver") == "take: .38 revolver");
    CHECK(parse_line("take the .45. look") == "take: old .45 revolver | look");
    CHECK(parse_line("take 38 revolver") == "take: .38 revolver");
    CHECK(parse_line("take 2.revolver") == "take: old .45 revolver");
    CHECK(parse_line("x revolver") ==
          "Which do you mean, the .38 revolver or the old .45 revolver?");
    CHECK(parse_line(".45") == "examine: old .45 revolver");
}

TEST_CASE_METHOD(ParserFixture, "yourself refers to the actor, as in the parser's questions") {
    CHECK(parse_line("x yourself") == "examine: hero");
}

}  // namespace worldtree::test
