#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "navigation/map/grid.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/map.hpp"
#include "worldtree/text.hpp"

// Helpers shared by the layout and the two map renderers.
namespace worldtree::navigation {

/// Parses the name of `exit` as a direction, ignoring case.
std::optional<Direction> find_exit_direction(const MapExit& exit);
/// Zero if the name of `exit` is not a direction.
GridOffset get_exit_offset(const MapExit& exit);

/// Returns the side or corner of `room` for each of its exits. Only the first exit in each compass
/// direction is assigned one.
std::vector<std::optional<Point>> assign_exit_sides(const MapRoom& room);

inline Point get_grid_position(const MapRoom& room) { return {room.x, room.y}; }

/// The rooms of one level: the index range [`begin`, `end`) of `Map::rooms`.
struct MapLevel {
    std::string title;  ///< Empty if the map has no other level.
    std::size_t begin = 0;
    std::size_t end = 0;
    Point size;
};

std::vector<MapLevel> collect_levels(const Map& map);

/// The escaped name and label, as in `Cellar @cellar`. `subject` is a `Map` or a `MapRoom`.
std::string format_name_and_label(const auto& subject) {
    return printable(subject.label ? subject.name + " @" + *subject.label : subject.name);
}

/// Returns `12`, `Market Square @market (Midgaard)` or `nowhere`.
std::string format_destination(const MapExit& exit);

/// The escaped name, destination and state, as in `up to 12 (locked)`.
std::string format_exit(const MapExit& exit);

/// Returns `text`, truncated with an ellipsis if it is wider than `columns`.
std::string truncate_with_ellipsis(std::string_view text, std::size_t columns);

}  // namespace worldtree::navigation
