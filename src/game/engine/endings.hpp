#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "worldtree/game/game.hpp"

namespace worldtree::detail {

/// Implements `Game::end`, `Game::ending` and `Game::has_ended` for both scopes.
class EndingTracker {
public:
    explicit EndingTracker(GameState& state) : state_(state) {}

    void set_scope(EndingScope scope) { scope_ = scope; }
    void end_game(std::string_view ending);
    [[nodiscard]] std::optional<std::string> get_ending() const;
    [[nodiscard]] bool has_ended() const;

    /// Whether a player has reached an ending of its own since `reset_finished_players`.
    [[nodiscard]] bool has_finished_players() const { return !finished_players_.empty(); }
    /// Called at the start of each command line, outermost transaction and timer task.
    void reset_finished_players();

private:
    [[nodiscard]] std::optional<Node> find_acting_player() const;
    [[nodiscard]] std::vector<Node> find_affected_players() const;

    GameState& state_;
    EndingScope scope_ = EndingScope::world;
    std::unordered_set<Node> finished_players_;
};

}  // namespace worldtree::detail
