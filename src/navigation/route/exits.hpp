#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "worldtree/nodes.hpp"

// Exit and lock queries for routes, maps and the checker. None throws on a property of the wrong
// type, since the checker must be able to report it.
namespace worldtree::navigation {

struct DoorLock {
    std::optional<Uuid> key;  ///< A node or a prototype.
};

/// Returns the lock of `compartment` of `door`, if it is both closed and locked.
std::optional<DoorLock> find_lock(const Object& door, std::string_view compartment = inside);

/// Whether `exit` is decorative: it has a `description` and no `destination`.
bool is_scenery(const Node& exit);

/// Returns the exits of `room`, including those nested in its objects, in address order.
std::vector<Exit> collect_exits(const Node& room);

}  // namespace worldtree::navigation
