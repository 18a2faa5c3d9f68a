#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <sstream>

#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

std::string to_json(const Value& value) {
    std::string json;
    append_json(json, value);
    return json;
}

std::string format_saved_state(const Tree& tree) {
    std::ostringstream out;
    write_saved_state(out, tree);
    return out.str();
}

}  // namespace

TEST_CASE("each type of value has one JSON form, which round-trips") {
    const std::string uuid = "4e71fff5-1757-4dc0-8000-0123456789ab";
    const std::vector<std::pair<Value, std::string>> cases{
        {true, "true"},
        {std::numeric_limits<std::int64_t>::min(), "-9223372036854775808"},
        {3.0, "3.0"},
        {-0.0, "-0.0"},
        {1e22, "1e+22"},
        {5e-324, "5e-324"},
        {"", R"("")"},
        {std::string("\"é\\\n\0", 6), R"("\"é\\\n\u0000")"},
        {Link{*Uuid::parse(uuid)}, R"({"link":")" + uuid + R"("})"},
        {Value::List{1, Value::List{}, "a"}, R"([1,[],"a"])"},
        {Value::Map{}, R"({"map":{}})"},
        {Value::Map{{"map", Value::Map{}}, {"link", "{"}, {"z", 1}},
         R"({"map":{"link":"{","map":{"map":{}},"z":1}})"},
    };
    for (const auto& [value, json] : cases) {
        CHECK(to_json(value) == json);
        CHECK(to_json(parse_json_value(json).value()) == json);
    }
    CHECK(to_json(Value()) == "null");
    CHECK(parse_json_value(" 5\r\n") == Value(5));
}

TEST_CASE("JSON maps nest to the depth limit, and malformed maps are rejected") {
    Value nested_map = Link{};
    for (std::size_t depth = 0; depth < 32; ++depth) {
        nested_map = Value::Map{{"a", nested_map}};
    }
    CHECK(parse_json_value(to_json(nested_map)) == nested_map);
    CHECK_THROWS_CODE(parse_json_value("[" + to_json(nested_map) + "]"), limit, "32 deep");
    CHECK_THROWS_CODE(parse_json_value(R"({"map":{"a":1,"a":2}})"), invalid_argument, "duplicate");
    CHECK_THROWS_CODE(parse_json_value(R"({"map":{"a":null}})"), invalid_argument, "null");
    CHECK_THROWS_CODE(parse_json_value(R"({"map":[]})"), type_mismatch, "an object");
    CHECK_THROWS_CODE(parse_json_value(R"({"map":{},"a":1})"), invalid_argument, "a map");
}

TEST_CASE("reals round-trip exactly") {
    std::mt19937_64 rng(1);
    std::size_t mismatch_count = 0;
    for (int iteration = 0; iteration < 5000; ++iteration) {
        const auto arbitrary_real = std::bit_cast<double>(rng());
        const double decimal_real = static_cast<double>(rng() % 1000000) / 997;
        for (const double real :
             {std::isfinite(arbitrary_real) ? arbitrary_real : 0.0, decimal_real}) {
            const Value parsed_value = parse_json_value(to_json(real)).value();
            mismatch_count += parsed_value.is_real() && parsed_value.as_number() == real ? 0U : 1U;
        }
    }
    CHECK(mismatch_count == 0);
    CHECK(parse_json_value("0.100000000000000005551115123125782702118158340454101562") ==
          Value(0.1));
}

TEST_CASE("long text round-trips with escapes at any offset") {
    std::string text;
    for (std::size_t run_index = 0; text.size() < 30000; ++run_index) {
        text += std::string(run_index % 23, 'x') + "\x01\"€\n";
    }
    CHECK((parse_json_value(to_json(text)) == Value(text)));
}

TEST_CASE("parse_json_value returns nullopt for invalid JSON") {
    for (const char* text : {"", " ", "lamp", "5 gold", "007", "1.", "[1,]", "\"\\ud800\"",
                             "\"\xff\"", "[null", "NaN"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_json_value(text));
    }
}

TEST_CASE("JSON that Value cannot represent is rejected") {
    CHECK_THROWS_CODE(parse_json_value("null"), invalid_argument, "null");
    CHECK_THROWS_CODE(parse_json_value("[null]"), invalid_argument, "null");
    CHECK_THROWS_CODE(parse_json_value("{}"), invalid_argument, "link");
    CHECK_THROWS_CODE(parse_json_value(R"({"link":"lamp"})"), invalid_argument, "link");
    for (const char* number :
         {"9223372036854775808", "-9223372036854775809", "1e999", "1e-999", "1e99999999999"}) {
        CHECK_THROWS_CODE(parse_json_value(number), arithmetic, "out of range");
    }
    for (const std::size_t depth : {33U, 5000U}) {
        CHECK_THROWS_CODE(parse_json_value(std::string(depth, '[') + std::string(depth, ']')),
                          limit, "32 deep");
    }
}

TEST_CASE("the saved state of a world is independent of its history") {
    PopulatedWorldFixture fixture;
    const Timer heal_timer{.handler = "heal", .delay = Duration(5)};
    fixture.hero.start_timer(heal_timer);
    fixture.blade.set("a", 1);
    fixture.blade.set("b", 2);
    const std::string state_before = format_saved_state(fixture.tree);

    fixture.hero.start_timer(heal_timer);
    fixture.blade.reset("a");
    fixture.blade.reset("b");
    fixture.blade.set("b", 2);
    CHECK(format_saved_state(fixture.tree) != state_before);
    fixture.blade.set("a", 1);

    CHECK(format_saved_state(fixture.tree) == state_before);
}

}  // namespace worldtree::test
