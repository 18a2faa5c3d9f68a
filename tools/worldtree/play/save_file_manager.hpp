#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

#include "worldtree/tree.hpp"

namespace worldtree::cli {

/// The files that a player saves to and restores from.
class SaveFileManager {
public:
    /// `default_file` is used for a save without a name. With a `temporary_directory`, all writes
    /// go there, so that a replay creates no permanent files.
    SaveFileManager(std::filesystem::path default_file,
                    std::optional<std::filesystem::path> temporary_directory)
        : default_file_(std::move(default_file)),
          temporary_directory_(std::move(temporary_directory)) {}

    /// Returns the file for `name`, or the most recently used file if `name` is empty.
    [[nodiscard]] std::filesystem::path resolve_file_name(std::string_view name) const;
    [[nodiscard]] bool has_file(const std::filesystem::path& file) const;
    /// Whether `file` exists and was not last written by this object.
    [[nodiscard]] bool is_foreign_file(const std::filesystem::path& file) const;

    /// Throws if `is_foreign_file(file)`, unless `should_replace`.
    void write_save(const std::filesystem::path& file, const Tree& tree, bool should_replace);
    [[nodiscard]] Tree read_save(const std::filesystem::path& file);

    /// The path that `write_save` uses for `file`.
    [[nodiscard]] std::filesystem::path get_write_path(const std::filesystem::path& file) const;

private:
    std::filesystem::path default_file_;
    std::optional<std::filesystem::path> temporary_directory_;
    std::map<std::filesystem::path, std::filesystem::file_time_type> write_times_;
};

}  // namespace worldtree::cli
