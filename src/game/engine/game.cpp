#include "worldtree/game/game.hpp"

#include <algorithm>
#include <utility>

#include "game/engine/action_execution.hpp"
#include "game/engine/game_state.hpp"
#include "game/engine/respawning.hpp"
#include "game/engine/standard_verbs.hpp"
#include "game/engine/travel.hpp"
#include "game/engine/tree_queries.hpp"
#include "game/engine/turns.hpp"
#include "utilities/errors.hpp"
#include "worldtree/characters.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/start_room.hpp"

namespace worldtree {

Node detail::GameState::get_engine_handle(const Node& node) const {
    const std::optional<Node> handle = game.unrestricted(node);
    if (!handle) {
        throw Error(ErrorCode::gone, "node is destroyed, out of scope or in another tree");
    }
    return *handle;
}

std::vector<Node> detail::GameState::find_observers(const Node& source) const {
    return players.find_observers(
        source, executions.empty() ? std::nullopt : std::optional(executions.front()->get_actor()));
}

Game::Game(Tree& tree, Pace pace) : state_(std::make_unique<detail::GameState>(*this, tree, pace)) {
    for (Verb& verb : verbs::make_standard_verbs()) {
        add_verb(std::move(verb));
    }
    define_timer_handler(detail::respawn_handler, [this](const Node& area, const Timer&) {
        detail::respawn_when_due(state_->tree, state_->players, area.to<Area>());
    });
    define_timer_handler(detail::instance_sweep_handler, [this](const Node& copy, const Timer&) {
        state_->instances.schedule_empty_check(copy);
    });
}

Game::~Game() {
    for (const std::string& name : state_->timer_handlers) {
        tree().define_timer_handler(name, {});
    }
}

Tree& Game::tree() const { return state_->tree; }

std::optional<Node> Game::unrestricted(const Node& node) const {
    if (node.is_restricted()) {
        for (const detail::ActionExecution* execution : state_->executions) {
            const auto match = std::ranges::find(execution->get_participants(), node);
            if (match != execution->get_participants().end()) {
                return match->exists() ? std::optional(*match) : std::nullopt;
            }
        }
    }
    const std::optional<Node> match = node.exists() ? tree().find(node.uuid()) : std::nullopt;
    return match == node ? match : std::nullopt;
}

void Game::start() {
    transact([&] {
        for (const Node& area : detail::collect_nodes_of_kind(tree(), Kind::area)) {
            try {
                detail::start_respawning(tree(), area.to<Area>());
            } catch (const Error& error) {
                state_->output_buffer.record_error(error.what());
            }
        }
    });
}

Node Game::default_player() {
    const Root root = tree().root();
    for (const auto& configured_player : {root.follow("player"), tree().find("@player")}) {
        if (configured_player) {
            return configured_player->to<Actor>();
        }
    }
    return tree().transact([&] {
        const Node room = require_starting_room(tree());
        const auto prototype = find_player_prototype(tree());
        const Node player =
            prototype ? room.spawn(*prototype) : room.add(Kind::actor, "adventurer");
        root.set("player", player.link());
        return player;
    });
}

void Game::join(const Node& actor) {
    const Actor player = state_->get_engine_handle(actor).to<Actor>();
    state_->players.add_player(player);
    detail::InstanceManager::cancel_reservation(player);
}

void Game::leave(const Node& actor) {
    if (const auto player = state_->players.find_player(actor)) {
        state_->players.remove_player(actor);
        transact([&] { state_->instances.evict_actor(player->actor); });
    }
}

void Game::disconnect(const Node& actor) {
    if (const auto player = state_->players.find_player(actor)) {
        state_->players.remove_player(actor);
        state_->instances.reserve_instance(player->actor);
    }
}

std::optional<Node> Game::find_instance_entrance(const Node& actor) const {
    return state_->instances.find_entrance(state_->get_engine_handle(actor));
}

bool Game::is_player(const Node& actor) const { return state_->players.contains(actor); }

void Game::show_introduction(const Node& player) {
    const TemplateArguments arguments{{"title", tree().root().text("title")},
                                      {"intro", tree().root().text("intro")}};
    tell(player, "game.title", arguments, Message::Type::heading);
    tell(player, "game.intro", arguments);
}

void Game::show_room(const Node& player) {
    const auto player_state = state_->players.find_player(player);
    if (player_state && player_state->actor.exists() && !player_state->actor.is_parked()) {
        verbs::describe_room(*this, player_state->actor);
    }
}

Outcome Game::run(const Node& player, std::string_view line) {
    const auto player_state = state_->players.find_player(player);
    if (!player_state) {
        detail::throw_error(ErrorCode::invalid_argument,
                            "Game::run: actor {} is not a player; call join first",
                            in_quotes(player.name()));
    }
    return detail::run_line(*state_, *player_state, line);
}

Outcome Game::perform(const Node& actor, const Command& command) {
    const Node engine_actor = state_->get_engine_handle(actor).to<Actor>();
    const auto perform_command = [&] {
        const bool is_done = detail::perform_programmatic_command(*state_, engine_actor, command);
        return is_done ? Outcome::done : Outcome::refused;
    };
    if (tree().in_transaction()) {
        return perform_command();
    }
    return detail::run_catching_errors(*state_, engine_actor, [&](Outcome& outcome) {
        transact([&] { outcome = perform_command(); });
    });
}

bool Game::send(const Node& actor, const Node& room) {
    const Actor engine_actor = state_->get_engine_handle(actor).to<Actor>();
    const Room destination = state_->get_engine_handle(room).to<Room>();
    bool has_moved = false;
    transact([&] { has_moved = detail::send_to_room(*state_, engine_actor, destination); });
    return has_moved;
}

void Game::advance(Duration duration) { advance_until(duration, {}); }

void Game::advance_until(Duration duration,
                         const std::function<bool(std::string_view source)>& should_stop) {
    state_->timers.advance_clock(duration, should_stop);
}

void Game::set_ending_scope(EndingScope scope) { state_->endings.set_scope(scope); }

void Game::end(std::string_view ending) { state_->endings.end_game(ending); }

std::optional<std::string> Game::ending() const { return state_->endings.get_ending(); }

bool Game::has_ended() const { return state_->endings.has_ended(); }

void Game::tell(const Node& recipient, std::string_view message, const TemplateArguments& arguments,
                Message::Type type) {
    if (const auto player = state_->players.find_player(recipient)) {
        state_->dispatcher.send_message(player->actor, {message, arguments, player->actor, type});
    }
}

void Game::tell_around(const Node& source, std::string_view message,
                       const TemplateArguments& arguments) {
    if (const std::optional<Node> engine_source = unrestricted(source)) {
        state_->dispatcher.send_message(state_->find_observers(*engine_source),
                                        {message, arguments, *engine_source});
    }
}

Output Game::take_output() {
    if (tree().in_transaction()) {
        throw Error(ErrorCode::in_transaction,
                    "Game::take_output: called inside a transaction, which can be rolled back");
    }
    return state_->output_buffer.take_output();
}

void Game::transact(const std::function<void()>& function) {
    detail::GameState& state = *state_;
    const auto checkpoint = state.output_buffer.get_checkpoint();
    tree().transact([&] {
        const bool is_nested = state.is_in_transaction;
        const detail::ScopedAssignment transaction_flag(state.is_in_transaction, true);
        try {
            if (!is_nested) {
                state.endings.reset_finished_players();
            }
            function();
            if (!is_nested) {
                // Deferred to here, so that no room is destroyed while its hook or timer runs.
                state.instances.destroy_empty_instances();
            }
        } catch (...) {
            state.output_buffer.roll_back(checkpoint);
            throw;
        }
    });
}

void Game::define_timer_handler(std::string_view name, TimerHandler handler) {
    if (!handler) {
        return tree().define_timer_handler(name, {});
    }
    tree().define_timer_handler(
        name, [this, handler = std::move(handler)](const Node& node, const Timer& timer) {
            state_->timers.run_handler(node, [&] { handler(node, timer); });
        });
    state_->timer_handlers.emplace(name);
}

void Game::add_verb(Verb verb) { state_->registry.add_verb(std::move(verb)); }

void Game::remove_verb(std::string_view name) { state_->registry.remove_verb(name); }

void Game::understand(std::string_view verb, std::string_view pattern) {
    state_->registry.add_pattern(verb, pattern);
}

std::optional<Verb> Game::find_verb(std::string_view name) const {
    const std::shared_ptr<const Verb> verb = state_->registry.find_verb(name);
    return verb ? std::optional(*verb) : std::nullopt;
}

std::vector<Verb> Game::verbs() const { return state_->registry.get_verbs(); }

const Grammar& Game::grammar() const { return state_->registry.get_grammar(); }

void Game::add_hook(Hook hook) {
    if (hook.owner == Link{}) {
        hook.owner = tree().root().link();
    }
    state_->registry.add_hook(std::move(hook));
}

void Game::add_hooks(Hooks& hooks) { state_->registry.add_hooks(hooks); }

void Game::remove_hooks(const Hooks& hooks) { state_->registry.remove_hooks(hooks); }

void Game::reword(std::string_view key, std::string_view text) {
    state_->dispatcher.catalog[std::string(key)] = std::string(text);
}

const MessageCatalog& Game::get_catalog() const { return state_->dispatcher.catalog; }

}  // namespace worldtree
