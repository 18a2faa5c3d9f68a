#pragma once

#include <string_view>
#include <vector>

#include "core/tree/graph.hpp"
#include "core/values/address_syntax.hpp"

// Conversion between nodes and addresses. Each conversion is O(depth).
namespace worldtree::detail {

/// The address of `slot` relative to `ancestor`, which may be `slot` itself.
Address get_relative_address(const Graph& graph, Slot slot, Slot ancestor);

/// The depth of `slot`, which must not be parked: 0 for the root, 4 for a room.
std::size_t get_depth(const Graph& graph, Slot slot);

/// The lowest common ancestor of `left` and `right`, possibly one of them. Neither may be parked.
Slot find_common_ancestor(const Graph& graph, Slot left, Slot right);

/// The ancestor of `start` that the prefix in `reader` refers to, or `no_slot`.
Slot resolve_prefix(const Graph& graph, Slot start, const AddressReader& reader);

/// Resolves the ids in `reader`, starting at `node`. Parsing continues after a missing child, so a
/// malformed address is an error regardless of the tree's contents.
inline Ref resolve_ids(const Graph& graph, Ref node, AddressReader& reader) {
    while (!reader.is_at_end()) {
        const ChildId id = reader.read_id();
        node = node.slot != no_slot ? graph.get_header(node.slot).children.get_ref(id) : no_ref;
    }
    return node;
}

/// Resolves `reference` (a label, UUID, short UUID or address) to a node, or `no_slot`. Relative
/// addresses require `start`, and label lookup begins there.
Slot find_reference(const Graph& graph, std::string_view reference, Slot start);

/// Whether `find_reference` would parse `reference` as an address.
bool is_address(std::string_view reference);

/// Sorts `slots` in address order. None may be parked.
void sort_by_address(const Graph& graph, std::vector<Slot>& slots);

}  // namespace worldtree::detail
