#include "core/access/evaluation.hpp"

#include <algorithm>

#include "core/values/comparison.hpp"

namespace worldtree::detail {

using RuleType = Rule::RuleType;
using OperandType = RuleOperand::OperandType;
using FailureCause = RuleFailure::Cause;

/// A view of an operand's value. A field or a node has no `Value`, since creating one allocates.
struct RuleEvaluator::OperandValue {
    void set_value(const Value& source) {
        value = &source;
        if (source.is_text()) {
            text = source.as_text();
        } else if (source.is_link()) {
            link_target = source.as_link().target;
        }
    }
    [[nodiscard]] bool is_list() const { return value != nullptr && value->is_list(); }
    [[nodiscard]] bool is_map() const { return value != nullptr && value->is_map(); }
    [[nodiscard]] bool equals(const Value& other) const {
        if (text) {
            return other.is_text() && other.as_text() == *text;
        }
        return link_target ? other.is_link() && other.as_link().target == *link_target
                           : other == *value;
    }

    const Value* value = nullptr;
    std::optional<std::string_view> text;
    std::optional<Uuid> link_target;
    Value storage;
};

std::string RuleEvaluator::format_failure() const {
    return failure_.cause == FailureCause::read_error ? read_error_ : failure_.format_message();
}

RuleEvaluator::Answer RuleEvaluator::record_failure(const RuleFailure& failure) {
    failure_ = failure;
    return Answer::unknown;
}

RuleEvaluator::Answer RuleEvaluator::record_suspected_error(BoundTest& test,
                                                            const RuleFailure& failure) {
    test.suspected_error = failure;
    return record_failure(failure);
}

RuleEvaluator::Answer RuleEvaluator::evaluate_test(BoundTest& test, Slot self) {
    const Rule& rule = *test.source;
    if (test.is_direct_comparison) {
        const Value* left =
            test.left.is_self ? graph_.find_value(self, test.left.path.symbol) : &rule.left.literal;
        if (left == nullptr) {
            return record_failure(
                {.cause = FailureCause::missing_property, .path = rule.left.path});
        }
        const Value* right = test.right.is_self ? graph_.find_value(self, test.right.path.symbol)
                                                : &rule.right.literal;
        if (right != nullptr && left->is_number() && right->is_number()) {
            test.has_answered = true;
            return make_answer(matches_ordering(compare_numbers(*left, *right), rule.compare));
        }
    }
    if (rule.type <= RuleType::first_answer) {
        return evaluate_compound(test, self);
    }
    try {
        const Answer answer = rule.type >= RuleType::is_on ? evaluate_values(test, self)
                                                           : evaluate_predicate(test, self);
        test.has_answered = test.has_answered || answer != Answer::unknown;
        return answer;
    } catch (const Error& error) {
        read_error_ = error.what();
        return record_failure({.cause = FailureCause::read_error});
    }
}

RuleEvaluator::Answer RuleEvaluator::evaluate_compound(BoundTest& test, Slot self) {
    const RuleType type = test.source->type;
    if (type == RuleType::all || type == RuleType::any) {
        return evaluate_sequence(test, self, make_answer(type == RuleType::any));
    }
    Answer answer = Answer::unknown;
    const bool has_answer = BoundTest::find_child(test, [&](BoundTest& child) {
        answer = evaluate_test(child, self);
        return answer != Answer::unknown;
    });
    if (type == RuleType::negation) {
        return has_answer ? make_answer(answer == Answer::no) : answer;
    }
    test.has_answered = test.has_answered || has_answer;
    return answer;
}

RuleEvaluator::Answer RuleEvaluator::evaluate_sequence(BoundTest& test, Slot self,
                                                       Answer short_circuit_answer) {
    Answer answer = make_answer(short_circuit_answer == Answer::no);
    const bool is_short_circuited = BoundTest::find_child(test, [&](BoundTest& child) {
        const Answer child_answer = evaluate_test(child, self);
        answer = child_answer == Answer::unknown ? Answer::unknown : answer;
        return child_answer == short_circuit_answer;
    });
    return is_short_circuited ? short_circuit_answer : answer;
}

RuleEvaluator::Answer RuleEvaluator::evaluate_predicate(BoundTest& test, Slot self) {
    const Slot node = resolve_subject(test, test.left, self);
    if (node == no_slot) {
        return Answer::unknown;
    }
    const BoundPath& path = test.left.path;
    if (test.source->type == RuleType::has_tag) {
        return make_answer(reader_.is_read_unfiltered(node, no_symbol)
                               ? graph_.find_value(node, path.symbol) != nullptr
                               : reader_.has_tag(node, path.text));
    }
    if (test.source->type == RuleType::has_stat) {
        Value storage;
        return make_answer(read_property(node, path, storage) != nullptr);
    }
    return evaluate_relation(test, node, self);
}

RuleEvaluator::Answer RuleEvaluator::evaluate_relation(BoundTest& test, Slot node, Slot self) {
    const Slot object = resolve_subject(test, test.right, self);
    if (object == no_slot) {
        return Answer::unknown;
    }
    const bool is_prototype = test.right.is_prototype;
    const auto matches_object = [&](Slot slot) {
        return is_prototype ? graph_.has_ancestor_prototype(slot, object) && reader_.can_see(slot)
                            : slot == object;
    };

    const RuleType type = test.source->type;
    bool is_satisfied = false;
    if (type == RuleType::is) {
        is_satisfied = matches_object(node);
    } else if (type == RuleType::within) {
        for (Slot ancestor = graph_.get_parent(node); ancestor != no_slot && !is_satisfied;
             ancestor = graph_.get_parent(ancestor)) {
            is_satisfied = matches_object(ancestor);
        }
    } else if (type == RuleType::wears) {
        graph_.for_each_child(node, [&](Slot child) {
            is_satisfied =
                is_satisfied || (graph_.symbols[graph_.get_header(child).compartment].is_worn &&
                                 matches_object(child));
        });
    } else if (is_prototype) {
        graph_.walk_subtree(node, [&](Slot descendant) {
            is_satisfied = is_satisfied || (descendant != node && matches_object(descendant));
            return !is_satisfied;
        });
    } else {
        is_satisfied = object != node && graph_.is_in_subtree(object, node);
    }
    return make_answer(is_satisfied);
}

RuleEvaluator::Answer RuleEvaluator::evaluate_values(BoundTest& test, Slot self) {
    const Rule& rule = *test.source;
    OperandValue left;
    if (!read_operand(test, test.left, self, left)) {
        return Answer::unknown;
    }
    if (rule.type == RuleType::is_on) {
        return left.value != nullptr && (left.value->is_bool() || left.value->is_number())
                   ? make_answer(left.value->is_on())
                   : record_failure({FailureCause::not_boolean, &rule});
    }
    OperandValue right;
    if (!read_operand(test, test.right, self, right)) {
        return Answer::unknown;
    }
    if (rule.type == RuleType::comparison) {
        return compare_operands(test, left, right);
    }
    if (!left.is_list()) {
        return record_suspected_error(test, {FailureCause::not_list, &rule});
    }
    return make_answer(std::ranges::any_of(
        left.value->as_list(), [&](const Value& element) { return right.equals(element); }));
}

RuleEvaluator::Answer RuleEvaluator::compare_operands(BoundTest& test, const OperandValue& left,
                                                      const OperandValue& right) {
    const Rule& rule = *test.source;
    if (left.text && right.text) {
        return make_answer(matches_ordering(*left.text <=> *right.text, rule.compare));
    }
    const bool is_equality = rule.compare == Compare::eq || rule.compare == Compare::ne;
    if (is_equality && left.link_target && right.link_target) {
        return make_answer((left.link_target == right.link_target) ==
                           (rule.compare == Compare::eq));
    }
    if (left.value != nullptr && right.value != nullptr) {
        if (const std::optional<bool> result = compare(*left.value, rule.compare, *right.value)) {
            return make_answer(*result);
        }
    }
    if (is_equality && left.is_list() != right.is_list()) {
        return record_suspected_error(test, {FailureCause::list_with_scalar, &rule});
    }
    if (is_equality && ((left.link_target && right.text) || (left.text && right.link_target))) {
        return record_suspected_error(test, {FailureCause::link_with_text, &rule});
    }
    const RuleFailure failure{FailureCause::incomparable_types, &rule};
    return left.is_map() || right.is_map() ? record_suspected_error(test, failure)
                                           : record_failure(failure);
}

Slot RuleEvaluator::resolve_subject(BoundTest& test, const BoundOperand& operand, Slot self) {
    Slot node = operand.is_self ? self : operand.object;
    if (node == no_slot) {
        record_suspected_error(
            test, {.cause = FailureCause::unresolved_operand, .operand = operand.source});
        return no_slot;
    }
    for (const BoundPath& path : rule_.get_links(operand)) {
        Value storage;
        const Value* link = read_property(node, path, storage);
        // A target that the reader cannot see is indistinguishable from a destroyed one.
        node = link != nullptr && link->is_link()
                   ? reader_.filter_visible(graph_.find_node(link->as_link().target))
                   : no_slot;
        if (node == no_slot) {
            record_failure({.cause = link != nullptr ? FailureCause::invalid_link
                                                     : FailureCause::missing_property,
                            .path = path.text});
            break;
        }
    }
    return node;
}

bool RuleEvaluator::read_operand(BoundTest& test, const BoundOperand& operand, Slot self,
                                 OperandValue& result) {
    const RuleOperand& source = *operand.source;
    if (source.type == OperandType::literal) {
        result.set_value(source.literal);
        return true;
    }
    const Slot node = resolve_subject(test, operand, self);
    if (node == no_slot) {
        return false;
    }
    if (source.type == OperandType::node) {
        result.link_target = graph_.get_uuid(node);
    } else if (source.is_field()) {
        result.text = read_field(node, source.type, result.storage);
    } else if (const Value* value = read_property(node, operand.path, result.storage)) {
        result.set_value(*value);
    } else {
        record_failure({.cause = FailureCause::missing_property, .path = source.path});
        return false;
    }
    return true;
}

const Value* RuleEvaluator::read_property(Slot node, const BoundPath& path, Value& storage) const {
    // Modifiers do not apply to prototypes, which only the engine tests.
    if (path.is_derived ? graph_.get_header(node).is_prototype
                        : reader_.is_read_unfiltered(node, path.symbol)) {
        return graph_.find_value(node, path.symbol);
    }
    const Key key = path.symbol != no_symbol ? graph_.symbols.make_key(path.symbol) : path.text;
    storage = reader_.get_stat(node, key).value_or(Value());
    return storage.is_none() ? nullptr : &storage;
}

std::string_view RuleEvaluator::read_field(Slot node, OperandType field, Value& storage) const {
    const NodeHeader& header = graph_.get_header(node);
    switch (field) {
        case OperandType::kind_field:
            return to_string(header.kind);
        case OperandType::label_field:
            return graph_.get_label(node);
        case OperandType::prototype_field:
            return header.prototype == no_slot ? std::string_view()
                                               : graph_.get_label(header.prototype);
        case OperandType::compartment_field:
            return reader_.get_compartment_name(node);
        default:
            break;
    }
    if (reader_.is_read_unfiltered(node, no_symbol)) {
        return graph_.get_name(node);
    }
    storage = reader_.get_name(node);
    return storage.as_text();
}

}  // namespace worldtree::detail
