#include "core/stats/naive_stat.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <vector>

#include "worldtree/modifier.hpp"
#include "worldtree/prototype.hpp"

namespace worldtree::test {
namespace {

struct ScaledModifiers {
    std::vector<Modifier> modifiers;
    double level;
};

bool are_conditions_met(const std::vector<Condition>& conditions, const Node& node) {
    return std::ranges::all_of(conditions, [&](const Condition& condition) {
        return compare(node.get(condition.path).value_or(Value()), condition.compare,
                       condition.value) == true;
    });
}

/// Returns the modifiers of `carrier` by source. For a duplicate source, the first one is kept.
std::map<std::string, ScaledModifiers> collect_sources(const Node& carrier) {
    std::map<std::string, ScaledModifiers> sources;
    for (const ActiveBoost& active_boost : carrier.boosts()) {
        sources.emplace("boost:" + active_boost.boost.id,
                        ScaledModifiers{active_boost.boost.modifiers,
                                        static_cast<double>(active_boost.stacks)});
    }
    for (std::optional<Object> object = carrier; object; object = object->prototype()) {
        for (const auto& [source, modifiers] : object->modifiers()) {
            sources.emplace(source, ScaledModifiers{modifiers, 1});
        }
        for (const Collectible& collectible : object->collectibles()) {
            const bool is_active = are_conditions_met(collectible.active_while, carrier);
            sources.emplace(
                "collectible:" + collectible.id,
                ScaledModifiers{collectible.modifiers,
                                is_active ? carrier.number(collectible.level_property) : 0});
        }
    }
    return sources;
}

bool is_in_reach(const Modifier& modifier, const Node& carrier, const Node& node) {
    if (modifier.reach == Reach::self) {
        return carrier == node;
    }
    if (modifier.reach == Reach::contents) {
        return node.is_within(carrier);
    }
    if (carrier.parent() != node) {
        return false;
    }
    const std::string compartment = carrier.compartment();
    if (!modifier.compartments.empty()) {
        return std::ranges::count(modifier.compartments, compartment) > 0;
    }
    return modifier.reach == Reach::holder || compartment == "worn" ||
           compartment.starts_with("worn.");
}

bool matches_target(const Target& target, const Node& node) {
    if (!target.id.empty()) {
        return node.label() == target.id || node.find("@" + target.id) == node;
    }
    return target.tags.empty() ||
           std::ranges::any_of(target.tags, [&](const auto& tag) { return node.has_tag(tag); });
}

/// The inputs of the formula, each sorted by value.
struct NaiveFormula {
    std::multiset<double> addends, factors, divisors, set_values, lower_bounds, upper_bounds,
        min_properties, max_properties;
    std::multiset<std::string> methods;

    void add_operation(const Modifier& modifier, double level) {
        const double value = modifier.op == Op::method ? 0 : modifier.value.as_number();
        switch (modifier.op) {
            case Op::inc:
            case Op::dec:
                addends.insert((modifier.op == Op::inc ? value : -value) * level);
                break;
            case Op::inc_p:
            case Op::dec_p:
                factors.insert(1 + (modifier.op == Op::inc_p ? value : -value) * level / 100);
                break;
            case Op::mul:
            case Op::div:
                (modifier.op == Op::mul ? factors : divisors).insert(std::pow(value, level));
                break;
            case Op::set:
                set_values.insert(value);
                break;
            case Op::method:
                methods.insert(modifier.value.as_text());
        }
    }

    void add_limits(const Limits& limits, const Node& node) {
        const auto add_bound = [](std::multiset<double>& bounds, const Value& bound) {
            if (!bound.is_none()) {
                bounds.insert(bound.as_number());
            }
        };
        add_bound(lower_bounds, limits.min);
        add_bound(upper_bounds, limits.max);
        add_bound(min_properties, node.get(limits.min_property).value_or(Value()));
        add_bound(max_properties, node.get(limits.max_property).value_or(Value()));
    }

    [[nodiscard]] double compute_result(
        double base, const std::map<std::string, StatMethod>& stat_methods) const {
        const auto compute_product = [](const std::multiset<double>& numbers) {
            return std::accumulate(numbers.begin(), numbers.end(), 1.0, std::multiplies());
        };
        double value = (base + std::accumulate(addends.begin(), addends.end(), 0.0)) *
                       compute_product(factors) / compute_product(divisors);
        value = set_values.empty() ? value : *set_values.rbegin();
        for (const std::string& name : methods) {
            value = stat_methods.at(name)(value).as_number();
        }
        value = lower_bounds.empty() ? value : std::max(value, *lower_bounds.rbegin());
        value = upper_bounds.empty() ? value : std::min(value, *upper_bounds.begin());
        value = min_properties.empty() ? value : std::max(value, *min_properties.rbegin());
        return max_properties.empty() ? value : std::min(value, *max_properties.begin());
    }
};

}  // namespace

std::optional<double> compute_naive_stat(const Node& node, const std::string& stat,
                                         const std::map<std::string, StatMethod>& methods) {
    std::vector<Node> carriers = node.children().to_vector();
    for (std::optional<Node> ancestor = node; ancestor; ancestor = ancestor->parent()) {
        carriers.push_back(*ancestor);
    }
    NaiveFormula formula;
    bool has_stat = node.has(stat);
    for (const Node& carrier : carriers) {
        for (const auto& [source, scaled_modifiers] : collect_sources(carrier)) {
            for (const Modifier& modifier : scaled_modifiers.modifiers) {
                if (scaled_modifiers.level > 0 && modifier.stat == stat &&
                    is_in_reach(modifier, carrier, node) && matches_target(modifier.target, node) &&
                    are_conditions_met(modifier.conditions, node)) {
                    formula.add_operation(modifier, scaled_modifiers.level);
                    formula.add_limits(modifier.limits, node);
                    has_stat = true;
                }
            }
        }
    }
    return has_stat ? std::optional(formula.compute_result(node.number(stat), methods))
                    : std::nullopt;
}

}  // namespace worldtree::test
