#include "worldtree/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cmath>
#include <limits>
#include <ostream>

#include "core/values/comparison.hpp"
#include "core/values/enum_names.hpp"
#include "core/values/identifier_validation.hpp"
#include "utilities/errors.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"

namespace worldtree {

using detail::throw_error;

/// The header of a heap-allocated text, link, list or map. The reference count is atomic, so values
/// can be shared between threads.
struct Value::BoxHeader {
    template <class Contents>
    struct PayloadBox;

    Type type;
    std::uint8_t depth = 0;
    mutable std::atomic<std::uint32_t> reference_count = 1;

    template <class Contents>
    [[nodiscard]] const PayloadBox<Contents>& get_box() const {
        return static_cast<const PayloadBox<Contents>&>(*this);  // NOLINT(*-downcast): see `type`.
    }

    // NOLINTBEGIN(cppcoreguidelines-owning-memory): ownership is by reference counting.
    template <class Contents>
    static const BoxHeader* make_box(Type type, Contents&& contents, std::uint8_t depth = 0) {
        return new PayloadBox<Contents>{{type, depth}, std::forward<Contents>(contents)};
    }
    template <class Contents>
    void destroy_box() const noexcept {
        delete &get_box<Contents>();
    }
    // NOLINTEND(cppcoreguidelines-owning-memory)
};

template <class Contents>
struct Value::BoxHeader::PayloadBox : BoxHeader {
    Contents contents;
};

namespace {

constexpr detail::EnumNames<Value::Type, 8> type_names{
    {"nothing", "true or false", "an integer", "a number", "text", "a link", "a list", "a map"}};

template <class Number>
std::optional<Number> parse_entire_text(std::string_view text) {
    Number number{};
    const auto [end, error_code] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error_code == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                         : std::nullopt;
}

std::uint8_t check_nesting_depth(std::string_view type_name, std::uint32_t depth) {
    if (depth > limits::list_depth) {
        throw_error(ErrorCode::limit, "{} can be nested at most {} deep, got depth {}", type_name,
                    limits::list_depth, depth);
    }
    return static_cast<std::uint8_t>(depth);
}

}  // namespace

Value::Value(std::string text) {
    detail::validate_text("text", text, limits::text_bytes);
    adopt_box(BoxHeader::make_box(Type::text, std::move(text)));
}

Value::Value(Link link) { adopt_box(BoxHeader::make_box(Type::link, Link(link))); }

Value::Value(List list) {
    std::uint32_t depth = 1;
    for (const Value& element : list) {
        if (element.is_none()) {
            throw_error(ErrorCode::invalid_argument, "the list element at index {} has no value",
                        &element - list.data());
        }
        depth = std::max(depth, element.get_nesting_depth() + 1);
    }
    adopt_box(
        BoxHeader::make_box(Type::list, std::move(list), check_nesting_depth("lists", depth)));
}

Value::Value(Map map) {
    std::uint32_t depth = 1;
    for (const auto& [key, element] : map) {
        detail::validate_text("map key", key, limits::text_bytes);
        if (element.is_none()) {
            throw_error(ErrorCode::invalid_argument, "the map entry with key {} has no value",
                        in_quotes(key));
        }
        depth = std::max(depth, element.get_nesting_depth() + 1);
    }
    adopt_box(BoxHeader::make_box(Type::map, std::move(map), check_nesting_depth("maps", depth)));
}

std::uint32_t Value::get_nesting_depth() const {
    return is_boxed() ? get_box_header(type_).depth : 0U;
}

void Value::release_box(Bits bits) noexcept {
    const auto* header = std::bit_cast<const BoxHeader*>(bits);
    // With one reference there is no data race, and a load is much cheaper than a decrement.
    if (header->reference_count.load(std::memory_order_acquire) != 1 &&
        header->reference_count.fetch_sub(1, std::memory_order_acq_rel) != 1) {
        return;
    }
    if (header->type == Type::text) {
        header->destroy_box<std::string>();
    } else if (header->type == Type::link) {
        header->destroy_box<Link>();
    } else if (header->type == Type::list) {
        header->destroy_box<List>();
    } else {
        header->destroy_box<Map>();
    }
}

void Value::adopt_box(const BoxHeader* header) noexcept {
    bits_ = std::bit_cast<Bits>(header);
    type_ = header->type;
}

void Value::retain_box(Bits bits) noexcept {
    std::bit_cast<const BoxHeader*>(bits)->reference_count.fetch_add(1, std::memory_order_relaxed);
}

const Value::BoxHeader& Value::get_box_header(Type type) const {
    return *std::bit_cast<const BoxHeader*>(get_checked_bits(type));
}

const std::string& Value::as_text() const {
    return get_box_header(Type::text).get_box<std::string>().contents;
}

Link Value::as_link() const { return get_box_header(Type::link).get_box<Link>().contents; }

const Value::List& Value::as_list() const {
    return get_box_header(Type::list).get_box<List>().contents;
}

const Value::Map& Value::as_map() const {
    return get_box_header(Type::map).get_box<Map>().contents;
}

bool Value::is_whole_number() const noexcept {
    const auto real = std::bit_cast<double>(bits_);
    return is_integer() ||
           (is_real() && std::trunc(real) == real && real >= -0x1p63 && real < 0x1p63);
}

std::int64_t Value::convert_real_to_integer() const {
    if (!is_whole_number()) {
        throw_type_mismatch(Type::integer);
    }
    return static_cast<std::int64_t>(as_number());
}

void Value::check_integer_range(std::uint64_t number) {
    if (number > std::numeric_limits<std::int64_t>::max()) {
        throw_error(ErrorCode::arithmetic, "{} is too large for a 64-bit integer", number);
    }
}

void Value::throw_type_mismatch(Type expected_type) const {
    throw_error(ErrorCode::type_mismatch, "{} is not {}", to_string(*this),
                type_names.get_name(expected_type));
}

void Value::throw_non_finite() {
    throw_error(ErrorCode::arithmetic, "a number must be finite, not infinity or NaN");
}

bool operator==(const Value& left, const Value& right) {
    if (left.is_number() && right.is_number()) {
        return std::is_eq(detail::compare_numbers(left, right));
    }
    if (left.type_ != right.type_) {
        return false;
    }
    return left.is_none() || left.bits_ == right.bits_ ||
           (left.is_text() && left.as_text() == right.as_text()) ||
           (left.is_link() && left.as_link() == right.as_link()) ||
           (left.is_list() && left.as_list() == right.as_list()) ||
           (left.is_map() && left.as_map() == right.as_map());
}

std::string_view describe_type(Value::Type type) { return type_names.get_name(type); }

std::string to_string(const Value& value) {
    switch (value.type()) {
        case Value::Type::none:
            break;
        case Value::Type::boolean:
            return value.as_bool() ? "true" : "false";
        case Value::Type::integer:
            return fmt::format("{}", value.as_integer());
        case Value::Type::real:
            return fmt::format("{}", value.as_number());
        case Value::Type::text:
            return in_quotes(value.as_text());
        case Value::Type::link:
            return "link to " + value.as_link().target.short_text();
        case Value::Type::list: {
            std::string text;
            for (const Value& element : value.as_list()) {
                text += (text.empty() ? "" : ", ") + to_string(element);
            }
            return "[" + text + "]";
        }
        case Value::Type::map: {
            std::string text;
            for (const auto& [key, element] : value.as_map()) {
                text += (text.empty() ? "" : ", ") + in_quotes(key) + ": " + to_string(element);
            }
            return "{" + text + "}";
        }
    }
    return "nothing";
}

std::ostream& operator<<(std::ostream& out, const Value& value) { return out << to_string(value); }

std::optional<Value> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    if (const auto integer = parse_entire_text<std::int64_t>(text)) {
        return *integer;
    }
    // An out-of-range integer is rejected, because converting it to a real would lose digits.
    const auto real = parse_entire_text<double>(text);
    if (real && std::isfinite(*real) && text.find_first_of(".eE") != std::string_view::npos) {
        return *real;
    }
    return std::nullopt;
}

}  // namespace worldtree
