#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/game/game.hpp"

namespace worldtree::detail {

/// Advances the clock of a game, reports timer failures as errors, and lets the caller interrupt
/// the advance between two units of work.
class TimerRunner {
public:
    using StopPredicate = std::function<bool(std::string_view source)>;

    explicit TimerRunner(GameState& state) : state_(state) {}

    /// See `Game::advance_until`. `should_stop` may be empty.
    void advance_clock(Duration duration, const StopPredicate& should_stop);
    /// Runs `function` for a timer of `node` as one game transaction. An exception propagates.
    void run_handler(const Node& node, const std::function<void()>& function);
    /// For a handler that serves many nodes: runs `function` as the timer `timer` of `node`,
    /// so that it fails in isolation. Returns false if the handler must now defer the other nodes.
    bool run_task(const Node& node, std::string_view timer, const std::function<void()>& function);

    /// Whether a `StopPredicate` is installed, so that `set_source` has an effect.
    [[nodiscard]] bool is_observed() const { return should_stop_ != nullptr; }
    /// Names the code that the current handler or task runs, for the `StopPredicate`.
    void set_source(std::string source) { source_ = std::move(source); }

    /// The node whose timer is firing and its ancestors, as of the start of that firing, which may
    /// since have destroyed them. Empty outside a firing.
    [[nodiscard]] const std::vector<Node>& get_firing_ancestors() const {
        return firing_ancestors_;
    }

private:
    bool poll_stop_predicate(std::string_view timer);
    void report_failure(const Uuid& node, std::string_view timer, std::string_view message);

    GameState& state_;
    const StopPredicate* should_stop_ = nullptr;
    bool is_stop_requested_ = false;
    std::string source_;
    std::vector<Node> firing_ancestors_;
};

}  // namespace worldtree::detail
