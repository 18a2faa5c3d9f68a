#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "worldtree/change.hpp"

// Subscriptions to one type of change. The overloads that take a `Tree` include parked nodes.
namespace worldtree {

class Tree;

/// The nodes that an observer of a node covers.
enum class Extent : std::uint8_t { node, subtree };

/// As `Node::listen`, but reports only the writes to `path`. A change of an inherited value,
/// through a prototype, is not a write to the node.
[[nodiscard]] Subscription observe_property(const Node& node, const Key& path, Listener listener,
                                            Extent extent = Extent::node);
[[nodiscard]] Subscription observe_property(Tree& tree, const Key& path, Listener listener);

/// As `Node::listen`, but reports one change for each node on which a commit's `add_tag` and
/// `remove_tag` calls had a net effect on `tag`. `Change::has_tag` is the new state.
[[nodiscard]] Subscription observe_tag(const Node& node, std::string_view tag, Listener listener,
                                       Extent extent = Extent::node);
[[nodiscard]] Subscription observe_tag(Tree& tree, std::string_view tag, Listener listener);

/// As `Tree::listen`, but omits property and tag writes, so a `for_each` does not pay for it.
[[nodiscard]] Subscription observe_structure(Tree& tree, Listener listener);

/// Called for each node that a `destroy` or an `undo` is about to destroy, before any of them is.
/// It may read the tree but not change it. If it throws, nothing is destroyed, and the exception
/// propagates. It runs before the commit, and is not notified of a later rollback.
using DestructionObserver = std::function<void(const Node& node)>;

/// Engine only.
[[nodiscard]] Subscription observe_destruction(const Node& node, DestructionObserver observer,
                                               Extent extent = Extent::node);
[[nodiscard]] Subscription observe_destruction(Tree& tree, DestructionObserver observer);

}  // namespace worldtree
