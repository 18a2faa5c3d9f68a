#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string_view>

#include "tools/worldtree/common/node_resolver.hpp"

namespace worldtree::cli {

inline constexpr std::size_t unlimited_depth = std::numeric_limits<std::size_t>::max();

/// One visited node.
struct TraversalEntry {
    Node node;
    std::string_view address;   ///< Valid until the visitor returns.
    std::size_t depth;          ///< Relative to the subtree root.
    bool is_last;               ///< Among its siblings.
    std::size_t omitted_count;  ///< The number of its children beyond `max_depth`.
};

/// Visits `subtree_root` and its descendants down to `max_depth`, in pre-order.
void traverse_subtree(const NodeResolver& resolver, const Node& subtree_root, std::size_t max_depth,
                      const std::function<void(const TraversalEntry&)>& visitor);

}  // namespace worldtree::cli
