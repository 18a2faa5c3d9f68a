// Reading a derived stat, and explaining it.

#include "core/api/checked_handle.hpp"
#include "worldtree/stat_report.hpp"

namespace worldtree {
using namespace detail;
namespace {

StatStep make_stat_step(const CheckedHandle& checked, const Contribution& contribution) {
    const FormulaStage stage = contribution.term.stage;
    StatStep step{
        .op = contribution.op, .value = contribution.value, .skipped = contribution.skip_reason};
    if (stage >= FormulaStage::min) {
        step.role = stage == FormulaStage::min || stage == FormulaStage::min_property
                        ? StatStep::Role::min
                        : StatStep::Role::max;
    }
    step.carrier = checked.make_node_if_visible(contribution.carrier);
    if (step.carrier) {
        step.source = contribution.source;
    }
    return step;
}

}  // namespace

std::optional<Value> Node::stat(const Key& key) const {
    const CheckedHandle checked(*this);
    return checked.get_viewer().get_stat(checked.slot, key);
}

Value Node::stat(const Key& key, const Value& base) const {
    const CheckedHandle checked(*this);
    return checked.get_viewer().get_stat(checked.slot, key, &base).value_or(base);
}

StatReport Node::explain_stat(const Key& key) const {
    const CheckedHandle checked(*this);
    StatReport report{get(key), stat(key), {}};
    const Symbol stat_symbol = checked.graph.symbols.find_symbol(key);
    // The steps would leak values that a read guard protects, even through a condition's result.
    const auto is_unguarded = [&](Slot slot) {
        return checked.is_engine() || !has_read_guard(checked.graph, slot);
    };
    if (!is_unguarded(checked.slot) || (!report.value && !checked.is_engine())) {
        return report;
    }
    if (stat_symbol == symbol::light) {
        if (std::optional<Value> switched = find_switched_light(checked.graph, checked.slot)) {
            report.base = std::move(switched);
        }
    }
    const Derivation derivation = collect_contributions(checked.graph, checked.slot, stat_symbol);
    for (const Contribution& contribution : derivation.applied) {
        report.steps.push_back(make_stat_step(checked, contribution));
    }
    for (const Contribution& contribution : derivation.skipped) {
        if (checked.get_viewer().can_see(contribution.carrier) &&
            is_unguarded(contribution.carrier)) {
            report.steps.push_back(make_stat_step(checked, contribution));
        }
    }
    return report;
}

}  // namespace worldtree
