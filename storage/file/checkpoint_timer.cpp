#include "storage/file/checkpoint_timer.hpp"

#include <system_error>
#include <utility>

namespace worldtree::storage {

constexpr std::chrono::milliseconds checkpoint_retry_delay{500};

CheckpointTimer::CheckpointTimer(std::mutex& mutex, std::function<bool()> checkpoint)
    : mutex_(mutex), checkpoint_(std::move(checkpoint)) {}

void CheckpointTimer::schedule() try {
    if (!deadline_) {
        deadline_ = Clock::now() + delay_;
        scheduled_.notify_one();
    }
    if (!thread_.joinable()) {
        thread_ = std::jthread([this](const std::stop_token& token) { run_checkpoints(token); });
    }
} catch (const std::system_error&) {
    return;  // The commit is durable without the thread, and the next call retries starting it.
}

bool CheckpointTimer::is_nearly_due() const {
    return deadline_ && Clock::now() >= *deadline_ - delay_ / 3;
}

void CheckpointTimer::run_checkpoints(const std::stop_token& stop_token) {
    std::unique_lock lock(mutex_);
    while (scheduled_.wait(lock, stop_token, [&] { return deadline_.has_value(); })) {
        const Clock::time_point deadline = *deadline_;
        const bool was_rescheduled = scheduled_.wait_until(lock, stop_token, deadline,
                                                           [&] { return deadline_ != deadline; });
        if (stop_token.stop_requested()) {
            return;
        }
        if (!was_rescheduled) {
            deadline_.reset();
            if (!checkpoint_()) {
                deadline_ = Clock::now() + checkpoint_retry_delay;
            }
        }
    }
}

}  // namespace worldtree::storage
