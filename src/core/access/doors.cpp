#include "core/access/doors.hpp"

#include "core/access/guards.hpp"
#include "core/access/obstacles.hpp"
#include "core/access/permissions.hpp"
#include "core/values/enum_names.hpp"

namespace worldtree::detail {
namespace {

constexpr EnumNames<DoorAction, 4> door_action_names{{"open", "close", "lock", "unlock"}};

bool is_door(const Graph& graph, Door door) {
    return graph.find_value(door.node, graph.symbols[door.compartment].keys.closed) != nullptr;
}

Verdict check_door_state(const Viewer& viewer, DoorAction action, Door door,
                         const std::string& name) {
    const Graph& graph = viewer.context.graph;
    const CompartmentKeys& keys = graph.symbols[door.compartment].keys;
    const bool is_closed = graph.is_on(door.node, keys.closed);
    const bool is_locked = graph.is_on(door.node, keys.locked);
    const auto deny_as_redundant = [&](std::string_view state) {
        return make_denial(ErrorCode::conflict, "{} is already {}", name, state);
    };
    switch (action) {
        case DoorAction::open:
            if (is_closed && is_locked) {
                return make_denial(ErrorCode::locked, "{} is locked", name);
            }
            return is_closed ? Verdict::allow() : deny_as_redundant("open");
        case DoorAction::close:
            return is_closed ? deny_as_redundant("closed") : Verdict::allow();
        case DoorAction::lock:
            if (!is_closed) {
                return make_denial(ErrorCode::conflict, "{} must be closed first", name);
            }
            return is_locked ? deny_as_redundant("locked") : Verdict::allow();
        case DoorAction::unlock:
            break;
    }
    return is_locked ? Verdict::allow() : deny_as_redundant("unlocked");
}

Verdict check_key(const Viewer& viewer, Door door, Slot key, const std::string& name) {
    const Graph& graph = viewer.context.graph;
    const auto is_carried_in_reach = [&](Slot slot) {
        return graph.is_in_subtree(slot, viewer.get_slot()) &&
               viewer.get_access(slot) >= Access::reach;
    };
    if (key != no_slot) {
        if (Verdict reach_verdict = check_access(viewer, key, Access::reach); !reach_verdict) {
            return reach_verdict;
        }
        if (!is_carried_in_reach(key)) {
            return make_denial(ErrorCode::out_of_reach, "{} does not have {}",
                               viewer.format_own_name(), viewer.format_definite_name(key));
        }
        return is_matching_key(graph, key, door)
                   ? Verdict::allow()
                   : make_denial(ErrorCode::locked, "{} does not fit {}",
                                 viewer.format_definite_name(key), name);
    }
    bool has_key = false;
    graph.walk_subtree(viewer.get_slot(), [&](Slot slot) {
        has_key = has_key || (is_matching_key(graph, slot, door) && is_carried_in_reach(slot));
        return !has_key;
    });
    return has_key ? Verdict::allow()
                   : make_denial(ErrorCode::locked, "{} has no key that fits {}",
                                 viewer.format_own_name(), name);
}

/// For a viewer the `twin` link must be mutual. Otherwise the viewer could open any door by making
/// it the twin of a node that it controls, such as itself.
Slot find_twin(const Viewer& viewer, Door door) {
    const Graph& graph = viewer.context.graph;
    const Slot twin =
        door.compartment == symbol::inside ? graph.resolve_link(door.node, symbol::twin) : no_slot;
    const bool is_linked =
        twin != no_slot && is_door(graph, {twin, symbol::inside}) &&
        (viewer.is_engine() || graph.resolve_link(twin, symbol::twin) == door.node);
    return is_linked ? twin : no_slot;
}

void set_door_state(const Viewer& viewer, Slot node, Symbol key, bool is_on) {
    const Graph& graph = viewer.context.graph;
    if (graph.is_on(node, key) != is_on) {
        viewer.context.editor.write_value(
            node, key, intercept_write(viewer, node, graph.symbols.get_text(key), is_on));
    }
}

}  // namespace

std::optional<DoorAction> parse_door_action(std::string_view text) {
    return door_action_names.parse_name(text);
}

bool is_matching_key(const Graph& graph, Slot key, Door door) {
    const Value* link = graph.find_value(door.node, graph.symbols[door.compartment].keys.key);
    const Slot required_key = link != nullptr && link->is_link()
                                  ? graph.get_table().find_object(link->as_link().target)
                                  : no_slot;
    return required_key != no_slot &&
           (required_key == key || graph.has_ancestor_prototype(key, required_key));
}

Verdict check_door_action(const Viewer& viewer, DoorAction action, Door door, Slot key) {
    Verdict verdict =
        run_checks([&] { return check_access(viewer, door.node, Access::reach); },
                   [&] { return check_compartment_known(viewer, door.node, door.compartment); });
    if (!verdict) {
        return verdict;
    }
    const std::string name = format_compartment_name(viewer, door.node, door.compartment);
    if (!is_door(viewer.context.graph, door)) {
        return make_denial(ErrorCode::conflict, "{} is not something that opens and closes", name);
    }
    if (viewer.is_engine()) {
        return verdict;
    }
    if (viewer.context.graph.get_header(door.node).kind == Kind::actor &&
        viewer.get_access(door.node) != Access::control &&
        !viewer.context.graph.is_in_subtree(viewer.get_slot(), door.node)) {
        return make_denial(ErrorCode::out_of_reach, "what {} has is out of reach",
                           viewer.format_definite_name(door.node));
    }
    const bool needs_key = action >= DoorAction::lock &&
                           (key != no_slot || viewer.get_access(door.node) != Access::control);
    return run_checks(
        [&] { return check_door_state(viewer, action, door, name); },
        [&] { return needs_key ? check_key(viewer, door, key, name) : Verdict::allow(); },
        [&] { return check_guards(viewer, door.node, door_action_names.get_name(action)); });
}

void apply_door_action(const Viewer& viewer, DoorAction action, Door door) {
    const Graph& graph = viewer.context.graph;
    const CompartmentKeys keys = graph.symbols[door.compartment].keys;
    const auto update_side = [&](Slot side) {
        if (action != DoorAction::unlock) {
            set_door_state(viewer, side, keys.closed, action != DoorAction::open);
        }
        if (action != DoorAction::close) {
            set_door_state(viewer, side, keys.locked, action == DoorAction::lock);
        }
    };
    const Slot twin = find_twin(viewer, door);
    viewer.context.journal.run_transaction([&] {
        update_side(door.node);
        if (twin != no_slot) {
            update_side(twin);
        }
    });
}

}  // namespace worldtree::detail
