#include "core/tree/class_registry.hpp"

#include <algorithm>

#include "core/tree/graph.hpp"
#include "core/values/type_lookup.hpp"
#include "utilities/errors.hpp"

namespace worldtree::detail {

Slot ClassRegistry::find_prototype(const std::type_info& type) const {
    const ClassBinding* binding = find_by_type(bindings, type, &ClassBinding::type);
    return binding != nullptr ? binding->prototype : no_slot;
}

void ClassRegistry::check_unbound(const Graph& graph, Slot prototype,
                                  std::string_view participle) const {
    if (std::ranges::count(bindings, prototype, &ClassBinding::prototype) > 0) {
        throw_error(ErrorCode::in_use, "{} cannot be {}: the program defines a class for it",
                    graph.describe_object(prototype), participle);
    }
}

void ClassRegistry::check_new_parent(const Graph& graph, Slot prototype, Slot parent) const {
    const auto is_or_inherits = [&](Slot slot, Slot ancestor) {
        return slot == ancestor ||
               (slot != no_slot && graph.has_ancestor_prototype(slot, ancestor));
    };
    for (const ClassBinding& binding : bindings) {
        if (is_or_inherits(binding.prototype, prototype) &&
            graph.has_ancestor_prototype(prototype, binding.base_prototype) &&
            !is_or_inherits(parent, binding.base_prototype)) {
            throw_error(ErrorCode::in_use,
                        "the parent of {} cannot be changed: the class of {} must inherit from {}",
                        graph.describe_object(prototype), graph.describe_object(binding.prototype),
                        graph.describe_object(binding.base_prototype));
        }
    }
}

}  // namespace worldtree::detail
