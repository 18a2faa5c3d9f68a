#pragma once

#include <string>
#include <string_view>

#include "worldtree/markup.hpp"

namespace worldtree::markup {

bool is_colour(std::string_view name);

/// Returns the escape sequence that switches a terminal from its default style to `style`.
std::string format_ansi_code(const TextStyle& style, ColourDepth depth);

}  // namespace worldtree::markup
