#include <limits>

#include "support/support.hpp"

using namespace worldtree;

TEST_CASE("a value keeps its type and contents through copies") {
    const Value list = Value::List{true, 1, 2.5, "text", Link{}};
    Value copy = list;
    const Value moved_value = std::move(copy);

    const Value::List& elements = moved_value.as_list();
    CHECK(elements[0].as_bool());
    CHECK(elements[1].as_integer() == 1);
    CHECK(elements[2].as_number() == 2.5);
    CHECK(elements[3].as_text() == "text");
    CHECK(elements[4].as_link() == Link{});
    CHECK(to_string(list) == "[true, 1, 2.5, \"text\", link to 00000000-0000-0000]");
    CHECK_THROWS_CODE(elements[3].as_number(), type_mismatch, "\"text\" is not a number");
}

TEST_CASE("numbers are equal by value, exactly") {
    constexpr std::int64_t inexact_as_double = (std::int64_t{1} << 53) + 1;
    CHECK(Value(1) == Value(1.0));
    CHECK(Value(inexact_as_double) != Value(static_cast<double>(inexact_as_double)));
    CHECK(Value(1) != Value(true));
    CHECK(Value(1) != Value("1"));
}

TEST_CASE("values that cannot be saved are rejected") {
    CHECK_THROWS_CODE(Value(std::numeric_limits<double>::quiet_NaN()), arithmetic, "finite");
    CHECK_THROWS_CODE(Value(std::numeric_limits<double>::infinity()), arithmetic, "finite");
    CHECK_THROWS_CODE(Value(std::numeric_limits<std::uint64_t>::max()), arithmetic, "too large");
    CHECK_THROWS_CODE(Value("caf\xe9"), invalid_argument, "\"caf\\xe9\" is not UTF-8");
    CHECK_THROWS_CODE(Value("\xed\xa0\x80"), invalid_argument, "not UTF-8");
    for (std::size_t index = 0; index < 20; ++index) {  // ASCII is validated eight bytes at a time.
        CHECK_THROWS_CODE(Value(std::string(20, 'a').replace(index, 1, "\xe9")), invalid_argument,
                          "UTF-8");
        CHECK_NOTHROW(Value(std::string(20, 'a').replace(index, 1, "\xc3\xa9")));
    }
    CHECK_THROWS_CODE(Value(Value::List(1)), invalid_argument, "no value");

    Value nested_list = 0;
    for (std::size_t depth = 0; depth < limits::list_depth; ++depth) {
        nested_list = Value::List(1, nested_list);
    }
    CHECK_THROWS_CODE(Value(Value::List(1, nested_list)), limit, "32 deep");
}

TEST_CASE("a map is sorted by key and compared by contents") {
    const Value map = Value::Map{{"b", Value::List{1, 2}}, {"a", 1}, {"", Value::Map{}}};
    CHECK(to_string(map) == R"({"": {}, "a": 1, "b": [1, 2]})");
    CHECK(map.as_map().at("a") == Value(1));
    CHECK(Value(Value::Map{{"a", 1}}) == Value(Value::Map{{"a", 1.0}}));
    CHECK(Value(Value::Map{{"a", 1}}) != Value(Value::Map{{"b", 1}}));
    CHECK(Value(Value::Map{}) != Value(Value::List{}));
    CHECK_THROWS_CODE(map.as_list(), type_mismatch, "is not a list");
    CHECK_THROWS_CODE(Value(1).as_map(), type_mismatch, "1 is not a map");
}

TEST_CASE("maps that cannot be saved are rejected") {
    CHECK_THROWS_CODE(Value(Value::Map{{"hp", Value()}}), invalid_argument, "\"hp\" has no value");
    CHECK_THROWS_CODE(Value(Value::Map{{"caf\xe9", 1}}), invalid_argument, "not UTF-8");

    Value nested_value = 0;
    for (std::size_t depth = 0; depth < limits::list_depth; depth += 2) {
        nested_value = Value::List(1, Value::Map{{"a", nested_value}});
    }
    CHECK_THROWS_CODE(Value(Value::Map{{"a", nested_value}}), limit, "32 deep");
    CHECK_THROWS_CODE(Value(Value::List(1, nested_value)), limit, "32 deep");
}

TEST_CASE("parse_number requires the entire text to be a number") {
    CHECK(parse_number("-25").value().as_integer() == -25);
    CHECK(parse_number("+2.5e1").value().is_real());
    for (const char* text :
         {"", "1x", " 1", "nan", "inf", "1e999", "+-1", "0x10", "99999999999999999999"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_number(text));
    }
}

TEST_CASE("a UUID is parsed from its long and short forms") {
    const Uuid uuid = Uuid::parse("4E71FFF5-1757-4dc0-8000-0123456789ab").value();
    CHECK(uuid.text() == "4e71fff5-1757-4dc0-8000-0123456789ab");
    CHECK(uuid.short_text() == "4e71fff5-1757-4dc0");
    CHECK(ShortUuid::parse("4e71fff5-1757-4dc0") == uuid.shortened());
    CHECK_FALSE(Uuid::parse("4e71fff5-1757-4dc0"));
    CHECK_FALSE(Uuid::parse("4e71fff5+1757-4dc0-8000-0123456789ab"));
    CHECK_FALSE(ShortUuid::parse("4e71fff5-1757-4dcg"));
}

TEST_CASE("each index of a UUID accepts only its valid characters") {
    const std::string valid_text = "4e71fff5-1757-4dc0-8000-0123456789ab";
    for (std::size_t index = 0; index < valid_text.size(); ++index) {
        std::string accepted_characters;
        for (int byte = 0; byte < 256; ++byte) {
            std::string text = valid_text;
            text[index] = static_cast<char>(byte);
            if (const auto uuid = Uuid::parse(text)) {
                accepted_characters += uuid->text()[index];
            }
        }
        CHECK(accepted_characters == (valid_text[index] == '-' ? "-" : "0123456789abcdefabcdef"));
    }
}

TEST_CASE("printable escapes terminal control characters") {
    CHECK(printable("a\x1b[31m\n\xc2\x9b\xff caf\xc3\xa9") ==
          "a\\x1b[31m\\n\\x9b\\xff caf\xc3\xa9");
    CHECK(in_quotes(std::string(200, 'x')) == '"' + std::string(80, 'x') + "...\"");
}
