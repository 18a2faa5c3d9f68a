#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "worldtree/error.hpp"

namespace worldtree::lua {

/// The processor time that this thread has used.
[[nodiscard]] std::chrono::nanoseconds get_processor_time() noexcept;

/// The time and memory limits of one call, shared with its nested script calls. A stopped call
/// remains stopped even if the error is caught.
class ScriptBudget {
public:
    ScriptBudget(std::chrono::milliseconds time_limit, std::size_t memory_limit);

    /// Whether the call must stop. Unlike `is_stopped`, it reads the clock.
    bool is_exhausted() noexcept;
    [[nodiscard]] bool is_stopped() const noexcept {
        return is_timed_out_ || stop_reason_.has_value();
    }
    /// Throws if the call must stop.
    void check_limits();
    /// `check_limits` for one iteration of a tight loop: reads the clock on every 256th call.
    void count_step() {
        if (++step_count_ == 0) {
            check_limits();
        }
    }

    /// Returns false if `bytes` exceeds the remaining memory.
    bool try_reserve_memory(std::size_t bytes) noexcept;
    void release_memory(std::size_t bytes) noexcept { used_bytes_ -= bytes; }
    /// Charges memory outside Lua, which is never released. Throws if `bytes` exceeds the limit.
    void charge_memory(std::size_t bytes);

    /// Throws if the call's native stack usage is too high to start another script.
    void check_stack();

    void stop_call(std::string_view reason);
    void stop_for_memory();
    /// The error of a stopped call. Retains the first `location`, which is the innermost script's.
    [[nodiscard]] Error make_limit_error(std::string_view location);

private:
    [[nodiscard]] std::string get_stop_reason() const;

    std::chrono::milliseconds time_limit_;
    std::size_t memory_limit_;
    std::chrono::nanoseconds processor_deadline_;
    /// The CPU clock is slow to read, and cannot reach its deadline before this time.
    std::chrono::steady_clock::time_point next_clock_check_;
    std::uintptr_t stack_start_;
    std::size_t used_bytes_ = 0;
    std::uint8_t step_count_ = 0;
    bool is_timed_out_ = false;
    std::optional<std::string> stop_reason_;
    std::optional<std::string> stop_location_;
};

}  // namespace worldtree::lua
