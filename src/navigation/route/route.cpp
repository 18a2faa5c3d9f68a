#include "worldtree/route.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <queue>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "navigation/route/route_obstacles.hpp"
#include "worldtree/checker.hpp"
#include "worldtree/world/exits.hpp"
#include "worldtree/world/instancing.hpp"

namespace worldtree {
namespace {

Node require_enclosing_room(const Node& node) {
    const std::optional<Node> room = node.enclosing(Kind::room);
    if (!room) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("route endpoint {} is not in a room", describe(node)));
    }
    return *room;
}

/// A room, or an object in a room on the path to an exit.
struct SearchNode {
    Node node;
    std::size_t previous_index = 0;
    std::size_t obstacle_count = 0;  ///< On the path from the start.
    std::size_t step_count = 0;
    std::optional<RouteObstacle> obstacle{};  ///< Between the previous node and this one.
};

enum class ObstaclePolicy : std::uint8_t { stop, pass, count };

/// Dijkstra search from a traveller. Minimizes the obstacle count, then the step count.
class ShortestPathSearch {
public:
    ShortestPathSearch(const Node& traveller, ObstaclePolicy policy)
        : traveller_(traveller), policy_(policy), obstacle_detector_(traveller) {}

    /// Returns the path from the traveller's room to `goal`, inclusive. Empty if there is none.
    std::vector<SearchNode> find_path(const Node& goal) {
        enqueue_node({require_enclosing_room(traveller_)});
        while (!queue_.empty()) {
            const std::size_t index = std::get<2>(queue_.top());
            queue_.pop();
            const Node node = search_nodes_[index].node;
            if (node == goal || (goal.is_parked() && find_instance_original(node) == goal)) {
                return reconstruct_path(index);
            }
            if (!node.is<Room>() || visited_rooms_.insert(node).second) {
                expand_node(index);
            }
        }
        return {};
    }

private:
    void expand_node(std::size_t index) {
        const Node node = search_nodes_[index].node;
        if (const auto room = find_arrival_room(node)) {
            relax_edge(index, inside, *room);
        }
        if (node.is<Actor>() && !contains_traveller(node)) {
            return;  // The contents of other actors are unreachable.
        }
        for (const Node child : node.children()) {
            if (child.is<Exit>() || child.child_count() > 0) {
                relax_edge(index, child.compartment(), child);
            }
        }
    }

    /// A template room represents the new instance that the traveller would enter.
    [[nodiscard]] std::optional<Node> find_arrival_room(const Node& exit) const {
        const std::optional<Room> room = find_destination(exit);
        if (room && is_template_room(*room)) {
            return find_existing_instance_room(traveller_, *room, true).value_or(*room);
        }
        return room;
    }

    [[nodiscard]] bool contains_traveller(const Node& node) {
        if (traveller_ancestors_.empty()) {
            for (std::optional ancestor = traveller_; ancestor; ancestor = ancestor->parent()) {
                traveller_ancestors_.insert(*ancestor);
            }
        }
        return traveller_ancestors_.contains(node);
    }

    void relax_edge(std::size_t from_index, std::string_view compartment, const Node& next_node) {
        const SearchNode& search_node = search_nodes_[from_index];
        if (next_node.is<Room>() && visited_rooms_.contains(next_node)) {
            return;
        }
        std::optional<RouteObstacle> obstacle =
            policy_ == ObstaclePolicy::pass
                ? std::nullopt
                : obstacle_detector_.find_obstacle(search_node.node, compartment, next_node);
        if (!obstacle || policy_ == ObstaclePolicy::count) {
            enqueue_node({next_node, from_index, search_node.obstacle_count + (obstacle ? 1 : 0),
                          search_node.step_count + (next_node.is<Room>() ? 1 : 0),
                          std::move(obstacle)});
        }
    }

    void enqueue_node(SearchNode search_node) {
        queue_.emplace(search_node.obstacle_count, search_node.step_count, search_nodes_.size());
        search_nodes_.push_back(std::move(search_node));
    }

    [[nodiscard]] std::vector<SearchNode> reconstruct_path(std::size_t index) const {
        std::vector<SearchNode> path{search_nodes_[index]};
        while (index != 0) {
            index = search_nodes_[index].previous_index;
            path.push_back(search_nodes_[index]);
        }
        std::ranges::reverse(path);
        return path;
    }

    /// Obstacle count, step count, index in `search_nodes_`.
    using SearchQueueEntry = std::tuple<std::size_t, std::size_t, std::size_t>;

    Node traveller_;
    ObstaclePolicy policy_;
    navigation::ObstacleDetector obstacle_detector_;
    std::vector<SearchNode> search_nodes_;
    std::priority_queue<SearchQueueEntry, std::vector<SearchQueueEntry>, std::greater<>> queue_;
    std::unordered_set<Node> visited_rooms_;
    std::unordered_set<Node> traveller_ancestors_;  // Includes the traveller itself.
};

}  // namespace

std::optional<Route> find_route(const Node& from, const Node& to, Locks locks) {
    const auto policy = locks == Locks::ignore ? ObstaclePolicy::pass : ObstaclePolicy::stop;
    const auto search_nodes =
        ShortestPathSearch(from, policy).find_path(require_enclosing_room(to));
    if (search_nodes.empty()) {
        return std::nullopt;
    }
    Route route;
    for (std::size_t index = 1; index < search_nodes.size(); ++index) {
        if (search_nodes[index].node.is<Room>()) {
            route.push_back(search_nodes[index - 1].node.to<Exit>());
        }
    }
    return route;
}

std::vector<RouteObstacle> find_route_obstacles(const Node& from, const Node& to) {
    std::vector<RouteObstacle> obstacles;
    ShortestPathSearch search(from, ObstaclePolicy::count);
    for (SearchNode& search_node : search.find_path(require_enclosing_room(to))) {
        if (search_node.obstacle) {
            obstacles.push_back(std::move(*search_node.obstacle));
        }
    }
    return obstacles;
}

std::vector<Node> locks_in_the_way(const Node& from, const Node& to) {
    std::vector<Node> locks;
    for (const RouteObstacle& obstacle : find_route_obstacles(from, to)) {
        if (obstacle.code == ErrorCode::locked) {
            locks.push_back(obstacle.node);
        }
    }
    return locks;
}

}  // namespace worldtree
