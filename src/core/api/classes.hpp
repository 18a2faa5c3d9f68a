#pragma once

#include <map>
#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include "core/tree/graph.hpp"
#include "worldtree/detail/class_id.hpp"

namespace worldtree::detail {

/// A `ClassId` with its user class looked up in one tree.
struct ResolvedClass {
    Kind first_kind;
    Kind last_kind;
    Slot prototype;  ///< `no_slot` for a built-in class.

    /// Throws if `id` is a user class that `graph` does not define.
    static ResolvedClass resolve_id(const Graph& graph, ClassId id);

    [[nodiscard]] bool matches_kind(Kind kind) const {
        return first_kind <= kind && kind <= last_kind;
    }
    [[nodiscard]] bool matches_node(const Graph& graph, Slot slot) const {
        return matches_kind(graph.get_header(slot).kind) &&
               (prototype == no_slot || graph.has_ancestor_prototype(slot, prototype));
    }

    friend bool operator==(const ResolvedClass&, const ResolvedClass&) = default;
};

/// The implementations of one `Behavior`.
struct BehaviorTable {
    const std::type_info* signature = nullptr;
    /// Sorted by the number of kinds that each class covers, ascending.
    std::vector<std::pair<ResolvedClass, std::shared_ptr<const void>>> implementations;
};

}  // namespace worldtree::detail
