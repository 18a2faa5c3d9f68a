#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/stats/term.hpp"
#include "core/tree/graph.hpp"

namespace worldtree::detail {

/// One term of a modifier for a stat, applied or skipped. It points into the graph's records, so it
/// is valid until the next change.
struct Contribution {
    FormulaTerm term;
    Op op;
    Value value;  ///< The modifier's scaled value, or the limit.
    Slot carrier;
    std::string_view source;
    std::string skip_reason{};  ///< Empty if applied. Contains no stored value.
};

/// All contributions to one stat of one node.
struct Derivation {
    std::vector<Contribution> applied;  ///< In fold order.
    std::vector<Contribution> skipped;
    std::vector<Symbol> inputs;  ///< The node's own properties and tags that were read.
};

/// Collects the modifiers of `stat` from `node`, its children and its ancestors.
Derivation collect_contributions(const Graph& graph, Slot node, Symbol stat);

using StatMethodInvoker = std::function<Value(const std::string& name, const Value& current)>;

/// Evaluates the stat formula. If `base` is unset, the contributions apply to 0.
std::optional<Value> fold_contributions(const std::optional<Value>& base,
                                        const std::vector<Contribution>& applied,
                                        const StatMethodInvoker& call_method);

}  // namespace worldtree::detail
