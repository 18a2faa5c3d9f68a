#include "navigation/map/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/text_utils.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"

namespace worldtree::navigation {

std::optional<Direction> find_exit_direction(const MapExit& exit) {
    return content::parse_direction_name(exit.name);
}

GridOffset get_exit_offset(const MapExit& exit) {
    const auto direction = find_exit_direction(exit);
    return direction ? grid_offset(*direction) : GridOffset{};
}

std::vector<std::optional<Point>> assign_exit_sides(const MapRoom& room) {
    std::vector<std::optional<Point>> sides;
    for (const MapExit& exit : room.exits) {
        const GridOffset offset = get_exit_offset(exit);
        const Point side{offset.x, offset.y};
        const bool is_free = side != Point{} && std::ranges::find(sides, side) == sides.end();
        sides.push_back(is_free ? std::optional(side) : std::nullopt);
    }
    return sides;
}

std::vector<MapLevel> collect_levels(const Map& map) {
    std::vector<MapLevel> levels;
    for (std::size_t i = 0; i < map.rooms.size(); ++i) {
        const MapRoom& room = map.rooms[i];
        if (i == 0 || room.level != map.rooms[i - 1].level) {
            levels.push_back({fmt::format("Level {}", room.level), i, i, {}});
        }
        ++levels.back().end;
        levels.back().size =
            get_componentwise_max(levels.back().size, get_grid_position(room) + Point{1, 1});
    }
    if (levels.size() == 1) {
        levels[0].title.clear();
    }
    return levels;
}

std::string format_destination(const MapExit& exit) {
    if (exit.to) {
        return std::to_string(*exit.to + 1);
    }
    if (!exit.destination) {
        return "nowhere";
    }
    const auto area = exit.destination->parent();
    return fmt::format("{} ({})", format_name_and_label(MapRoom{*exit.destination}),
                       area ? printable(area->name()) : "parked");
}

std::string format_exit(const MapExit& exit) {
    const std::string_view door = exit.door == Door::none     ? ""
                                  : exit.door == Door::locked ? " (locked)"
                                                              : " (door)";
    return fmt::format("{} to {}{}", printable(exit.name), format_destination(exit), door);
}

std::string truncate_with_ellipsis(std::string_view text, std::size_t columns) {
    return truncate_to_width(text, columns) == text
               ? std::string(text)
               : std::string(truncate_to_width(text, columns - 1)) + "…";
}

}  // namespace worldtree::navigation
