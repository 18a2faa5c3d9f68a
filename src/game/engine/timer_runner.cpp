#include "game/engine/timer_runner.hpp"

#include <fmt/format.h>

#include <exception>

#include "game/engine/game_state.hpp"
#include "game/engine/tree_queries.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {

void TimerRunner::advance_clock(Duration duration, const StopPredicate& should_stop) {
    const ScopedAssignment predicate(should_stop_, should_stop ? &should_stop : nullptr);
    const ScopedAssignment request(is_stop_requested_, false);
    const std::vector<TimerFailure> failures = state_.tree.advance_until(
        duration, [this](std::string_view timer) { return poll_stop_predicate(timer); });
    for (const TimerFailure& failure : failures) {
        report_failure(failure.node, failure.timer, failure.message);
    }
}

void TimerRunner::run_handler(const Node& node, const std::function<void()>& function) {
    const ScopedAssignment scoped_ancestors(firing_ancestors_, collect_ancestor_chain(node));
    state_.game.transact(function);
}

bool TimerRunner::run_task(const Node& node, std::string_view timer,
                           const std::function<void()>& function) {
    const Uuid uuid = node.uuid();
    state_.endings.reset_finished_players();
    try {
        run_handler(node, function);
    } catch (const std::exception& error) {
        report_failure(uuid, timer, error.what());
    }
    return !poll_stop_predicate(timer);
}

bool TimerRunner::poll_stop_predicate(std::string_view timer) {
    if (is_observed() && !is_stop_requested_) {
        is_stop_requested_ = (*should_stop_)(source_.empty() ? timer : source_);
    }
    source_.clear();
    return is_stop_requested_;
}

void TimerRunner::report_failure(const Uuid& node, std::string_view timer,
                                 std::string_view message) {
    const std::optional<Node> timer_node = state_.tree.find(node);
    state_.output_buffer.record_error(
        fmt::format("the timer {} of {} failed: {}", in_quotes(timer),
                    timer_node ? in_quotes(timer_node->name()) : node.text(), message));
}

}  // namespace worldtree::detail
