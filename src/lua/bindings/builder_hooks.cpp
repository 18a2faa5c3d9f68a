#include "lua/bindings/builder_hooks.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "game/engine/action_execution.hpp"
#include "game/engine/game_state.hpp"
#include "game/engine/roles.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

/// The standard verbs that only reply until a hook gives them an effect.
constexpr auto reply_only_verbs = std::to_array<std::string_view>(
    {"push", "pull", "twist", "touch", "listen", "smell", "use", "talk", "look_under", "read"});

/// Whether the hook can only add to the action, rather than prevent or replace its effect.
bool is_additive_hook(Stage stage, const Callee& callee, const Action& action) {
    if (stage == Stage::instead) {
        return !callee.function.ends_with(".any") &&
               std::ranges::count(reply_only_verbs, action.verb()) > 0;
    }
    return stage != Stage::before && stage != Stage::departure;
}

}  // namespace

bool BuilderHooks::call_hook(Stage stage, const Callee& callee, Action& action) {
    Game& game = host_->get_game();
    detail::GameState& state = detail::GameState::from_game(game);
    const Link author = callee.loaded.script.author.value();
    if (detail::get_author_role(game, author.target) == Role::admin) {
        return host_->call_function(callee, action);
    }
    const bool is_author_verb = verbs_->find_author(state.executions.front()->get_verb()) == author;
    const bool is_protected = !is_author_verb && detail::is_protected_action_running(game);
    if (is_protected && !is_additive_hook(stage, callee, action)) {
        return false;
    }
    // `on.turn` runs in the transaction of the command before it, which may have been speech.
    if (!is_protected && state.executions.front()->get_verb() != "turn") {
        return call_within_time_limit(callee, action, true);
    }
    bool is_handled = false;
    try {
        game.transact([&] {
            is_handled =
                call_within_time_limit(callee, action, !is_protected && stage != Stage::turn);
        });
    } catch (const Error& error) {
        state.output_buffer.record_error(error.what());
    }
    return is_handled;
}

bool BuilderHooks::call_within_time_limit(const Callee& callee, Action& action,
                                          bool may_interrupt) {
    if (host_->is_running_script()) {  // The hook shares the caller's budget.
        return host_->call_function(callee, action, may_interrupt);
    }
    const std::uint64_t action_id =
        detail::GameState::from_game(host_->get_game()).executions.front()->get_sender_id();
    if (std::exchange(timed_action_id_, action_id) != action_id) {
        time_used_ = {};
    }
    if (time_used_ >= host_->get_options().time) {
        throw_error(ErrorCode::limit,
                    "{}: builders' hooks exceed the limit of {} ms for one action",
                    printable(callee.loaded.script.file), host_->get_options().time.count());
    }
    const std::chrono::nanoseconds start_time = get_processor_time();
    const ScopeExit charge_time([&] { time_used_ += get_processor_time() - start_time; });
    return host_->call_function(callee, action, may_interrupt);
}

}  // namespace worldtree::lua
