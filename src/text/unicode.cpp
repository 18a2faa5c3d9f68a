#include "text/unicode.hpp"

#include <fmt/format.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <memory>

#include "worldtree/error.hpp"
#include "worldtree/markup.hpp"

namespace worldtree {
namespace markup {
namespace {

using BreakIteratorHandle = std::unique_ptr<UBreakIterator, decltype(&ubrk_close)>;

void check_icu_status(UErrorCode status) {
    if (U_FAILURE(status) != 0) {
        throw Error(ErrorCode::io, fmt::format("ICU cannot segment text: {}", u_errorName(status)));
    }
}

BreakIteratorHandle open_break_iterator(UBreakIteratorType type) {
    UErrorCode status = U_ZERO_ERROR;
    BreakIteratorHandle iterator(ubrk_open(type, "", nullptr, 0, &status), &ubrk_close);
    check_icu_status(status);
    return iterator;
}

std::vector<std::string_view> split_text(UBreakIterator* iterator, std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<UText, decltype(&utext_close)> input(
        utext_openUTF8(nullptr, text.data(), static_cast<std::int64_t>(text.size()), &status),
        &utext_close);
    ubrk_setUText(iterator, input.get(), &status);
    check_icu_status(status);
    std::vector<std::string_view> segments;
    std::size_t start = 0;
    for (std::int32_t end = ubrk_next(iterator); end != UBRK_DONE; end = ubrk_next(iterator)) {
        segments.push_back(text.substr(start, static_cast<std::size_t>(end) - start));
        start = static_cast<std::size_t>(end);
    }
    return segments;
}

bool has_property(char32_t code, UProperty property) {
    return u_hasBinaryProperty(static_cast<UChar32>(code), property) != 0;
}

std::int32_t get_property(char32_t code, UProperty property) {
    return u_getIntPropertyValue(static_cast<UChar32>(code), property);
}

bool has_category(char32_t code, std::uint32_t mask) {
    const auto category =
        static_cast<std::uint32_t>(get_property(code, UCHAR_GENERAL_CATEGORY_MASK));
    return (category & mask) != 0;
}

std::size_t get_code_point_width(char32_t code) {
    constexpr char32_t soft_hyphen = 0xad;
    if (code <= soft_hyphen) {
        return 1;
    }
    const std::int32_t jamo_type = get_property(code, UCHAR_HANGUL_SYLLABLE_TYPE);
    if (has_category(code, U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK) ||
        jamo_type == U_HST_VOWEL_JAMO || jamo_type == U_HST_TRAILING_JAMO) {
        return 0;
    }
    const std::int32_t east_asian_width = get_property(code, UCHAR_EAST_ASIAN_WIDTH);
    return east_asian_width == U_EA_WIDE || east_asian_width == U_EA_FULLWIDTH ? 2 : 1;
}

/// Whether `code` is drawn as part of the emoji that `previous` belongs to.
bool continues_emoji(char32_t previous, char32_t code) {
    constexpr char32_t zero_width_joiner = 0x200d;
    return previous == zero_width_joiner ? has_property(code, UCHAR_EXTENDED_PICTOGRAPHIC)
                                         : has_property(code, UCHAR_EMOJI_MODIFIER) &&
                                               has_property(previous, UCHAR_EMOJI_MODIFIER_BASE);
}

}  // namespace

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::u32string decode_utf8(std::string_view text) {
    std::u32string codes;
    codes.reserve(text.size());
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    for (std::size_t offset = 0; offset < text.size();) {
        UChar32 code = 0;
        U8_NEXT_OR_FFFD(bytes, offset, text.size(), code);
        codes += static_cast<char32_t>(code);
    }
    return codes;
}

CharacterClass classify_character(char32_t code) {
    if (has_category(code, U_GC_L_MASK | U_GC_M_MASK)) {
        return has_category(code, U_GC_LU_MASK | U_GC_LT_MASK) ? CharacterClass::uppercase_letter
                                                               : CharacterClass::other_letter;
    }
    if (has_category(code, U_GC_N_MASK)) {
        return CharacterClass::digit;
    }
    if (has_property(code, UCHAR_WHITE_SPACE)) {
        return CharacterClass::space;
    }
    if (has_property(code, UCHAR_S_TERM) || code == U'…') {
        return CharacterClass::sentence_terminal;
    }
    const bool is_prose =
        code < 0x80 ? std::u32string_view(U",;:'\"`()-").find(code) != std::u32string_view::npos
                    : has_category(code, U_GC_P_MASK) && code != U'•';
    return is_prose ? CharacterClass::prose_punctuation : CharacterClass::symbol;
}

bool is_written_without_spaces(char32_t code) {
    return get_property(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT ||
           (get_code_point_width(code) == 2 && get_property(code, UCHAR_SCRIPT) != USCRIPT_HANGUL &&
            !has_property(code, UCHAR_EXTENDED_PICTOGRAPHIC));
}

std::vector<std::string_view> split_at_line_breaks(std::string_view text) {
    thread_local const BreakIteratorHandle iterator = open_break_iterator(UBRK_LINE);
    return split_text(iterator.get(), text);
}

std::vector<std::string_view> split_graphemes(std::string_view text) {
    thread_local const BreakIteratorHandle iterator = open_break_iterator(UBRK_CHARACTER);
    return split_text(iterator.get(), text);
}

}  // namespace markup

std::size_t get_display_width(std::string_view text) {
    if (markup::is_ascii(text)) {
        return text.size();
    }
    constexpr char32_t emoji_presentation_selector = 0xfe0f;
    std::size_t width = 0;
    std::size_t previous_width = 0;
    char32_t previous = 0;
    for (const char32_t code : markup::decode_utf8(text)) {
        const bool widens_previous = code == emoji_presentation_selector && previous_width == 1 &&
                                     markup::has_property(previous, UCHAR_EMOJI);
        previous_width =
            markup::continues_emoji(previous, code) ? 0 : markup::get_code_point_width(code);
        width += previous_width + (widens_previous ? 1 : 0);
        previous = code;
    }
    return width;
}

std::string pad_to_width(std::string_view text, std::size_t width) {
    return std::string(text).append(width - std::min(width, get_display_width(text)), ' ');
}

std::string_view truncate_to_width(std::string_view text, std::size_t width) {
    if (markup::is_ascii(text)) {
        return text.substr(0, width);
    }
    std::size_t byte_count = 0;
    std::size_t used_width = 0;
    for (const std::string_view grapheme : markup::split_graphemes(text)) {
        used_width += get_display_width(grapheme);
        if (used_width > width) {
            break;
        }
        byte_count += grapheme.size();
    }
    return text.substr(0, byte_count);
}

}  // namespace worldtree
