#pragma once

#include "game/engine/game_state.hpp"

// Moves actors between rooms. All handles are engine handles.
namespace worldtree::detail {

/// See `Action::go`. Rejects `action` with a message if `exit` cannot be traversed.
bool traverse_exit(GameState& state, Action& action, const Node& actor, const Node& exit);

/// See `Game::send`.
bool send_to_room(GameState& state, const Node& actor, const Node& room);

}  // namespace worldtree::detail
