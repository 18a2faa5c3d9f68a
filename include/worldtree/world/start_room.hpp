#pragma once

#include <optional>

#include "worldtree/tree.hpp"

// The starting room and the default player actor. Part of `worldtree::content`.
namespace worldtree {

/// The room that is `node` or contains it. `nullopt` if `node` is destroyed, parked or above rooms.
[[nodiscard]] std::optional<Room> find_enclosing_room(const std::optional<Node>& node);

/// The actor that the root's `player` links to, or else the actor labelled `player`.
[[nodiscard]] std::optional<Node> find_player_actor(const Tree& tree);

/// The room of new characters: the first of these that is in the world and outside instances:
/// the room of the node that the root's `start` links to, the room of the node labelled `start`,
/// the initial room of the player actor, and the first room.
[[nodiscard]] std::optional<Room> starting_room(const Tree& tree);

/// As `starting_room`, but throws `ErrorCode::not_found` if the world has no room.
[[nodiscard]] Room require_starting_room(const Tree& tree);

/// Call before moving or parking the player actor. If its position determines `starting_room`,
/// stores that room in the actor's data, so that the result stays the same afterwards.
void record_starting_room(const Tree& tree);

}  // namespace worldtree
