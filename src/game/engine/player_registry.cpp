#include "game/engine/player_registry.hpp"

#include <algorithm>

#include "game/engine/tree_queries.hpp"
#include "worldtree/observers.hpp"

namespace worldtree::detail {

void PlayerRegistry::add_player(const Node& actor) {
    if (contains(actor)) {
        return;
    }
    if (players_by_actor_.empty()) {
        subscription_ = observe_structure(
            tree_, [this](const std::vector<Change>& changes) { on_commit(changes); });
    }
    auto player = std::make_shared<PlayerState>(
        PlayerState{actor, actor.uuid(), ++join_count_, Parser(actor, tree_)});
    index_player_location(*player);
    players_by_actor_.emplace(actor, std::move(player));
}

void PlayerRegistry::remove_player(const Node& actor) {
    if (const auto player = find_player(actor)) {
        unindex_player_location(*player);
        players_by_actor_.erase(actor);
    }
    if (players_by_actor_.empty()) {
        subscription_.cancel();
    }
}

std::shared_ptr<PlayerState> PlayerRegistry::find_player(const Node& actor) const {
    const auto iterator = players_by_actor_.find(actor);
    return iterator == players_by_actor_.end() ? nullptr : iterator->second;
}

std::vector<Node> PlayerRegistry::get_unordered_players() const {
    std::vector<Node> actors;
    actors.reserve(players_by_actor_.size());
    for (const auto& [actor, player] : players_by_actor_) {
        actors.push_back(actor);
    }
    return actors;
}

std::vector<Node> PlayerRegistry::find_observers(const Node& source,
                                                 std::optional<Node> moved_actor) const {
    if (players_by_actor_.empty() || !source.exists()) {
        return {};
    }
    std::vector<Node> observers =
        source.kind() < Kind::room ? get_unordered_players() : collect_candidates(source);
    if (moved_actor) {
        observers.push_back(*moved_actor);
    }
    const bool is_location = !is_game_object(source.kind());
    std::erase_if(observers, [&](const Node& node) {
        return node == source || !contains(node) || !node.exists() ||
               (is_location && !node.is_within(source));
    });
    observers = sort_by_join_order(std::move(observers));
    if (!is_location) {
        std::erase_if(observers, [&](const Node& player) { return !source.as(player).exists(); });
    }
    return observers;
}

std::vector<Node> PlayerRegistry::collect_candidates(const Node& source) const {
    std::vector<Node> nearby_actors;
    for (const Node& location : collect_ancestor_chain(source)) {
        if (const auto entry = players_by_location_.find(location);
            entry != players_by_location_.end()) {
            nearby_actors.insert(nearby_actors.end(), entry->second.begin(), entry->second.end());
        }
        if (location.is<Room>()) {
            append_actors(nearby_actors, location);  // Includes arrivals since the last commit.
        }
    }
    return nearby_actors;
}

std::vector<Node> PlayerRegistry::sort_by_join_order(std::vector<Node> players) const {
    for (Node& player : players) {
        player = players_by_actor_.at(player)->actor;
    }
    std::ranges::sort(players, {},
                      [&](const Node& node) { return players_by_actor_.at(node)->join_index; });
    players.erase(std::unique(players.begin(), players.end()), players.end());
    return players;
}

void PlayerRegistry::on_commit(const std::vector<Change>& changes) {
    std::unordered_set<Node> affected_players;
    for (const Change& change : changes) {
        if (change.type != Change::Type::moved && change.type != Change::Type::other) {
            continue;
        }
        if (contains(change.node)) {
            affected_players.insert(change.node);
        }
        const auto iterator = players_by_location_.find(change.node);
        if (change.type == Change::Type::moved && iterator != players_by_location_.end()) {
            affected_players.insert(iterator->second.begin(), iterator->second.end());
        }
    }
    for (const Node& actor : affected_players) {
        if (actor.exists()) {
            PlayerState& player = *players_by_actor_.at(actor);
            unindex_player_location(player);
            index_player_location(player);
        }
    }
}

void PlayerRegistry::unindex_player_location(PlayerState& player) {
    for (const Node& location : player.indexed_locations) {
        const auto iterator = players_by_location_.find(location);
        if (iterator != players_by_location_.end() && iterator->second.erase(player.actor) > 0 &&
            iterator->second.empty()) {
            players_by_location_.erase(iterator);
        }
    }
    player.indexed_locations.clear();
}

void PlayerRegistry::index_player_location(PlayerState& player) {
    player.indexed_locations = collect_ancestor_chain(player.actor);
    std::erase_if(player.indexed_locations,
                  [](const Node& location) { return location.kind() < Kind::room; });
    for (const Exposure& exposure : player.actor.exposures()) {
        if (const std::optional<Node> exposed = tree_.find(exposure.node)) {
            player.indexed_locations.push_back(*exposed);
        }
    }
    for (const Node& location : player.indexed_locations) {
        players_by_location_[location].insert(player.actor);
    }
}

}  // namespace worldtree::detail
