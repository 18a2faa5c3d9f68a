#include "yaml/read/scalars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "text/text_utils.hpp"
#include "worldtree/error.hpp"
#include "worldtree/text.hpp"

namespace worldtree::yaml {
namespace {

using content::is_one_of;

struct DurationUnit {
    std::string_view name;
    std::int64_t milliseconds;
};
constexpr std::array<DurationUnit, 5> duration_units{
    {{"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1'000}, {"ms", 1}}};

[[noreturn]] void throw_number_out_of_range(std::string_view text) {
    throw Error(ErrorCode::limit,
                fmt::format("the number {} is out of range; put it in quotes if it is text",
                            in_quotes(text)));
}

/// Nullopt unless all of `digits` parses as a `Number`.
template <class Number, class... Base>
std::optional<Value> read_digits(std::string_view digits, Base... base) {
    Number number{};
    const char* const begin = std::to_address(digits.begin());
    const char* const end = begin + digits.size();
    const auto result = std::from_chars(begin, end, number, base...);
    if (result.ptr != end || result.ec == std::errc::invalid_argument) {
        return std::nullopt;
    }
    if (result.ec != std::errc{}) {
        throw_number_out_of_range(digits);
    }
    return Value(number);
}

std::optional<Value> read_number(std::string_view text) {
    const std::string_view digits = text.substr(text.starts_with('+') || text.starts_with('-'));
    if (digits.empty() || std::string_view(".0123456789").find(digits[0]) == std::string::npos) {
        return std::nullopt;
    }
    if (is_one_of(digits, {".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN"})) {
        throw_number_out_of_range(text);
    }
    if ((text.starts_with("0x") || text.starts_with("0o")) && !text.substr(2).starts_with('-')) {
        return read_digits<std::int64_t>(text.substr(2), text[1] == 'x' ? 16 : 8);
    }
    const std::string_view number = text.starts_with('+') ? digits : text;
    const auto integer = read_digits<std::int64_t>(number, 10);
    return integer ? integer : read_digits<double>(number);
}

}  // namespace

bool is_null_scalar(std::string_view scalar) {
    return is_one_of(scalar, {"", "~", "null", "Null", "NULL"});
}

Value parse_plain_scalar(std::string_view scalar) {
    if (is_null_scalar(scalar)) {
        return {};
    }
    if (is_one_of(scalar, {"true", "True", "TRUE", "false", "False", "FALSE"})) {
        return scalar.starts_with('t') || scalar.starts_with('T');
    }
    const auto number = read_number(scalar);
    return number ? *number : Value(scalar);
}

std::string format_plain_scalar(const Value& value) {
    if (value.is_bool()) {
        return value.as_bool() ? "true" : "false";
    }
    if (value.is_integer()) {
        return std::to_string(value.as_integer());
    }
    if (value.is_none()) {
        return "null";
    }
    std::string text = fmt::format("{}", value.as_number());
    if (text.find('.') == std::string::npos) {
        text.insert(std::min(text.find('e'), text.size()), ".0");
    }
    return text;
}

bool has_misplaced_nbsp(std::string_view scalar) {
    return scalar.starts_with("\u00a0") || scalar.starts_with("-\u00a0") ||
           scalar.find(":\u00a0") != std::string_view::npos;
}

bool needs_quotes(std::string_view text) {
    return is_null_scalar(text) || has_misplaced_nbsp(text) ||
           std::string_view("@+-.0123456789").find(text.front()) != std::string::npos ||
           is_one_of(text,
                     {"true", "True", "TRUE", "false", "False", "FALSE", "yes", "Yes", "YES", "no",
                      "No",   "NO",   "on",   "On",    "ON",    "off",   "Off", "OFF", "<<",  "="});
}

std::optional<Duration> parse_duration(std::string_view text) {
    std::int64_t count = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), count);
    std::string_view name(result.ptr, text.data() + text.size());
    name.remove_prefix(name.starts_with(' ') ? 1 : 0);
    const auto* unit = std::ranges::find(duration_units, name, &DurationUnit::name);
    if (result.ec != std::errc{} || unit == duration_units.end() || count < 0 ||
        count > std::numeric_limits<std::int64_t>::max() / unit->milliseconds) {
        return std::nullopt;
    }
    return Duration(count * unit->milliseconds);
}

std::string format_duration(Duration duration) {
    const DurationUnit& unit =
        *std::ranges::find_if(duration_units, [&](const DurationUnit& candidate) {
            return duration.count() % candidate.milliseconds == 0;
        });
    return fmt::format("{}{}", duration.count() / unit.milliseconds, unit.name);
}

}  // namespace worldtree::yaml
