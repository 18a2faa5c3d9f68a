#include "lua/sandbox/budget.hpp"

#include <fmt/format.h>

#include <ctime>

namespace worldtree::lua {
namespace {

using Clock = std::chrono::steady_clock;

std::uintptr_t get_stack_position() noexcept {
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

}  // namespace

std::chrono::nanoseconds get_processor_time() noexcept {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

ScriptBudget::ScriptBudget(std::chrono::milliseconds time, std::size_t memory)
    : time_limit_(std::min<std::chrono::milliseconds>(time, std::chrono::years(100))),
      memory_limit_(memory),
      processor_deadline_(get_processor_time() + time_limit_),
      next_clock_check_(Clock::now() + time_limit_),
      stack_start_(get_stack_position()) {}

bool ScriptBudget::is_exhausted() noexcept {
    if (!is_stopped() && Clock::now() >= next_clock_check_) {
        const std::chrono::nanoseconds remaining_time = processor_deadline_ - get_processor_time();
        is_timed_out_ = remaining_time.count() <= 0;
        next_clock_check_ = Clock::now() + remaining_time;
    }
    return is_stopped();
}

void ScriptBudget::check_limits() {
    if (is_exhausted()) {
        throw Error(ErrorCode::limit, get_stop_reason());
    }
}

bool ScriptBudget::try_reserve_memory(std::size_t bytes) noexcept {
    const bool is_within_limit = bytes <= memory_limit_ - used_bytes_;
    used_bytes_ += is_within_limit ? bytes : 0;
    return is_within_limit;
}

void ScriptBudget::charge_memory(std::size_t bytes) {
    if (!try_reserve_memory(bytes)) {
        stop_for_memory();
        check_limits();
    }
}

void ScriptBudget::check_stack() {
    // Lua limits the nesting within one state, but does not count the enclosing states.
    constexpr std::uintptr_t max_stack_bytes = std::uintptr_t{2} << 20U;
    const std::uintptr_t position = get_stack_position();
    if (std::max(position, stack_start_) - std::min(position, stack_start_) > max_stack_bytes) {
        stop_call(fmt::format("script call nesting exceeds the stack limit of {} bytes",
                              max_stack_bytes));
    }
    check_limits();
}

void ScriptBudget::stop_call(std::string_view reason) {
    if (!is_stopped()) {
        stop_reason_ = reason;
    }
}

void ScriptBudget::stop_for_memory() {
    stop_call(fmt::format("the script exceeds its memory limit of {:g} MiB",
                          static_cast<double>(memory_limit_) / (1U << 20U)));
}

Error ScriptBudget::make_limit_error(std::string_view location) {
    if (!stop_location_) {
        stop_location_ = location;
    }
    return {ErrorCode::limit, fmt::format("{}: {}", *stop_location_, get_stop_reason())};
}

std::string ScriptBudget::get_stop_reason() const {
    return stop_reason_.value_or(fmt::format("the script exceeds its time limit of {:g} s",
                                             std::chrono::duration<double>(time_limit_).count()));
}

}  // namespace worldtree::lua
