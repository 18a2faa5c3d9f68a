#pragma once

#include <bit>
#include <cstdint>

#include "worldtree/value.hpp"

namespace worldtree::detail {

/// The bits of a bool, an integer or a real, whose type is stored elsewhere.
using Scalar = std::int64_t;

/// `value` must be a bool or a number.
inline Scalar encode_scalar(const Value& value) {
    if (value.is_real()) {
        return std::bit_cast<Scalar>(value.as_number());
    }
    return value.is_bool() ? Scalar{value.as_bool()} : value.as_integer();
}

/// Throws for a real that is not finite.
inline Value decode_scalar(Value::Type type, Scalar scalar) {
    if (type == Value::Type::real) {
        return std::bit_cast<double>(scalar);
    }
    return type == Value::Type::boolean ? Value(scalar != 0) : Value(scalar);
}

}  // namespace worldtree::detail
