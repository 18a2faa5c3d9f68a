#pragma once

#include <cstdint>

#include "worldtree/modifier.hpp"

// The semantics of a modifier, shared by the registry and by trees.
namespace worldtree::detail {

/// The steps of the formula for a derived stat, in order.
enum class FormulaStage : std::uint8_t {
    add,
    multiply,
    divide,  ///< Separate from `multiply`, because 49 * (1 / 49) is not 1.
    set,
    method,
    min,
    max,
    min_property,
    max_property,
};

/// One input of the formula.
struct FormulaTerm {
    FormulaStage stage;
    Value value;
};

/// The order in which terms are folded: by stage, then by value.
bool is_folded_before(const FormulaTerm& left, const FormulaTerm& right);

FormulaTerm make_term(Op op, const Value& value);

/// Scales a modifier's `value` by `level`: a collectible's level or a boost's stack count.
Value scale_value(Op op, const Value& value, const Value& level);

}  // namespace worldtree::detail
