#pragma once

#include <filesystem>
#include <functional>

#include "worldtree/world_files.hpp"

namespace worldtree::yaml {

/// Like `build_world`, but stores no merge base.
BuiltWorld build_source(const std::filesystem::path& source);

/// Calls `create_node` with a temporary parent that can contain `kind`, and parks the result.
Node create_parked(Tree& tree, Kind kind, const std::function<Node(const Node&)>& create_node);

}  // namespace worldtree::yaml
