#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace worldtree::generator {

/// Produces the same sequence for a seed on every platform, unlike the standard distributions.
/// Draw at most one value per statement: the evaluation order of arguments is unspecified.
class RandomGenerator {
public:
    explicit RandomGenerator(std::uint64_t seed) : engine_(seed) {}

    /// From `min` to `max` inclusive.
    std::size_t generate_integer(std::size_t min, std::size_t max) {
        return min + static_cast<std::size_t>(engine_() % (max - min + 1));
    }
    bool draw_one_in(std::size_t denominator) { return generate_integer(1, denominator) == 1; }
    const auto& pick_element(const auto& choices) {
        return choices.at(generate_integer(0, choices.size() - 1));
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace worldtree::generator
