#pragma once

#include <typeinfo>
#include <vector>

#include "core/tree/slot.hpp"

namespace worldtree::detail {

class Graph;

/// The prototypes that this program has bound to C++ classes. The bindings are not saved.
class ClassRegistry {
public:
    struct ClassBinding {
        const std::type_info* type;
        Slot prototype;
        Slot base_prototype;  ///< `no_slot` if the base class is built-in.
    };

    std::vector<ClassBinding> bindings;

    /// `no_slot` if `type` is not defined.
    [[nodiscard]] Slot find_prototype(const std::type_info& type) const;
    /// Throws if `prototype` is a class. `participle` completes "cannot be".
    void check_unbound(const Graph& graph, Slot prototype, std::string_view participle) const;
    /// Throws if making `prototype` inherit from `parent` would separate a class from its base.
    void check_new_parent(const Graph& graph, Slot prototype, Slot parent) const;
};

}  // namespace worldtree::detail
