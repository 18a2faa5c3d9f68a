#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace worldtree::storage {

/// Schedules the checkpoints that bound how long a commit is only in the write-ahead log. The
/// caller of each method holds the mutex, and must not hold it while destroying the timer.
class CheckpointTimer {
public:
    using Clock = std::chrono::steady_clock;

    /// The delay of timers constructed later. Tests change it to force or to prevent checkpoints.
    // NOLINTNEXTLINE(*-non-const-global-variables)
    static inline std::atomic<std::chrono::milliseconds> default_delay{std::chrono::seconds(3)};

    /// The timer's thread calls `checkpoint` with `mutex` locked, and retries until it succeeds.
    CheckpointTimer(std::mutex& mutex, std::function<bool()> checkpoint);

    /// Schedules a checkpoint, unless one is scheduled already.
    void schedule();
    void cancel() { deadline_.reset(); }
    /// Whether two thirds of the delay have passed, so that a commit should checkpoint first.
    [[nodiscard]] bool is_nearly_due() const;

private:
    void run_checkpoints(const std::stop_token& stop_token);

    std::mutex& mutex_;
    std::function<bool()> checkpoint_;
    std::chrono::milliseconds delay_ = default_delay;
    std::optional<Clock::time_point> deadline_;
    std::condition_variable_any scheduled_;
    std::jthread thread_;  ///< Last, since destroying it joins the thread.
};

}  // namespace worldtree::storage
