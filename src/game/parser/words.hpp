#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "game/messages/characters.hpp"
#include "game/messages/english.hpp"

// The tokenizer, and the parser's built-in English keywords.
namespace worldtree::parsing {

using language::is_article;
using language::is_one_of;
using language::is_preposition;
using language::strip_control_characters;

/// A word, a `,`, or a `.` that represents any sentence terminator.
struct Word {
    std::string text;       ///< Folded.
    std::size_t begin = 0;  ///< Byte offset in the typed text.
    std::size_t end = 0;
};
using WordSpan = std::span<const Word>;

/// The bit for the first byte of `word`, in a mask that rejects most words without a search.
[[nodiscard]] inline std::uint64_t get_initial_bit(std::string_view word) {
    return std::uint64_t{1} << (word.empty() ? 0 : static_cast<unsigned char>(word[0]) % 64U);
}
[[nodiscard]] inline bool is_ascii_lowercase(char byte) { return byte >= 'a' && byte <= 'z'; }

[[nodiscard]] std::string_view trim_spaces(std::string_view text);

/// Quotation marks and brackets are whitespace. `2.sword` is `2.` and `sword`.
[[nodiscard]] std::vector<Word> split_words(std::string_view text);
/// The ASCII form of the mark that `text` starts with, if that can be a verb: `'`, `"`, `:` or `?`.
/// Otherwise empty.
[[nodiscard]] std::string_view find_verb_mark(std::string_view text);
/// As `split_words`, but a leading verb mark, as in `'hello`, is a word.
[[nodiscard]] std::vector<Word> split_command(std::string_view text);
/// The folded text of `words`, separated by spaces.
[[nodiscard]] std::string join_words(WordSpan words);
/// The substring of `text` that `words` were split from.
[[nodiscard]] std::string_view get_source_text(WordSpan words, std::string_view text);

[[nodiscard]] bool is_all_keyword(std::string_view word);
[[nodiscard]] bool is_except_keyword(std::string_view word);
/// `and` or a comma, which separate nouns or commands.
[[nodiscard]] bool is_conjunction(std::string_view word);
/// `then` or a full stop, which separate commands.
[[nodiscard]] bool is_terminator(std::string_view word);
[[nodiscard]] inline bool is_separator(std::string_view word) {
    return is_conjunction(word) || is_terminator(word);
}
/// `words` without articles. The last word is always retained: "vitamin a".
[[nodiscard]] std::vector<Word> remove_articles(WordSpan words);

/// `3` or `three`. Saturates at the maximum of `std::size_t`.
[[nodiscard]] std::optional<std::size_t> parse_cardinal(std::string_view word);
/// `3.`, `3rd` or `third`.
[[nodiscard]] std::optional<std::size_t> parse_ordinal(std::string_view word);
/// The full name of the direction in `n`, `north-east` or `north east`.
[[nodiscard]] std::optional<std::string_view> parse_direction_words(WordSpan words);

}  // namespace worldtree::parsing
