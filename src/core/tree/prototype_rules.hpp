#pragma once

#include "core/tree/graph.hpp"

// Prototype invariants, shared by the editor and the loader.
namespace worldtree::detail {

/// Throws if making `slot` inherit from `prototype` would form a cycle or exceed the depth limit.
void check_parent_prototype(const Graph& graph, Slot slot, Slot prototype);

/// The number of nodes that spawning `prototype` creates. Throws if the contents form a cycle,
/// violate the nesting rule or exceed `limits::spawned_nodes`.
std::size_t compute_spawn_size(const Graph& graph, Slot prototype);

}  // namespace worldtree::detail
