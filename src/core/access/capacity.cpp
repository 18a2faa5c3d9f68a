#include "core/access/capacity.hpp"

#include <algorithm>

#include "core/access/obstacles.hpp"
#include "core/stats/arithmetic.hpp"

namespace worldtree::detail {
namespace {

std::optional<double> get_numeric_stat(const Viewer& viewer, Slot node, Symbol key) {
    const std::optional<Value> value = viewer.context.stats.get_value(node, key);
    return value ? std::optional(to_number(*value).as_number()) : std::nullopt;
}

bool is_actor_inventory(const Graph& graph, Slot node, Symbol compartment) {
    return compartment == symbol::inside && graph.get_header(node).kind == Kind::actor;
}

/// Sums the weights in a node's ancestors, innermost first, and visits each node at most once.
class WeightCalculator {
public:
    /// `moved_node` is the node that `includes_moved_node` reports on, or `no_slot`.
    WeightCalculator(const Viewer& viewer, Slot moved_node)
        : viewer_(viewer), moved_node_(moved_node) {}

    [[nodiscard]] double compute_subtree_weight(Slot subtree_root) {
        double weight = 0;
        viewer_.context.graph.walk_subtree(subtree_root, [&](Slot slot) {
            const NodeHeader& header = viewer_.context.graph.get_header(slot);
            if (header.parent == last_container_ && header.compartment == last_compartment_) {
                return false;
            }
            includes_moved_node_ = includes_moved_node_ || slot == moved_node_;
            weight += get_numeric_stat(viewer_, slot, symbol::weight).value_or(0);
            return true;
        });
        return weight;
    }

    /// The total weight in `compartment`, which must enclose that of the previous call.
    [[nodiscard]] double compute_load(Slot container, Symbol compartment) {
        for (const Slot child :
             viewer_.context.graph.select_children(container, {.compartment = compartment})) {
            load_ += compute_subtree_weight(child);
        }
        last_container_ = container;
        last_compartment_ = compartment;
        return load_;
    }

    [[nodiscard]] bool includes_moved_node() const { return includes_moved_node_; }

private:
    const Viewer& viewer_;
    Slot moved_node_;
    bool includes_moved_node_ = false;
    Slot last_container_ = no_slot;
    Symbol last_compartment_ = no_symbol;
    double load_ = 0;
};

Verdict make_capacity_denial(const Viewer& viewer, Slot node, Symbol compartment,
                             std::string_view reason) {
    const bool can_name_compartment =
        viewer.reveals_cause() ||
        (viewer.can_see(node) && viewer.is_compartment_known(node, compartment));
    const std::string name =
        can_name_compartment ? format_compartment_name(viewer, node, compartment) : "that place";
    return make_denial(ErrorCode::full, "{} {}", name, reason);
}

/// The denial for a non-numeric limit or weight. It omits values that may be hidden from `viewer`.
Verdict make_non_numeric_denial(const Viewer& viewer, const Error& error) {
    return make_denial(error.code(), "a capacity or a weight of the destination is not a number{}",
                       viewer.reveals_cause() ? fmt::format(": {}", error.what()) : "");
}

}  // namespace

Verdict check_child_capacity(const Viewer& viewer, Slot parent, Symbol compartment, Slot moved_node,
                             std::uint32_t added_count) try {
    Graph& graph = viewer.context.graph;
    if (moved_node != no_slot && graph.get_header(moved_node).parent == parent &&
        graph.symbols[graph.get_header(moved_node).compartment].is_equipped &&
        is_actor_inventory(graph, parent, compartment)) {
        return Verdict::allow();  // An item must be unequipped before it can be dropped.
    }
    const auto capacity =
        get_numeric_stat(viewer, parent, graph.symbols[compartment].keys.capacity);
    if (!capacity ||
        static_cast<double>(graph.get_child_count(parent)) + added_count <= *capacity) {
        return Verdict::allow();
    }
    // Exits do not count towards a room's capacity.
    const auto count = std::ranges::count_if(
        graph.select_children(parent, {.compartment = compartment}),
        [&](Slot child) { return graph.get_header(child).kind != Kind::exit; });
    return static_cast<double>(count) + added_count <= *capacity
               ? Verdict::allow()
               : make_capacity_denial(viewer, parent, compartment, "is full");
} catch (const Error& error) {
    return make_non_numeric_denial(viewer, error);
}

Verdict check_weight_capacity(const Viewer& viewer, Slot node, Slot parent, Symbol compartment,
                              bool is_new) try {
    Graph& graph = viewer.context.graph;
    WeightCalculator calculator(viewer, is_new ? no_slot : node);
    std::optional<double> added_weight = is_new ? std::optional(0.0) : std::nullopt;
    for (Slot container = parent;
         container != no_slot && graph.get_header(container).kind >= Kind::room;
         compartment = graph.get_header(container).compartment,
              container = graph.get_parent(container)) {
        const auto max_weight =
            get_numeric_stat(viewer, container, graph.symbols[compartment].keys.max_weight);
        if (!max_weight) {
            continue;
        }
        if (!is_new && container == parent && is_actor_inventory(graph, container, compartment) &&
            graph.is_in_subtree(node, container)) {
            continue;  // An actor must be able to unpack a carried item in order to drop it.
        }
        const double load = calculator.compute_load(container, compartment);
        if (calculator.includes_moved_node()) {
            break;  // Its weight is already counted here and in every ancestor.
        }
        if (!added_weight) {
            added_weight = WeightCalculator(viewer, no_slot).compute_subtree_weight(node);
        }
        if (load + *added_weight > *max_weight) {
            return make_capacity_denial(viewer, container, compartment,
                                        "cannot bear that much weight");
        }
    }
    return Verdict::allow();
} catch (const Error& error) {
    return make_non_numeric_denial(viewer, error);
}

}  // namespace worldtree::detail
