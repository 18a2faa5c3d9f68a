#pragma once

#include <boost/core/noncopyable.hpp>
#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/game/game.hpp"
#include "worldtree/net/role.hpp"
#include "worldtree/script.hpp"

// The server-only verbs, except those that manage accounts.
namespace worldtree::net {

struct OnlinePlayer {
    Node character;    ///< An engine handle.
    std::string name;  ///< The account name, which no script or builder can change.
    Role role = Role::player;
    std::chrono::seconds idle_time{};
};

/// The server interface for verbs. Node arguments may be restricted or unrestricted handles.
class ServerContext : boost::noncopyable {
public:
    virtual ~ServerContext() = default;

    /// Returns `player` for an actor without an account. For use in guards, a builder's character
    /// has the tag `builder`, and an admin's also `admin`; the tags themselves grant nothing.
    [[nodiscard]] virtual Role get_role(const Node& actor) const = 0;
    /// Whether `node` is the character of an account, online or parked.
    [[nodiscard]] virtual bool is_character(const Node& node) const = 0;
    /// Sorted by name.
    [[nodiscard]] virtual std::vector<OnlinePlayer> list_online_players() const = 0;

    /// See `Scripts::install`.
    virtual void install_script(const Node& node, const Script& script) = 0;
    /// Call it after copying or destroying a script. When the command ends, the world's scripts are
    /// reloaded, and new diagnostics are sent to the builder.
    virtual void mark_scripts_changed() = 0;
};

/// Adds `who`, `tell`, `shout` and the builder verbs. `server` must be valid while `game` runs.
void add_commands(Game& game, ServerContext& server);

/// Adds `who`, `tell` and `shout`.
void add_chat_commands(Game& game, const ServerContext& server);

/// Removes and returns the first word of `text`, or its leading string in straight or curly double
/// quotes, without the quotes. Also removes the spaces that follow.
std::string_view consume_word(std::string_view& text);

/// Returns the player called `name`, compared by `fold_text`, or null.
const OnlinePlayer* find_player(std::span<const OnlinePlayer> players, std::string_view name);

}  // namespace worldtree::net
