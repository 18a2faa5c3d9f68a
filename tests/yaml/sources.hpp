#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/support.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::test {

/// Builds a world from a file that contains `text`.
Tree build_from_text(std::string_view text);

/// The errors in a source, each as `FILE:LINE:COLUMN: TEXT`, with paths relative to `directory`.
Lines collect_errors(const TemporaryDirectory& directory);
/// The same for one file, without its name.
Lines collect_errors(std::string_view text);

/// Replaces the first `old_text` in `text`, which must contain it.
std::string replace_first(std::string text, std::string_view old_text, std::string_view new_text);

/// The first difference between `left` and `right`, ignoring UUIDs, or "". Parked subtrees must
/// have different names. It uses only the public API, and shares no code with export.
std::string find_difference(const Tree& left, const Tree& right);

/// The contents of every file below `directory`, by relative path.
std::map<std::string, std::string> read_files(const std::filesystem::path& directory);

}  // namespace worldtree::test
