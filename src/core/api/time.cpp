// The clock and its timers.

#include <exception>

#include "core/access/obstacles.hpp"
#include "core/api/boosts.hpp"
#include "core/api/checked_handle.hpp"
#include "utilities/scoped_assignment.hpp"

namespace worldtree {
using namespace detail;
namespace {

CheckedHandle require_control(const Node& node) {
    const CheckedHandle checked(node);
    check_access(checked.get_viewer(), checked.slot, Access::control).throw_if_error();
    return checked;
}

void validate_timer_name(std::string_view name) {
    validate_identifier("timer name", name);
    if (is_boost_timer(name)) {
        throw_error(ErrorCode::invalid_argument, "the timer name {} is reserved for boosts",
                    in_quotes(name));
    }
}

Timer to_public_timer(const TreeState& state, const TimerRecord& timer) {
    return {timer.handler, state.editor.get_remaining_time(timer), timer.period, timer.data,
            timer.name};
}

void run_handler(TreeState& state, Slot node, const TimerRecord& timer) {
    if (is_boost_timer(timer.name)) {
        return fire_boost_timer(state, node, timer);
    }
    (*state.timer_handlers.get_function(timer.handler))(HandleAccess::make_node(state, node),
                                                        to_public_timer(state, timer));
}

/// Consumes `timer` and runs its handler. If that throws, only the handler's changes roll back.
/// `timer` is a copy, since firing replaces the record.
std::optional<TimerFailure> fire_timer(TreeState& state, Slot node, const TimerRecord& timer) {
    const Uuid uuid = state.graph.get_uuid(node);
    std::optional<TimerFailure> failure;
    state.journal.run_transaction([&] {
        state.editor.set_record(
            node, RecordType::timer, timer.name,
            timer.period ? state.editor.make_rescheduled_timer(node, timer, *timer.period)
                         : nullptr);
        try {
            state.journal.run_transaction([&] { run_handler(state, node, timer); });
        } catch (const std::exception& error) {
            failure = {uuid, timer.name, state.graph.global_state.now, error.what()};
        }
    });
    return failure;
}

void step_clock(TreeState& state, Duration stop_time,
                const std::function<void(Duration)>& on_elapsed) {
    const Duration interval = stop_time - state.graph.global_state.now;
    state.journal.run_transaction([&] {
        state.editor.set_global_state({stop_time, state.graph.global_state.random_state});
        if (on_elapsed) {
            on_elapsed(interval);
        }
    });
}

std::vector<TimerFailure> advance_clock(
    TreeState& state, Duration duration, const std::function<void(Duration)>& on_elapsed,
    const std::function<bool(std::string_view timer)>& should_stop) {
    if (duration < Duration::zero()) {
        throw_error(ErrorCode::invalid_argument,
                    "Tree::advance: duration must be non-negative, got {} ms", duration.count());
    }
    if (duration >= Duration::max() - state.graph.global_state.now) {
        throw_error(ErrorCode::limit,
                    "Tree::advance: duration {} ms exceeds the clock's maximum, {} ms",
                    duration.count(), Duration::max().count() - 1);
    }
    if (state.is_advancing) {
        throw_error(ErrorCode::conflict, "the clock cannot be advanced while it is advancing");
    }
    const ScopedAssignment advancing_guard(state.is_advancing, true);
    const Duration end_time = state.graph.global_state.now + duration;
    std::vector<TimerFailure> failures;
    while (true) {
        const auto* earliest = state.graph.get_timers().get_earliest();
        const Duration now = state.graph.global_state.now;
        if (earliest != nullptr && earliest->timer->due <= now) {
            const TimerRecord timer = *earliest->timer;
            if (std::optional<TimerFailure> failure = fire_timer(state, earliest->node, timer)) {
                failures.push_back(std::move(*failure));
            }
            if (should_stop && should_stop(timer.name)) {
                return failures;
            }
        } else if (now < end_time) {
            step_clock(state,
                       earliest != nullptr ? std::min(earliest->timer->due, end_time) : end_time,
                       on_elapsed);
        } else {
            return failures;
        }
    }
}

}  // namespace

void Node::start_timer(const Timer& timer) const {
    const CheckedHandle checked = require_control(*this);
    TimerRecord record;
    record.name = timer.name.empty() ? timer.handler : timer.name;
    record.handler = timer.handler;
    record.due = timer.delay;
    record.period = timer.period;
    record.data = timer.data;
    validate_identifier("timer handler", record.handler);
    validate_timer_name(record.name);
    const Duration shortest = std::min(timer.delay, timer.period.value_or(timer.delay));
    if (shortest <= Duration::zero()) {
        throw_error(ErrorCode::invalid_argument,
                    "delay and period of the timer {} must be at least 1 ms, got {} ms",
                    in_quotes(record.name), shortest.count());
    }
    checked.state.editor.start_timer(checked.slot, std::move(record));
}

void Node::cancel_timer(std::string_view name) const {
    const CheckedHandle checked = require_control(*this);
    validate_timer_name(name);
    checked.set_record(RecordType::timer, name, nullptr);
}

std::vector<Timer> Node::timers() const {
    const CheckedHandle checked = require_control(*this);
    std::vector<Timer> results;
    checked.for_each_record<TimerRecord>([&](const std::string& name, const TimerRecord& timer) {
        if (!is_boost_timer(name)) {
            results.push_back(to_public_timer(checked.state, timer));
        }
    });
    return results;
}

Duration Tree::now() const { return state_->graph.global_state.now; }

std::vector<TimerFailure> Tree::advance(Duration duration,
                                        const std::function<void(Duration)>& on_elapsed) {
    return advance_clock(*state_, duration, on_elapsed, {});
}

std::vector<TimerFailure> Tree::advance_until(
    Duration duration, const std::function<bool(std::string_view timer)>& should_stop) {
    return advance_clock(*state_, duration, {}, should_stop);
}

}  // namespace worldtree
