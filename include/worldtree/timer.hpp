#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "worldtree/uuid.hpp"
#include "worldtree/value.hpp"

namespace worldtree {

/// Game time. Only `Tree::advance` increases it.
using Duration = std::chrono::milliseconds;

/// A scheduled call. It is saved and destroyed with its node, and paused while that is parked.
struct Timer {
    std::string handler{};             ///< A name registered by `Tree::define_timer_handler`.
    Duration delay{};                  ///< The time until it fires. Initially at least 1 ms.
    std::optional<Duration> period{};  ///< The repeat interval, if any.
    Value data{};                      ///< Passed to the handler.
    std::string name{};                ///< Unique on its node. Defaults to `handler`.

    friend bool operator==(const Timer&, const Timer&) = default;
};

/// A handler call that threw. Its changes were rolled back, and it is not retried.
struct TimerFailure {
    Uuid node;
    std::string timer;
    Duration time{};
    std::string message;
};

}  // namespace worldtree
