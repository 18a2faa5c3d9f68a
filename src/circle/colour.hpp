#pragma once

#include <string>
#include <string_view>

#include "circle/records.hpp"

namespace worldtree::circle {

/// Converts `text` to the markup of `markup.hpp`. Only `Dialect::tba` has colour codes.
std::string to_markup(std::string_view text, Dialect dialect, ImportReport& report);

}  // namespace worldtree::circle
