#pragma once

#include <vector>

#include "worldtree/game/action.hpp"
#include "worldtree/game/wording.hpp"
#include "worldtree/node.hpp"

// The interface between `Game` and the standard actions.
namespace worldtree::verbs {

[[nodiscard]] std::vector<Verb> make_standard_verbs();

/// The templates of their messages, including `go.leaves` and `go.arrives` for `Action::go`.
[[nodiscard]] MessageCatalog make_standard_catalog();

/// Sends the output of `look` to `player`, which is an engine handle.
void describe_room(Game& game, const Node& player);

/// The message for a denying `verdict`. `obstacle` is the node that blocks the action.
[[nodiscard]] UnformattedMessage make_denial_message(const Verdict& verdict, const Node& obstacle,
                                                     const Node& actor);

}  // namespace worldtree::verbs
