#include "game/parser/words.hpp"

#include <array>
#include <charconv>
#include <limits>

#include "worldtree/direction.hpp"

namespace worldtree::parsing {
namespace {

using language::decode_first_character;
using language::is_any_of;

enum class Punctuation : std::uint8_t { none, whitespace, comma, terminator };

Punctuation classify_character(char32_t code_point) {
    if (code_point >= 'a' && code_point <= 'z') {
        return Punctuation::none;
    }
    if (language::is_space(code_point) || is_any_of(code_point, U"\t\r\n()[]") ||
        language::is_double_quote(code_point)) {
        return Punctuation::whitespace;
    }
    if (is_any_of(code_point, U",，、")) {
        return Punctuation::comma;
    }
    return is_any_of(code_point, U".;!?。；！？") ? Punctuation::terminator : Punctuation::none;
}

bool is_digit(char character) { return character >= '0' && character <= '9'; }
bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}

/// The end offset of the word that starts at `begin`. The decimal point in `1.5` does not end it.
std::size_t find_word_end(std::string_view text, std::size_t begin) {
    std::size_t end = begin;
    while (end < text.size()) {
        if (is_ascii_lowercase(text[end])) {
            ++end;
            continue;
        }
        const auto [code_point, byte_count] = decode_first_character(text.substr(end));
        const bool is_decimal_point = code_point == '.' && end > begin && is_digit(text[end - 1]) &&
                                      end + 1 < text.size() && is_digit(text[end + 1]);
        if (classify_character(code_point) != Punctuation::none && !is_decimal_point) {
            break;
        }
        end += byte_count;
    }
    return end;
}

/// `prefix_size` bytes at `begin` belong to the word, even if they are punctuation.
Word read_word(std::string_view text, std::size_t begin, std::size_t prefix_size) {
    const std::size_t end = find_word_end(text, begin + prefix_size);
    Word word{fold_text(text.substr(begin, end - begin)), begin, end};
    if (word.text.starts_with('\'') || word.text.ends_with('\'')) {
        word.text.erase(0, word.text.find_first_not_of('\''));
        word.text.erase(word.text.find_last_not_of('\'') + 1);
    }

    const std::string_view following_text = text.substr(word.end);
    const bool has_dot = following_text.size() > 1 && following_text[0] == '.' &&
                         find_word_end(following_text, 1) > 1;
    if (has_dot && is_digits(word.text)) {
        word.text += '.';
        ++word.end;
    } else if (has_dot && word.text == "all") {
        ++word.end;
    }
    return word;
}

std::optional<std::size_t> find_word_index(std::span<const std::string_view> words,
                                           std::string_view word) {
    const auto index = static_cast<std::size_t>(std::ranges::find(words, word) - words.begin());
    return index < words.size() ? std::optional(index) : std::nullopt;
}

}  // namespace

std::string_view trim_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::vector<Word> split_words(std::string_view text) {
    constexpr std::size_t initial_word_capacity = 6;
    std::vector<Word> words;
    words.reserve(text.empty() ? 0 : initial_word_capacity);
    for (std::size_t offset = 0; offset < text.size();) {
        const auto [code_point, byte_count] = decode_first_character(text.substr(offset));
        const Punctuation punctuation = classify_character(code_point);
        if (punctuation == Punctuation::whitespace) {
            offset += byte_count;
            continue;
        }
        // The point in `take .38` starts a word. The one in `look.2` ends a command.
        const bool is_leading_point = code_point == '.' && offset + 1 < text.size() &&
                                      is_digit(text[offset + 1]) &&
                                      (words.empty() || words.back().end != offset);
        const char* const mark = punctuation == Punctuation::comma ? "," : ".";
        Word word = punctuation == Punctuation::none || is_leading_point
                        ? read_word(text, offset, is_leading_point ? 1 : 0)
                        : Word{mark, offset, offset + byte_count};
        offset = word.end;
        if (!word.text.empty()) {
            words.push_back(std::move(word));
        }
    }
    return words;
}

std::string_view find_verb_mark(std::string_view text) {
    const char32_t code_point = text.empty() ? U' ' : decode_first_character(text).code_point;
    if (language::is_single_quote(code_point)) {
        return "'";
    }
    if (language::is_double_quote(code_point)) {
        return "\"";
    }
    if (is_any_of(code_point, U":：")) {
        return ":";
    }
    return is_any_of(code_point, U"?？") ? "?" : "";
}

std::vector<Word> split_command(std::string_view text) {
    const std::string_view mark = find_verb_mark(text);
    if (mark.empty()) {
        return split_words(text);
    }
    const std::size_t mark_size = decode_first_character(text).byte_count;
    std::vector<Word> words = split_words(std::string(text).replace(0, mark_size, mark_size, ' '));
    words.insert(words.begin(), {.text = std::string(mark), .begin = 0, .end = mark_size});
    return words;
}

std::string join_words(WordSpan words) {
    std::string text;
    for (const Word& word : words) {
        text.append(text.empty() ? 0 : 1, ' ').append(word.text);
    }
    return text;
}

std::string_view get_source_text(WordSpan words, std::string_view text) {
    return words.empty() ? std::string_view()
                         : text.substr(words.front().begin, words.back().end - words.front().begin);
}

bool is_all_keyword(std::string_view word) {
    return is_one_of(word, {"all", "everything", "every", "each", "both"});
}
bool is_except_keyword(std::string_view word) { return is_one_of(word, {"except", "but"}); }
bool is_conjunction(std::string_view word) { return is_one_of(word, {"and", ",", "&"}); }
bool is_terminator(std::string_view word) { return is_one_of(word, {"then", "."}); }

std::vector<Word> remove_articles(WordSpan words) {
    std::vector<Word> filtered_words;
    filtered_words.reserve(words.size());
    for (const Word& word : words) {
        if (!is_article(word.text) || &word == &words.back()) {
            filtered_words.push_back(word);
        }
    }
    return filtered_words;
}

std::optional<std::size_t> parse_cardinal(std::string_view word) {
    if (!is_digits(word)) {
        return find_word_index(language::number_names, word);
    }
    std::size_t number = std::numeric_limits<std::size_t>::max();
    std::from_chars(word.data(), word.data() + word.size(), number);
    return number;
}

std::optional<std::size_t> parse_ordinal(std::string_view word) {
    static constexpr std::array<std::string_view, 13> names{
        "zeroth",  "first",  "second", "third", "fourth",   "fifth",  "sixth",
        "seventh", "eighth", "ninth",  "tenth", "eleventh", "twelfth"};
    const std::size_t digit_count = std::min(word.find_first_not_of("0123456789"), word.size());
    if (digit_count > 0 && is_one_of(word.substr(digit_count), {".", "st", "nd", "rd", "th"})) {
        return parse_cardinal(word.substr(0, digit_count));
    }
    return find_word_index(names, word);
}

std::optional<std::string_view> parse_direction_words(WordSpan words) {
    std::string name = join_words(words);
    if (name.starts_with("north") || name.starts_with("south")) {
        std::erase_if(name, [](char character) { return character == ' ' || character == '-'; });
    }
    if (is_one_of(name, {"upstairs", "downstairs"})) {
        name.erase(name.find("stairs"));
    }
    const std::optional<Direction> direction = parse_direction(name);
    return direction ? std::optional(to_string(*direction)) : std::nullopt;
}

}  // namespace worldtree::parsing
