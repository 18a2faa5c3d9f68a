#pragma once

#include <vector>

#include "yaml/merge/merge.hpp"

namespace worldtree::yaml {

/// The targets of the `destination`, `twin` and `key` links in subtrees that an update keeps.
using RequiredObjects = UuidSet;

/// Keeps the subtrees of `retained` connected. Erases from `removable`, and reports as conflicts,
/// the exits that lead into them and the subtrees that contain their destinations, twins and keys,
/// transitively. Both lists contain subtree roots. Linear in the size of those subtrees.
RequiredObjects retain_connected(MergeState& merge, const std::vector<Node>& retained,
                                 std::vector<Node>& removable);

}  // namespace worldtree::yaml
