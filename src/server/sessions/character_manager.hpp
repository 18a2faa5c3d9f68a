#pragma once

#include <optional>
#include <string_view>

#include "worldtree/game/game.hpp"
#include "worldtree/net/role.hpp"

namespace worldtree::net {

/// Creates, parks and unparks the characters of accounts.
class CharacterManager {
public:
    /// `start_reference` names a room, or is empty. Throws `Error` if there is no starting room.
    CharacterManager(Game& game, std::string_view start_reference);

    /// Creates a character in the starting room. See `create_character`.
    [[nodiscard]] Node create_at_start(std::string_view name) const;
    /// Unparks `character` into its last room. If that no longer exists, uses the entrance of the
    /// instanced area that contained it, or else the starting room.
    void unpark_to_last_room(const Node& character) const;
    /// Sets the tags of `role` on `character` and, for a builder or admin, guards to protect them.
    static void apply_role(const Node& character, Role role);

private:
    [[nodiscard]] Node get_start_room() const;

    Game& game_;
    Tree& tree_;
    std::optional<Node> configured_start_;
};

}  // namespace worldtree::net
