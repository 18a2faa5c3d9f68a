#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/tree.hpp"
#include "worldtree/world/start_room.hpp"

// Finds authoring errors in a structurally valid world. Part of `worldtree::content`.
namespace worldtree {

enum class WarningType : std::uint8_t {
    broken_script,     ///< Found by `check_scripts`, in `worldtree::game`.
    dangling_exit,     ///< Its destination is not an unparked room, and it is not scenery.
    dangling_link,     ///< A property or a respawn rule links to a destroyed object.
    key_behind_door,   ///< The key to a lock is reachable only by opening that lock.
    missing_key,       ///< The key to a lock is unreachable.
    unknown_stat,      ///< A modifier changes a stat that no node or prototype has.
    unreachable_room,  ///< No exits lead to it from the start, even ignoring locks.
};

/// The enumerator's name, such as "dangling_exit".
std::string_view to_string(WarningType type);

struct Warning {
    WarningType type;
    Uuid subject;         ///< The node or prototype that has the error.
    std::string message;  ///< One printable line.
};

/// Returns all warnings, ordered by `WarningType`. Linear in the size of the world.
[[nodiscard]] std::vector<Warning> check_world(const Tree& tree);

/// Formats `node` as in warnings, so that an author can locate it:
/// `exit "north" (:0:0:0:0:1) in room "Cellar" (@cellar)`. Takes an engine handle.
[[nodiscard]] std::string describe(const Node& node);

}  // namespace worldtree
