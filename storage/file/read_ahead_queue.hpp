#pragma once

#include <array>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace worldtree::storage {

/// A ring of reusable batches. Each is filled on demand or, after `start_producer`, in advance by a
/// producer thread.
template <class Batch, std::size_t depth>
class ReadAheadQueue {
public:
    /// `fill_batch` returns whether another batch follows, and is not called again after false.
    explicit ReadAheadQueue(std::function<bool(Batch&)> fill_batch)
        : fill_batch_(std::move(fill_batch)) {}

    /// Requires that another batch follows those already consumed.
    void start_producer() try {
        if (!producer_.joinable()) {
            producer_ = std::jthread(
                [this](const std::stop_token& stop_token) { run_producer(stop_token); });
        }
    } catch (const std::system_error&) {
        return;  // Without a thread, `get_next_batch` fills each batch.
    }

    /// For `fill_batch`: whether the consumer has fewer than two batches ready.
    [[nodiscard]] bool is_running_low() {
        const std::scoped_lock lock(mutex_);
        return produced_count_ < consumed_count_ + 2;
    }

    /// The batch is valid until the next call. Rethrows any exception from filling it.
    Batch& get_next_batch() {
        if (!producer_.joinable()) {
            fill_batch_(ring_[produced_count_++ % depth]);
        }
        std::unique_lock lock(mutex_);
        current_index_ = consumed_count_++;
        if (produced_count_ <= current_index_ + depth / 2) {  // Waking the producer is expensive.
            state_changed_.notify_one();
        }
        state_changed_.wait(lock, [&] { return current_index_ < produced_count_ || error_; });
        if (current_index_ >= produced_count_) {
            std::rethrow_exception(error_);
        }
        return ring_[current_index_ % depth];
    }

private:
    void run_producer(const std::stop_token& stop_token) {
        std::unique_lock lock(mutex_);
        bool has_more = true;
        while (has_more && state_changed_.wait(lock, stop_token, [&] {
            return produced_count_ < current_index_ + depth;
        })) {
            Batch& batch = ring_[produced_count_ % depth];
            std::exception_ptr error;
            lock.unlock();
            try {
                has_more = fill_batch_(batch);
            } catch (...) {
                error = std::current_exception();
                has_more = false;
            }
            lock.lock();
            produced_count_ += error ? 0 : 1;
            error_ = std::move(error);
            state_changed_.notify_one();
        }
    }

    std::function<bool(Batch&)> fill_batch_;
    std::array<Batch, depth> ring_;
    std::mutex mutex_;  ///< Guards the counters and `error_`.
    std::condition_variable_any state_changed_;
    std::size_t produced_count_ = 0;
    std::size_t consumed_count_ = 0;
    std::size_t current_index_ = 0;
    std::exception_ptr error_;
    std::jthread producer_;  ///< Last, since destroying it joins the thread.
};

}  // namespace worldtree::storage
