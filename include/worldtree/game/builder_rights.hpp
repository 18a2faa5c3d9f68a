#pragma once

#include <functional>
#include <optional>

#include "worldtree/change.hpp"
#include "worldtree/game/role.hpp"

// Write permissions of builders, for commands and scripts. Part of `worldtree::game`.
namespace worldtree {

class Game;

/// Returns the role of the account that owns `character`, or `nullopt` for any other node.
using RoleLookup = std::function<std::optional<Role>(const Uuid& character)>;

/// Uses `lookup` for characters and roles until the result is destroyed. Without a lookup, the
/// characters are the game's players and the actors with the tag `player`, and roles are tags.
[[nodiscard]] Subscription set_role_lookup(Game& game, RoleLookup lookup);

/// Runs `function` as one transaction. Throws `ErrorCode::denied` and rolls back if it made a
/// change that the role of `builder` does not permit. Hooks that it triggers keep their own rights.
void run_builder_command(Game& game, const Node& builder, const std::function<void()>& function);

/// Throws `ErrorCode::denied` if `run_builder_command` would reject a change to `node` because it
/// is a character or belongs to one. Takes engine handles.
void check_builder_can_change(const Game& game, const Node& builder, const Node& node);

}  // namespace worldtree
