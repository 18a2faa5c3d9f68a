#pragma once

#include <set>
#include <string>
#include <vector>

#include "game/engine/endings.hpp"
#include "game/engine/instances.hpp"
#include "game/engine/message_dispatcher.hpp"
#include "game/engine/output_buffer.hpp"
#include "game/engine/player_registry.hpp"
#include "game/engine/rule_registry.hpp"
#include "game/engine/timer_runner.hpp"
#include "worldtree/game/game.hpp"

namespace worldtree::detail {

struct GameState {
    GameState(Game& owner, Tree& game_tree, Pace game_pace)
        : game(owner), tree(game_tree), pace(game_pace) {}

    [[nodiscard]] static GameState& from_game(const Game& game) { return *game.state_; }

    Game& game;
    Tree& tree;
    Pace pace;
    RuleRegistry registry;
    PlayerRegistry players{tree};
    GameOutputBuffer output_buffer;
    MessageDispatcher dispatcher{tree, players, output_buffer};
    InstanceManager instances{tree, players};
    EndingTracker endings{*this};
    TimerRunner timers{*this};
    std::vector<const ActionExecution*> executions;  ///< Running actions, outermost first.
    std::set<std::string> timer_handlers;
    bool is_in_transaction = false;

    /// As `Game::unrestricted`, but throws `ErrorCode::gone` if `node` does not exist.
    [[nodiscard]] Node get_engine_handle(const Node& node) const;
    /// The players that can see `source` or are inside it.
    [[nodiscard]] std::vector<Node> find_observers(const Node& source) const;
};

}  // namespace worldtree::detail
