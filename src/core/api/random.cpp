// The game's random numbers.

#include "core/api/state.hpp"
#include "core/values/bit_mixing.hpp"

namespace worldtree {

std::int64_t Tree::random(std::int64_t low, std::int64_t high) {
    if (low > high) {
        detail::throw_error(ErrorCode::invalid_argument,
                            "Tree::random: low ({}) must not exceed high ({})", low, high);
    }
    // SplitMix64, whose state is one integer to journal and save. The standard distributions differ
    // between libraries, and a saved game must produce the same sequence on every platform.
    const std::uint64_t range =
        static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
    const std::uint64_t rejection_threshold = range == 0 ? 0 : (0 - range) % range;
    detail::GlobalState global_state = state_->graph.global_state;
    std::uint64_t sample = 0;
    do {
        sample = detail::mix_bits(global_state.random_state += detail::golden_gamma);
    } while (sample < rejection_threshold);
    state_->editor.set_global_state(global_state);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) +
                                     (range == 0 ? sample : sample % range));
}

void Tree::seed_random(std::uint64_t seed) { state_->editor.set_global_state({now(), seed}); }

}  // namespace worldtree
