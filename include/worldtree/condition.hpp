#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "worldtree/value.hpp"

namespace worldtree {

enum class Compare : std::uint8_t { eq, ne, lt, gt, le, ge };

std::string_view to_string(Compare compare);

/// Parses a name such as `ge` or an operator such as `>=`.
std::optional<Compare> parse_compare(std::string_view text);

/// Numbers and text are ordered; the other types support only `eq` and `ne`. Returns `nullopt` if
/// the comparison is undefined, as between a number and text.
std::optional<bool> compare(const Value& left, Compare comparison, const Value& right);

/// A test of one property, shared by effects, modifiers, guards and queries.
struct Condition {
    std::string path{};
    Compare compare = Compare::eq;
    Value value{};

    /// Tests `actual`, the value at `path`. Throws if it is absent or not comparable with `value`.
    [[nodiscard]] bool holds(const std::optional<Value>& actual) const;

    friend bool operator==(const Condition&, const Condition&) = default;
};

/// Formats `condition` in rule syntax: `level >= 10`.
std::string to_string(const Condition& condition);

}  // namespace worldtree
