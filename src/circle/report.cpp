#include "circle/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "worldtree/text.hpp"

namespace worldtree {

std::string to_string(const CircleWarning& warning) {
    return fmt::format("{}: {}", circle::to_string({&warning.file, warning.line}), warning.message);
}

namespace circle {

std::string to_string(const FileLocation& origin) {
    return fmt::format("{}:{}", printable(origin.file->native()), origin.line);
}

void throw_located_error(const FileLocation& origin, std::string_view message, ErrorCode code) {
    throw Error(code, fmt::format("{}: {}", to_string(origin), message));
}

FileLocation ImportReport::register_file(const std::filesystem::path& file) {
    return {.file = &*files_.insert(file).first};
}

void ImportReport::add_warning_once(const FileLocation& origin, const std::string& message) {
    if (reported_messages_.insert(message).second) {
        add_warning(origin, "{} (first occurrence)", message);
    }
}

void ImportReport::count_omitted(std::string_view category, std::size_t count) {
    if (count > 0) {
        omitted_counts_[std::string(category)] += count;
    }
}

void ImportReport::move_into(CircleSummary& summary) && {
    std::ranges::sort(warnings_, {}, [](const CircleWarning& warning) {
        return std::tie(warning.file.native(), warning.line, warning.message);
    });
    summary.warnings = std::move(warnings_);
    summary.left_out = std::move(omitted_counts_);
}

}  // namespace circle
}  // namespace worldtree
