#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace worldtree::circle {

enum class DirectoryLayout : std::uint8_t {
    indexed,    ///< `wld/index` and `wld/7.wld`, the engines' layout.
    unindexed,  ///< The same subdirectories, with no index in `zon` or `wld`.
    flat,       ///< `7.zon` and `7.wld` in one directory, as for a shared zone.
};

struct WorldDirectory {
    std::filesystem::path path;
    DirectoryLayout layout;
};

/// The world in or below `directory`. Throws `ErrorCode::file_missing` if there is none.
WorldDirectory find_world_directory(const std::filesystem::path& directory);

/// The files in `directory` whose extension is `kind` in any letter case, in numeric order. Hidden
/// files are skipped.
std::vector<std::filesystem::path> list_files_of_kind(const std::filesystem::path& directory,
                                                      std::string_view kind);

}  // namespace worldtree::circle
