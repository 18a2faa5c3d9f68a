#pragma once

#include <string>
#include <vector>

#include "worldtree/game/wording.hpp"

namespace worldtree::language {

/// The entries of `list_of`: one per distinct name in `nodes`, in order of first occurrence.
[[nodiscard]] std::vector<std::string> format_counted_names(const std::vector<Node>& nodes,
                                                            Article article);

}  // namespace worldtree::language
