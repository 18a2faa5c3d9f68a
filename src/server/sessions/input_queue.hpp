#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "server/sessions/connection.hpp"
#include "server/sessions/runtime.hpp"
#include "worldtree/net/settings.hpp"

namespace worldtree::net {

/// The rate-limited queue of one client's input lines. It pauses reading while it is full.
class InputQueue {
public:
    /// `std::nullopt` represents a line that exceeded the length limit.
    using QueuedLine = std::optional<std::string>;

    InputQueue(Connection& connection, const ServerLimits& limits)
        : connection_(connection), limits_(limits) {}

    void push(QueuedLine line);
    [[nodiscard]] QueuedLine pop();
    [[nodiscard]] bool empty() const { return lines_.empty(); }
    [[nodiscard]] std::uint64_t get_popped_count() const { return popped_count_; }

    /// Whether the rate limit allows another line.
    [[nodiscard]] bool is_within_rate_limit(Time now) const;
    /// Counts one line against the rate limit. A line with a long execution time counts as several.
    void record_command(Time start_time, Time end_time);

private:
    [[nodiscard]] Time::duration get_command_interval() const;

    Connection& connection_;
    const ServerLimits& limits_;
    std::deque<QueuedLine> lines_;
    std::uint64_t popped_count_ = 0;
    bool is_paused_ = false;
    Time refilled_at_;  // When the token bucket will be full again.
};

/// Returns `line` with editing keys applied, other control characters removed, and U+FFFD in
/// place of bytes that are not UTF-8.
[[nodiscard]] std::string normalize_input_line(std::string_view line);

}  // namespace worldtree::net
