#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/circle.hpp"

namespace worldtree::circle {

/// A file and line. Valid for the lifetime of the `ImportReport` that created it.
struct FileLocation {
    const std::filesystem::path* file = nullptr;
    std::size_t line = 1;
};

/// `FILE:LINE`, safe to print.
std::string to_string(const FileLocation& origin);

[[noreturn]] void throw_located_error(const FileLocation& origin, std::string_view message,
                                      ErrorCode code = ErrorCode::syntax);

/// Collects an import's warnings and its counts of omitted data.
class ImportReport {
public:
    ImportReport() = default;
    ImportReport(const ImportReport&) = delete;
    ImportReport& operator=(const ImportReport&) = delete;

    /// Returns the location of the first line of `file`.
    FileLocation register_file(const std::filesystem::path& file);

    template <class... Args>
    void add_warning(const FileLocation& origin, fmt::format_string<Args...> format,
                     Args&&... args) {
        warnings_.push_back(
            {*origin.file, origin.line, fmt::format(format, std::forward<Args>(args)...)});
    }
    /// Reports only the first occurrence of `message`, for extensions that recur in every file.
    void add_warning_once(const FileLocation& origin, const std::string& message);
    void count_omitted(std::string_view category, std::size_t count = 1);

    void move_into(CircleSummary& summary) &&;

private:
    std::set<std::filesystem::path> files_;
    std::set<std::string> reported_messages_;
    std::vector<CircleWarning> warnings_;
    std::map<std::string, std::size_t> omitted_counts_;
};

}  // namespace worldtree::circle
