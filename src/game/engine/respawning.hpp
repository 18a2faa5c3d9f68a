#pragma once

#include <string_view>

#include "game/engine/player_registry.hpp"
#include "worldtree/tree.hpp"

// Runs respawn rules on a timer.
namespace worldtree::detail {

inline constexpr std::string_view respawn_handler = "respawn";

/// Runs the rules of `area` if they have never run, and sets its timer to their interval.
void start_respawning(Tree& tree, const Area& area);

/// The handler of the respawn timer of `area`.
void respawn_when_due(Tree& tree, const PlayerRegistry& players, const Area& area);

}  // namespace worldtree::detail
