#include "game/engine/turns.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>
#include <variant>

#include "game/engine/action_execution.hpp"
#include "game/engine/change_policy.hpp"
#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {
namespace {

Duration get_turn_duration(const Tree& tree) {
    constexpr double default_seconds = 10;
    constexpr double max_seconds = 365.0 * 24 * 60 * 60;
    const double seconds = tree.root().number("turn_seconds", default_seconds);
    if (seconds < 0 || seconds > max_seconds) {
        throw_error(ErrorCode::invalid_argument, "turn_seconds must be from 0 to {}, got {}",
                    max_seconds, seconds);
    }
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

Outcome reject_command(const GameState& state, const Node& actor, std::string_view key) {
    state.dispatcher.send_message(actor, {key, {}, actor, Message::Type::refusal});
    return Outcome::refused;
}

Outcome run_turn(GameState& state, const Node& player, const Command& command) {
    if (state.game.has_ended()) {
        return reject_command(state, player, "game.ended");
    }
    if (state.pace == Pace::turns) {
        constexpr std::int64_t max_turn_count = std::numeric_limits<std::int64_t>::max() - 1;
        player.set("turns", std::min(player.integer("turns"), max_turn_count) + 1);
    }
    const Outcome outcome = ActionExecution::perform_command(state, player, command);
    if (!state.game.has_ended()) {
        ActionExecution::run_turn_hooks(state, player);
    }
    if (!state.game.has_ended() && state.pace == Pace::turns) {
        state.game.advance(get_turn_duration(state.tree));
    }
    return outcome;
}

void run_command(GameState& state, const Node& player, const Command& command, Outcome& outcome) {
    const VerbKind kind = state.registry.get_verb(command.verb)->kind;
    if (kind != VerbKind::host) {
        return state.game.transact([&] {
            outcome = kind == VerbKind::in_world
                          ? run_turn(state, player, command)
                          : ActionExecution::perform_command(state, player, command);
        });
    }
    if (state.tree.in_transaction()) {
        throw_error(ErrorCode::in_transaction, "{} cannot run inside a transaction",
                    in_quotes(command.verb));
    }
    outcome = ActionExecution::perform_command(state, player, command);
}

/// Runs the next command on the line of `player`. Returns false at the end of the line.
/// `new_line` is the entire line for its first command, and empty for the later ones.
bool run_next_command(GameState& state, PlayerState& player, std::string_view new_line,
                      Outcome& outcome) {
    const Node& actor = player.actor;
    const auto parse_next = [&](std::string_view excluded_verb) {
        return player.parser.next(state.registry.get_grammar(), [&](std::string_view name) {
            return name != excluded_verb && is_available(*state.registry.get_verb(name), actor);
        });
    };
    auto parser_output = parse_next({});
    if (const Command* command = parser_output ? std::get_if<Command>(&*parser_output) : nullptr;
        command != nullptr && !new_line.empty() &&
        is_reserved_command_hidden(state.game, actor, new_line, *command)) {
        player.parser.feed(new_line);
        parser_output = parse_next("go");
    }
    if (!parser_output) {
        return false;
    }
    if (const auto* reply = std::get_if<ParserReply>(&*parser_output)) {
        state.dispatcher.send_message(
            actor, {reply->phrase.key, reply->phrase.arguments, actor,
                    reply->is_question ? Message::Type::question : Message::Type::refusal});
        outcome = Outcome::refused;
    } else {
        run_command(state, actor, std::get<Command>(*parser_output), outcome);
    }
    return true;
}

}  // namespace

Outcome run_line(GameState& state, PlayerState& player, std::string_view line) {
    const auto is_playing = [&] {
        return state.players.contains(player.actor) && player.actor.exists() &&
               !player.actor.is_parked();
    };
    if (!is_playing()) {
        return reject_command(state, player.actor, "game.absent");
    }
    return run_catching_errors(state, player.actor, [&](Outcome& outcome) {
        player.parser.feed(line);
        std::string_view new_line = line;
        outcome = Outcome::done;
        state.endings.reset_finished_players();
        while (outcome == Outcome::done && is_playing() && !state.endings.has_finished_players() &&
               run_next_command(state, player, std::exchange(new_line, {}), outcome)) {
        }
    });
}

bool perform_programmatic_command(GameState& state, const Node& actor, const Command& command,
                                  bool is_implicit) {
    const std::shared_ptr<const Verb> verb = state.registry.get_verb(command.verb);
    if (verb->kind == VerbKind::host) {
        throw_error(ErrorCode::denied, "host verb {} must be typed by a player",
                    in_quotes(command.verb));
    }
    Outcome outcome = Outcome::refused;
    state.game.transact([&] {
        if (actor.exists()) {
            outcome = is_available(*verb, actor)
                          ? ActionExecution::perform_command(state, actor, command, is_implicit)
                          : reject_command(state, actor, "game.unavailable");
        }
    });
    return outcome == Outcome::done;
}

Outcome run_catching_errors(GameState& state, const Node& actor,
                            const std::function<void(Outcome&)>& function) {
    Outcome outcome = Outcome::failed;
    try {
        function(outcome);
        return outcome;
    } catch (const std::exception& failure) {
        state.output_buffer.record_error(failure.what());
        const auto* error = dynamic_cast<const Error*>(&failure);
        if (error != nullptr && error->code() == ErrorCode::listener_failed) {
            return outcome;  // The change was committed.
        }
    }
    reject_command(state, actor, "game.failed");
    return Outcome::failed;
}

}  // namespace worldtree::detail
