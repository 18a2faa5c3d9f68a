#include "core/stats/derivation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/stats/arithmetic.hpp"
#include "core/stats/source.hpp"

namespace worldtree::detail {
namespace {

FormulaStage get_stage(const Contribution& contribution) { return contribution.term.stage; }

/// Calls `visitor(key, source)` for each modifier source of `carrier`: its own, and those of its
/// prototypes that are not overridden.
template <class Visitor>
void for_each_source(const Graph& graph, Slot carrier, Visitor&& visitor) {
    for (Slot owner = carrier; owner != no_slot; owner = graph.get_header(owner).prototype) {
        graph.for_each_record<SourceRecord>(
            owner, [&](const std::string& key, const SourceRecord& source) {
                Slot nearest_owner = carrier;
                while (nearest_owner != owner &&
                       graph.find_record<SourceRecord>(nearest_owner, key) == nullptr) {
                    nearest_owner = graph.get_header(nearest_owner).prototype;
                }
                if (nearest_owner == owner) {
                    visitor(key, source);
                }
            });
    }
}

class ContributionCollector {
public:
    ContributionCollector(const Graph& graph, Slot node, Symbol stat)
        : graph_(graph), node_(node), stat_(stat) {}

    /// `is_in_reach` returns whether a modifier on `carrier` with that reach applies to the node.
    void collect_from_carrier(Slot carrier, bool (*is_in_reach)(Reach)) {
        if (!graph_.get_header(carrier).may_have_feature(feature::has_modifiers)) {
            return;
        }
        for_each_source(graph_, carrier, [&](const std::string& key, const SourceRecord& source) {
            for (std::size_t index = 0; index < source.stats.size(); ++index) {
                if (source.stats[index] == stat_ &&
                    is_in_reach(source.get_modifiers()[index].reach)) {
                    add_modifier(source.get_modifiers()[index], source.data, carrier, key);
                }
            }
        });
    }

    Derivation take_result() && {
        std::ranges::sort(result_.applied, is_folded_before, &Contribution::term);
        skip_overridden_contributions();
        std::vector<Symbol>& inputs = result_.inputs;
        std::ranges::sort(inputs);
        inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
        return std::move(result_);
    }

private:
    void add_modifier(const Modifier& modifier, const ModifierSourceData& data, Slot carrier,
                      std::string_view source) {
        const std::string skip_reason = get_skip_reason(modifier, data, carrier);
        const Value scaled_value =
            skip_reason.empty() ? scale_value(modifier.op, modifier.value, get_level(data, carrier))
                                : modifier.value;
        const FormulaTerm term = make_term(modifier.op, scaled_value);
        const Contribution contribution{term,    modifier.op, scaled_value,
                                        carrier, source,      skip_reason};
        add_contribution(contribution);
        if (skip_reason.empty()) {
            add_limits(modifier.limits, contribution);
        }
    }

    void add_contribution(Contribution contribution) {
        (contribution.skip_reason.empty() ? result_.applied : result_.skipped)
            .push_back(std::move(contribution));
    }

    void add_limits(const Limits& limits, const Contribution& origin) {
        const auto add_limit = [&](FormulaStage stage, const Value& bound,
                                   const std::string& reason) {
            add_contribution(
                {{stage, bound}, origin.op, bound, origin.carrier, origin.source, reason});
        };
        using enum FormulaStage;
        for (const auto& [stage, bound] : {std::pair{min, limits.min}, {max, limits.max}}) {
            if (!bound.is_none()) {
                add_limit(stage, to_number(bound), "");
            }
        }
        for (const auto& [stage, path] : {std::pair{min_property, &limits.min_property},
                                          {max_property, &limits.max_property}}) {
            if (path->empty()) {
                continue;
            }
            const Value* bound = read_input(graph_.symbols.find_symbol(SymbolType::path, *path));
            const bool is_usable = bound != nullptr && bound->is_number();
            add_limit(stage, is_usable ? *bound : Value(),
                      is_usable ? "" : fmt::format("{} is not a number", *path));
        }
    }

    /// A boost's stacks or a collectible's level, which is 0 unless a number is stored.
    [[nodiscard]] Value get_level(const ModifierSourceData& data, Slot carrier) const {
        if (const auto* collectible = std::get_if<Collectible>(&data)) {
            const Value* stored_value =
                graph_.find_value(carrier, graph_.symbols.find_symbol(collectible->level_property));
            return stored_value != nullptr && stored_value->is_number() ? *stored_value : Value(0);
        }
        const auto* running_boost = std::get_if<RunningBoost>(&data);
        return running_boost != nullptr ? running_boost->stacks : 1;
    }

    // Each of these returns the reason for skipping a modifier, or an empty string.

    std::string get_skip_reason(const Modifier& modifier, const ModifierSourceData& data,
                                Slot carrier) {
        std::string reason = get_inactive_reason(data, carrier);
        if (reason.empty()) {
            reason = get_compartment_mismatch(modifier, carrier);
        }
        if (reason.empty()) {
            reason = get_target_mismatch(modifier.target);
        }
        if (reason.empty()) {
            reason = describe_unmet_condition(modifier.conditions,
                                              [&](Symbol key) { return read_input(key); });
        }
        return reason;
    }

    [[nodiscard]] std::string get_inactive_reason(const ModifierSourceData& data,
                                                  Slot carrier) const {
        const auto* collectible = std::get_if<Collectible>(&data);
        if (collectible == nullptr) {
            return {};
        }
        if (!get_level(data, carrier).is_on()) {
            return fmt::format("its {} is not positive", collectible->level_property);
        }
        return describe_unmet_condition(
            collectible->active_while, [&](Symbol key) { return graph_.find_value(carrier, key); });
    }

    [[nodiscard]] std::string get_compartment_mismatch(const Modifier& modifier,
                                                       Slot carrier) const {
        const SymbolInfo& compartment = graph_.symbols[graph_.get_header(carrier).compartment];
        if (modifier.compartments.empty()) {
            return modifier.reach != Reach::wearer || compartment.is_worn ? ""
                                                                          : "it is not being worn";
        }
        return std::ranges::count(modifier.compartments, compartment.text) > 0
                   ? ""
                   : fmt::format("it is not in {}", fmt::join(modifier.compartments, " or "));
    }

    std::string get_target_mismatch(const Target& target) {
        if (!target.id.empty()) {
            const auto label = std::string_view(target.id).substr(target.id[0] == '@' ? 1 : 0);
            const bool is_target = !label.empty() && (graph_.get_label(node_) == label ||
                                                      graph_.find_label(label, node_) == node_);
            return is_target ? "" : fmt::format("it is only for @{}", label);
        }
        const bool is_tagged = std::ranges::any_of(target.tags, [&](const std::string& tag) {
            return read_input(graph_.symbols.find_symbol(SymbolType::tag, tag)) != nullptr;
        });
        return is_tagged || target.tags.empty()
                   ? ""
                   : fmt::format("it is only for the tag {}", fmt::join(target.tags, " or "));
    }

    /// A condition that cannot be evaluated is unmet, since auras also cover unrelated objects.
    std::string describe_unmet_condition(const std::vector<Condition>& conditions,
                                         const auto& find_value) const {
        for (const Condition& condition : conditions) {
            const Symbol key = graph_.symbols.find_symbol(SymbolType::path, condition.path);
            const Value* actual = find_value(key);
            const auto result =
                actual ? compare(*actual, condition.compare, condition.value) : std::nullopt;
            if (!result.value_or(false)) {
                return fmt::format("the condition {} {}", to_string(condition),
                                   result ? "is false" : "cannot be tested");
            }
        }
        return {};
    }

    const Value* read_input(Symbol key) {
        result_.inputs.push_back(key);
        return graph_.find_value(node_, key);
    }

    /// The largest `set` sorts last, and overrides every contribution that precedes it.
    void skip_overridden_contributions() {
        std::vector<Contribution>& applied = result_.applied;
        const auto sets = std::ranges::equal_range(applied, FormulaStage::set, {}, get_stage);
        if (sets.empty()) {
            return;
        }
        const auto largest_set = sets.end() - 1;
        for (Contribution& overridden : std::span(applied.begin(), largest_set)) {
            const bool is_set = get_stage(overridden) == FormulaStage::set;
            overridden.skip_reason = is_set ? "a larger set overrides it" : "a set overrides it";
            result_.skipped.push_back(std::move(overridden));
        }
        applied.erase(applied.begin(), largest_set);
    }

    const Graph& graph_;
    Slot node_;
    Symbol stat_;
    Derivation result_;
};

/// `(base + adds) * factors / divisors`. An integer `base` gives an integer if the result is
/// integral. The arithmetic is exact if every term is integral, and otherwise floating-point.
Value fold_arithmetic(const Value& base, std::span<const Contribution> applied) {
    const Value base_number = base.is_bool() ? Value(base.as_bool() ? 1 : 0) : to_number(base);
    const bool is_integral =
        base_number.is_integer() && std::ranges::all_of(applied, [](const auto& contribution) {
            return normalize_number(contribution.term.value).is_integer();
        });
    const auto to_working_type = [&](const Value& number) {
        return is_integral ? number : Value(number.as_number());
    };
    Value sum = to_working_type(0);
    Value product = to_working_type(1);
    Value divisor = product;
    for (const Contribution& contribution : applied) {
        if (contribution.term.stage == FormulaStage::add) {
            sum = add_numbers(sum, contribution.term.value);
        } else {
            Value& total = contribution.term.stage == FormulaStage::multiply ? product : divisor;
            total = multiply_numbers(total, contribution.term.value);
        }
    }
    const Value result = divide_numbers(
        multiply_numbers(add_numbers(to_working_type(base_number), sum), product), divisor);
    return base_number.is_integer() ? normalize_number(result) : result;
}

}  // namespace

Derivation collect_contributions(const Graph& graph, Slot node, Symbol stat) {
    ContributionCollector collector(graph, node, stat);
    collector.collect_from_carrier(node, [](Reach reach) { return reach == Reach::self; });
    graph.for_each_child(node, [&](Slot child) {
        collector.collect_from_carrier(
            child, [](Reach reach) { return reach == Reach::holder || reach == Reach::wearer; });
    });
    for (Slot ancestor = graph.get_parent(node); ancestor != no_slot;
         ancestor = graph.get_parent(ancestor)) {
        collector.collect_from_carrier(ancestor,
                                       [](Reach reach) { return reach == Reach::contents; });
    }
    return std::move(collector).take_result();
}

std::optional<Value> fold_contributions(const std::optional<Value>& base,
                                        const std::vector<Contribution>& applied,
                                        const StatMethodInvoker& call_method) {
    if (applied.empty()) {
        return base;
    }
    const auto arithmetic_end = std::ranges::lower_bound(applied, FormulaStage::set, {}, get_stage);
    Value result = base.value_or(0);
    if (arithmetic_end != applied.begin()) {
        result = fold_arithmetic(result, {applied.begin(), arithmetic_end});
    }
    for (const Contribution& contribution : std::span(arithmetic_end, applied.end())) {
        const auto& [stage, value] = contribution.term;
        if (stage == FormulaStage::set) {
            result = value;
        } else if (stage == FormulaStage::method) {
            result = call_method(value.as_text(), result);
        } else if (stage == FormulaStage::min || stage == FormulaStage::min_property) {
            result = clamp_to_min(to_number(result), value);
        } else {
            result = clamp_to_max(to_number(result), value);
        }
    }
    return result;
}

}  // namespace worldtree::detail
