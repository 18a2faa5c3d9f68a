#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

// Recovery of a damaged file. Part of `worldtree::storage`.
namespace worldtree {

struct RecoveryReport {
    std::size_t node_count = 0;  ///< In the output, as `Tree::size` counts them.
    /// One line for each row, cell, range of rows or log that was omitted, and for each orphan.
    std::vector<std::string> losses;
};

/// Writes every readable node, prototype, record and private record of `file` to the new file
/// `output`, which `Store::verify` accepts. Orphans move to an area with the tag `recovered`.
/// Never modifies `file` or its logs. No `Store` may have `file` open.
///
/// Throws `Error` and creates nothing if `output` exists, or if `file` is foreign, is newer, has no
/// readable node or changes during the call.
RecoveryReport recover_world(const std::filesystem::path& file,
                             const std::filesystem::path& output);

}  // namespace worldtree
