#include "core/tree/component_schema.hpp"

#include <algorithm>

#include "core/values/comparison.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {

bool FieldDomain::accepts_value(const Value& value) const {
    if (type != Value::Type::integer && type != Value::Type::real) {
        return value.type() == type;
    }
    return (type == Value::Type::integer ? value.is_whole_number() : value.is_number()) &&
           (min.is_none() || compare_numbers(value, min) >= 0) &&
           (max.is_none() || compare_numbers(value, max) <= 0);
}

Value FieldDomain::convert_value(Value value) const {
    return type == Value::Type::integer && value.is_real() ? Value(value.as_integer())
                                                           : std::move(value);
}

std::string to_string(const FieldDomain& domain) {
    std::string text(describe_type(domain.type));
    if (!domain.min.is_none()) {
        text += " from " + to_string(domain.min);
    }
    return domain.max.is_none() ? text : fmt::format("{} to {}", text, to_string(domain.max));
}

Verdict make_field_denial(std::string_view object, std::string_view path, const FieldDomain& domain,
                          const Value& value) {
    return make_denial(ErrorCode::type_mismatch, "the field {} of {} must be {}, got {}: {}",
                       in_quotes(path), object, to_string(domain), describe_type(value.type()),
                       to_string(value));
}

const SchemaField* ComponentSchema::find_field(Symbol key) const {
    const auto iterator = std::ranges::find(fields, key, &SchemaField::key);
    return iterator != fields.end() ? &*iterator : nullptr;
}

}  // namespace worldtree::detail
