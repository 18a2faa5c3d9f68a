#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "worldtree/game/parser.hpp"
#include "worldtree/tree.hpp"

namespace worldtree::detail {

struct PlayerState {
    Node actor;
    Uuid uuid;  ///< For messages, since the actor may be destroyed.
    std::uint64_t join_index;
    Parser parser;
    /// Its ancestors up to the room, and its exposed nodes.
    std::vector<Node> indexed_locations{};
};

/// The players, indexed by their locations as of the last commit, so that finding the observers of
/// a node scans neither its room nor all players.
class PlayerRegistry {
public:
    explicit PlayerRegistry(Tree& tree) : tree_(tree) {}

    void add_player(const Node& actor);
    void remove_player(const Node& actor);
    [[nodiscard]] bool contains(const Node& actor) const {
        return players_by_actor_.contains(actor);
    }
    [[nodiscard]] std::shared_ptr<PlayerState> find_player(const Node& actor) const;

    /// In join order, as is every list that this class returns.
    [[nodiscard]] std::vector<Node> get_players() const {
        return sort_by_join_order(get_unordered_players());
    }
    /// The players that can see `source`, or are inside it if it is a room or above. `moved_actor`
    /// may have moved anywhere since the last commit.
    [[nodiscard]] std::vector<Node> find_observers(const Node& source,
                                                   std::optional<Node> moved_actor = {}) const;

private:
    void on_commit(const std::vector<Change>& changes);
    void unindex_player_location(PlayerState& player);
    void index_player_location(PlayerState& player);
    [[nodiscard]] std::vector<Node> get_unordered_players() const;
    [[nodiscard]] std::vector<Node> collect_candidates(const Node& source) const;
    /// The stored handles of `players`, without duplicates.
    [[nodiscard]] std::vector<Node> sort_by_join_order(std::vector<Node> players) const;

    Tree& tree_;
    std::unordered_map<Node, std::shared_ptr<PlayerState>> players_by_actor_;
    std::unordered_map<Node, std::unordered_set<Node>> players_by_location_;
    std::uint64_t join_count_ = 0;
    Subscription subscription_;
};

}  // namespace worldtree::detail
