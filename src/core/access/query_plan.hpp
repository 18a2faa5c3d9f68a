#pragma once

#include <cstdint>
#include <vector>

#include "core/access/bound_rule.hpp"

namespace worldtree::detail {

/// Narrows the engine's queries with the tag, label, prototype and property indexes. It keeps its
/// buffers between queries.
class QueryPlanner {
public:
    /// Sets `nodes` to a superset of the descendants of `subtree_root` that satisfy `rule`, in
    /// address order. Returns false, with `nodes` empty, if a traversal is cheaper.
    bool find_candidates(const Graph& graph, const BoundRule& rule, Slot subtree_root,
                         std::vector<Slot>& nodes);

private:
    /// A candidate, and the range of `ids_` that is its address relative to the subtree's root.
    struct AddressedNode {
        Slot slot;
        std::uint32_t first_id;
        std::uint32_t id_count;
    };

    /// Keeps the distinct descendants of `subtree_root` in `slots`, and sorts them. Returns false
    /// if they are so deep that a traversal is cheaper.
    bool sort_descendants(const Graph& graph, Slot subtree_root, std::vector<Slot>& slots);

    std::vector<AddressedNode> addressed_nodes_;
    std::vector<ChildId> ids_;
};

/// A kind below which no node satisfies `test`, so a traversal need not descend further.
Kind find_deepest_kind(const BoundTest& test);

}  // namespace worldtree::detail
