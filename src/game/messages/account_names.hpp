#pragma once

#include <string>
#include <unordered_set>

#include "worldtree/node.hpp"

namespace worldtree {
class Tree;
}

namespace worldtree::detail {

/// Whether `node` is an actor with the tag `player`, which a server sets on account characters.
[[nodiscard]] bool is_account_character(const Node& node);

/// The folded names of all such characters, parked ones included. O(characters + parked subtrees).
[[nodiscard]] std::unordered_set<std::string> collect_account_names(const Tree& tree);

}  // namespace worldtree::detail
