#pragma once

#include "core/api/state.hpp"
#include "worldtree/observers.hpp"

namespace worldtree::detail {

Subscription add_destruction_observer(TreeState& state, DestructionObserver observer,
                                      const ChangeTopic& topic);

/// Notifies the destruction observers, then destroys the subtree of `slot` and the nodes that it
/// owns, in one commit. Performs no access checks.
void destroy_with_owned_nodes(TreeState& state, Slot slot);

/// Notifies the destruction observers of the nodes that the next undo will destroy.
void notify_destruction_by_undo(TreeState& state);

}  // namespace worldtree::detail
