#pragma once

#include "core/access/viewer.hpp"

// The `capacity` and `max_weight` limits. Both count all contents, visible or not.
namespace worldtree::detail {

/// Checks that `compartment` of `parent` has capacity for `added_count` more children.
Verdict check_child_capacity(const Viewer& viewer, Slot parent, Symbol compartment,
                             Slot moved_node = no_slot, std::uint32_t added_count = 1);

/// Checks the weight of `node` and its contents against `compartment` and each enclosing one. If
/// `is_new`, `node` was just created there; otherwise it is about to be moved there.
Verdict check_weight_capacity(const Viewer& viewer, Slot node, Slot parent, Symbol compartment,
                              bool is_new);

}  // namespace worldtree::detail
