#include "core/access/rule_failure.hpp"

#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {
namespace {

std::string describe_operand(const RuleOperand& operand) {
    switch (operand.type) {
        case RuleOperand::OperandType::literal:
            return to_string(operand.literal);
        case RuleOperand::OperandType::node:
            return "the node " + printable(operand.subject.reference);
        case RuleOperand::OperandType::property:
            return "the property " + in_quotes(operand.path);
        default:
            return "the field " + in_quotes(operand.path);
    }
}

std::string describe_unresolved_operand(const RuleOperand& operand) {
    if (operand.type == RuleOperand::OperandType::prototype) {
        return "there is no prototype " + in_quotes(operand.path);
    }
    return operand.subject.type == RuleSubject::SubjectType::actor
               ? R"(the subject "actor" is undefined without a viewer)"
               : "there is no node " + printable(operand.subject.reference);
}

}  // namespace

std::string RuleFailure::format_message() const {
    const auto describe_comparison = [&](std::string_view reason) {
        return fmt::format("{} cannot be compared with {}: {}", describe_operand(test->left),
                           describe_operand(test->right), reason);
    };
    switch (cause) {
        case Cause::none:
        case Cause::read_error:
            break;
        case Cause::unresolved_operand:
            return describe_unresolved_operand(*operand);
        case Cause::missing_property:
            return "there is no property " + in_quotes(path);
        case Cause::invalid_link:
            return fmt::format("the property {} is not a link to an existing node",
                               in_quotes(path));
        case Cause::not_boolean:
            return describe_operand(test->left) + " is not a boolean or a number";
        case Cause::not_list:
            return describe_operand(test->left) + R"( is not a list, which "contains" requires)";
        case Cause::incomparable_types:
            return describe_comparison("the operator is undefined for their types");
        case Cause::list_with_scalar:
            return describe_comparison(R"(one is a list; use "contains" to test its elements)");
        case Cause::link_with_text:
            return describe_comparison(
                "one is a link and the other is text; use a @label, a UUID or an address");
    }
    return {};
}

void RuleFailure::throw_if_set() const {
    if (is_set()) {
        throw Error(
            cause == Cause::unresolved_operand ? ErrorCode::not_found : ErrorCode::type_mismatch,
            format_message());
    }
}

}  // namespace worldtree::detail
