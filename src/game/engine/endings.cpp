#include "game/engine/endings.hpp"

#include <ranges>

#include "game/engine/action_execution.hpp"
#include "game/engine/game_state.hpp"
#include "game/engine/tree_queries.hpp"

namespace worldtree::detail {
namespace {

/// On the root for `EndingScope::world`, and on the player for `EndingScope::player`.
constexpr std::string_view ending_property = "ending";

}  // namespace

void EndingTracker::end_game(std::string_view ending) {
    const bool is_global = scope_ == EndingScope::world;
    if (is_global && has_ended()) {
        return;
    }
    state_.game.transact([&] {
        const Node root = state_.tree.root();
        auto players = is_global ? state_.players.get_players() : find_affected_players();
        if (is_global) {
            root.set(ending_property, ending);
        } else {
            std::erase_if(players, [&](const Node& player) {
                return !player.exists() || finished_players_.contains(player);
            });
            for (const Node& player : players) {
                player.set(ending_property, ending);
                finished_players_.insert(player);
            }
        }
        const ScopedSender no_sender(state_.output_buffer.current_sender, 0);
        const TemplateArguments arguments{{"ending", std::string(ending)}};
        state_.dispatcher.send_message(players,
                                       {"game.ending", arguments, root, Message::Type::heading});
        if (!is_global) {
            state_.dispatcher.send_message(players, {"game.continues", {}, root});
        }
    });
}

std::optional<std::string> EndingTracker::get_ending() const {
    const auto owner = scope_ == EndingScope::world ? state_.tree.root() : find_acting_player();
    return owner && owner->has(ending_property) ? std::optional(owner->text(ending_property))
                                                : std::nullopt;
}

bool EndingTracker::has_ended() const {
    return scope_ == EndingScope::world ? state_.tree.root().has(ending_property)
                                        : has_finished_players();
}

void EndingTracker::reset_finished_players() {
    if (has_finished_players()) {
        finished_players_.clear();
    }
}

/// The actor of the innermost action by a player, or else the player that owns the firing timer.
std::optional<Node> EndingTracker::find_acting_player() const {
    const auto is_player = [&](const Node& node) {
        return state_.players.contains(node) && node.exists();
    };
    for (const auto& execution : state_.executions | std::views::reverse) {
        if (is_player(execution->get_actor())) {
            return execution->get_actor();
        }
    }
    const std::vector<Node>& ancestors = state_.timers.get_firing_ancestors();
    const auto player = std::ranges::find_if(ancestors, is_player);
    return player != ancestors.end() ? std::optional(*player) : std::nullopt;
}

std::vector<Node> EndingTracker::find_affected_players() const {
    if (const std::optional<Node> player = find_acting_player()) {
        return {*player};
    }
    const bool has_actor =
        !state_.executions.empty() && state_.executions.back()->get_actor().exists();
    const std::vector<Node> ancestors =
        has_actor ? collect_ancestor_chain(state_.executions.back()->get_actor())
                  : state_.timers.get_firing_ancestors();
    for (const Node& node : ancestors) {
        if (node.exists() && !is_game_object(node.kind())) {
            return state_.find_observers(node);
        }
    }
    return state_.players.get_players();
}

}  // namespace worldtree::detail
