#include "core/stats/validation.hpp"

#include "core/stats/arithmetic.hpp"
#include "core/stats/term.hpp"
#include "core/values/comparison.hpp"
#include "core/values/identifier_validation.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {
namespace {

void validate_limits_and_paths(const Limits& limits) {
    validate_limits(limits);
    for (const std::string& path : {limits.min_property, limits.max_property}) {
        if (!path.empty()) {
            validate_path(path);
        }
    }
}

void validate_targeting(const Modifier& modifier) {
    if (modifier.reach > Reach::contents) {
        throw_error(ErrorCode::invalid_argument, "unknown reach {}",
                    static_cast<int>(modifier.reach));
    }
    if (!modifier.compartments.empty() && modifier.reach != Reach::holder &&
        modifier.reach != Reach::wearer) {
        throw_error(ErrorCode::invalid_argument,
                    "only the reaches holder and wearer take compartments, got reach {}",
                    to_string(modifier.reach));
    }
    if (!modifier.target.id.empty() && !modifier.target.tags.empty()) {
        throw_error(ErrorCode::invalid_argument,
                    "target.tags must be empty if target.id is set, got id {}",
                    in_quotes(modifier.target.id));
    }
    if (!modifier.target.id.empty()) {
        validate_identifier("target id", modifier.target.id);
    }
    for (const std::string& tag : modifier.target.tags) {
        validate_identifier("tag", tag);
    }
    for (const std::string& compartment : modifier.compartments) {
        validate_compartment_name(compartment);
    }
}

void validate_effect(const Effect& effect) try {
    validate_path(effect.property);
    if (!effect.base_property.empty()) {
        validate_path(effect.base_property);
    }
    validate_operation(effect.op, effect.value);
    validate_conditions(effect.conditions);
    validate_limits_and_paths(effect.limits);
} catch (const Error& error) {
    throw_error(error.code(), "effect on {}: {}", in_quotes(effect.property), error.what());
}

}  // namespace

void validate_operation(Op op, const Value& value) {
    if (op > Op::method) {
        throw_error(ErrorCode::invalid_argument, "unknown operation {}", static_cast<int>(op));
    }
    if (value.is_none()) {
        throw_error(ErrorCode::invalid_argument, "the operation {} has no value", to_string(op));
    }
    if (op == Op::method && !value.is_text()) {
        throw_error(ErrorCode::type_mismatch, "{} is not the name of a method", to_string(value));
    }
    if (op < Op::set) {
        const Value number = to_number(value);
        if (op == Op::div) {
            check_divisor(number);
        }
    }
}

void validate_limits(const Limits& limits) {
    const Value min = limits.min.is_none() ? Value() : to_number(limits.min);
    const Value max = limits.max.is_none() ? Value() : to_number(limits.max);
    if (!min.is_none() && !max.is_none() && std::is_gt(compare_numbers(min, max))) {
        throw_error(ErrorCode::invalid_argument, "min {} exceeds max {}", to_string(min),
                    to_string(max));
    }
}

void validate_conditions(const std::vector<Condition>& conditions) {
    for (const Condition& condition : conditions) {
        validate_path(condition.path);
        if (condition.compare > Compare::ge ||
            !compare(condition.value, condition.compare, condition.value)) {
            throw_error(ErrorCode::invalid_argument,
                        "the condition {} has an unsupported comparison", to_string(condition));
        }
    }
}

void validate_modifier(const Modifier& modifier) try {
    validate_path(modifier.stat);
    validate_operation(modifier.op, modifier.value);
    if (modifier.value.is_map()) {
        throw_error(ErrorCode::type_mismatch, "value must not be a map, got {}",
                    to_string(modifier.value));
    }
    if (modifier.value.is_link() || modifier.value.is_list()) {
        throw_error(ErrorCode::type_mismatch, "value must not be a link or a list, got {}",
                    to_string(modifier.value));
    }
    make_term(modifier.op, modifier.value);  // Throws if negating the value overflows.
    validate_targeting(modifier);
    validate_conditions(modifier.conditions);
    validate_limits_and_paths(modifier.limits);
} catch (const Error& error) {
    throw_error(error.code(), "modifier of {}: {}", in_quotes(modifier.stat), error.what());
}

void validate_boost(const Boost& boost, std::int64_t stacks) {
    validate_identifier("boost id", boost.id);
    const auto require_field = [&]<class... Args>(bool is_valid, fmt::format_string<Args...> reason,
                                                  Args&&... args) {
        if (!is_valid) {
            throw_error(ErrorCode::invalid_argument, "boost {}: {}", in_quotes(boost.id),
                        fmt::format(reason, std::forward<Args>(args)...));
        }
    };
    const auto duration_ms = boost.duration.count();
    const auto max_duration_ms = boost.max_duration.value_or(boost.duration).count();
    require_field(boost.stacking <= Stacking::stack, "unknown stacking policy {}",
                  static_cast<int>(boost.stacking));
    require_field(duration_ms > 0, "its duration must be at least 1 ms, got {} ms", duration_ms);
    require_field(max_duration_ms >= duration_ms,
                  "max_duration ({} ms) is less than duration ({} ms)", max_duration_ms,
                  duration_ms);
    require_field(stacks >= 1 && boost.max_stacks.value_or(1) >= 1,
                  "it must have at least one stack, got stacks {} and max_stacks {}", stacks,
                  boost.max_stacks.value_or(stacks));
    if (boost.periodic) {
        validate_effect(*boost.periodic);
        require_field(boost.period > Duration::zero(),
                      "its periodic effect needs a period of at least 1 ms, got {} ms",
                      boost.period.count());
    }
}

}  // namespace worldtree::detail
