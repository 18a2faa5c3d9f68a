#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "worldtree/tree.hpp"

// The JSON forms that saved files and the command line share. Part of `worldtree::storage`.
namespace worldtree {

/// Appends `value` as JSON. A link is `{"link": UUID}`, none is `null`, and a real always has a
/// point or an exponent, so that it reads back as a real.
void append_json(std::string& out, const Value& value);

/// Appends UTF-8 `text` as a JSON string.
void append_json_text(std::string& out, std::string_view text);

/// Returns `nullopt` if `text` is not JSON. Throws for JSON that `Value` cannot represent: `null`,
/// an object that is not a link, or a number out of range.
std::optional<Value> parse_json_value(std::string_view text);

/// Writes all saved state that the nodes' records omit, one JSON object per line: the clock, the
/// random state, prototypes, overrides and masks, guards, modifiers, timers and so on. Equal worlds
/// produce equal text, regardless of their history.
void write_saved_state(std::ostream& out, const Tree& tree);

}  // namespace worldtree
