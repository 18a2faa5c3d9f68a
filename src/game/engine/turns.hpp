#pragma once

#include <string_view>

#include "game/engine/game_state.hpp"

namespace worldtree::detail {

/// See `Game::run`.
Outcome run_line(GameState& state, PlayerState& player, std::string_view line);

/// Performs `command`, which no player typed, as one transaction. Returns whether its outcome is
/// `done`. Exceptions propagate.
bool perform_programmatic_command(GameState& state, const Node& actor, const Command& command,
                                  bool is_implicit = false);

/// Runs `function`. If it throws, records the error, notifies `actor` and returns `failed`.
/// `function` sets its outcome when only the commit remains.
Outcome run_catching_errors(GameState& state, const Node& actor,
                            const std::function<void(Outcome&)>& function);

}  // namespace worldtree::detail
