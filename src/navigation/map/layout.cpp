// Each group of connected rooms is laid out in three steps:
//  1. Constrain: each edge adds constraints on both axes, unless they contradict earlier ones.
//  2. Resolve collisions: try each way to separate overlapping cells, and keep the cheapest.
//  3. Split: rooms that still overlap become a separate component.
// Steps 1 and 2 stop when their budget is exhausted. Step 3 is linear, and makes the result valid.

#include "navigation/map/layout.hpp"

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <queue>
#include <set>
#include <tuple>

#include "navigation/map/axis_constraint_solver.hpp"

namespace worldtree::navigation {
namespace {

constexpr int max_edge_length = 40;
constexpr int max_component_width = 160;

// Collision costs, in cells of edge length.
constexpr std::size_t overlap_cost = 24;
constexpr std::size_t crossing_cost = 8;

template <class T>
using CellMap = boost::unordered_flat_map<Point, T, PointHash>;

/// Rooms, numbered from 0, and the edges between them.
struct RoomGraph {
    std::vector<LayoutEdge> edges;
    std::vector<std::vector<std::size_t>> incident_edges;  ///< Per room: indexes into `edges`.

    RoomGraph(std::size_t room_count, std::vector<LayoutEdge> all_edges)
        : edges(std::move(all_edges)), incident_edges(room_count) {
        for (std::size_t i = 0; i < edges.size(); ++i) {
            incident_edges[edges[i].from].push_back(i);
            incident_edges[edges[i].to].push_back(i);
        }
    }

    [[nodiscard]] std::size_t get_room_count() const { return incident_edges.size(); }
    [[nodiscard]] std::size_t get_neighbour(std::size_t edge, std::size_t room) const {
        return edges[edge].from == room ? edges[edge].to : edges[edge].from;
    }

    /// Lower for an edge whose heading is more reliable. A side of a square cycle has rank 0.
    [[nodiscard]] int get_edge_rank(const LayoutEdge& edge) const {
        const auto [x, y] = edge.heading;
        if (!edge.is_two_way) {
            return 3;
        }
        if (x != 0 && y != 0) {
            return 2;
        }
        for (const Point perpendicular : {Point{y, x}, Point{-y, -x}}) {
            const auto corner =
                find_adjacent_room(find_adjacent_room(edge.from, perpendicular), edge.heading);
            if (corner && corner == find_adjacent_room(edge.to, perpendicular)) {
                return 0;
            }
        }
        return 1;
    }

    [[nodiscard]] std::optional<std::size_t> find_adjacent_room(std::optional<std::size_t> room,
                                                                Point heading) const {
        if (room) {
            for (const std::size_t index : incident_edges[*room]) {
                const LayoutEdge& edge = edges[index];
                if (edge.heading == (edge.from == room ? heading : -heading)) {
                    return get_neighbour(index, *room);
                }
            }
        }
        return std::nullopt;
    }
};

/// Steps 1 and 2, for one connected group.
class CoordinateSolver {
public:
    CoordinateSolver(const RoomGraph& graph, std::size_t budget)
        : graph_(graph),
          axes_{AxisConstraintSolver(graph.get_room_count()),
                AxisConstraintSolver(graph.get_room_count())},
          is_constrained_(graph.edges.size()) {
        constrain_all_edges(LayoutStepBudget(budget));
        LayoutStepBudget minimization_budget(budget);
        for (AxisConstraintSolver& axis : axes_) {
            axis.minimize_distances(minimization_budget);
        }
        resolve_collisions(LayoutStepBudget(budget));
    }

    [[nodiscard]] Point get_position(std::size_t room) const {
        return {axes_[0][room], axes_[1][room]};
    }
    [[nodiscard]] bool is_constrained(std::size_t edge) const { return is_constrained_[edge]; }

private:
    using RoomSpan = std::array<std::size_t, 2>;  // An edge's two rooms, or one room twice.
    using SpanCollision = std::array<RoomSpan, 2>;

    struct LayoutScore {
        std::size_t cost = 0;
        std::optional<SpanCollision> collision;  // The first untried one, overlaps first.
        bool is_overlap = false;
    };

    void constrain_all_edges(LayoutStepBudget budget) {
        using EdgeQueueEntry = std::tuple<int, std::size_t, std::size_t>;  // Rank, order, edge.
        std::priority_queue<EdgeQueueEntry, std::vector<EdgeQueueEntry>, std::greater<>> queue;
        std::vector<bool> is_positioned(graph_.get_room_count());
        std::size_t discovery_index = 0;
        const auto set_room_position = [&](std::size_t room, Point point) {
            axes_[0].set_position(room, point.x);
            axes_[1].set_position(room, point.y);
            is_positioned[room] = true;
            for (const std::size_t index : graph_.incident_edges[room]) {
                if (!is_positioned[graph_.get_neighbour(index, room)]) {
                    const int rank = graph_.get_edge_rank(graph_.edges[index]);
                    queue.emplace(rank, discovery_index++, index);
                }
            }
        };
        set_room_position(0, {});
        while (!queue.empty()) {
            const std::size_t index = std::get<2>(queue.top());
            queue.pop();
            const LayoutEdge& edge = graph_.edges[index];
            if (!is_positioned[edge.to]) {
                set_room_position(edge.to, get_position(edge.from) + edge.heading);
            } else if (!is_positioned[edge.from]) {
                set_room_position(edge.from, get_position(edge.to) - edge.heading);
            }
            is_constrained_[index] = constrain_edge(edge, budget);
        }
    }

    bool constrain_edge(const LayoutEdge& edge, LayoutStepBudget& budget) {
        const auto constrain_axis = [&](AxisConstraintSolver& axis, int heading) {
            const auto [from, to] =
                heading < 0 ? RoomSpan{edge.to, edge.from} : RoomSpan{edge.from, edge.to};
            return heading == 0 ? axis.add_constraint({from, to, 0, false}, budget) &&
                                      axis.add_constraint({to, from, 0, false}, budget)
                                : axis.add_constraint({from, to, 1, true}, budget);
        };
        const std::array initial_state{axes_[0].make_checkpoint(), axes_[1].make_checkpoint()};
        if (constrain_axis(axes_[0], edge.heading.x) && constrain_axis(axes_[1], edge.heading.y)) {
            return true;
        }
        axes_[0].roll_back(initial_state[0]);
        axes_[1].roll_back(initial_state[1]);
        return false;
    }

    void resolve_collisions(LayoutStepBudget budget) {
        for (LayoutScore score = score_layout(budget); score.collision && !budget.is_exhausted();
             score = score_layout(budget)) {
            const auto [span, other_span] = *score.collision;
            tried_collisions_.insert(*score.collision);
            // Accept a higher cost to remove an overlap, since one shift often only moves it.
            std::size_t best_cost = score.is_overlap ? 2 * score.cost : score.cost;
            std::optional<std::pair<AxisConstraintSolver*, SpanCollision>> best_separation;
            for (AxisConstraintSolver& axis : axes_) {
                for (const SpanCollision& order : {*score.collision, {other_span, span}}) {
                    const auto initial_state = axis.make_checkpoint();
                    if (separate_spans(axis, order, budget)) {
                        if (const std::size_t cost = score_layout(budget).cost; cost < best_cost) {
                            best_cost = cost;
                            best_separation = {&axis, order};
                        }
                    }
                    axis.roll_back(initial_state);
                }
            }
            if (best_separation) {
                // This separation succeeded within `budget`, so repeat it without a limit.
                LayoutStepBudget unlimited_budget(std::numeric_limits<int>::max());
                separate_spans(*best_separation->first, best_separation->second, unlimited_budget);
            }
        }
    }

    /// Constrains all of `order[1]` to positions greater than those of `order[0]`.
    static bool separate_spans(AxisConstraintSolver& axis, const SpanCollision& order,
                               LayoutStepBudget& budget) {
        const auto get_coordinate = [&](std::size_t room) { return axis[room]; };
        const std::size_t low = std::ranges::max(order[0], {}, get_coordinate);
        const std::size_t high = std::ranges::min(order[1], {}, get_coordinate);
        if (!axis.add_constraint({low, high, 1, false}, budget)) {
            return false;
        }
        axis.minimize_distances(budget);
        return !budget.is_exhausted();
    }

    [[nodiscard]] LayoutScore score_layout(LayoutStepBudget& budget) const {
        LayoutScore score;
        CellMap<RoomSpan> occupied_cells(2 * graph_.get_room_count());
        const auto occupy_cell = [&](Point cell, RoomSpan span) {
            const auto [entry, is_free] = occupied_cells.emplace(cell, span);
            if (is_free) {
                return;
            }
            const SpanCollision collision{entry->second, span};
            const bool is_overlap = collision[0][0] == collision[0][1];
            score.cost += is_overlap ? overlap_cost : crossing_cost;
            if ((!score.collision || (is_overlap && !score.is_overlap)) &&
                !tried_collisions_.contains(collision)) {
                score.collision = collision;
                score.is_overlap = is_overlap;
            }
        };
        for (std::size_t room = 0; room < graph_.get_room_count(); ++room) {
            occupy_cell(get_position(room), {room, room});
        }
        for (std::size_t index = 0; index < is_constrained_.size(); ++index) {
            const LayoutEdge& edge = graph_.edges[index];
            if (!is_constrained_[index]) {
                continue;
            }
            const Point start = get_position(edge.from);
            const Point end = get_position(edge.to);
            if (get_chebyshev_distance(start, end) > max_edge_length) {
                score.cost += max_edge_length + overlap_cost;
            } else {
                for (const Point cell : collect_cells_between(start, end)) {
                    occupy_cell(cell, {edge.from, edge.to});
                    ++score.cost;
                }
            }
        }
        budget.consume_steps(occupied_cells.size() + graph_.get_room_count());
        return score;
    }

    const RoomGraph& graph_;
    std::array<AxisConstraintSolver, 2> axes_;
    std::vector<bool> is_constrained_;
    std::set<SpanCollision> tried_collisions_;
};

/// Step 3: grows components along the constrained edges, as long as no cells collide.
class ComponentSplitter {
public:
    ComponentSplitter(const RoomGraph& graph, const CoordinateSolver& solver)
        : graph_(graph), solver_(solver), component_indexes_(graph.get_room_count()) {
        layout_.positions.resize(graph.get_room_count());
        layout_.is_straight.resize(graph.edges.size());
    }

    GridLayout split_components() && {
        for (std::size_t room = 0; room < graph_.get_room_count(); ++room) {
            if (!component_indexes_[room]) {
                grow_component(room);
            }
        }
        return std::move(layout_);
    }

private:
    enum class CellType : std::uint8_t { room, edge };

    void grow_component(std::size_t first_room) {
        cells_ = {};
        rooms_ = {};
        min_corner_ = max_corner_ = solver_.get_position(first_room);
        add_room(first_room);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
        for (std::size_t queue_index = 0; queue_index < rooms_.size(); ++queue_index) {
            const std::size_t room = rooms_[queue_index];
            for (const std::size_t edge : graph_.incident_edges[room]) {
                if (solver_.is_constrained(edge) && !layout_.is_straight[edge]) {
                    const std::size_t neighbour = graph_.get_neighbour(edge, room);
                    layout_.is_straight[edge] = try_add_edge(room, neighbour);
                }
            }
        }
        for (const std::size_t room : rooms_) {
            layout_.positions[room] = solver_.get_position(room) - min_corner_;
        }
        layout_.components.push_back({rooms_, max_corner_ - min_corner_ + Point{1, 1}});
    }

    bool try_add_edge(std::size_t from, std::size_t to) {
        const Point start = solver_.get_position(from);
        const Point end = solver_.get_position(to);
        const bool is_new = !component_indexes_[to];
        if (get_chebyshev_distance(start, end) > max_edge_length ||
            (is_new ? !has_space_for(end) : component_indexes_[to] != component_indexes_[from])) {
            return false;
        }
        const std::vector<Point> line = collect_cells_between(start, end);
        if (std::ranges::any_of(line, [this](Point cell) { return has_room_at(cell); })) {
            return false;
        }
        for (const Point cell : line) {
            cells_.emplace(cell, CellType::edge);
        }
        if (is_new) {
            add_room(to);
        }
        return true;
    }

    [[nodiscard]] bool has_space_for(Point cell) const {
        const int width = std::max(max_corner_.x, cell.x) - std::min(min_corner_.x, cell.x);
        return width < max_component_width && !cells_.contains(cell);
    }

    [[nodiscard]] bool has_room_at(Point cell) const {
        const auto entry = cells_.find(cell);
        return entry != cells_.end() && entry->second == CellType::room;
    }

    void add_room(std::size_t room) {
        const Point cell = solver_.get_position(room);
        component_indexes_[room] = layout_.components.size();
        cells_.emplace(cell, CellType::room);
        rooms_.push_back(room);
        min_corner_ = get_componentwise_min(min_corner_, cell);
        max_corner_ = get_componentwise_max(max_corner_, cell);
    }

    const RoomGraph& graph_;
    const CoordinateSolver& solver_;
    GridLayout layout_;
    std::vector<std::optional<std::size_t>> component_indexes_;
    // The current component.
    CellMap<CellType> cells_;
    std::vector<std::size_t> rooms_;
    Point min_corner_;
    Point max_corner_;
};

/// Connected rooms and their edges, as indexes in the area.
struct ConnectedGroup {
    std::vector<std::size_t> rooms;
    std::vector<std::size_t> edges;
    std::vector<LayoutEdge> local_edges;  // With indexes into `rooms`.
};

std::vector<ConnectedGroup> find_connected_groups(const RoomGraph& graph) {
    std::vector<ConnectedGroup> groups;
    std::vector<std::optional<std::size_t>> local_index(graph.get_room_count());
    for (std::size_t first_room = 0; first_room < graph.get_room_count(); ++first_room) {
        if (local_index[first_room]) {
            continue;
        }
        ConnectedGroup& group = groups.emplace_back(ConnectedGroup{{first_room}, {}, {}});
        local_index[first_room] = 0;
        for (std::size_t queue_index = 0; queue_index < group.rooms.size(); ++queue_index) {
            const std::size_t room = group.rooms[queue_index];
            for (const std::size_t index : graph.incident_edges[room]) {
                const std::size_t neighbour = graph.get_neighbour(index, room);
                if (!local_index[neighbour]) {
                    local_index[neighbour] = group.rooms.size();
                    group.rooms.push_back(neighbour);
                }
                if (const LayoutEdge& edge = graph.edges[index]; edge.from == room) {
                    group.edges.push_back(index);
                    group.local_edges.push_back(
                        {queue_index, *local_index[neighbour], edge.heading, edge.is_two_way});
                }
            }
        }
    }
    return groups;
}

}  // namespace

GridLayout compute_layout(std::size_t room_count, const std::vector<LayoutEdge>& edges) {
    const std::size_t steps_per_room = std::max<std::size_t>(100, 3'000'000 / (room_count + 1));
    GridLayout area_layout{{}, std::vector<Point>(room_count), std::vector<bool>(edges.size())};
    for (const ConnectedGroup& group : find_connected_groups(RoomGraph(room_count, edges))) {
        const RoomGraph graph(group.rooms.size(), group.local_edges);
        const CoordinateSolver solver(graph, steps_per_room * graph.get_room_count());
        GridLayout group_layout = ComponentSplitter(graph, solver).split_components();
        for (LayoutComponent& component : group_layout.components) {
            for (std::size_t& room : component.rooms) {
                area_layout.positions[group.rooms[room]] = group_layout.positions[room];
                room = group.rooms[room];
            }
            area_layout.components.push_back(std::move(component));
        }
        for (std::size_t i = 0; i < group.edges.size(); ++i) {
            area_layout.is_straight[group.edges[i]] = group_layout.is_straight[i];
        }
    }
    return area_layout;
}

}  // namespace worldtree::navigation
