#pragma once

#include <algorithm>
#include <compare>
#include <set>
#include <tuple>

#include "support/support.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/map.hpp"

namespace worldtree::test {

/// Compass exits between rooms of the map.
struct ExitCount {
    std::size_t straight = 0;
    std::size_t not_straight = 0;
};

/// Checks that each room of `map` has a unique position, and that each straight exit follows its
/// direction on one level and crosses no other room.
inline ExitCount check_map_invariants(const Map& map) {
    std::set<std::tuple<int, int, int>> positions;
    for (const MapRoom& room : map.rooms) {
        positions.emplace(room.level, room.x, room.y);
    }
    CHECK(positions.size() == map.area.child_count());

    const auto is_valid_edge = [&](const MapRoom& from, GridOffset step, const MapRoom& to) {
        const int length = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
        bool is_unobstructed = true;
        for (int index = 1; index < length; ++index) {
            is_unobstructed &=
                !positions.contains({from.level, from.x + (to.x - from.x) * index / length,
                                     from.y + (to.y - from.y) * index / length});
        }
        return is_unobstructed && to.level == from.level && (to.x <=> from.x) == (step.x <=> 0) &&
               (to.y <=> from.y) == (step.y <=> 0);
    };
    ExitCount count;
    std::vector<std::string> invalid_exits;
    for (const MapRoom& room : map.rooms) {
        for (const MapExit& exit : room.exits) {
            const auto direction = parse_direction(exit.exit.name());
            const GridOffset step = direction ? grid_offset(*direction) : GridOffset{};
            if (!exit.to || (step.x == 0 && step.y == 0)) {
                continue;
            }
            ++(exit.straight ? count.straight : count.not_straight);
            const MapRoom& to = map.rooms.at(*exit.to);
            if (to.room != exit.exit.destination() ||
                (exit.straight && !is_valid_edge(room, step, to))) {
                invalid_exits.push_back(exit.exit.address().text());
            }
        }
    }
    CHECK(invalid_exits == std::vector<std::string>());
    return count;
}

}  // namespace worldtree::test
