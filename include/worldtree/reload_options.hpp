#pragma once

#include <string_view>

#include "worldtree/world_files.hpp"

namespace worldtree {

/// Parses the arguments of the in-game `reload` command, such as `--prefer source`. Throws
/// `ErrorCode::invalid_argument` for an unknown option or value. Part of `worldtree::content`.
[[nodiscard]] UpdateOptions parse_reload_options(std::string_view arguments);

}  // namespace worldtree
