#pragma once

#include <optional>
#include <string_view>

#include "worldtree/node.hpp"
#include "worldtree/prototype.hpp"

namespace worldtree {

/// Narrows `Tree::for_each`. An unset field matches every node.
struct NodeFilter {
    std::optional<std::string_view> tag{};
    std::optional<Prototype> prototype{};  ///< Its instances, direct or through derived prototypes.
    std::optional<Node> within{};          ///< Its descendants, in address order.
    std::optional<Node> parent{};          ///< Its children, in address order.
};

}  // namespace worldtree
