#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "server/sessions/runtime.hpp"
#include "worldtree/game/game.hpp"

namespace worldtree::net {

/// Advances the game clock with real time in bounded time slices, so that timers never starve
/// commands and signals. Under overload the clock lags: every timer still fires, in order, but
/// later in real time.
class ClockScheduler {
public:
    /// A slice ends with the first timer or script call that finishes after this duration.
    static constexpr std::chrono::milliseconds slice_duration{10};
    /// Lag up to this is recovered later. Lag that timers cause beyond it is dropped, and logged.
    static constexpr std::chrono::seconds max_lag{2};
    static constexpr std::chrono::seconds report_interval{60};

    ClockScheduler(Game& game, Runtime& runtime) : game_(game), runtime_(runtime) {}

    /// Drops all lag: the real time until now does not count as game time.
    void discard_lag() { synchronized_until_ = runtime_.now(); }
    /// Advances the clock towards real time, for at most one slice.
    void run_slice();

    /// Whether the last slice ended before the clock had reached real time.
    [[nodiscard]] bool is_behind() const { return is_behind_; }
    /// After an interrupted slice, commands and their saves have priority for as long as that slice
    /// took. So neither they nor the timers can starve the other.
    [[nodiscard]] bool should_yield() const { return is_behind_ && runtime_.now() < yield_until_; }

private:
    struct SourceCost {
        Time::duration total_time{};
        std::size_t call_count = 0;
    };

    void record_cost(std::string_view source, Time::duration elapsed);
    void drop_excess_lag(Time now);

    Game& game_;
    Runtime& runtime_;
    Time synchronized_until_;  // The real time up to which the game's clock has run.
    bool is_behind_ = false;
    Time yield_until_;
    std::optional<Time> reported_at_;
    /// By script or timer name, since the clock was last synchronized or lag was last logged.
    std::map<std::string, SourceCost, std::less<>> costs_;
};

}  // namespace worldtree::net
