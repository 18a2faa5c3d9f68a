#pragma once

#include <cstddef>
#include <vector>

#include "navigation/map/grid.hpp"
#include "worldtree/map.hpp"

// Computes grid positions for rooms connected by compass exits. Rooms are identified by index.
namespace worldtree::navigation {

/// A line to draw. A room has at most one on each side.
struct LayoutEdge {
    std::size_t from;
    std::size_t to;
    Point heading;  ///< Each coordinate is -1, 0 or 1.
    bool is_two_way;
};

/// Connected rooms that are positioned as a unit.
struct LayoutComponent {
    std::vector<std::size_t> rooms;
    Point size;
};

struct GridLayout {
    std::vector<LayoutComponent> components;
    std::vector<Point> positions;   ///< Per room, relative to its component's top left corner.
    std::vector<bool> is_straight;  ///< Per edge: it follows its heading and crosses no room.
};

GridLayout compute_layout(std::size_t room_count, const std::vector<LayoutEdge>& edges);

/// Assigns the levels, positions and straight exits of `map`, and sorts its rooms in reading order.
/// It reads only each exit's `name` and `to`, and no node, so `map` may be any graph of rooms.
[[nodiscard]] Map lay_out_map(Map map);

}  // namespace worldtree::navigation
