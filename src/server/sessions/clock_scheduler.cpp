#include "server/sessions/clock_scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace worldtree::net {

void ClockScheduler::run_slice() {
    const Time start_time = runtime_.now();
    const Duration clock_before = game_.tree().now();
    Time last_call_end = start_time;
    is_behind_ = false;
    const auto on_call_finished = [&](std::string_view source) {
        const Time now = runtime_.now();
        record_cost(source, now - std::exchange(last_call_end, now));
        is_behind_ = now - start_time >= slice_duration;
        return is_behind_;
    };
    game_.advance_until(std::chrono::floor<Duration>(start_time - synchronized_until_),
                        on_call_finished);
    synchronized_until_ += game_.tree().now() - clock_before;
    if (!is_behind_) {
        costs_.clear();
        return;
    }
    const Time now = runtime_.now();
    yield_until_ = now + (now - start_time);
    if (now - synchronized_until_ > max_lag) {
        drop_excess_lag(now);
    }
}

void ClockScheduler::record_cost(std::string_view source, Time::duration elapsed) {
    auto cost_entry = costs_.find(source);
    if (cost_entry == costs_.end()) {
        cost_entry = costs_.emplace(source, SourceCost{}).first;
    }
    cost_entry->second.total_time += elapsed;
    ++cost_entry->second.call_count;
}

void ClockScheduler::drop_excess_lag(Time now) {
    synchronized_until_ = now - max_lag;
    if (reported_at_ && now - *reported_at_ < report_interval) {
        return;
    }
    reported_at_ = now;
    const auto& [source, cost] = *std::ranges::max_element(
        costs_, {}, [](const auto& entry) { return entry.second.total_time; });
    runtime_.write_log(fmt::format(
        "timers exceed real time, so the game clock lags; {} took {:.2f} s in {} call{}", source,
        std::chrono::duration<double>(cost.total_time).count(), cost.call_count,
        cost.call_count == 1 ? "" : "s"));
    costs_.clear();
}

}  // namespace worldtree::net
