#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/text_utils.hpp"

// English grammar for names and lists. Phrases may contain colour markup.
namespace worldtree::language {

inline constexpr std::array<std::string_view, 21> number_names{
    "zero",     "one",     "two",     "three",     "four",     "five",     "six",
    "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"};

using content::is_one_of;

/// For these predicates, `word` must be in lower case.
[[nodiscard]] bool is_article(std::string_view word);
[[nodiscard]] bool is_preposition(std::string_view word);
/// Whether `word` is a preposition, particle or adverb, which names no object.
[[nodiscard]] bool is_function_word(std::string_view word);
/// Whether `word` has a meaning of its own, and so does not abbreviate a longer verb: "list".
[[nodiscard]] bool is_complete_word(std::string_view word);
/// Whether `word` starts a modifier that follows the head noun: "bag FULL of sand", "sword +1".
/// `next_word` is empty at the end of the name.
[[nodiscard]] bool is_postmodifier(std::string_view previous_word, std::string_view word,
                                   std::string_view next_word);

/// "a" or "an".
[[nodiscard]] std::string_view get_indefinite_article(std::string_view phrase);
/// "loaves of bread" for "loaf of bread".
[[nodiscard]] std::string pluralise_phrase(std::string_view phrase);
/// "three", or "300".
[[nodiscard]] std::string format_number_word(std::size_t number);
/// Joins `items` as "A, B and C". Returns "nothing" if `items` is empty.
[[nodiscard]] std::string join_with_conjunction(const std::vector<std::string>& items,
                                                std::string_view conjunction);

}  // namespace worldtree::language
