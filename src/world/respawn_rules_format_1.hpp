#pragma once

#include "worldtree/respawn.hpp"

namespace worldtree::detail {

/// Converts the positional list in which storage format 1 holds respawn rules. Throws `Error` if
/// `stored_value` has another shape.
RespawnRules convert_format_1_respawn_rules(const Value& stored_value);

}  // namespace worldtree::detail
