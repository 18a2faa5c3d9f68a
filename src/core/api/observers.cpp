// The public calls that emit events and subscribe to changes.

#include "worldtree/observers.hpp"

#include "core/access/permissions.hpp"
#include "core/api/checked_handle.hpp"
#include "core/api/destruction.hpp"

namespace worldtree {
using namespace detail;

void Node::emit(std::string_view name, Value value) const {
    const CheckedHandle checked(*this);
    check_action_permission(checked.get_viewer(), checked.slot, "emit").throw_if_error();
    checked.state.editor.emit_event(checked.slot, name, std::move(value));
}

Subscription Node::listen(Listener listener) const {
    const CheckedHandle checked(*this);
    return checked.state.listeners.add_listener(
        std::move(listener), {.slot = checked.slot, .includes_descendants = true}, checked.view);
}

Subscription Tree::listen(Listener listener) {
    return state_->listeners.add_listener(std::move(listener), {}, {});
}

Subscription observe_property(const Node& node, const Key& path, Listener listener, Extent extent) {
    const CheckedHandle checked(node);
    const Symbol key = checked.graph.symbols.intern_symbol(path);
    return checked.state.listeners.add_listener(
        std::move(listener), {checked.slot, key, extent == Extent::subtree}, checked.view);
}

Subscription observe_property(Tree& tree, const Key& path, Listener listener) {
    TreeState& state = HandleAccess::get_state(tree);
    const Symbol key = state.graph.symbols.intern_symbol(path);
    return state.listeners.add_listener(std::move(listener), {.key = key}, {});
}

Subscription observe_tag(const Node& node, std::string_view tag, Listener listener, Extent extent) {
    const CheckedHandle checked(node);
    const Symbol key = checked.graph.symbols.intern_symbol(SymbolType::tag, tag);
    return checked.state.listeners.add_listener(
        std::move(listener), {checked.slot, key, extent == Extent::subtree}, checked.view);
}

Subscription observe_tag(Tree& tree, std::string_view tag, Listener listener) {
    TreeState& state = HandleAccess::get_state(tree);
    const Symbol key = state.graph.symbols.intern_symbol(SymbolType::tag, tag);
    return state.listeners.add_listener(std::move(listener), {.key = key}, {});
}

Subscription observe_structure(Tree& tree, Listener listener) {
    return HandleAccess::get_state(tree).listeners.add_listener(std::move(listener),
                                                                {.key = structure_key}, {});
}

Subscription observe_destruction(const Node& node, DestructionObserver observer, Extent extent) {
    const CheckedHandle checked = CheckedHandle::require_engine(node, "observe destruction");
    return add_destruction_observer(
        checked.state, std::move(observer),
        {.slot = checked.slot, .includes_descendants = extent == Extent::subtree});
}

Subscription observe_destruction(Tree& tree, DestructionObserver observer) {
    return add_destruction_observer(HandleAccess::get_state(tree), std::move(observer), {});
}

}  // namespace worldtree
