#pragma once

#include <string_view>

#include "core/access/viewer.hpp"

// Permission checks: scope first, then the tree's invariants, then capacity and guards. `Node::can`
// returns these verdicts and the mutators enforce them, so the two always agree.
namespace worldtree::detail {

/// Runs `checks` in order, and returns the first denial.
template <class... Checks>
Verdict run_checks(Checks&&... checks) {
    Verdict verdict;
    static_cast<void>((static_cast<bool>(verdict = std::forward<Checks>(checks)()) && ...));
    return verdict;
}

/// Checks reach and the guards on `action`, which is all that a custom action requires.
Verdict check_action_permission(const Viewer& viewer, Slot node, std::string_view action);

Verdict check_read_permission(const Viewer& viewer, Slot node, std::string_view path);
/// Checks that `viewer` may attach data to `node`, such as a modifier's condition, that will read
/// the unfiltered value at `path` with engine access.
Verdict check_dependency_permission(const Viewer& viewer, Slot node, std::string_view path);
/// `path` is a property path, `name` or a result of `make_tag_path`.
Verdict check_write_permission(const Viewer& viewer, Slot node, std::string_view path);

/// Does not check weight: call `check_weight_capacity` once the node exists.
Verdict check_add_permission(const Viewer& viewer, Slot parent, Symbol compartment, Kind kind);
/// Checks that `node` may be removed from its parent, regardless of the destination.
Verdict check_detach_permission(const Viewer& viewer, Slot node);
Verdict check_move_permission(const Viewer& viewer, Slot node, Slot parent, Symbol compartment);
Verdict check_take_permission(const Viewer& viewer, Slot node);
/// Covers the subtree of `node`, and the nodes that it owns.
Verdict check_destroy_permission(const Viewer& viewer, Slot node);
/// If `path` is owning, checks that `viewer` may destroy the target of each link in `value`.
Verdict check_ownership_permission(const Viewer& viewer, std::string_view path, const Value& value);
Verdict check_go_permission(const Viewer& viewer, Slot traveller, Slot exit);
/// Checks the `move` guards of `traveller`, and the `enter` guards, capacity and `max_weight` of
/// `room`. Ignores scope.
Verdict check_enter_permission(const Viewer& viewer, Slot traveller, Slot room);

}  // namespace worldtree::detail
