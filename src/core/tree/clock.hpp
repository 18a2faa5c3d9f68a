#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>

#include "core/tree/records.hpp"

namespace worldtree::detail {

/// The game clock and the state of the random number generator.
struct GlobalState {
    Duration now{};
    std::uint64_t random_state = 0;
};

/// `time + delay` for a non-negative `time`, saturating at `Duration::max()`.
inline Duration add_saturated(Duration time, Duration delay) {
    return time + std::min(delay, Duration::max() - time);
}

/// The running timers in firing order. It is an index over the nodes' timer records.
class TimerQueue {
public:
    struct ScheduledTimer {
        Slot node;
        const TimerRecord* timer;
    };

    void insert(Slot node, const TimerRecord& timer) {
        next_sequence_ = std::max(next_sequence_, timer.sequence + 1);
        if (!timer.paused) {
            running_.emplace(make_sort_key(node, timer), ScheduledTimer{node, &timer});
        }
    }
    void erase(Slot node, const TimerRecord& timer) { running_.erase(make_sort_key(node, timer)); }
    void clear() { running_.clear(); }

    [[nodiscard]] const ScheduledTimer* get_earliest() const {
        return running_.empty() ? nullptr : &running_.begin()->second;
    }
    /// Greater than the sequence number of every existing timer.
    [[nodiscard]] std::uint64_t get_next_sequence() const { return next_sequence_; }

private:
    // The slot and the name only break ties if a loaded file has duplicate sequence numbers.
    using TimerSortKey = std::tuple<Duration, bool, std::uint64_t, Slot, std::string_view>;
    static TimerSortKey make_sort_key(Slot node, const TimerRecord& timer) {
        return {timer.due, timer.is_expiry, timer.sequence, node, timer.name};
    }

    std::map<TimerSortKey, ScheduledTimer> running_;
    std::uint64_t next_sequence_ = 0;
};

}  // namespace worldtree::detail
