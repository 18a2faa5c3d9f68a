#include "worldtree/condition.hpp"

#include "core/values/comparison.hpp"
#include "core/values/enum_names.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
using namespace detail;
namespace {

constexpr EnumNames<Compare, 6> compare_names{{"eq", "ne", "lt", "gt", "le", "ge"}};
constexpr EnumNames<Compare, 6> compare_operators{{"=", "!=", "<", ">", "<=", ">="}};

}  // namespace

std::string_view to_string(Compare compare) { return compare_names.get_name(compare); }

std::optional<Compare> parse_compare(std::string_view text) {
    const auto named_comparison = compare_names.parse_name(text);
    return named_comparison ? named_comparison
                            : compare_operators.parse_name(text == "==" ? "=" : text);
}

std::optional<bool> compare(const Value& left, Compare comparison, const Value& right) {
    if (left.is_number() && right.is_number()) {
        return matches_ordering(compare_numbers(left, right), comparison);
    }
    if (left.type() != right.type() || left.is_none()) {
        return std::nullopt;
    }
    if (left.is_text()) {
        return matches_ordering(left.as_text() <=> right.as_text(), comparison);
    }
    if (comparison == Compare::eq || comparison == Compare::ne) {
        return (left == right) == (comparison == Compare::eq);
    }
    return std::nullopt;
}

bool Condition::holds(const std::optional<Value>& actual) const {
    if (!actual) {
        throw_error(ErrorCode::not_found, "the property of the condition {} does not exist",
                    to_string(*this));
    }
    const auto result = worldtree::compare(*actual, compare, value);
    if (!result) {
        throw_error(ErrorCode::type_mismatch, "the condition {} cannot be tested against {}",
                    to_string(*this), to_string(*actual));
    }
    return *result;
}

std::string to_string(const Condition& condition) {
    return fmt::format("{} {} {}", printable(condition.path),
                       compare_operators.get_name(condition.compare), to_string(condition.value));
}

}  // namespace worldtree
