#include "server/sessions/player_manager.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "worldtree/characters.hpp"
#include "worldtree/world/start_room.hpp"

namespace worldtree::net {

PlayerManager::PlayerManager(Game& game, Accounts& accounts, OutputQueue& output_queue,
                             Runtime& runtime, std::string_view start_reference)
    : game_(game),
      accounts_(accounts),
      output_queue_(output_queue),
      runtime_(runtime),
      characters_(game, start_reference) {
    game.reword("connect.others", "[The actor] has entered the game.");
    game.reword("disconnect.others", "[The actor] has left the game.");
    if (const std::optional<Node> single_player_actor = find_player_actor(game.tree())) {
        park_character(*single_player_actor);
    }
    for (const Account& account : accounts.all()) {
        if (const std::optional<Node> character = game.tree().find(account.character)) {
            roles_.emplace(account.character, account.role);
            CharacterManager::apply_role(*character, account.role);
            pin_inherited_properties(*character);
            if (character->parent()) {
                game.join(*character);
                deactivate_character(*character);
            }
        }
    }
}

void PlayerManager::enter_world(ClientSession& session, Account account) {
    ClientSession* const previous_session = find_session(account.character);
    const std::optional<Node> existing_character = game_.tree().find(account.character);
    const bool is_new = !existing_character;
    const Node character = game_.tree().transact([&] {
        const Node actor =
            existing_character ? *existing_character : characters_.create_at_start(account.name);
        characters_.unpark_to_last_room(actor);
        CharacterManager::apply_role(actor, account.role);
        return actor;
    });
    if (is_new) {
        account.character = character.uuid();
        accounts_.put(account);
    }
    if (previous_session != nullptr) {
        if (const Node previous_character = detach_character(*previous_session);
            previous_character != character) {
            deactivate_character(previous_character);
        }
        disconnect_session(*previous_session,
                           "You have logged in from somewhere else, so this connection is closed.");
    }
    session.account = account.name;
    session.character = character;
    session.character_uuid = account.character;
    roles_.insert_or_assign(account.character, account.role);
    online_sessions_.emplace(account.character, &session);
    game_.join(character);
    runtime_.write_log(fmt::format("{}: {} logged in{}", session.peer, account.name,
                                   is_new ? ", with a new character" : ""));

    if (is_new) {
        game_.show_introduction(character);
    }
    game_.show_room(character);
    if (previous_session == nullptr || is_new) {
        game_.tell_around(character, "connect.others", {{"actor", character}});
    }
    collect_output();
}

void PlayerManager::disconnect_session(ClientSession& session, std::string_view message) {
    if (!message.empty()) {
        output_queue_.add_text(session, std::string(message));
    }
    leave_world(session);
    output_queue_.close_session(session);
}

void PlayerManager::park_all_characters() {
    while (!online_sessions_.empty()) {
        deactivate_character(detach_character(*online_sessions_.begin()->second));
    }
    restore_default_player(game_.tree());
}

void PlayerManager::run_command(ClientSession& session, std::string_view line) {
    const Node character = session.character.value();
    if (!character.exists()) {
        return disconnect_session(
            session, "Your character no longer exists. Log in again to get a new one.");
    }
    characters_.unpark_to_last_room(character);  // An ancestor may have been parked.
    game_.run(character, line);
    collect_output();
}

void PlayerManager::collect_output() {
    Output output = game_.take_output();
    for (Message& message : output.messages) {
        if (ClientSession* const session = find_session(message.recipient)) {
            output_queue_.add_text(*session, std::move(message.text), message.type);
        }
    }
    for (const std::string& error : output.faults) {
        runtime_.write_log(error);
    }
}

void PlayerManager::set_role(Account account, Role role) {
    account.role = role;
    accounts_.put(account);
    if (const std::optional<Node> character = game_.tree().find(account.character)) {
        roles_.insert_or_assign(account.character, role);
        CharacterManager::apply_role(*character, role);
    }
}

ClientSession* PlayerManager::find_session(const Uuid& character) const {
    const auto entry = online_sessions_.find(character);
    return entry == online_sessions_.end() ? nullptr : entry->second;
}

Role PlayerManager::get_role(const Node& actor) const {
    const std::optional<Node> node = game_.unrestricted(actor);
    const auto entry = node ? roles_.find(node->uuid()) : roles_.end();
    return entry == roles_.end() ? Role::player : entry->second;
}

bool PlayerManager::is_character(const Node& node) const {
    const std::optional<Node> unrestricted_node = game_.unrestricted(node);
    return unrestricted_node && roles_.contains(unrestricted_node->uuid());
}

std::vector<OnlinePlayer> PlayerManager::list_online_players() const {
    const Time now = runtime_.now();
    std::vector<OnlinePlayer> players;
    for (const auto& [uuid, session] : online_sessions_) {
        if (const std::optional<Node> character = game_.tree().find(uuid)) {
            players.push_back({*character, session->account, roles_.at(uuid),
                               std::chrono::floor<std::chrono::seconds>(now - session->active_at)});
        }
    }
    std::ranges::sort(players, {}, &OnlinePlayer::name);
    return players;
}

void PlayerManager::leave_world(ClientSession& session) {
    if (!session.is_playing()) {
        return;
    }
    runtime_.write_log(fmt::format("{}: {} left", session.peer, session.account));
    const Node character = detach_character(session);
    if (character.exists()) {
        game_.tell_around(character, "disconnect.others", {{"actor", character}});
    }
    deactivate_character(character);
    collect_output();
}

void PlayerManager::deactivate_character(const Node& character) {
    game_.disconnect(character);  // First, since it reserves the instanced area around it.
    if (character.exists()) {
        park_character(character);
    }
}

Node PlayerManager::detach_character(ClientSession& session) {
    const Node character = session.character.value();
    online_sessions_.erase(session.character_uuid);
    session.account.clear();
    session.character.reset();
    return character;
}

}  // namespace worldtree::net
