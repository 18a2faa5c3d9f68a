#include "core/stats/arithmetic.hpp"

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>

#include "core/values/comparison.hpp"
#include "utilities/errors.hpp"

namespace worldtree::detail {
namespace {

/// Represents any sum or product of two 64-bit integers.
__extension__ using WideInteger = __int128;

constexpr double max_exact_integer = 0x1p53;
constexpr double integer_limit = 0x1p63;

[[noreturn]] void throw_overflow(const Value& left, std::string_view operator_text,
                                 const Value& right) {
    throw_error(ErrorCode::arithmetic, "{} {} {} overflows {}", to_string(left), operator_text,
                to_string(right), left.is_integer() ? "a 64-bit integer" : "the range of numbers");
}

bool fits_int64(WideInteger number) {
    return number >= std::numeric_limits<std::int64_t>::min() &&
           number <= std::numeric_limits<std::int64_t>::max();
}

template <class Operation>
Value calculate_real(const Value& left, std::string_view operator_text, const Value& right,
                     Operation operation) {
    const double result = operation(left.as_number(), right.as_number());
    if (!std::isfinite(result) || (left.is_integer() && std::abs(result) >= integer_limit)) {
        throw_overflow(left, operator_text, right);
    }
    return left.is_integer() ? normalize_number(result) : Value(result);
}

template <class Operation>
Value calculate_result(const Value& left, std::string_view operator_text, const Value& right,
                       Operation operation) {
    if (left.is_integer()) {
        const Value operand = right.is_integer() ? right : normalize_number(right);
        if (operand.is_integer()) {
            const WideInteger result =
                operation(WideInteger{left.as_integer()}, WideInteger{operand.as_integer()});
            if (!fits_int64(result)) {
                throw_overflow(left, operator_text, right);
            }
            return static_cast<std::int64_t>(result);
        }
    }
    return calculate_real(left, operator_text, right, operation);
}

/// Converts `bound` to the type of the `number` that it replaces, if the conversion is lossless.
Value convert_bound(const Value& number, const Value& bound) {
    return number.is_integer() ? normalize_number(bound) : Value(bound.as_number());
}

}  // namespace

Value parse_numeric(const Value& value) {
    if (const auto number = value.is_text() ? parse_number(value.as_text()) : std::nullopt) {
        return *number;
    }
    throw_error(ErrorCode::type_mismatch, "{} is not a number", to_string(value));
}

bool is_numeric(const Value& value) {
    return value.is_number() || (value.is_text() && parse_number(value.as_text()));
}

Value normalize_number(const Value& number) {
    if (number.is_real()) {
        const double real = number.as_number();
        if (std::abs(real) <= max_exact_integer && real == std::trunc(real)) {
            return static_cast<std::int64_t>(real);
        }
    }
    return number;
}

Value add_numbers(const Value& left, const Value& right) {
    return calculate_result(left, "+", right, std::plus());
}

Value subtract_numbers(const Value& left, const Value& right) {
    return calculate_result(left, "-", right, std::minus());
}

Value multiply_numbers(const Value& left, const Value& right) {
    return calculate_result(left, "*", right, std::multiplies());
}

Value divide_numbers(const Value& left, const Value& right) {
    check_divisor(right);
    const Value divisor = normalize_number(right);
    if (left.is_integer() && divisor.is_integer() &&
        WideInteger{left.as_integer()} % divisor.as_integer() != 0) {
        return calculate_real(left, "/", right, std::divides());
    }
    return calculate_result(left, "/", divisor, std::divides());
}

void check_divisor(const Value& number) {
    if (number.as_number() == 0) {
        throw_error(ErrorCode::arithmetic, "division by zero");
    }
}

Value subtract_delta(const Value& current, const Value& old_value, const Value& new_value) {
    if (current.is_integer() && old_value.is_integer() && new_value.is_integer()) {
        // The difference may overflow 64 bits even if the result does not.
        const WideInteger result =
            WideInteger{current.as_integer()} - new_value.as_integer() + old_value.as_integer();
        if (fits_int64(result)) {
            return static_cast<std::int64_t>(result);
        }
    }
    const Value result = subtract_numbers(current, subtract_numbers(new_value, old_value));
    return old_value.is_integer() ? normalize_number(result) : result;
}

Value compute_percentage(const Value& base, const Value& percent) {
    const auto compute_rounded = []<class Number>(Number amount, Number rate) -> Number {
        if constexpr (std::is_same_v<Number, double>) {
            return std::floor(amount * rate / 100 + 0.5);
        } else {
            const Number hundredths = amount * rate + 50;
            return hundredths / 100 - (hundredths % 100 < 0 ? 1 : 0);
        }
    };
    return calculate_result(base, "* 1% *", percent, compute_rounded);
}

Value clamp_to_min(const Value& number, const Value& bound) {
    return std::is_lt(compare_numbers(number, bound)) ? convert_bound(number, bound) : number;
}

Value clamp_to_max(const Value& number, const Value& bound) {
    return std::is_gt(compare_numbers(number, bound)) ? convert_bound(number, bound) : number;
}

}  // namespace worldtree::detail
