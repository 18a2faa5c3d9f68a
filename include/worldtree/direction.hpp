#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace worldtree {

/// The standard exit names. An exit may also have any other name.
/// The first ten are in CircleMUD's order.
enum class Direction : std::uint8_t {
    north,
    east,
    south,
    west,
    up,
    down,
    northwest,
    northeast,
    southeast,
    southwest,
    in,
    out,
};

/// One step on a map. `x` grows to the east, `y` to the south and `z` upward.
struct GridOffset {
    int x = 0;
    int y = 0;
    int z = 0;

    bool operator==(const GridOffset&) const = default;
};

struct DirectionInfo {
    Direction direction;
    std::string_view name;
    std::string_view abbreviation;
    Direction opposite;
    GridOffset offset;  ///< Zero for `in` and `out`.
};

/// Every direction, in the order of the enumeration.
inline constexpr std::array<DirectionInfo, 12> directions{{
    {Direction::north, "north", "n", Direction::south, {0, -1, 0}},
    {Direction::east, "east", "e", Direction::west, {1, 0, 0}},
    {Direction::south, "south", "s", Direction::north, {0, 1, 0}},
    {Direction::west, "west", "w", Direction::east, {-1, 0, 0}},
    {Direction::up, "up", "u", Direction::down, {0, 0, 1}},
    {Direction::down, "down", "d", Direction::up, {0, 0, -1}},
    {Direction::northwest, "northwest", "nw", Direction::southeast, {-1, -1, 0}},
    {Direction::northeast, "northeast", "ne", Direction::southwest, {1, -1, 0}},
    {Direction::southeast, "southeast", "se", Direction::northwest, {1, 1, 0}},
    {Direction::southwest, "southwest", "sw", Direction::northeast, {-1, 1, 0}},
    {Direction::in, "in", "in", Direction::out, {0, 0, 0}},
    {Direction::out, "out", "out", Direction::in, {0, 0, 0}},
}};

constexpr const DirectionInfo& get_direction_info(Direction direction) {
    return directions.at(static_cast<std::size_t>(direction));
}

constexpr std::string_view to_string(Direction direction) {
    return get_direction_info(direction).name;
}
constexpr std::string_view abbreviation(Direction direction) {
    return get_direction_info(direction).abbreviation;
}
constexpr Direction opposite(Direction direction) { return get_direction_info(direction).opposite; }
constexpr GridOffset grid_offset(Direction direction) {
    return get_direction_info(direction).offset;
}

/// Parses `name`, a direction's name or abbreviation in lower case.
constexpr std::optional<Direction> parse_direction(std::string_view name) {
    for (const DirectionInfo& info : directions) {
        if (name == info.name || name == info.abbreviation) {
            return info.direction;
        }
    }
    return std::nullopt;
}

}  // namespace worldtree
