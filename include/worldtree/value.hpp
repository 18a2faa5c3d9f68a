#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "worldtree/uuid.hpp"

namespace worldtree {

namespace detail {
template <class T>
concept CharacterType =
    std::same_as<T, char> || std::same_as<T, wchar_t> || std::same_as<T, char8_t> ||
    std::same_as<T, char16_t> || std::same_as<T, char32_t>;
}  // namespace detail

/// A reference by UUID. It stays valid across moves and reloads, until its target is destroyed.
struct Link {
    Uuid target;

    friend auto operator<=>(const Link&, const Link&) = default;
};

/// The value of a property. Immutable, and cheap to copy: heap contents are reference-counted.
/// Constructors throw on values that cannot be saved: NaN, infinity and invalid UTF-8.
class Value {
public:
    enum class Type : std::uint8_t { none, boolean, integer, real, text, link, list, map };
    using List = std::vector<Value>;
    /// Sorted bytewise by key. A key is any valid text.
    using Map = std::map<std::string, Value, std::less<>>;

    /// The none value, as for an omitted field. A property cannot store it.
    Value() = default;

    // NOLINTBEGIN(google-explicit-constructor): implicit conversion enables `set("hp", 10)`.
    template <std::integral Integer>
    Value(Integer number) : type_(std::same_as<Integer, bool> ? Type::boolean : Type::integer) {
        if constexpr (std::unsigned_integral<Integer> && sizeof(Integer) == sizeof(std::int64_t)) {
            check_integer_range(number);
        }
        bits_ = std::bit_cast<Bits>(static_cast<std::int64_t>(number));
    }
    /// `'@'` could mean the text "@" or the integer 64. Pass a string or cast it.
    template <std::integral Character>
        requires detail::CharacterType<Character>
    Value(Character) = delete;
    Value(std::nullptr_t) = delete;
    Value(double number) : bits_(std::bit_cast<Bits>(number)), type_(Type::real) {
        if (number - number != 0) {  // NOLINT(misc-redundant-expression): true of NaN and infinity.
            throw_non_finite();
        }
    }
    Value(std::string text);
    Value(std::string_view text) : Value(std::string(text)) {}
    Value(const char* text) : Value(std::string(text)) {}
    Value(Link link);
    Value(List list);
    Value(Map map);
    // NOLINTEND(google-explicit-constructor)

    Value(const Value& other) noexcept : bits_(other.bits_), type_(other.type_) {
        if (is_boxed()) {
            retain_box(bits_);
        }
    }
    Value(Value&& other) noexcept
        : bits_(other.bits_), type_(std::exchange(other.type_, Type::none)) {}
    Value& operator=(Value other) noexcept {
        other.bits_ = std::exchange(bits_, other.bits_);  // Swapping arrays goes byte by byte.
        std::swap(type_, other.type_);
        return *this;
    }
    ~Value() {
        if (is_boxed()) {
            release_box(bits_);
        }
    }

    [[nodiscard]] Type type() const noexcept { return type_; }
    [[nodiscard]] bool is_none() const noexcept { return type_ == Type::none; }
    [[nodiscard]] bool is_bool() const noexcept { return type_ == Type::boolean; }
    [[nodiscard]] bool is_integer() const noexcept { return type_ == Type::integer; }
    [[nodiscard]] bool is_real() const noexcept { return type_ == Type::real; }
    [[nodiscard]] bool is_number() const noexcept { return is_integer() || is_real(); }
    /// Whether `as_integer` succeeds.
    [[nodiscard]] bool is_whole_number() const noexcept;
    [[nodiscard]] bool is_text() const noexcept { return type_ == Type::text; }
    [[nodiscard]] bool is_link() const noexcept { return type_ == Type::link; }
    [[nodiscard]] bool is_list() const noexcept { return type_ == Type::list; }
    [[nodiscard]] bool is_map() const noexcept { return type_ == Type::map; }

    /// Each throws `ErrorCode::type_mismatch` on another type. Returned references are valid for
    /// the lifetime of this value.
    [[nodiscard]] bool as_bool() const { return get_checked_bits(Type::boolean) != 0; }
    /// Also accepts a real that equals an integer, such as 10.0.
    [[nodiscard]] std::int64_t as_integer() const {
        return is_integer() ? get_checked_bits(Type::integer) : convert_real_to_integer();
    }
    [[nodiscard]] double as_number() const {
        return is_integer() ? static_cast<double>(as_integer())
                            : std::bit_cast<double>(get_checked_bits(Type::real));
    }
    [[nodiscard]] const std::string& as_text() const;
    [[nodiscard]] Link as_link() const;
    [[nodiscard]] const List& as_list() const;
    [[nodiscard]] const Map& as_map() const;

    /// The truth value of state such as `closed`: true for `true` or a positive number.
    [[nodiscard]] bool is_on() const {
        return is_bool() ? as_bool() : is_number() && as_number() > 0;
    }

    /// Numbers are equal by value, so 1 equals 1.0.
    friend bool operator==(const Value& left, const Value& right);

private:
    struct BoxHeader;
    using Bits = std::array<std::byte, 8>;  // Bytes keep a value at 9 bytes, with no padding.

    void adopt_box(const BoxHeader* header) noexcept;
    [[nodiscard]] bool is_boxed() const noexcept { return type_ >= Type::text; }
    [[nodiscard]] std::uint32_t get_nesting_depth() const;
    [[nodiscard]] const BoxHeader& get_box_header(Type type) const;
    [[nodiscard]] std::int64_t get_checked_bits(Type type) const {
        if (type_ != type) {
            throw_type_mismatch(type);
        }
        return std::bit_cast<std::int64_t>(bits_);
    }
    [[nodiscard]] std::int64_t convert_real_to_integer() const;
    static void retain_box(Bits bits) noexcept;
    static void release_box(Bits bits) noexcept;
    static void check_integer_range(std::uint64_t number);
    [[noreturn]] void throw_type_mismatch(Type expected_type) const;
    [[noreturn]] static void throw_non_finite();

    Bits bits_{};
    Type type_ = Type::none;
};

/// The type as a phrase for messages, such as "an integer".
std::string_view describe_type(Value::Type type);

/// Formats `value` for messages: `5`, `2.5`, `true`, `"text"`, `link to 4e71fff5-1757-4dc0`,
/// `[1, 2]`, `{"hp": 5}`.
std::string to_string(const Value& value);
std::ostream& operator<<(std::ostream& out, const Value& value);

/// Parses all of `text` as a decimal integer or finite real.
std::optional<Value> parse_number(std::string_view text);

/// A property path and its value.
struct Property {
    std::string path;
    Value value;

    friend bool operator==(const Property&, const Property&) = default;
};

}  // namespace worldtree

template <>
struct std::hash<worldtree::Link> {
    std::size_t operator()(const worldtree::Link& link) const noexcept {
        return std::hash<worldtree::Uuid>()(link.target);
    }
};
