#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "yaml/merge/merge_base.hpp"

// Detects an update from a part of the world's source, or from the source of another world.
namespace worldtree::yaml {

/// The sorted names, without directories, of the files of `source`.
std::vector<std::string> list_source_names(const std::filesystem::path& source);
/// Stores `names` in the root, for the next `find_source_mismatch`. A single name is not stored.
void store_source_names(const Tree& tree, const std::vector<std::string>& names);

/// Why removing `dropped`, a subset of `merge_base`, is unlikely to be an intended edit of the
/// source that now has the files `source_names`. Nullopt for an ordinary edit.
std::optional<std::string> find_source_mismatch(const Tree& world,
                                                const std::vector<MergeBaseEntry>& merge_base,
                                                const std::vector<MergeBaseEntry>& dropped,
                                                const std::vector<std::string>& source_names);

}  // namespace worldtree::yaml
