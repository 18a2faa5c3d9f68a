#include "game/engine/roles.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "game/engine/action_execution.hpp"
#include "game/engine/game_state.hpp"

namespace worldtree {

std::string_view to_string(Role role) {
    constexpr std::array<std::string_view, 3> role_names{"player", "builder", "admin"};
    return role_names.at(static_cast<std::size_t>(role));
}

std::optional<Role> parse_role(std::string_view name) {
    for (const Role role : {Role::player, Role::builder, Role::admin}) {
        if (name == to_string(role)) {
            return role;
        }
    }
    return std::nullopt;
}

Subscription set_role_lookup(Game& game, RoleLookup lookup) {
    auto shared_lookup = std::make_shared<const RoleLookup>(std::move(lookup));
    detail::GameState& state = detail::GameState::from_game(game);
    state.registry.role_lookup = shared_lookup;
    state.dispatcher.speech_protection = shared_lookup;
    return Subscription(std::move(shared_lookup));
}

namespace detail {
namespace {

/// The role that a server recorded in the tags of `node`.
std::optional<Role> find_tagged_role(const std::optional<Node>& node) {
    if (!node || node->kind() != Kind::actor || !node->has_tag(to_string(Role::player))) {
        return std::nullopt;
    }
    if (node->has_tag(to_string(Role::admin))) {
        return Role::admin;
    }
    return node->has_tag(to_string(Role::builder)) ? Role::builder : Role::player;
}

}  // namespace

std::optional<Role> find_character_role(const Game& game, const Uuid& uuid) {
    const GameState& state = GameState::from_game(game);
    if (const auto lookup = state.registry.role_lookup.lock()) {
        return (*lookup)(uuid);
    }
    const std::optional<Node> node = state.tree.find(uuid);
    if (const std::optional<Role> role = find_tagged_role(node)) {
        return role;
    }
    const bool is_player =
        node ? state.players.contains(*node)
             : std::ranges::any_of(state.players.get_players(), [&](const Node& player) {
                   return state.players.find_player(player)->uuid == uuid;
               });
    return is_player ? std::optional(Role::player) : std::nullopt;
}

Role get_author_role(const Game& game, const Uuid& author) {
    if (const auto lookup = GameState::from_game(game).registry.role_lookup.lock()) {
        return (*lookup)(author).value_or(Role::player);
    }
    return find_tagged_role(game.tree().find(author)).value_or(Role::builder);
}

bool is_role_tag(const Game& game, const Node& node, std::string_view tag) {
    const std::optional<Role> role = parse_role(tag);
    if (!role) {
        return false;
    }
    if (const auto lookup = GameState::from_game(game).registry.role_lookup.lock()) {
        return (*lookup)(node.uuid()).has_value();
    }
    return role != Role::player && find_tagged_role(node).has_value();
}

bool is_speech_verb(std::string_view verb) {
    return verb == "say" || verb == "emote" || verb == "shout" || verb == "tell";
}

bool is_speech_message(std::string_view key) {
    const std::size_t dot = key.find('.');
    return dot != std::string_view::npos && is_speech_verb(key.substr(0, dot));
}

bool is_protected_action_running(const Game& game) {
    const auto is_protected = [&](const ActionExecution* execution) {
        const Node& actor = execution->get_actor();
        const auto role = actor.exists() ? find_character_role(game, actor.uuid()) : std::nullopt;
        return role == Role::admin || (role && is_speech_verb(execution->get_verb()));
    };
    return std::ranges::any_of(GameState::from_game(game).executions, is_protected);
}

}  // namespace detail
}  // namespace worldtree
