#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/commands/commands.hpp"
#include "server/sessions/character_manager.hpp"
#include "server/sessions/output_queue.hpp"
#include "worldtree/game/builder_rights.hpp"
#include "worldtree/net/accounts.hpp"

namespace worldtree::net {

/// Binds sessions to characters, and routes the game's messages to the sessions.
class PlayerManager {
public:
    /// Parks the single-player actor, and the characters that a crash has left in the world.
    PlayerManager(Game& game, Accounts& accounts, OutputQueue& output_queue, Runtime& runtime,
                  std::string_view start_reference);

    /// Logs `session` in, and stores `account` if it is new or had no character. Closes any
    /// previous session of the account. If it throws, nothing has changed.
    void enter_world(ClientSession& session, Account account);
    /// Parks the character of `session`, if any, sends `message`, and closes the session.
    void disconnect_session(ClientSession& session, std::string_view message);
    /// Parks all characters without messages, and restores the single-player actor.
    void park_all_characters();

    void run_command(ClientSession& session, std::string_view line);
    /// Moves the game's messages to the output queue, and its errors to the log.
    void collect_output();
    void set_role(Account account, Role role);

    [[nodiscard]] ClientSession* find_session(const Uuid& character) const;
    [[nodiscard]] Role get_role(const Node& actor) const;
    [[nodiscard]] bool is_character(const Node& node) const;
    [[nodiscard]] std::vector<OnlinePlayer> list_online_players() const;

private:
    void leave_world(ClientSession& session);
    void deactivate_character(const Node& character);
    Node detach_character(ClientSession& session);

    Game& game_;
    Accounts& accounts_;
    OutputQueue& output_queue_;
    Runtime& runtime_;
    CharacterManager characters_;
    std::unordered_map<Uuid, Role> roles_;  // By character UUID, for every account.
    Subscription role_lookup_ = set_role_lookup(game_, [this](const Uuid& character) {
        const auto entry = roles_.find(character);
        return entry == roles_.end() ? std::nullopt : std::optional(entry->second);
    });
    std::unordered_map<Uuid, ClientSession*> online_sessions_;
};

}  // namespace worldtree::net
