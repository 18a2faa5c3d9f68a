#pragma once

#include <cstdint>
#include <vector>

#include "worldtree/modifier.hpp"

// Validation of effects, modifiers and boosts that does not depend on a node.
namespace worldtree::detail {

/// Throws unless `op` is a valid enumerator and `value` is a valid operand for it.
void validate_operation(Op op, const Value& value);

/// Throws unless `limits.min` and `limits.max` are numeric or unset, with `min <= max`.
void validate_limits(const Limits& limits);

void validate_modifier(const Modifier& modifier);

/// Throws unless each condition has a path, a comparison and a value.
void validate_conditions(const std::vector<Condition>& conditions);

/// Throws if `boost` or `stacks` is invalid. Does not validate `boost.modifiers`.
void validate_boost(const Boost& boost, std::int64_t stacks);

}  // namespace worldtree::detail
