#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "worldtree/error.hpp"
#include "worldtree/markup.hpp"

// Results go to standard output and messages to standard error. Colour and progress show only on
// a terminal. Pass a world's own text through `printable` before printing it as a result.
namespace worldtree::cli {

/// Writes `text` to standard output, buffered. Throws `ErrorCode::io` if the write fails.
void print(std::string_view text);
void flush_output();

template <class... Values>
void print_line(fmt::format_string<Values...> format, Values&&... values) {
    print(fmt::format(format, std::forward<Values>(values)...) + '\n');
}

/// Throws an `Error`, which `main` reports.
template <class... Values>
[[noreturn]] void throw_error(ErrorCode code, fmt::format_string<Values...> format,
                              Values&&... values) {
    throw Error(code, fmt::format(format, std::forward<Values>(values)...));
}

/// These write `text` to standard error, with each line passed through `printable`.
void report_error(std::string_view text);
void report_warning(std::string_view text);
void report_info(std::string_view text);

enum class OutputStyle : std::uint8_t { bold, faint, address, label, success, error, warning };

/// Returns `text` with the ANSI codes for `style`, if standard output supports colour.
std::string apply_style(OutputStyle style, std::string_view text);
ColourDepth get_output_colour_depth();

/// Strips the byte order mark, carriage return and surrounding whitespace from `line`.
std::string_view trim_line(std::string_view line);

/// Formats `number` with thousands separators: `12,700`.
std::string format_integer(std::size_t number);
/// `1 room`, `12,700 rooms`.
std::string format_count(std::size_t number, std::string_view noun);

/// Shows `activity` on the terminal for the lifetime of this object. Print nothing else during
/// that time.
class ProgressIndicator {
public:
    explicit ProgressIndicator(std::string_view activity);
    ProgressIndicator(const ProgressIndicator&) = delete;
    ProgressIndicator& operator=(const ProgressIndicator&) = delete;
    ~ProgressIndicator();

    /// Draws or updates the progress bar.
    void update(std::size_t completed_count, std::size_t total_count);

private:
    std::string activity_;
    bool is_visible_;
    std::size_t filled_columns_ = 0;
};

/// Returns the result of `work`, and shows `activity` while it runs.
auto run_with_progress(std::string_view activity, const auto& work) {
    const ProgressIndicator progress(activity);
    return work();
}

/// Rows of printable cells. Only the last cell of a row may be styled.
using Table = std::vector<std::vector<std::string>>;

/// Prints `rows` indented, with aligned columns.
void print_table(const Table& rows);

}  // namespace worldtree::cli
