#include <array>
#include <map>
#include <random>

#include "game/parser/parser_fixture.hpp"

namespace worldtree::test {
namespace {

constexpr std::string_view budget_exceeded_reply =
    "That could mean too many things. Try it in smaller steps.";

/// Checks that `command` has the nouns that the fixture's patterns allow, all in scope.
void check_command(const Command& command, const Node& actor) {
    struct Arity {
        std::size_t min_nouns;
        std::size_t max_nouns;
        bool has_text;
    };
    constexpr std::size_t max_noun_count = 100;
    static const std::map<std::string, Arity> arities{{"take", {1, max_noun_count, false}},
                                                      {"put_in", {1, max_noun_count, false}},
                                                      {"give", {1, max_noun_count, false}},
                                                      {"examine", {1, 1, false}},
                                                      {"go", {0, 1, true}},
                                                      {"say", {0, 0, true}},
                                                      {"save", {0, 0, true}}};
    const Arity arity = arities.at(command.verb);
    REQUIRE(command.nouns.size() >= arity.min_nouns);
    REQUIRE(command.nouns.size() <= arity.max_nouns);
    REQUIRE(command.text.empty() != arity.has_text);
    if (command.verb != "take") {
        REQUIRE(command.second.has_value() == (command.verb == "give" || command.verb == "put_in"));
    }
    std::vector<Noun> nouns = command.nouns;
    if (command.second) {
        nouns.push_back(*command.second);
    }
    for (const Noun& noun : nouns) {
        REQUIRE_FALSE(noun.node.is_restricted());
        REQUIRE(noun.node.as(actor).exists());
    }
}

/// Checks that `reply` has no unexpanded placeholder, and ends in `?` only if it is a question.
void check_reply(const ParserReply& reply, const Node& actor) {
    const std::string text =
        fill(Parser::make_catalog().at(reply.phrase.key), reply.phrase.arguments, actor);
    CAPTURE(text);
    REQUIRE(text != budget_exceeded_reply);
    REQUIRE(text.find('[') == std::string::npos);
    REQUIRE(text.find("green") == std::string::npos);
    REQUIRE(reply.is_question == text.ends_with('?'));
}

}  // namespace

TEST_CASE_METHOD(ParserFixture, "lines, commands and words have stated limits") {
    const std::string max_length_text =
        repeat_text("a ", (Parser::max_line_bytes - 4) / 2 - 1) + "ab";
    CHECK(parse_line("say " + max_length_text) == "say \"" + max_length_text + "\"");
    CHECK(parse_line("say " + max_length_text + "c") ==
          "That line is too long: the limit is 4096 bytes.");

    const std::string expected_looks =
        repeat_text("look | ", Parser::max_command_count - 1) + "look";
    CHECK(parse_line(repeat_text("l. ", Parser::max_command_count)) == expected_looks);
    CHECK(parse_line(repeat_text("l. ", 1000)) ==
          expected_looks + " | A line may have 32 commands. The rest were dropped.");

    add_item("big lamp");
    CHECK(parse_line("take " + repeat_text("big ", Parser::max_word_count - 2) + "lamp") ==
          "take: big lamp");
    CHECK(parse_line("take " + repeat_text("big ", Parser::max_word_count - 1) + "lamp") ==
          "That command is too long: the limit is 64 words.");
}

TEST_CASE_METHOD(ParserFixture, "invalid UTF-8 and control characters are never echoed") {
    for (const char* line : {"say \xff", "take \xc3", "look. \xed\xa0\x80", "\xc0\xaf"}) {
        CHECK(parse_line(line) ==
              "That line isn't UTF-8. Check your terminal's character encoding.");
    }
    CHECK(parse_line("\uFEFFlook\r\n") == "look");
    CHECK(parse_line("say a\x1b[2Jb\u009b\u202ec") == R"(say "a[2Jbc")");
    CHECK(parse_line("x {red}") == R"(You can't see any "{{red}" here.)");
}

// The parser's step budget is linear in the objects in scope, so any command that parses
// successfully took linear time.
TEST_CASE_METHOD(ParserFixture, "a room of 10,000 objects is within the step budget") {
    for (int index = 0; index < 5000; ++index) {
        room.add<Item>("gold coin");
        room.add<Item>("gem " + std::to_string(index));
    }
    room.add<Container>("box").add_tag("fixed");
    const auto count_nouns = [&](std::string_view line) {
        parser.feed(line);
        return std::get<Command>(parser.next(grammar).value()).nouns.size();
    };

    CHECK(count_nouns("take all except gem 7") == 9999);
    CHECK(count_nouns("put them in box") == 9999);
    CHECK(count_nouns("put coins, gem 1, gem 2, gem 3, gem 4, gem 5 and gem 6 in the box") == 5006);
    CHECK(parse_line("take gem").ends_with("the gem 6, the gem 7 or another?"));
    CHECK(parse_line("gem 4999") == "take: gem 4999");
    CHECK(parse_line("take " + repeat_text("all and ", 31) + "all") == budget_exceeded_reply);
}

TEST_CASE_METHOD(ParserFixture, "a long list is within the step budget") {
    room.add<Container>("box");
    std::string noun_list = "ball0";
    add_item(noun_list);
    for (int index = 1; index < 30; ++index) {
        noun_list += ", " + add_item("ball" + std::to_string(index)).name();
    }
    CHECK(parse_line("put " + noun_list + " in box") == "put_in: " + noun_list + " > box");
}

TEST_CASE_METHOD(ParserFixture, "the step budget stops exponential backtracking") {
    add_item("la");
    grammar.add("sing", "sing " + repeat_text("(la) ", 12) + "[thing] [direction] [thing]");
    CHECK(parse_line("sing " + repeat_text("la ", 60)) == budget_exceeded_reply);
    CHECK(parse_line("take la") == "take: la");
}

TEST_CASE_METHOD(ParserFixture, "random words give well-formed commands and replies") {
    add_item("green key").set("hidden", true);
    add_item("red key");
    add_item("blue key").move_to(hero);
    room.add<Container>("box").set("compartments/lid/closed", true);
    room.add<Actor>("Bob");
    room.connect("north", area.add<Room>("Yard")).set("closed", true);
    constexpr auto words = std::to_array<std::string_view>(
        {"take", "put",  "give",   "pick", "x",    "go",  "say", "save", "up", "in",
         "to",   "from", "all",    "but",  "and",  ",",   ".",   "then", "it", "them",
         "key",  "keys", "red",    "box",  "lid",  "bob", "n",   "2",    "2.", "the",
         "a",    "my",   "one",    "g",    "oops", "'",   "\"",  "?",    "of", "for",
         "0",    "é",    "\u0301", "both", "me",   "(",   ":"});
    std::mt19937 rng(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same lines on every run.
    std::size_t command_count = 0;
    for (int index = 0; index < 4000; ++index) {
        std::string line(words.at(rng() % (index % 2 == 0 ? 8 : words.size())));
        for (auto remaining_count = rng() % 6; remaining_count > 0; --remaining_count) {
            line += rng() % 8 == 0 ? "" : " ";
            line += words.at(rng() % words.size());
        }
        INFO(line);
        parser.feed(line);
        std::size_t result_count = 0;
        bool has_replied = false;
        while (const auto result = parser.next(grammar)) {
            REQUIRE_FALSE(has_replied);  // A reply ends the line.
            ++result_count;
            if (const auto* command = std::get_if<Command>(&*result)) {
                check_command(*command, hero);
                ++command_count;
            } else {
                check_reply(std::get<ParserReply>(*result), hero);
                has_replied = true;
            }
        }
        if (index % 2 == 0) {  // The line starts with a verb.
            REQUIRE(result_count > 0);
        }
    }
    CHECK(command_count > 500);
}

TEST_CASE_METHOD(ParserFixture,
                 "random valid lines give exactly the commands that generated them") {
    grammar.add("take", "take|get [things:within] [thing:container]");
    struct NounPhrases {
        std::string name;
        std::vector<std::string> phrases;
    };
    const std::vector<NounPhrases> objects{
        {"red key", {"red key", "the RED key", "red", "1.key"}},
        {"blue key", {"blue key", "the blue one", "second key"}},
        {"brass lantern", {"lantern", "lant", "“brass lantern”"}},
        {"ship in a bottle", {"ship", "the ship in a bottle"}},
        {".38 revolver", {".38 revolver", "revolver", "the .38"}},
        {"łódka", {"lodka", "ŁÓDKA"}}};
    for (const NounPhrases& object : objects) {
        add_item(object.name);
    }
    room.add<Container>("box");
    room.add<Actor>("Bob");
    struct CommandForm {
        std::string prefix, suffix, verb, second;
    };
    const std::vector<CommandForm> forms{{"take ", "", "take", ""},
                                         {"pick ", " up", "take", ""},
                                         {"put ", " in the box", "put_in", " > box"},
                                         {"put ", " box", "put_in", " > box"},
                                         {"give ", " to bob", "give", " > Bob"},
                                         {"give Bob ", "", "give", " > Bob"}};
    const std::vector<std::string> list_separators{" and ", ", ", ", and "};
    const std::vector<std::string> command_separators{". ", "; ", " then ", " and then "};

    std::mt19937 rng(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same lines on every run.
    const auto pick_random = [&](const auto& options) {
        return options.at(rng() % options.size());
    };
    for (int index = 0; index < 500; ++index) {
        std::string line;
        std::string expected;
        for (auto remaining_count = 1 + rng() % 3; remaining_count > 0; --remaining_count) {
            const CommandForm form = pick_random(forms);
            line += (line.empty() ? "" : pick_random(command_separators)) + form.prefix;
            expected += (expected.empty() ? "" : " | ") + form.verb + ": ";
            const std::size_t first_index = rng() % objects.size();
            const std::size_t noun_count = 1 + rng() % 3;
            for (std::size_t offset = 0; offset < noun_count; ++offset) {
                const NounPhrases& object = objects.at((first_index + offset) % objects.size());
                line += offset == 0 ? "" : pick_random(list_separators);
                line += pick_random(object.phrases);
                expected += (offset == 0 ? "" : ", ") + object.name;
            }
            line += form.suffix;
            expected += form.second;
        }
        INFO(line);
        REQUIRE(parse_line(line) == expected);
    }
}

}  // namespace worldtree::test
