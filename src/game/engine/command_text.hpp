#pragma once

#include "worldtree/game/action.hpp"

namespace worldtree::detail {

/// Resolves the text of a `command` that has no noun as the parser would for `actor`, where the
/// grammar of `verb` takes a direction or a noun but no text: `go` with "n", `take` with "lamp".
/// Leaves `command` unchanged if nothing matches.
void resolve_command_text(const Verb& verb, const Node& actor, Command& command);

}  // namespace worldtree::detail
