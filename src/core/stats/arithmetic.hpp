#pragma once

#include "worldtree/value.hpp"

// Arithmetic on values. An integer left operand gives an integer if the result is exact, and a real
// gives a real. Overflow, division by zero and non-finite results throw.
namespace worldtree::detail {

Value parse_numeric(const Value& value);

/// Returns `value` if it is a number, and otherwise parses it as numeric text.
inline Value to_number(const Value& value) {
    return value.is_number() ? value : parse_numeric(value);
}

/// Whether `to_number(value)` would succeed.
bool is_numeric(const Value& value);

/// Converts `number` to an integer if it is integral and within the exact range of a double.
Value normalize_number(const Value& number);

Value add_numbers(const Value& left, const Value& right);
Value subtract_numbers(const Value& left, const Value& right);
Value multiply_numbers(const Value& left, const Value& right);
Value divide_numbers(const Value& left, const Value& right);

void check_divisor(const Value& number);

/// `current - (new_value - old_value)`. The result is an integer if it is integral and `current` or
/// `old_value` is an integer.
Value subtract_delta(const Value& current, const Value& old_value, const Value& new_value);

/// `percent` of `base`, rounded with `floor(x + 0.5)`.
Value compute_percentage(const Value& base, const Value& percent);

/// Each returns `number`, or `bound` if `number` is out of range.
Value clamp_to_min(const Value& number, const Value& bound);
Value clamp_to_max(const Value& number, const Value& bound);

}  // namespace worldtree::detail
