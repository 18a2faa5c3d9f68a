#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "text/spelling_suggester.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::yaml {

struct SourcePosition {
    std::uint32_t file = 0;  ///< See `DiagnosticCollector::add_file`.
    std::uint32_t line = 1;
    std::uint32_t column = 1;
};

/// Collects the errors and warnings of a source, so that one run reports them all.
class DiagnosticCollector {
public:
    /// Returns the index of `file`, for `SourcePosition::file`.
    std::uint32_t add_file(std::filesystem::path file);

    template <class... Values>
    void add_error(SourcePosition position, fmt::format_string<Values...> format,
                   Values&&... values) {
        errors_.push_back(make_message(position, format, fmt::make_format_args(values...)));
    }
    template <class... Values>
    void add_warning(SourcePosition position, fmt::format_string<Values...> format,
                     Values&&... values) {
        warnings_.push_back(make_message(position, format, fmt::make_format_args(values...)));
    }

    [[nodiscard]] const std::filesystem::path& get_file(SourcePosition position) const {
        return files_.at(position.file);
    }
    /// `FILE:LINE`, for a message that refers to a second location.
    [[nodiscard]] std::string format_location(SourcePosition position) const;

    std::string format_suggestion(std::string_view word,
                                  const std::vector<std::string_view>& candidates,
                                  std::string_view prefix = {}) {
        return suggester_.format_suggestion(word, candidates, prefix);
    }

    /// Throws `SourceError` if there are errors, and otherwise returns the warnings.
    std::vector<SourceMessage> throw_or_take_warnings();

private:
    [[nodiscard]] SourceMessage make_message(SourcePosition position, fmt::string_view format,
                                             fmt::format_args values) const;

    std::vector<std::filesystem::path> files_;
    std::vector<SourceMessage> errors_;
    std::vector<SourceMessage> warnings_;
    content::SpellingSuggester suggester_;
};

}  // namespace worldtree::yaml
