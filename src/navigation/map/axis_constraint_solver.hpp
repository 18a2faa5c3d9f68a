#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace worldtree::navigation {

/// Bounds the layout work for a large or densely connected area. Counting steps rather than time
/// gives the same map on every machine.
class LayoutStepBudget {
public:
    explicit LayoutStepBudget(std::size_t step_count)
        : remaining_steps_(static_cast<std::int64_t>(step_count)) {}

    void consume_steps(std::size_t step_count) {
        remaining_steps_ -= static_cast<std::int64_t>(step_count);
    }
    [[nodiscard]] bool is_exhausted() const { return remaining_steps_ <= 0; }

private:
    std::int64_t remaining_steps_;
};

/// Solves the rooms' positions along one axis under minimum-distance constraints.
class AxisConstraintSolver {
public:
    /// Requires `high - low >= min_distance`. `is_minimized` adds that distance to the objective.
    struct DistanceConstraint {
        std::size_t low;
        std::size_t high;
        int min_distance;
        bool is_minimized;
    };
    struct Checkpoint {
        std::size_t constraint_count;
        std::size_t move_count;
    };

    explicit AxisConstraintSolver(std::size_t room_count)
        : positions_(room_count), incident_constraints_(room_count) {}

    int operator[](std::size_t room) const { return positions_[room]; }
    /// Precondition: no constraint refers to `room` yet.
    void set_position(std::size_t room, int position) { positions_[room] = position; }

    /// Adds `constraint` and shifts rooms to satisfy it. Returns false if it is infeasible or
    /// `budget` is exhausted, and the caller must then roll back.
    bool add_constraint(const DistanceConstraint& constraint, LayoutStepBudget& budget);
    /// Minimizes the total length of the `is_minimized` constraints, until `budget` is exhausted.
    void minimize_distances(LayoutStepBudget& budget);

    [[nodiscard]] Checkpoint make_checkpoint() const {
        return {constraints_.size(), moves_.size()};
    }
    void roll_back(const Checkpoint& checkpoint);

private:
    class MinCostFlowSolver;

    [[nodiscard]] int get_slack(const DistanceConstraint& constraint) const {
        return positions_[constraint.high] - positions_[constraint.low] - constraint.min_distance;
    }
    void shift_room(std::size_t room, int distance);

    std::vector<int> positions_;
    std::vector<DistanceConstraint> constraints_;
    std::vector<std::vector<std::size_t>> incident_constraints_;  // Per room.
    std::vector<std::pair<std::size_t, int>> moves_;  // Room and distance, for rolling back.
};

}  // namespace worldtree::navigation
