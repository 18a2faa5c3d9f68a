// JSON serialization and parsing of values.

#include "worldtree/json.hpp"

#include <algorithm>
#include <array>
#include <boost/json/serializer.hpp>
#include <charconv>

#include "storage/schema/json_reader.hpp"

namespace worldtree {
namespace {

constexpr std::size_t max_short_text_bytes = 32;

/// Appends the shortest text that round-trips `number`, and returns its offset in `out`.
std::size_t append_number(std::string& out, auto number) {
    const std::size_t start = out.size();
    std::array<char, 32> digits{};
    const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
    return start;
}

void append_real(std::string& out, double number) {
    if (out.find_first_of(".e", append_number(out, number)) == std::string::npos) {
        out += ".0";
    }
}

}  // namespace

void append_json(std::string& out, const Value& value) {
    switch (value.type()) {
        case Value::Type::none:
            out += "null";
            break;
        case Value::Type::boolean:
            out += value.as_bool() ? "true" : "false";
            break;
        case Value::Type::integer:
            append_number(out, value.as_integer());
            break;
        case Value::Type::real:
            append_real(out, value.as_number());
            break;
        case Value::Type::text:
            append_json_text(out, value.as_text());
            break;
        case Value::Type::link:
            out.append(R"({"link":")").append(value.as_link().target.text()).append(R"("})");
            break;
        case Value::Type::list:
            out += '[';
            for (const Value& element : value.as_list()) {
                append_json(out.back() == '[' ? out : out += ',', element);
            }
            out += ']';
            break;
        case Value::Type::map:
            out += R"({"map":{)";
            for (const auto& [key, element] : value.as_map()) {
                append_json_text(out.back() == '{' ? out : out += ',', key);
                append_json(out += ':', element);
            }
            out += "}}";
            break;
    }
}

void append_json_text(std::string& out, std::string_view text) {
    const auto needs_escape = [](unsigned char byte) {
        return byte < ' ' || byte == '"' || byte == '\\';
    };
    // For a key or a similarly short text, constructing the serializer would dominate.
    if (text.size() <= max_short_text_bytes && std::ranges::none_of(text, needs_escape)) {
        out.append(1, '"').append(text).push_back('"');
        return;
    }
    boost::json::serializer serializer;
    serializer.reset(boost::json::string_view(text.data(), text.size()));
    std::array<char, 4096> buffer;  // Uninitialized: zeroing would dominate for short texts.
    while (!serializer.done()) {
        out.append(buffer.data(), serializer.read(buffer.data(), buffer.size()).size());
    }
}

std::optional<Value> parse_json_value(std::string_view text) {
    storage::JsonReader reader;
    const std::optional<storage::JsonView> document = reader.try_parse(text);
    return document ? std::optional(document->to_value()) : std::nullopt;
}

}  // namespace worldtree
