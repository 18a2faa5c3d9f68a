#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace worldtree::yaml {

/// Throws if `file` cannot be read.
std::string read_file(const std::filesystem::path& file);

/// The files of a source, in the order in which they are read. Throws if there are none.
std::vector<std::filesystem::path> list_source_files(const std::filesystem::path& source);

}  // namespace worldtree::yaml
