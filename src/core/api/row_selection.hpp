#pragma once

#include <memory>
#include <vector>

#include "core/api/classes.hpp"

namespace worldtree::detail {

/// The conditions of a pass that do not depend on a node's position.
struct NodeSelector {
    ResolvedClass node_class;
    Slot prototype = no_slot;
    std::optional<Symbol> tag{};  ///< `no_symbol` for a tag that no object has ever had.

    [[nodiscard]] bool matches_all() const {
        return !tag && prototype == no_slot &&
               node_class == ResolvedClass{all_kinds.front(), all_kinds.back(), no_slot};
    }
    [[nodiscard]] bool matches_node(const Graph& graph, Slot slot) const {
        return node_class.matches_node(graph, slot) &&
               (prototype == no_slot || graph.has_ancestor_prototype(slot, prototype)) &&
               (!tag || graph.find_value(slot, *tag) != nullptr);
    }

    friend bool operator==(const NodeSelector&, const NodeSelector&) = default;
};

using RowList = std::shared_ptr<const std::vector<ColumnRow>>;

/// The rows that recent selectors matched, kept until a tag, a prototype or the column changes.
class RowSelectionCache {
public:
    /// In creation order. May include parked nodes and tombstones.
    RowList select_rows(const Graph& graph, const ComponentColumn& column,
                        const NodeSelector& selector);

private:
    struct RowSelection {
        const ComponentColumn* column;
        NodeSelector selector;
        std::pair<std::uint64_t, std::uint64_t> revisions;
        RowList rows;
    };
    static constexpr std::size_t max_selection_count = 64;

    std::vector<RowSelection> selections_;
};

}  // namespace worldtree::detail
