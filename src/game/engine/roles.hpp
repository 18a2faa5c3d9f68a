#pragma once

#include <optional>
#include <string_view>

#include "worldtree/game/builder_rights.hpp"

// Which nodes are characters, and which commands builders cannot interfere with.
namespace worldtree::detail {

/// The role of the character with `uuid`, which may be destroyed. `nullopt` for any other node.
[[nodiscard]] std::optional<Role> find_character_role(const Game& game, const Uuid& uuid);

/// The current role of a script's author. `Role::player` if it may no longer build.
[[nodiscard]] Role get_author_role(const Game& game, const Uuid& author);

/// Whether `tag` on `node` marks the role of an account's character.
[[nodiscard]] bool is_role_tag(const Game& game, const Node& node, std::string_view tag);

/// Whether `verb` relays text that a player typed.
[[nodiscard]] bool is_speech_verb(std::string_view verb);

/// Whether the message `key` belongs to a speech verb, as `say.done` does.
[[nodiscard]] bool is_speech_message(std::string_view key);

/// Whether an action of an admin, or a character's speech, is in progress.
[[nodiscard]] bool is_protected_action_running(const Game& game);

}  // namespace worldtree::detail
