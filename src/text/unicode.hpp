#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The Unicode properties that text layout needs. `unicode.cpp` holds all of its calls to ICU.
namespace worldtree::markup {

enum class CharacterClass : std::uint8_t {
    uppercase_letter,
    other_letter,  ///< Lower case, caseless, or a combining mark.
    digit,
    space,
    sentence_terminal,  ///< Such as `.`, `?` and `。`.
    prose_punctuation,  ///< Such as commas, quotes, brackets and dashes.
    symbol,
};

bool is_ascii(std::string_view text);
/// A malformed sequence becomes U+FFFD.
std::u32string decode_utf8(std::string_view text);
CharacterClass classify_character(char32_t code);
/// Whether `code` belongs to text that has no spaces between words: Chinese, Japanese, Thai etc.
bool is_written_without_spaces(char32_t code);

/// Consecutive segments of `text`, each ending at a line break opportunity (UAX #14).
std::vector<std::string_view> split_at_line_breaks(std::string_view text);
/// The extended grapheme clusters of `text` (UAX #29).
std::vector<std::string_view> split_graphemes(std::string_view text);

}  // namespace worldtree::markup
