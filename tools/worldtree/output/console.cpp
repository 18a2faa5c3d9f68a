#include "tools/worldtree/output/console.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <iostream>
#include <system_error>

#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

std::string_view get_environment_variable(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

bool is_terminal(int stream) {
    return isatty(stream) == 1 && get_environment_variable("TERM") != "dumb";
}

bool supports_colour(int stream) {
    return is_terminal(stream) && get_environment_variable("NO_COLOR").empty();
}

std::string apply_style_if(bool is_colour_enabled, OutputStyle style, std::string_view text) {
    // In the order of `OutputStyle`.
    static constexpr std::array codes{"1", "2", "36", "35", "32", "1;31", "33"};
    const char* const code = codes.at(static_cast<std::size_t>(style));
    return is_colour_enabled ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

void check_output() {
    if (!std::cout) {
        throw Error(ErrorCode::io,
                    "cannot write to standard output: " + std::generic_category().message(errno));
    }
}

void write_message(OutputStyle style, std::string_view label, std::string_view message) {
    std::string text =
        apply_style_if(!label.empty() && supports_colour(STDERR_FILENO), style, label);
    while (!message.empty()) {
        const std::string_view line = message.substr(0, message.find('\n'));
        text += printable(line) + '\n';
        message.remove_prefix(std::min(line.size() + 1, message.size()));
    }
    std::cerr << text;
}

}  // namespace

void print(std::string_view text) {
    std::cout << text;
    check_output();
}

void flush_output() {
    std::cout.flush();
    check_output();
}

void report_error(std::string_view text) { write_message(OutputStyle::error, "error: ", text); }

void report_warning(std::string_view text) {
    write_message(OutputStyle::warning, "warning: ", text);
}

void report_info(std::string_view text) { write_message({}, {}, text); }

std::string apply_style(OutputStyle style, std::string_view text) {
    static const bool is_colour_enabled = supports_colour(STDOUT_FILENO);
    return apply_style_if(is_colour_enabled, style, text);
}

ColourDepth get_output_colour_depth() {
    if (!supports_colour(STDOUT_FILENO)) {
        return ColourDepth::none;
    }
    if (get_environment_variable("COLORTERM") == "truecolor" ||
        get_environment_variable("COLORTERM") == "24bit") {
        return ColourDepth::rgb;
    }
    return get_environment_variable("TERM").ends_with("256color") ? ColourDepth::ansi_256
                                                                  : ColourDepth::ansi_16;
}

std::string_view trim_line(std::string_view line) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    constexpr std::string_view whitespace = " \t\r";
    if (line.starts_with(byte_order_mark)) {
        line.remove_prefix(byte_order_mark.size());
    }
    line.remove_prefix(std::min(line.find_first_not_of(whitespace), line.size()));
    return line.substr(0, line.find_last_not_of(whitespace) + 1);
}

std::string format_integer(std::size_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

std::string format_count(std::size_t number, std::string_view noun) {
    return fmt::format("{} {}{}", format_integer(number), noun, number == 1 ? "" : "s");
}

// In a pipeline, the next program may be writing to the same terminal.
ProgressIndicator::ProgressIndicator(std::string_view activity)
    : activity_(activity), is_visible_(is_terminal(STDERR_FILENO) && is_terminal(STDOUT_FILENO)) {
    if (is_visible_) {
        std::cerr << activity_ + "...";
    }
}

ProgressIndicator::~ProgressIndicator() {
    if (is_visible_) {
        std::cerr << clear_line;
    }
}

void ProgressIndicator::update(std::size_t completed_count, std::size_t total_count) {
    constexpr std::size_t width = 40;
    const std::size_t filled_columns =
        completed_count >= total_count ? width : completed_count * width / total_count;
    if (is_visible_ && filled_columns != filled_columns_) {
        filled_columns_ = filled_columns;
        std::cerr << fmt::format("{}{} [{:<{}}]", clear_line, activity_,
                                 std::string(filled_columns, '#'), width);
    }
}

void print_table(const Table& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column + 1 < row.size(); ++column) {
            widths[column] = std::max(widths[column], get_display_width(row[column]));
        }
    }
    for (const auto& row : rows) {
        for (std::size_t column = 0; column + 1 < row.size(); ++column) {
            print("  " + pad_to_width(row[column], widths[column]));
        }
        print_line("  {}", row.back());
    }
}

}  // namespace worldtree::cli
