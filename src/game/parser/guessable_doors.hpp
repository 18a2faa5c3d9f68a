#pragma once

#include <optional>

#include "worldtree/game/parser.hpp"
#include "worldtree/loan.hpp"

namespace worldtree {
class Tree;
}

// Hidden exits with the trait `guessable`, which door verbs find by keyword. All handles here are
// engine handles.
namespace worldtree::detail {

/// Whether `exit` is such a door, is not concealed from `actor`, and is in a room that it reaches.
[[nodiscard]] bool is_guessable_door(const Node& exit, const Node& actor);

/// Grants `actor` reach to `noun` if that is a guessable door, so that an action can use it.
[[nodiscard]] std::optional<Loan> grant_guessable_door_access(Tree& tree, const Node& actor,
                                                              const std::optional<Noun>& noun);

}  // namespace worldtree::detail
