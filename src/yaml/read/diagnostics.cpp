#include "yaml/read/diagnostics.hpp"

#include <algorithm>
#include <tuple>

#include "worldtree/text.hpp"

namespace worldtree {
namespace {

/// Sorts by location, and removes the duplicates that an alias or a `count` caused.
void sort_and_deduplicate(std::vector<SourceMessage>& messages) {
    const auto get_sort_key = [](const SourceMessage& message) {
        return std::tie(message.file, message.line, message.column, message.text);
    };
    std::ranges::sort(messages, {}, get_sort_key);
    messages.erase(std::ranges::unique(messages, {}, get_sort_key).begin(), messages.end());
}

std::string join_messages(const std::vector<SourceMessage>& messages) {
    std::string lines;
    for (const SourceMessage& message : messages) {
        lines += (lines.empty() ? "" : "\n") + to_string(message);
    }
    return lines;
}

}  // namespace

std::string to_string(const SourceMessage& message) {
    return fmt::format("{}:{}:{}: {}", printable(message.file.string()), message.line,
                       message.column, message.text);
}

SourceError::SourceError(std::vector<SourceMessage> errors)
    : Error(ErrorCode::syntax, join_messages(errors)),
      diagnostics_(std::make_shared<const std::vector<SourceMessage>>(std::move(errors))) {}

namespace yaml {

std::uint32_t DiagnosticCollector::add_file(std::filesystem::path file) {
    files_.push_back(std::move(file));
    return static_cast<std::uint32_t>(files_.size() - 1);
}

std::string DiagnosticCollector::format_location(SourcePosition position) const {
    return fmt::format("{}:{}", printable(files_.at(position.file).string()), position.line);
}

std::vector<SourceMessage> DiagnosticCollector::throw_or_take_warnings() {
    if (!errors_.empty()) {
        sort_and_deduplicate(errors_);
        throw SourceError(std::move(errors_));
    }
    sort_and_deduplicate(warnings_);
    return std::move(warnings_);
}

SourceMessage DiagnosticCollector::make_message(SourcePosition position, fmt::string_view format,
                                                fmt::format_args values) const {
    return {files_.at(position.file), position.line, position.column, fmt::vformat(format, values)};
}

}  // namespace yaml
}  // namespace worldtree
