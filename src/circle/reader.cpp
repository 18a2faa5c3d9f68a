#include "circle/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "worldtree/text.hpp"

namespace worldtree::circle {
namespace {

constexpr std::string_view whitespace = " \t\n";
constexpr std::size_t npos = std::string_view::npos;
constexpr Number end_vnum = 99'999;
constexpr std::size_t flag_word_bits = 32;

bool is_in_range(Number number) { return number >= INT32_MIN && number <= UINT32_MAX; }

/// The integer that `word` starts with, as the engines read it, or 0 if there is none. One that
/// does not fit in 32 bits is clamped.
Number parse_integer_prefix(std::string_view word) {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    Number number = 0;
    const std::errc error = std::from_chars(word.data(), word.data() + word.size(), number).ec;
    if (error == std::errc::result_out_of_range || !is_in_range(number)) {
        return word.starts_with('-') ? INT32_MIN : INT32_MAX;
    }
    return number;
}

bool starts_with_integer(std::string_view word) {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    word.remove_prefix(word.starts_with('-') ? 1 : 0);
    word.remove_prefix(word.starts_with('.') ? 1 : 0);  // The integer part of `.5` is 0.
    return !word.empty() && word.front() >= '0' && word.front() <= '9';
}

/// Parses a decimal mask, or flag characters: `a` to `z` are bits 0 to 25, `A` to `Z` 26 to 51.
std::optional<FlagBitset> parse_flags(std::string_view word) {
    if (word.find_first_not_of("0123456789", word.starts_with('-') ? 1 : 0) == npos) {
        if (const std::optional<Number> mask = parse_integer(word)) {
            return FlagBitset(static_cast<std::uint32_t>(*mask));
        }
        std::uint64_t mask = 0;  // Some derived games have 64 flags in a word.
        const std::errc error = std::from_chars(word.data(), word.data() + word.size(), mask).ec;
        return error == std::errc() ? std::optional(FlagBitset(mask)) : std::nullopt;
    }
    constexpr std::string_view flag_characters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    FlagBitset flags;
    for (const char character : word) {
        if (const std::size_t bit = flag_characters.find(character); bit != npos) {
            flags.set(bit);
        }
    }
    return flags;
}

}  // namespace

std::string_view trim_whitespace(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(whitespace) + 1);
    return text.substr(std::min(text.find_first_not_of(whitespace), text.size()));
}

std::vector<std::string_view> split_words(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t start = text.find_first_not_of(whitespace); start != npos;) {
        const std::size_t end = text.find_first_of(whitespace, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(whitespace, end);
    }
    return words;
}

std::optional<Number> parse_integer(std::string_view word) {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    Number number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    const bool is_valid = error == std::errc() && end == word.data() + word.size();
    return is_valid && is_in_range(number) ? std::optional(number) : std::nullopt;
}

MalformedFileError::MalformedFileError(const FileLocation& location, const std::string& message)
    : Error(ErrorCode::syntax, to_string(location) + ": " + message),
      origin(location),
      problem(message) {}

DataLine::DataLine(std::string_view text, const FileLocation& origin,
                   const CircleTextReader& reader)
    : text_(text), origin_(origin), reader_(&reader), words_(split_words(text)) {}

bool DataLine::is_number(std::size_t index) const {
    return index < words_.size() && parse_integer(words_[index]);
}

DataLine DataLine::drop_first_character() const {
    DataLine suffix(text_.substr(1), origin_, *reader_);
    suffix.text_ = text_;
    return suffix;
}

std::string_view DataLine::read_word(std::string_view expected) {
    if (next_index_ == words_.size()) {
        throw_expected(expected);
    }
    return words_[next_index_++];
}

Number DataLine::read_number(std::string_view expected) {
    // A comment may follow without a space, as in `3001(the temple)` and a shop's `#3000~`.
    const std::string_view field = read_word(expected);
    const std::string_view digits = field.substr(0, field.find_first_of("(*;~"));
    if (const std::optional<Number> exact_number = parse_integer(digits)) {
        return *exact_number;
    }
    if (!starts_with_integer(digits)) {
        throw_expected(expected);
    }
    const Number number = parse_integer_prefix(digits);
    warn_approximated(digits, std::to_string(number));
    return number;
}

DiceExpression DataLine::read_dice(std::string_view expected) {
    const std::string_view expression = read_word(expected);
    const std::size_t separator = expression.find_first_of("dD");
    if (separator == npos || !starts_with_integer(expression) ||
        !starts_with_integer(expression.substr(separator + 1))) {
        throw_expected(expected);
    }
    const auto sign = std::min(expression.find_first_of("+-", separator + 2), expression.size());
    bool is_exact = true;
    const auto read_operand = [&](std::string_view text, Number max) {
        const Number number = std::min(parse_integer_prefix(text), max);
        is_exact = is_exact && (text.empty() || parse_integer(text) == number);
        return number;
    };
    const DiceExpression dice{
        .count = read_operand(expression.substr(0, separator), INT32_MAX),
        .sides = read_operand(expression.substr(separator + 1, sign - separator - 1), INT32_MAX),
        .bonus = read_operand(expression.substr(sign), UINT32_MAX)};
    if (!is_exact) {
        warn_approximated(expression, fmt::format("{}d{}{:+}", dice.count, dice.sides, dice.bonus));
    }
    return dice;
}

FlagBitset DataLine::read_flags(std::size_t word_count, std::string_view expected) {
    FlagBitset combined_flags;
    for (std::size_t index = 0; index < word_count; ++index) {
        const std::string_view field = read_word(expected);
        if (const std::optional<FlagBitset> word_flags = parse_flags(field)) {
            combined_flags |= *word_flags << (index * flag_word_bits);
        } else {
            warn_approximated(field, "0");
        }
    }
    return combined_flags;
}

Number DataLine::read_number_or(Number fallback) {
    return next_index_ < words_.size() && starts_with_integer(words_[next_index_]) ? read_number("")
                                                                                   : fallback;
}

void DataLine::warn_approximated(std::string_view field, std::string_view value) const {
    reader_->get_report().add_warning(origin_, "{} is malformed or out of range, and is read as {}",
                                      in_quotes(field), value);
}

void DataLine::report_extra_numbers() const {
    if (is_number(next_index_)) {
        reader_->get_report().count_omitted("lines' extra numbers");
    }
}

void DataLine::throw_expected(std::string_view expected) const {
    reader_->throw_malformed(
        origin_, fmt::format("expected {}, but the line is {}", expected, in_quotes(text_)));
}

CircleTextReader::CircleTextReader(std::string_view text, const FileLocation& start,
                                   Dialect dialect, ImportReport& report)
    : remaining_text_(text),
      next_origin_(start),
      dialect_(dialect),
      report_(&report),
      has_padded_lines_(text.find("~\n") == npos) {}

std::string_view CircleTextReader::read_raw_line() {
    const std::string_view text = remaining_text_.substr(0, remaining_text_.find('\n'));
    remaining_text_.remove_prefix(std::min(text.size() + 1, remaining_text_.size()));
    ++next_origin_.line;
    return text;
}

FileLocation CircleTextReader::get_previous_origin() const {
    return {next_origin_.file, std::max<std::size_t>(next_origin_.line - 1, 1)};
}

char CircleTextReader::peek_character() {
    for (; !remaining_text_.empty(); read_raw_line()) {
        const std::size_t first_index = remaining_text_.find_first_not_of(" \t");
        if (first_index != npos && remaining_text_[first_index] != '\n' &&
            remaining_text_[first_index] != '*') {
            return remaining_text_[first_index];
        }
    }
    return 0;
}

DataLine CircleTextReader::read_line(std::string_view expected) {
    if (peek_character() == 0) {
        throw_malformed(get_previous_origin(),
                        fmt::format("expected {}, but the file ends", expected));
    }
    const FileLocation origin = next_origin_;
    return {trim_whitespace(read_raw_line()), origin, *this};
}

bool CircleTextReader::has_line_before(std::string_view terminators) {
    return peek_character() != 0 && terminators.find(peek_character()) == npos;
}

std::string CircleTextReader::read_until_tilde(std::string_view expected, bool is_name) {
    const std::string_view start = remaining_text_;
    const FileLocation origin = next_origin_;
    while (!remaining_text_.empty()) {
        const std::size_t offset = start.size() - remaining_text_.size();
        const std::string_view text = read_raw_line();
        std::size_t tilde = text.find('~');
        if (dialect_ == Dialect::tba && tilde != npos) {
            const bool is_last_word = trim_whitespace(text).ends_with('~');
            const bool is_end = is_name || has_padded_lines_ ? is_last_word : text.ends_with('~');
            if (is_last_word && !is_end) {
                padded_tilde_line_ = padded_tilde_line_.value_or(get_previous_origin().line);
            }
            tilde = is_end ? text.rfind('~') : npos;
        }
        if (tilde != npos) {
            return std::string(start.substr(0, offset + tilde));
        }
    }
    throw_malformed(origin,
                    fmt::format("expected {}, ended by \"~\", but the file ends", expected));
}

std::optional<LocatedVnum> CircleTextReader::read_record_header() {
    if (peek_character() == 0) {
        warn_truncated("$");
        return std::nullopt;
    }
    constexpr std::string_view expected = R"("#" and a number, or the "$" that ends the file)";
    const DataLine header_line = read_line(expected);
    const char marker = header_line.get_first_character();
    if (marker == '$') {
        return std::nullopt;
    }
    const Number vnum =
        marker == '#' ? header_line.drop_first_character().read_number(expected) : no_vnum;
    if (vnum < 0) {
        header_line.throw_expected(expected);
    }
    if (vnum >= end_vnum) {
        if (has_line_before("$")) {
            report_->add_warning(
                header_line.get_origin(),
                "a number of {} or more ends the file, so the rest of it is not read", end_vnum);
            report_->count_omitted("files' ends that are not read");
        }
        return std::nullopt;
    }
    padded_tilde_line_.reset();
    return LocatedVnum{vnum, header_line.get_origin()};
}

void CircleTextReader::warn_truncated(std::string_view terminator) const {
    report_->add_warning(get_previous_origin(),
                         "the file ends without its \"{}\"; it may be truncated", terminator);
}

void CircleTextReader::throw_malformed(const FileLocation& origin,
                                       const std::string& problem) const {
    constexpr std::string_view hint =
        "; in tbaMUD a \"~\" followed by whitespace does not end a text, see line ";
    throw MalformedFileError(origin, padded_tilde_line_
                                         ? fmt::format("{}{}{}", problem, hint, *padded_tilde_line_)
                                         : problem);
}

}  // namespace worldtree::circle
