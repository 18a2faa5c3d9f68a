#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/tree/graph.hpp"

// Owning relations. A node owns the targets of the links that it stores itself at an owning path,
// except for the root and prototypes.
namespace worldtree::detail {

/// The name of the root's data record that lists the owning paths, as texts.
inline constexpr std::string_view owning_paths_record_name = "owning_paths";

/// The elements of that record. Empty if it is absent or not a list.
[[nodiscard]] std::span<const Value> get_owning_path_values(const Graph& graph);
[[nodiscard]] bool is_owning_path(const Graph& graph, std::string_view path);

/// The nodes that `value` would own if it were stored at an owning path.
[[nodiscard]] std::vector<Slot> collect_ownable_targets(const Graph& graph, const Value& value);
/// The nodes that `owners` own directly. May have duplicates.
[[nodiscard]] std::vector<Slot> collect_owned_nodes(const Graph& graph,
                                                    std::span<const Slot> owners);

/// The roots of the disjoint subtrees that contain `slot` and all that its subtree owns, directly
/// or indirectly. `slot` is the first, unless it is inside another. Empty if its subtree owns
/// nothing. Linear in the size of those subtrees.
[[nodiscard]] std::vector<Slot> collect_ownership_closure(const Graph& graph, Slot slot);

}  // namespace worldtree::detail
