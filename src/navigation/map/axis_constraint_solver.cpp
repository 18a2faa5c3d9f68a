#include "navigation/map/axis_constraint_solver.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <queue>

namespace worldtree::navigation {

/// Minimizes the total length of the constraints with `is_minimized`, by the primal-dual method for
/// minimum-cost flow, so the result is optimal. Each such constraint adds one unit of excess to
/// `low` and one of deficit to `high`. Excess flows through constraints with zero slack until it
/// reaches a deficit; if there is no such path, all the rooms that the search reached are shifted.
class AxisConstraintSolver::MinCostFlowSolver {
public:
    explicit MinCostFlowSolver(AxisConstraintSolver& axis)
        : axis_(axis),
          excess_(axis.positions_.size()),
          flow_(axis.constraints_.size()),
          parent_constraint_(excess_.size(), unreached) {
        for (std::size_t i = 0; i < flow_.size(); ++i) {
            const DistanceConstraint& constraint = axis.constraints_[i];
            if (constraint.is_minimized && axis.get_slack(constraint) == 0) {
                flow_[i] = 1;
            } else if (constraint.is_minimized) {
                ++excess_[constraint.low];
                --excess_[constraint.high];
            }
        }
    }

    void solve(LayoutStepBudget& budget) {
        for (std::size_t room = 0; room < excess_.size(); ++room) {
            while (excess_[room] > 0 && !budget.is_exhausted()) {
                if (const auto sink = find_augmenting_path(room)) {
                    augment_flow(room, *sink);
                } else {
                    shift_reached_rooms();
                }
                budget.consume_steps(reached_.size());
                for (const std::size_t reached_room : reached_) {
                    parent_constraint_[reached_room] = unreached;
                }
            }
        }
    }

private:
    static constexpr std::size_t unreached = std::numeric_limits<std::size_t>::max();

    /// Returns the nearest room with a deficit, by breadth-first search from `start`.
    std::optional<std::size_t> find_augmenting_path(std::size_t start) {
        reached_ = {start};
        parent_constraint_[start] = 0;
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
        for (std::size_t queue_index = 0; queue_index < reached_.size(); ++queue_index) {
            const std::size_t room = reached_[queue_index];
            if (excess_[room] < 0) {
                return room;
            }
            for (const std::size_t index : axis_.incident_constraints_[room]) {
                const DistanceConstraint& constraint = axis_.constraints_[index];
                const bool is_forward = constraint.low == room;
                const std::size_t neighbour = is_forward ? constraint.high : constraint.low;
                if (parent_constraint_[neighbour] == unreached &&
                    (is_forward ? axis_.get_slack(constraint) == 0 : flow_[index] > 0)) {
                    parent_constraint_[neighbour] = index;
                    reached_.push_back(neighbour);
                }
            }
        }
        return std::nullopt;
    }

    void augment_flow(std::size_t start, std::size_t sink) {
        --excess_[start];
        ++excess_[sink];
        for (std::size_t room = sink; room != start;) {
            const DistanceConstraint& constraint = axis_.constraints_[parent_constraint_[room]];
            const bool is_forward = constraint.high == room;
            flow_[parent_constraint_[room]] += is_forward ? 1 : -1;
            room = is_forward ? constraint.low : constraint.high;
        }
    }

    // The constraint that causes the excess leaves the reached set, so `distance` is finite.
    void shift_reached_rooms() {
        int distance = std::numeric_limits<int>::max();
        for (const std::size_t room : reached_) {
            for (const std::size_t index : axis_.incident_constraints_[room]) {
                const DistanceConstraint& constraint = axis_.constraints_[index];
                if (parent_constraint_[constraint.high] == unreached) {
                    distance = std::min(distance, axis_.get_slack(constraint));
                }
            }
        }
        for (const std::size_t room : reached_) {
            axis_.shift_room(room, distance);
        }
    }

    AxisConstraintSolver& axis_;
    std::vector<int> excess_;                     // Per room: supply not yet routed.
    std::vector<int> flow_;                       // Per constraint.
    std::vector<std::size_t> parent_constraint_;  // Per room: the search tree edge.
    std::vector<std::size_t> reached_;
};

bool AxisConstraintSolver::add_constraint(const DistanceConstraint& constraint,
                                          LayoutStepBudget& budget) {
    incident_constraints_[constraint.low].push_back(constraints_.size());
    incident_constraints_[constraint.high].push_back(constraints_.size());
    constraints_.push_back(constraint);

    std::queue<std::size_t> worklist({constraints_.size() - 1});
    for (; !worklist.empty(); worklist.pop()) {
        const DistanceConstraint& current = constraints_[worklist.front()];
        if (get_slack(current) >= 0) {
            continue;
        }
        if (current.high == constraint.low || budget.is_exhausted()) {
            return false;
        }
        budget.consume_steps(1);
        shift_room(current.high, -get_slack(current));
        for (const std::size_t index : incident_constraints_[current.high]) {
            if (get_slack(constraints_[index]) < 0) {
                worklist.push(index);
            }
        }
    }
    return true;
}

void AxisConstraintSolver::minimize_distances(LayoutStepBudget& budget) {
    MinCostFlowSolver(*this).solve(budget);
}

void AxisConstraintSolver::roll_back(const Checkpoint& checkpoint) {
    for (; moves_.size() > checkpoint.move_count; moves_.pop_back()) {
        positions_[moves_.back().first] -= moves_.back().second;
    }
    for (; constraints_.size() > checkpoint.constraint_count; constraints_.pop_back()) {
        incident_constraints_[constraints_.back().low].pop_back();
        incident_constraints_[constraints_.back().high].pop_back();
    }
}

void AxisConstraintSolver::shift_room(std::size_t room, int distance) {
    positions_[room] += distance;
    moves_.emplace_back(room, distance);
}

}  // namespace worldtree::navigation
