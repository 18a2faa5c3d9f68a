#pragma once

#include <vector>

#include "worldtree/tree.hpp"

// Tree traversal. All handles are engine handles.
namespace worldtree::detail {

/// `node` and then each of its ancestors.
[[nodiscard]] std::vector<Node> collect_ancestor_chain(const Node& node);

/// Appends the child actors of `parent` to `nodes`, without iterating over its other children.
void append_actors(std::vector<Node>& nodes, const Node& parent);

/// All unparked nodes of `kind`, which must be a room or above, in address order.
[[nodiscard]] std::vector<Node> collect_nodes_of_kind(const Tree& tree, Kind kind);

}  // namespace worldtree::detail
