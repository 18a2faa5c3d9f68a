#pragma once

#include <string>
#include <string_view>

#include "support/support.hpp"
#include "worldtree/direction.hpp"

namespace worldtree::test {

/// One room, and helpers that add rooms, exits and locks.
struct NavigationFixture : SingleRoomFixture {
    /// Adds a room in `direction` from `from`, with exits both ways.
    Room add_adjacent_room(const Room& from, std::string_view direction,
                           std::string_view name) const {
        const Room to = area.add<Room>(name);
        connect_rooms(from, direction, to);
        return to;
    }

    static Exit connect_rooms(const Room& from, std::string_view direction, const Room& to) {
        return from.connect(direction, to, to_string(opposite(parse_direction(direction).value())));
    }

    /// Closes and locks one side of a door.
    static void lock_door(const Object& door, const Object& key, const std::string& prefix = "") {
        door.set(prefix + "closed", true);
        door.set(prefix + "locked", true);
        door.set(prefix + "key", key.link());
    }
};

}  // namespace worldtree::test
