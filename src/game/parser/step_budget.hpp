#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>

namespace worldtree::parsing {

class StepBudgetExceeded : public std::exception {};

/// Limits the work for one command, which would otherwise be the product of the partitions of its
/// words and the objects in scope. The limit is linear in the number of objects.
class StepBudget {
public:
    /// Approximately proportional to the running time of each operation.
    enum StepCost : std::uint8_t { lookup = 1, ranking = 32, pattern_match = 64 };

    void extend_for_objects(std::size_t object_count) {
        remaining_steps_ += object_count * steps_per_object;
    }

    /// Throws `StepBudgetExceeded` if `cost * count` exceeds the remaining steps.
    void consume_steps(StepCost cost, std::size_t count = 1) {
        if (cost * count > remaining_steps_) {
            throw StepBudgetExceeded();
        }
        remaining_steps_ -= cost * count;
    }

private:
    static constexpr std::size_t steps_per_object = 600;
    std::size_t remaining_steps_ = 250'000;
};

}  // namespace worldtree::parsing
