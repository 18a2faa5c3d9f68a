#pragma once

#include <optional>

#include "worldtree/node.hpp"

// Part of `worldtree::content`.
namespace worldtree {

/// The node that `value` links to, looked up with the viewpoint of `context`. Unlike
/// `Object::follow`, returns `nullopt` instead of throwing if `value` is not a link.
[[nodiscard]] inline std::optional<Node> find_link_target(const Node& context,
                                                          const std::optional<Value>& value) {
    return value && value->is_link() ? context.find(value->as_link().target) : std::nullopt;
}

}  // namespace worldtree
