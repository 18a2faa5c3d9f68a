#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/tree.hpp"

// Worlds as YAML text, in the format of docs/world-files.md. Part of `worldtree::content`.
// A source is one file, or a directory and every `.yaml` and `.yml` file below it.
namespace worldtree {

/// A source that exceeds one of these is rejected.
namespace limits {
inline constexpr std::size_t source_file_bytes = std::size_t{1} << 30U;
inline constexpr std::size_t source_depth = 128;          ///< Nesting of lists and mappings.
inline constexpr std::size_t aliased_values = 1'000'000;  ///< Repeated by aliases, in all files.
/// Created by `count`, by the contents of prototypes, and to leave gaps before a `child_id`.
inline constexpr std::size_t unlisted_nodes = 1'000'000;
}  // namespace limits

/// A diagnostic for one location in a source. `line` and `column` are 1-based, in characters.
struct SourceMessage {
    std::filesystem::path file;
    std::size_t line = 0;
    std::size_t column = 0;
    std::string text;
};

/// `rooms/cellar.yaml:14:12: TEXT`.
std::string to_string(const SourceMessage& message);

/// All the errors in a source, sorted by location. `what()` has one on each line.
class SourceError : public Error {
public:
    explicit SourceError(std::vector<SourceMessage> errors);

    [[nodiscard]] const std::vector<SourceMessage>& diagnostics() const { return *diagnostics_; }

private:
    std::shared_ptr<const std::vector<SourceMessage>> diagnostics_;
};

struct BuiltWorld {
    Tree tree;
    std::vector<SourceMessage> warnings;
};

/// Builds the world that `source` describes. Its root stores the merge base for `update_world`.
/// Throws `SourceError` for errors in the files, and `Error` if they cannot be read.
[[nodiscard]] BuiltWorld build_world(const std::filesystem::path& source);

/// The resolution of a conflict between a change in the source and a change in play.
enum class Prefer : std::uint8_t {
    neither,  ///< Keeps the world's value; the next update reports the conflict again.
    world,    ///< Keeps the world's value and marks the conflict resolved.
    source,   ///< Applies the source, but destroys nothing that a player holds or occupies.
};

struct UpdateOptions {
    Prefer prefer = Prefer::neither;
    bool dry_run = false;  ///< Returns the report without changing the tree.
    /// Apply a source that would otherwise cause a `SourceMismatchError`.
    bool allow_removals = false;
};

/// An update would remove so many nodes that its source is probably partial or of another world.
class SourceMismatchError : public Error {
public:
    explicit SourceMismatchError(const std::string& message)
        : Error(ErrorCode::conflict, message) {}
};

/// One line of an update's plan.
struct UpdateStep {
    enum class Type : std::uint8_t { add, change, remove, conflict };

    Type type;
    std::string subject;   ///< Such as `room "Cellar" (@cellar)`.
    std::string detail{};  ///< The change, or the cause of the conflict.
};

std::string_view to_string(UpdateStep::Type type);

struct UpdateReport {
    std::vector<UpdateStep> steps;
    std::vector<SourceMessage> warnings;
    /// False if the world had no merge base. Every difference was then a conflict or an
    /// addition.
    bool had_source = true;
    /// After a dry run, the message of the `SourceMismatchError` that the real update would throw.
    std::optional<std::string> source_mismatch{};

    [[nodiscard]] std::size_t count(UpdateStep::Type type) const;
};

/// Applies the changes made to `source` since `tree` was last built or updated, as one transaction.
/// Preserves UUIDs and the changes made in play. Throws `SourceMismatchError` or as `build_world`
/// does, and then changes nothing.
UpdateReport update_world(Tree& tree, const std::filesystem::path& source,
                          const UpdateOptions& options = {});

struct ExportOptions {
    /// Only this subtree and the prototypes that it needs, as one file.
    std::optional<Node> node{};
    /// Write into a non-empty directory, replacing files of the same names. A full export also
    /// removes the stale files of an earlier full export.
    bool force = false;
};

struct ExportReport {
    std::vector<std::filesystem::path> files;
    std::size_t nodes = 0;
    std::size_t prototypes = 0;
    std::vector<std::string> warnings;  ///< State that building the files will not restore.
};

/// Writes a source that builds the same world, except for UUIDs and the random state. The output is
/// deterministic. Throws `ErrorCode::file_exists` if `output_directory` is not empty.
ExportReport export_world(const Tree& tree, const std::filesystem::path& output_directory,
                          const ExportOptions& options = {});

}  // namespace worldtree
