#pragma once

#include "core/access/viewer.hpp"

// Scope checks, and the messages that explain their denials.
namespace worldtree::detail {

/// The denial for every node that a viewer cannot see, whether or not the node exists.
Verdict make_out_of_scope_denial();

/// Checks that `viewer` has at least `required_access` to `node`.
Verdict check_access(const Viewer& viewer, Slot node, Access required_access);

/// Checks that `viewer` can insert into `compartment` of `node`, which must be visible.
Verdict check_compartment_access(const Viewer& viewer, Slot node, Symbol compartment);

/// Denies a hidden `compartment` with the same error as a nonexistent one. Every node has `inside`,
/// `on`, `worn` and `held`; any other compartment exists if it has children or state properties.
Verdict check_compartment_known(const Viewer& viewer, Slot node, Symbol compartment);

/// Formats a compartment for a message: "the chest", or "the drawer of the table".
std::string format_compartment_name(const Viewer& viewer, Slot node, Symbol compartment);

}  // namespace worldtree::detail
