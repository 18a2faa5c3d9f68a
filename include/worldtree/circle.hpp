#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "worldtree/tree.hpp"

// The import of CircleMUD 3.0, 3.1 and tbaMUD worlds. Part of `worldtree::content`.
namespace worldtree {

struct CircleOptions {
    std::string encoding = "UTF-8";  ///< The iconv name of the encoding of every file.
};

/// A recoverable error in a world's files, and how the import handled it.
struct CircleWarning {
    std::filesystem::path file;
    std::size_t line = 0;
    std::string message;
};

/// `FILE:LINE: MESSAGE`, safe to print on a terminal.
std::string to_string(const CircleWarning& warning);

/// Counts of what an import created and omitted.
struct CircleSummary {
    std::string format;  ///< "CircleMUD" or "tbaMUD".
    std::size_t areas = 0;
    std::size_t rooms = 0;
    std::size_t exits = 0;
    std::size_t object_prototypes = 0;
    std::size_t mobile_prototypes = 0;
    std::size_t respawn_rules = 0;
    std::size_t creatures = 0;  ///< Spawned by running the rules once, as are `objects`.
    std::size_t objects = 0;

    // Stored as data, and not executed.
    std::size_t shops = 0;
    std::size_t triggers = 0;
    std::size_t quests = 0;

    /// Omitted items, counted by category, such as "keys that name no object".
    std::map<std::string, std::size_t> left_out;
    std::vector<CircleWarning> warnings;  ///< In order of file and line.
};

/// Adds the world in `directory` to `tree` as a new realm, and runs its respawn rules once.
/// `directory` contains the subdirectories `zon` and `wld`, or a `world` or `lib/world` that does,
/// or files such as `7.zon` and `7.wld`.
///
/// Atomic: a malformed room, object, mobile or zone, or text that is invalid in `options.encoding`,
/// throws an `Error` with the file and line. Deterministic except for the UUIDs.
CircleSummary import_circle(Tree& tree, const std::filesystem::path& directory,
                            const CircleOptions& options = {});

}  // namespace worldtree
