#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "circle/report.hpp"

namespace worldtree::circle {

inline constexpr std::size_t max_file_bytes = std::size_t{256} << 20U;

/// Collects the lines that are invalid in the encoding, so that one error lists them all.
class EncodingErrors {
public:
    /// `byte` is the first invalid one in the line.
    void add_line(const FileLocation& origin, unsigned char byte);
    void throw_if_any(const std::string& encoding) const;

private:
    static constexpr std::size_t max_listed_lines = 100;

    std::vector<std::pair<FileLocation, unsigned char>> lines_;
    std::size_t line_count_ = 0;
};

/// Reads the file of `start` as UTF-8 with LF line ends, no byte order mark, and no control
/// characters except tab and LF. An invalid byte is replaced with `?` and added to `errors`.
std::string read_text(const FileLocation& start, const std::string& encoding, ImportReport& report,
                      EncodingErrors& errors);

}  // namespace worldtree::circle
