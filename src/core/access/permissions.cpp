#include "core/access/permissions.hpp"

#include <algorithm>

#include "core/access/capacity.hpp"
#include "core/access/guards.hpp"
#include "core/access/obstacles.hpp"
#include "core/tree/ownership.hpp"
#include "utilities/link_traversal.hpp"

namespace worldtree::detail {
namespace {

/// Exits and world objects are structural, so moving them requires control.
Access get_required_move_access(Kind kind) {
    return kind == Kind::exit || !is_game_object(kind) ? Access::control : Access::reach;
}

/// A viewer controls itself but not its inventory, so it cannot add an exit to itself.
Verdict check_contents_control(const Viewer& viewer, Slot parent, Symbol compartment) {
    if (viewer.context.scope.get_compartment_access(viewer.view, parent, compartment).access ==
        Access::control) {
        return Verdict::allow();
    }
    return make_denial(ErrorCode::denied, "{} has no control over what is in {}",
                       viewer.format_own_name(),
                       format_compartment_name(viewer, parent, compartment));
}

/// Checks that `viewer` may insert a node of `kind` into `parent`, which must be visible.
/// `moved_node` is `no_slot` for a new node.
Verdict check_receive_permission(const Viewer& viewer, Slot parent, Symbol compartment, Kind kind,
                                 Slot moved_node = no_slot) {
    Verdict verdict = check_compartment_access(viewer, parent, compartment);
    if (verdict) {
        verdict = get_required_move_access(kind) == Access::control
                      ? check_contents_control(viewer, parent, compartment)
                      : check_child_capacity(viewer, parent, compartment, moved_node);
    }
    return verdict ? check_guards(viewer, parent, "add") : verdict;
}

/// Whether `viewer` can reach `node` and all its known compartments. A closed compartment fails
/// even if it is empty, so that the denial does not reveal whether it has contents.
bool can_reach_all_compartments(const Viewer& viewer, Slot node) {
    const Graph& graph = viewer.context.graph;
    if (viewer.get_access(node) < get_required_move_access(graph.get_header(node).kind)) {
        return false;
    }
    const auto is_enterable = [&](Symbol compartment) {
        return viewer.context.scope.get_compartment_access(viewer.view, node, compartment).access >=
               Access::reach;
    };
    const auto is_accessible_state = [&](const auto& entry) {
        const Symbol compartment = graph.symbols[entry.first].compartment;
        return compartment == no_symbol || !viewer.is_compartment_known(node, compartment) ||
               is_enterable(compartment);
    };
    return is_enterable(symbol::inside) &&
           std::ranges::all_of(graph.collect_values(node, SymbolType::path), is_accessible_state);
}

/// Checks the subtree of `node`, without the nodes that it owns.
Verdict check_subtree_destruction(const Viewer& viewer, Slot node) {
    const Graph& graph = viewer.context.graph;
    Verdict verdict =
        node == root_slot && viewer.can_see(node)
            ? make_denial(ErrorCode::invalid_argument, "the root cannot be destroyed")
            : check_access(viewer, node, get_required_move_access(graph.get_header(node).kind));
    if (!verdict || viewer.is_engine()) {
        return verdict;
    }
    const std::vector<Slot> members = graph.collect_subtree(node);
    if (!std::ranges::all_of(
            members, [&](Slot member) { return can_reach_all_compartments(viewer, member); })) {
        return make_denial(ErrorCode::out_of_reach,
                           "{} cannot be destroyed: not all of it is within reach",
                           viewer.format_definite_name(node));
    }
    for (auto member = members.begin(); member != members.end() && verdict; ++member) {
        verdict = check_guards(viewer, *member, "destroy");
    }
    return verdict;
}

}  // namespace

Verdict check_action_permission(const Viewer& viewer, Slot node, std::string_view action) {
    return run_checks([&] { return check_access(viewer, node, Access::reach); },
                      [&] { return check_guards(viewer, node, action); });
}

Verdict check_read_permission(const Viewer& viewer, Slot node, std::string_view path) {
    return run_checks([&] { return check_access(viewer, node, Access::sight); },
                      [&] { return check_guards(viewer, node, "read", path); });
}

Verdict check_dependency_permission(const Viewer& viewer, Slot node, std::string_view path) {
    // Every compartment requires control, so that a denial does not reveal which ones are hidden.
    const Access required_access =
        path.starts_with("compartments/") ? Access::control : Access::sight;
    Verdict verdict = run_checks([&] { return check_access(viewer, node, required_access); },
                                 [&] { return check_guards(viewer, node, "read", path); });
    if (verdict && has_read_interceptor(viewer.context.graph, node, path)) {
        return make_denial(ErrorCode::denied, "{} of {} cannot be read", in_quotes(path),
                           viewer.format_definite_name(node));
    }
    return verdict;
}

Verdict check_write_permission(const Viewer& viewer, Slot node, std::string_view path) {
    const Graph& graph = viewer.context.graph;
    const Symbol key = graph.symbols.find_symbol(SymbolType::path, path);
    const bool needs_control = graph.get_header(node).kind == Kind::exit ||
                               path.starts_with("compartments/") ||
                               (key != no_symbol && graph.symbols[key].needs_control);
    return run_checks(
        [&] { return check_access(viewer, node, needs_control ? Access::control : Access::reach); },
        [&] { return check_guards(viewer, node, "write", path); });
}

Verdict check_add_permission(const Viewer& viewer, Slot parent, Symbol compartment, Kind kind) {
    Verdict verdict = check_access(viewer, parent, Access::sight);
    if (verdict) {
        verdict = viewer.context.editor.check_parent_kind(
            kind, parent, fmt::format("the new {}", to_string(kind)),
            viewer.format_definite_name(parent));
    }
    return verdict && !viewer.is_engine()
               ? check_receive_permission(viewer, parent, compartment, kind)
               : verdict;
}

Verdict check_detach_permission(const Viewer& viewer, Slot node) {
    const Kind kind = viewer.context.graph.get_header(node).kind;
    if (Verdict verdict = check_access(viewer, node, get_required_move_access(kind)); !verdict) {
        return verdict;
    }
    return node == root_slot ? make_denial(ErrorCode::invalid_argument, "the root cannot be moved")
                             : check_guards(viewer, node, "move");
}

Verdict check_move_permission(const Viewer& viewer, Slot node, Slot parent, Symbol compartment) {
    const Editor& editor = viewer.context.editor;
    const NodeHeader& header = viewer.context.graph.get_header(node);
    Verdict verdict = run_checks([&] { return check_detach_permission(viewer, node); },
                                 [&] { return check_access(viewer, parent, Access::sight); });
    if (verdict && !editor.can_move(node, parent)) {
        verdict = editor.check_move(node, parent, viewer.format_definite_name(node),
                                    viewer.format_definite_name(parent));
    }
    if (!verdict || viewer.is_engine()) {
        return verdict;
    }
    if (header.parent == parent && header.compartment == compartment) {
        return check_compartment_known(viewer, parent, compartment);
    }
    return run_checks(
        [&] { return check_receive_permission(viewer, parent, compartment, header.kind, node); },
        [&] { return check_weight_capacity(viewer, node, parent, compartment, false); });
}

Verdict check_take_permission(const Viewer& viewer, Slot node) {
    Verdict verdict = check_action_permission(viewer, node, "take");
    return verdict && !viewer.is_engine()
               ? check_move_permission(viewer, node, viewer.get_slot(), symbol::inside)
               : verdict;
}

Verdict check_destroy_permission(const Viewer& viewer, Slot node) {
    Verdict verdict = check_subtree_destruction(viewer, node);
    if (!verdict || viewer.is_engine()) {
        return verdict;
    }
    for (const Slot subtree_root : collect_ownership_closure(viewer.context.graph, node)) {
        if (subtree_root != node && !check_subtree_destruction(viewer, subtree_root)) {
            return make_denial(ErrorCode::denied,
                               "{} cannot be destroyed: it owns something that {} cannot destroy",
                               viewer.format_definite_name(node),
                               viewer.format_definite_name(viewer.get_slot()));
        }
    }
    return verdict;
}

Verdict check_ownership_permission(const Viewer& viewer, std::string_view path,
                                   const Value& value) {
    const Graph& graph = viewer.context.graph;
    if (!may_contain_links(value) || !is_owning_path(graph, path)) {
        return Verdict::allow();
    }
    SlotSet checked_targets;
    for (const Slot target : collect_ownable_targets(graph, value)) {
        if (checked_targets.insert(target).second && !check_destroy_permission(viewer, target)) {
            return make_denial(ErrorCode::denied,
                               "the owning path {} cannot link to something that {} cannot destroy",
                               in_quotes(path), viewer.format_definite_name(viewer.get_slot()));
        }
    }
    return Verdict::allow();
}

Verdict check_go_permission(const Viewer& viewer, Slot traveller, Slot exit) {
    const Graph& graph = viewer.context.graph;
    const Slot room = graph.resolve_link(exit, symbol::destination);
    const auto deny_for = [&](Slot subject, ErrorCode code, std::string_view reason) {
        return make_denial(code, "{} {}", viewer.format_definite_name(subject), reason);
    };
    Verdict verdict = run_checks([&] { return check_access(viewer, traveller, Access::control); },
                                 [&] { return check_action_permission(viewer, exit, "go"); });
    if (!verdict) {
        return verdict;
    }
    if (graph.get_header(exit).kind != Kind::exit) {
        return deny_for(exit, ErrorCode::type_mismatch, "is not an exit");
    }
    if (!viewer.is_engine() && graph.is_on(exit, symbol::closed)) {
        return deny_for(exit, ErrorCode::closed, "is closed");
    }
    if (room == no_slot || graph.get_header(room).kind != Kind::room ||
        graph.get_header(room).is_parked != graph.get_header(exit).is_parked) {
        return deny_for(exit, ErrorCode::not_found, "leads nowhere");
    }
    if (traveller != no_slot && !is_game_object(graph.get_header(traveller).kind)) {
        return deny_for(traveller, ErrorCode::wrong_nesting, "cannot go through an exit");
    }
    return viewer.is_engine() ? verdict : check_enter_permission(viewer, traveller, room);
}

Verdict check_enter_permission(const Viewer& viewer, Slot traveller, Slot room) {
    Verdict verdict = run_checks([&] { return check_guards(viewer, traveller, "move"); },
                                 [&] { return check_guards(viewer, room, "enter"); });
    if (verdict && viewer.context.graph.get_parent(traveller) != room) {
        verdict = check_child_capacity(viewer, room, symbol::inside);
    }
    return verdict ? check_weight_capacity(viewer, traveller, room, symbol::inside, false)
                   : verdict;
}

}  // namespace worldtree::detail
