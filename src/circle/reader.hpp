#pragma once

// The three kinds of field in a world file: data lines, strings and flags.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "circle/records.hpp"
#include "text/text_utils.hpp"

namespace worldtree::circle {

using content::is_one_of;
using content::to_ascii_lowercase;

std::string_view trim_whitespace(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text);
/// The engines' numbers have at most 32 bits, so arithmetic on these cannot overflow.
std::optional<Number> parse_integer(std::string_view word);

/// A syntax error. A caller that does not need the remainder of the file may catch it.
class MalformedFileError : public Error {
public:
    MalformedFileError(const FileLocation& location, const std::string& message);

    FileLocation origin;
    std::string problem;
};

class CircleTextReader;

/// The words of one data line, read from left to right. It must not outlive its reader.
class DataLine {
public:
    DataLine(std::string_view text, const FileLocation& origin, const CircleTextReader& reader);

    [[nodiscard]] std::string_view get_text() const { return text_; }
    [[nodiscard]] const FileLocation& get_origin() const { return origin_; }
    [[nodiscard]] char get_first_character() const { return text_.front(); }
    [[nodiscard]] std::size_t size() const { return words_.size(); }
    [[nodiscard]] bool is_number(std::size_t index) const;
    /// The line without its first character, as in `#3001` and `D0`.
    [[nodiscard]] DataLine drop_first_character() const;

    // These consume the next word. `expected` describes it in the error if it is absent or invalid.
    // A number with a suffix, such as `100.00`, or one that is out of range causes a warning.
    std::string_view read_word(std::string_view expected);
    Number read_number(std::string_view expected);
    DiceExpression read_dice(std::string_view expected);
    /// Reads `word_count` words of 32 bits each.
    FlagBitset read_flags(std::size_t word_count, std::string_view expected);
    Number read_number_or(Number fallback);

    /// Counts the line as partly omitted if the next unread word is a number.
    void report_extra_numbers() const;
    /// Throws `MalformedFileError` with `expected` and the text of this line.
    [[noreturn]] void throw_expected(std::string_view expected) const;

private:
    void warn_approximated(std::string_view field, std::string_view value) const;

    std::string_view text_;
    FileLocation origin_;
    const CircleTextReader* reader_;
    std::vector<std::string_view> words_;
    std::size_t next_index_ = 0;
};

/// Reads the text of one file sequentially.
class CircleTextReader {
public:
    /// `text` must outlive the reader.
    CircleTextReader(std::string_view text, const FileLocation& start, Dialect dialect,
                     ImportReport& report);

    [[nodiscard]] Dialect get_dialect() const { return dialect_; }
    [[nodiscard]] ImportReport& get_report() const { return *report_; }

    /// Skips empty lines and comments. Returns the next line's first character, or 0 at the end.
    char peek_character();
    DataLine read_line(std::string_view expected);
    /// Whether there is a next line, and it starts with none of `terminators`.
    bool has_line_before(std::string_view terminators);
    /// Reads the lines up to a tilde.
    std::string read_string(std::string_view expected) { return read_until_tilde(expected, false); }
    /// For names and keywords, which contain no ASCII art, so whitespace may follow the tilde.
    std::string read_name(std::string_view expected) { return read_until_tilde(expected, true); }

    /// Consumes the `#vnum` line that starts a record. Returns nullopt at the end of the file.
    std::optional<LocatedVnum> read_record_header();
    /// Warns that the file ends without `terminator`.
    void warn_truncated(std::string_view terminator) const;

    [[noreturn]] void throw_malformed(const FileLocation& origin, const std::string& problem) const;

private:
    std::string_view read_raw_line();
    std::string read_until_tilde(std::string_view expected, bool is_name);
    [[nodiscard]] FileLocation get_previous_origin() const;

    std::string_view remaining_text_;
    FileLocation next_origin_;  ///< The first line of `remaining_text_`.
    Dialect dialect_;
    ImportReport* report_;
    bool has_padded_lines_;  ///< No line ends with a tilde, so whitespace after one is padding.
    std::optional<std::size_t> padded_tilde_line_;  ///< The first one in this record.
};

}  // namespace worldtree::circle
