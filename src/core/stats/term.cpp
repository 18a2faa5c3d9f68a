#include "core/stats/term.hpp"

#include <cmath>

#include "core/stats/arithmetic.hpp"

namespace worldtree::detail {

bool is_folded_before(const FormulaTerm& left, const FormulaTerm& right) {
    if (left.stage != right.stage) {
        return left.stage < right.stage;
    }
    if (left.value.is_bool() && right.value.is_bool()) {
        return !left.value.as_bool() && right.value.as_bool();
    }
    // Equal or unordered values are ordered by type, so insertion order never matters.
    if (compare(left.value, Compare::ne, right.value).value_or(false)) {
        return compare(left.value, Compare::lt, right.value).value_or(false);
    }
    return left.value.type() < right.value.type();
}

FormulaTerm make_term(Op op, const Value& value) {
    switch (op) {
        case Op::inc:
            return {FormulaStage::add, to_number(value)};
        case Op::dec:
            return {FormulaStage::add, multiply_numbers(to_number(value), -1)};
        case Op::mul:
            return {FormulaStage::multiply, to_number(value)};
        case Op::div:
            return {FormulaStage::divide, to_number(value)};
        case Op::inc_p:
            return {FormulaStage::multiply, 1 + to_number(value).as_number() / 100};
        case Op::dec_p:
            return {FormulaStage::multiply, 1 - to_number(value).as_number() / 100};
        case Op::set:
            return {FormulaStage::set, value};
        case Op::method:
            break;
    }
    return {FormulaStage::method, value};
}

Value scale_value(Op op, const Value& value, const Value& level) {
    if (op >= Op::set || level == 1) {
        return value;
    }
    if (op == Op::mul || op == Op::div) {
        return normalize_number(std::pow(to_number(value).as_number(), level.as_number()));
    }
    return multiply_numbers(to_number(value), level);
}

}  // namespace worldtree::detail
