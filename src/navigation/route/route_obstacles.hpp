#pragma once

#include <optional>
#include <string_view>
#include <unordered_set>

#include "navigation/route/key_reachability_search.hpp"
#include "worldtree/route.hpp"

namespace worldtree::navigation {

/// Applies the movement rules to one traveller, in the current state of the world.
class ObstacleDetector {
public:
    /// A room as `traveller` represents an actor with no inventory, tags or stats.
    explicit ObstacleDetector(const Node& traveller);

    /// Returns the obstacle between `node` and `next`, which is either a child of `node` in
    /// `compartment`, or the room that the exit `node` leads to.
    [[nodiscard]] std::optional<RouteObstacle> find_obstacle(const Node& node,
                                                             std::string_view compartment,
                                                             const Node& next) const;

private:
    /// Whether `child` would be out of scope even for a traveller next to `parent`.
    [[nodiscard]] bool is_out_of_scope(const Node& parent, std::string_view compartment,
                                       const Node& child) const;
    [[nodiscard]] Verdict check_door(const Node& node, std::string_view compartment,
                                     const Node& next) const;
    [[nodiscard]] Verdict check_exit(const Node& exit, const Node& room) const;

    std::optional<Node> traveller_;
    std::unordered_set<Uuid> exposed_nodes_;  ///< The nodes that exposures let the traveller reach.
    KeyReachabilitySearch key_search_{KeyReachabilitySearch::SearchScope::inventory};
};

}  // namespace worldtree::navigation
