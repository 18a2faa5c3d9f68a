#pragma once

#include <compare>
#include <optional>

#include "utilities/errors.hpp"
#include "worldtree/condition.hpp"

namespace worldtree::detail {

/// Compares two numbers exactly, including a real with an integer that no double represents.
inline std::partial_ordering compare_numbers(const Value& left, const Value& right) {
    if (left.is_integer() && right.is_integer()) {
        return left.as_integer() <=> right.as_integer();
    }
    const auto to_long_double = [](const Value& number) {
        return number.is_integer() ? static_cast<long double>(number.as_integer())
                                   : static_cast<long double>(number.as_number());
    };
    return to_long_double(left) <=> to_long_double(right);
}

/// Whether two values in `order` satisfy `comparison`.
inline bool matches_ordering(std::partial_ordering order, Compare comparison) {
    switch (comparison) {
        case Compare::eq:
            return std::is_eq(order);
        case Compare::ne:
            return std::is_neq(order);
        case Compare::lt:
            return std::is_lt(order);
        case Compare::gt:
            return std::is_gt(order);
        case Compare::le:
            return std::is_lteq(order);
        case Compare::ge:
            return std::is_gteq(order);
    }
    throw_error(ErrorCode::invalid_argument, "unknown comparison {}", static_cast<int>(comparison));
}

/// Whether both are equal and of the same type, or both absent. 1 is not identical to 1.0.
inline bool are_identical(const std::optional<Value>& left, const std::optional<Value>& right) {
    return left == right && (!left || !right || left->type() == right->type());
}

}  // namespace worldtree::detail
