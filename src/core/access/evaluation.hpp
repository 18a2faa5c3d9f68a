#pragma once

#include <optional>
#include <string>

#include "core/access/bound_rule.hpp"

namespace worldtree::detail {

/// Evaluates a rule against nodes or prototypes, using only the values that `reader` can read.
///
/// The logic is three-valued, as in SQL. A test that cannot be evaluated, such as one of a missing
/// property, gives `nullopt`. `not` propagates it; so do `and` and `or`, unless short-circuited.
class RuleEvaluator {
public:
    /// `rule` must be bound for `reader`. Both must outlive the evaluator.
    RuleEvaluator(const Viewer& reader, BoundRule& rule)
        : reader_(reader), graph_(reader.context.graph), rule_(rule) {}

    [[nodiscard]] std::optional<bool> evaluate_rule(Slot self) {
        const Answer answer = evaluate_test(rule_.get_root(), self);
        return answer == Answer::unknown ? std::nullopt : std::optional(answer == Answer::yes);
    }
    [[nodiscard]] bool is_satisfied_by(Slot self) {
        return evaluate_test(rule_.get_root(), self) == Answer::yes;
    }
    /// The cause of the latest `nullopt` result.
    [[nodiscard]] std::string format_failure() const;

private:
    // Unlike `std::optional<bool>`, this is returned without a partial store to the stack.
    enum class Answer : std::uint8_t { no, yes, unknown };
    struct OperandValue;

    static Answer make_answer(bool is_true) { return is_true ? Answer::yes : Answer::no; }

    Answer evaluate_test(BoundTest& test, Slot self);
    Answer evaluate_compound(BoundTest& test, Slot self);
    Answer evaluate_sequence(BoundTest& test, Slot self, Answer short_circuit_answer);
    Answer evaluate_predicate(BoundTest& test, Slot self);
    Answer evaluate_relation(BoundTest& test, Slot node, Slot self);
    Answer evaluate_values(BoundTest& test, Slot self);
    Answer compare_operands(BoundTest& test, const OperandValue& left, const OperandValue& right);

    // On failure, these record its cause and return `no_slot` or false.
    Slot resolve_subject(BoundTest& test, const BoundOperand& operand, Slot self);
    bool read_operand(BoundTest& test, const BoundOperand& operand, Slot self,
                      OperandValue& result);

    /// The stat at `path`, or null. A value that is not stored in the tree is put in `storage`.
    const Value* read_property(Slot node, const BoundPath& path, Value& storage) const;
    std::string_view read_field(Slot node, RuleOperand::OperandType field, Value& storage) const;

    Answer record_failure(const RuleFailure& failure);
    /// As `record_failure`, for a failure that suggests that `test` is wrong.
    Answer record_suspected_error(BoundTest& test, const RuleFailure& failure);

    const Viewer& reader_;
    const Graph& graph_;
    BoundRule& rule_;
    RuleFailure failure_;
    std::string read_error_;
};

}  // namespace worldtree::detail
