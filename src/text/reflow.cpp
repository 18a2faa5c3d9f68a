// Distinguishes soft line breaks, inserted by an editor at its right margin, from hard ones. The
// heuristic is conservative, since wrongly joining verse or ASCII art is worse than leaving prose
// unevenly wrapped.

#include <algorithm>
#include <span>
#include <vector>

#include "text/unicode.hpp"
#include "worldtree/markup.hpp"

namespace worldtree {
namespace markup {
namespace {

/// The range of right margins at which text is assumed to have been wrapped, in columns.
constexpr std::size_t min_margin = 50;
constexpr std::size_t max_margin = 100;
/// The margin from which a full line is evidence of wrapping, whatever follows it.
constexpr std::size_t typical_margin = 72;
/// How many columns before the margin a manually wrapped line may end.
constexpr std::size_t mid_sentence_tolerance = 20;
constexpr std::size_t sentence_end_tolerance = 6;
/// A larger indent indicates centred text or verse.
constexpr std::size_t max_prose_indent = 8;

/// The features of one line, without its markup.
struct LineFeatures {
    std::string_view source;  ///< With its markup.
    std::size_t indent = 0;
    std::size_t width = 0;
    std::size_t first_word_width = 0;
    char32_t first_character = 0;
    char32_t last_character = 0;
    bool is_prose = false;
    bool is_list_item = false;
    bool starts_lowercase = false;  ///< Or with a caseless letter.
    bool ends_sentence = false;
    bool ends_with_hyphen = false;
};

bool is_letter(char32_t code) { return classify_character(code) <= CharacterClass::other_letter; }

/// Mostly letters, with no column gaps and no drawn rules or borders.
bool is_prose(std::u32string_view line) {
    constexpr std::size_t npos = std::u32string_view::npos;
    if (line.find(U"    ") != npos || line.find_first_of(U"\t|") != npos ||
        line.find(U"----") != npos) {
        return false;
    }
    std::size_t alphanumeric_count = 0;
    std::size_t symbol_count = 0;
    std::size_t visible_count = 0;
    for (std::size_t index = 0; index < line.size(); ++index) {
        const CharacterClass type = classify_character(line[index]);
        if (type <= CharacterClass::digit && line.substr(index + 1).starts_with(U"   ")) {
            return false;
        }
        alphanumeric_count += type <= CharacterClass::digit ? 1 : 0;
        symbol_count += type == CharacterClass::symbol ? 1 : 0;
        visible_count += type != CharacterClass::space ? 1 : 0;
    }
    const bool has_border = line.front() == line.back() && symbol_count > 1 &&
                            classify_character(line.front()) == CharacterClass::symbol;
    return !has_border && 2 * alphanumeric_count >= visible_count &&
           8 * symbol_count <= visible_count;
}

/// A bullet, `12.`, `b)`, `(3)`, or a label such as `Usage:`.
bool is_list_marker(std::u32string_view word) {
    if (word.size() == 1) {
        return classify_character(word.front()) > CharacterClass::digit && word != U"&";
    }
    if (word.ends_with(U':')) {
        return classify_character(word.front()) != CharacterClass::other_letter;
    }
    word.remove_prefix(word.starts_with(U'(') || word.starts_with(U'[') ? 1 : 0);
    const std::u32string_view counter = word.substr(0, word.size() - 1);
    return word.find_first_of(U".)]") == counter.size() && counter.size() <= 2 &&
           (counter.size() == 1 ||
            counter.find_first_not_of(U"0123456789") == std::u32string_view::npos);
}

/// Skips closing quotes and brackets. A colon introduces what follows, so it counts too.
bool ends_sentence(std::u32string_view line) {
    using enum CharacterClass;
    const auto last = std::find_if(line.rbegin(), line.rend(), [](char32_t code) {
        return code == U':' || classify_character(code) != prose_punctuation;
    });
    return last != line.rend() &&
           (*last == U':' || classify_character(*last) == sentence_terminal ||
            (line.back() == U')' && classify_character(*last) == digit));
}

LineFeatures analyse_line(std::string_view source) {
    LineFeatures line{.source = source};
    std::string plain = strip_markup(source);
    plain.erase(plain.find_last_not_of(" \t\r") + 1);
    line.width = get_display_width(plain);
    if (plain.empty() || line.width > max_margin) {
        return line;
    }
    line.indent = plain.find_first_not_of(" \t");
    const std::string_view body = std::string_view(plain).substr(line.indent);
    const std::u32string codes = decode_utf8(body);
    const std::u32string_view first_word = std::u32string_view(codes).substr(0, codes.find(U' '));
    line.first_character = codes.front();
    line.last_character = codes.back();
    const bool is_unspaced = is_written_without_spaces(codes.front());
    line.first_word_width = is_unspaced ? 2 : get_display_width(body.substr(0, body.find(' ')));
    line.is_prose = line.indent <= max_prose_indent && is_prose(codes);
    line.is_list_item = first_word.size() < codes.size() && is_list_marker(first_word);
    line.starts_lowercase = classify_character(codes.front()) == CharacterClass::other_letter;
    line.ends_sentence = ends_sentence(codes);
    line.ends_with_hyphen =
        codes.size() > 1 && codes.back() == U'-' && is_letter(codes[codes.size() - 2]);
    return line;
}

/// Whether the layout allows `next_line` to be part of the paragraph of `line`.
bool may_continue(const LineFeatures& line, const LineFeatures& next_line) {
    // One space is left over from the two that end a sentence; more start a paragraph.
    const bool starts_paragraph = next_line.indent > 1 && next_line.indent != line.indent;
    const bool is_hanging = line.is_list_item && next_line.starts_lowercase;
    return line.is_prose && next_line.is_prose && !next_line.is_list_item &&
           (!starts_paragraph || is_hanging);
}

/// Decides on the breaks in a run of lines for which `may_continue` holds.
class ParagraphReflow {
public:
    explicit ParagraphReflow(std::span<const LineFeatures> lines)
        : lines_(lines),
          margin_(std::ranges::max(lines, {}, &LineFeatures::width).width),
          is_wrapped_(margin_ >= min_margin && has_wrapping_evidence()) {}

    void append_to(std::string& output) const {
        bool is_continuation = false;
        for (std::size_t index = 0; index < lines_.size(); ++index) {
            std::string_view source = lines_[index].source;
            source.remove_prefix(is_continuation ? source.find_first_not_of(" \t") : 0);
            is_continuation = is_wrapped_ && is_soft_break(index, is_continuation);
            if (is_continuation) {
                output += source.substr(0, source.find_last_not_of(" \t\r") + 1);
                output += needs_space(lines_[index], lines_[index + 1]) ? " " : "";
            } else {
                output.append(source).push_back('\n');
            }
        }
    }

private:
    static bool needs_space(const LineFeatures& line, const LineFeatures& next_line) {
        return !line.ends_with_hyphen && !(is_written_without_spaces(line.last_character) &&
                                           is_written_without_spaces(next_line.first_character));
    }

    /// The width that line `index` would have with the first word of the next line.
    [[nodiscard]] std::size_t get_extended_width(std::size_t index) const {
        return lines_[index].width + 1 + lines_[index + 1].first_word_width;
    }

    [[nodiscard]] bool breaks_mid_sentence(std::size_t index) const {
        return index + 1 < lines_.size() && !lines_[index].ends_sentence &&
               get_extended_width(index) + mid_sentence_tolerance > margin_;
    }

    [[nodiscard]] bool has_first_line_indent() const {
        return lines_.size() > 1 && lines_[0].indent > lines_[1].indent + 1;
    }

    /// Verse starts each line with a capital, and a list ends its sentences or has no full stop.
    [[nodiscard]] bool has_wrapping_evidence() const {
        if (has_first_line_indent() && get_extended_width(0) > typical_margin) {
            return true;
        }
        const bool has_sentence = std::ranges::any_of(lines_, &LineFeatures::ends_sentence);
        for (std::size_t index = 0; index + 1 < lines_.size(); ++index) {
            const bool is_full = get_extended_width(index) > typical_margin;
            const bool is_continued = lines_[index + 1].starts_lowercase
                                          ? has_sentence || (is_full && !lines_[0].starts_lowercase)
                                          : is_full && lines_.size() == 2 &&
                                                lines_[1].ends_sentence &&
                                                is_letter(lines_[0].last_character);
            if (is_continued && breaks_mid_sentence(index)) {
                return true;
            }
        }
        return false;
    }

    /// `is_continuation` is true if line `index` was joined to the previous line.
    [[nodiscard]] bool is_soft_break(std::size_t index, bool is_continuation) const {
        if (index + 1 == lines_.size()) {
            return false;
        }
        if (!lines_[index].ends_sentence) {
            return breaks_mid_sentence(index);
        }
        const bool starts_indented_paragraph = lines_[index + 1].indent > 1;
        const bool is_inside_paragraph =
            is_continuation || has_first_line_indent() || breaks_mid_sentence(index + 1);
        return get_extended_width(index) + sentence_end_tolerance > margin_ &&
               is_inside_paragraph && (is_continuation || !starts_indented_paragraph);
    }

    std::span<const LineFeatures> lines_;
    std::size_t margin_;
    bool is_wrapped_;
};

}  // namespace
}  // namespace markup

std::string reflow_text(std::string_view text) {
    if (text.find('\n') == std::string_view::npos) {
        return std::string(text);
    }
    std::string output;
    output.reserve(text.size() + 1);
    std::vector<markup::LineFeatures> run;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        const markup::LineFeatures line = markup::analyse_line(text.substr(start, end - start));
        if (!run.empty() && !markup::may_continue(run.back(), line)) {
            markup::ParagraphReflow(run).append_to(output);
            run.clear();
        }
        run.push_back(line);
        start = end + 1;
    }
    markup::ParagraphReflow(run).append_to(output);
    output.pop_back();
    return output;
}

}  // namespace worldtree
