#pragma once

#include <string>
#include <string_view>

namespace worldtree {

bool is_utf8(std::string_view text);

/// Escapes `text` for one line of a terminal: control characters, line breaks and invalid UTF-8
/// bytes become escape sequences such as `\n` and `\x1b`.
std::string printable(std::string_view text);

/// `text` in double quotes for a message: escaped by `printable`, and truncated if it is long.
std::string in_quotes(std::string_view text);

}  // namespace worldtree
