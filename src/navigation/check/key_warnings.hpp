#pragma once

#include <string>
#include <vector>

#include "navigation/route/key_reachability_search.hpp"
#include "worldtree/checker.hpp"

namespace worldtree::navigation {

/// Returns the node or prototype with `uuid`.
std::optional<NodeOrPrototype> find_node_or_prototype(const Tree& tree, const Uuid& uuid);

std::string describe_object(const NodeOrPrototype& subject);

/// Reports the locks that a player can reach from `start` but cannot open. A lock is omitted if its
/// key is only unreachable because of another reported lock.
std::vector<Warning> collect_key_warnings(const Tree& tree, const Room& start,
                                          const std::vector<Area>& areas);

}  // namespace worldtree::navigation
