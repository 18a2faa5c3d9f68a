#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worldtree/nodes.hpp"

// Pathfinding. Part of `worldtree::content`.
//
// `from` and `to` are engine handles to rooms, or to game objects that represent their rooms.
// A game object as `from` is the traveller, and the keys that it carries open their locks.
// Closed doors and open hidden exits can be passed. Guards are evaluated for the traveller as it is
// now, and scripts are not run. A route through an instanced area has the exits of its template.
namespace worldtree {

/// `ignore` passes every `RouteObstacle`.
enum class Locks : std::uint8_t { respect, ignore };

/// The exits to take, in order. Empty if `from` and `to` are in the same room.
using Route = std::vector<Exit>;

/// Returns the route with the fewest steps, if there is one. The cost is proportional to the rooms
/// that are nearer than `to`, and their contents.
[[nodiscard]] std::optional<Route> find_route(const Node& from, const Node& to,
                                              Locks locks = Locks::respect);

/// An exit, or a container around one, that stops the traveller.
struct RouteObstacle {
    Node node;
    ErrorCode code;  ///< `locked` for a lock whose key the traveller lacks.
    std::string reason;
};

/// Returns the smallest set of obstacles that block a route, in route order. Empty if there is a
/// route, and also if no sequence of exits leads to `to`.
[[nodiscard]] std::vector<RouteObstacle> find_route_obstacles(const Node& from, const Node& to);

/// The locked doors among `find_route_obstacles`.
[[nodiscard]] std::vector<Node> locks_in_the_way(const Node& from, const Node& to);

}  // namespace worldtree
