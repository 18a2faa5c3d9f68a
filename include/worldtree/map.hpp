#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worldtree/nodes.hpp"

// Maps of areas. Part of `worldtree::content`.
namespace worldtree {

enum class Door : std::uint8_t { none, unlocked, locked };

struct MapExit {
    Exit exit;
    std::optional<Room> destination{};  ///< `nullopt` if the exit dangles.
    std::optional<std::size_t> to{};    ///< The destination's index, if it is on this map.
    Door door = Door::none;
    /// The destination is in the exit's compass direction, with no room in between.
    bool straight = false;
    /// The exit is straight, and the opposite one does not lead back.
    bool one_way = false;
    std::string name = exit.name();
};

struct MapRoom {
    Room room;
    int level = 0;  ///< Relative to the area's first room.
    int x = 0;      ///< From 0 in the west. Positions are unique within a level.
    int y = 0;      ///< From 0 in the north.
    std::vector<MapExit> exits{};
    std::string name = room.name();
    std::optional<std::string> label = room.label();
};

/// An area's rooms, each with a position on the grid of its level. It is a snapshot: draw it before
/// the area changes. Drawings use the `name` and `label` fields, which default to the nodes' own.
struct Map {
    Area area;
    /// In reading order, from the top level down. Drawings number them from 1.
    std::vector<MapRoom> rooms{};
    std::optional<std::size_t> marked{};  ///< The index of the room to highlight.
    std::string name = area.name();
    std::optional<std::string> label = area.label();
};

/// Lays out the area that is or contains `node`, and marks the room of `node`, if any. `node` may
/// also be a world or realm with exactly one area. The layout is deterministic.
///
/// Edges are lengthened until rooms are in their compass directions without overlapping. Rooms
/// for which that fails are positioned separately, and the exits to them are not `straight`.
[[nodiscard]] Map make_map(const Node& node);

/// An SVG document with its own background, and no scripts or references to other files.
[[nodiscard]] std::string draw_svg(const Map& map);

/// Lines for a terminal: each level's grid, then a list of its rooms.
[[nodiscard]] std::string draw_text(const Map& map);

}  // namespace worldtree
