#pragma once

#include <optional>
#include <string_view>

#include "worldtree/tree.hpp"

// Isolates players' characters from the definition of new characters. Part of
// `worldtree::content`. Every function takes engine handles.
namespace worldtree {

/// The prototype `player`, if it spawns actors.
[[nodiscard]] std::optional<Prototype> find_player_prototype(const Tree& tree);

/// Stores on `character` each property that it inherits, so that a later change to its prototype
/// does not alter that value. Properties that the prototype gains later are still inherited.
void pin_inherited_properties(const Node& character);

/// Parks `character`, and records the room that it was in.
void park_character(const Node& character);
/// The room that `park_character` recorded, if it is still in the world.
[[nodiscard]] std::optional<Node> find_last_room(const Node& character);
/// Moves a character that `park_character` parked to `room`.
void unpark_character(const Node& character, const Node& room);
/// Unparks the default player, if a server parked it. A killed server leaves it parked.
void restore_default_player(const Tree& tree);

/// Call it before the default player changes. If a server would copy that actor for new
/// characters, this parks a copy of it in its initial state, once.
void preserve_character_template(Tree& tree);

/// The parked copy from `preserve_character_template`. `update_world` syncs it with the source.
[[nodiscard]] std::optional<Node> find_character_template(const Tree& tree);

/// Makes the parked `actor` the character template, and destroys the previous one.
void set_character_template(Tree& tree, const Node& actor);

/// Adds an actor in its initial state to `room`: an instance of the player prototype, or else a
/// copy of the character template or of the default player, or else an empty actor.
Node create_character(Tree& tree, const Node& room, std::string_view name);

}  // namespace worldtree
