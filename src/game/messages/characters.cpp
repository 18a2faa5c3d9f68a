#include "game/messages/characters.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>
#include <utility>

#include "worldtree/markup.hpp"

namespace worldtree::language {
namespace {

constexpr char32_t replacement_character = U'\uFFFD';
/// The maximum size of a colour markup tag, in bytes.
constexpr std::size_t max_tag_length = 32;

UCharCategory get_category(char32_t code_point) {
    return static_cast<UCharCategory>(u_charType(static_cast<UChar32>(code_point)));
}

std::string encode_utf8(UChar32 code_point) {
    std::string encoded;
    return icu::UnicodeString(code_point).toUTF8String(encoded);
}

/// The NFKC case folding of `text`, decomposed so that accents are separate characters.
std::string decompose_case_folded(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* const normalizer =
        icu::Normalizer2::getInstance(nullptr, "nfkc_cf", UNORM2_DECOMPOSE, status);
    std::string normalized;
    if (U_SUCCESS(status) != 0) {
        icu::StringByteSink<std::string> sink(&normalized);
        normalizer->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink,
                                  nullptr, status);
    }
    if (U_FAILURE(status) != 0) {
        throw std::bad_alloc();  // The data is linked in, so only an allocation can fail.
    }
    return normalized;
}

/// The combining marks of Latin, Greek and Cyrillic. In other scripts a mark is significant.
bool is_accent(char32_t code_point) { return code_point >= 0x300 && code_point <= 0x36f; }

/// The ASCII spelling of a case-folded character that Unicode does not decompose, or else empty.
std::string_view find_ascii_spelling(char32_t code_point) {
    static constexpr auto spellings = std::to_array<std::pair<char32_t, std::string_view>>({
        {U'æ', "ae"}, {U'ð', "d"}, {U'ø', "o"}, {U'þ', "th"}, {U'đ', "d"}, {U'ħ', "h"},
        {U'ı', "i"},  {U'ł', "l"}, {U'ŋ', "n"}, {U'œ', "oe"}, {U'ŧ', "t"}, {U'ƀ', "b"},
        {U'ƒ', "f"},  {U'ƙ', "k"}, {U'ƶ', "z"}, {U'ǥ', "g"},  {U'ɓ', "b"}, {U'ɗ', "d"},
        {U'ə', "e"},  {U'ɨ', "i"}, {U'ʉ', "u"}, {U'‐', "-"},  {U'–', "-"}, {U'−', "-"},
    });
    if (is_single_quote(code_point)) {
        return "'";
    }
    const auto* const iterator =
        std::ranges::find(spellings, code_point, &std::pair<char32_t, std::string_view>::first);
    return iterator == spellings.end() ? std::string_view() : iterator->second;
}

bool is_control(char32_t code_point) {
    if (code_point < 0x80) {
        return code_point < ' ' || code_point == 0x7f;
    }
    const bool is_bidi_control = (code_point >= 0x202a && code_point <= 0x202e) ||
                                 (code_point >= 0x2066 && code_point <= 0x2069);
    return get_category(code_point) == U_CONTROL_CHAR || is_bidi_control || code_point == U'\uFEFF';
}

}  // namespace

DecodedCharacter decode_first_character(std::string_view text) {
    if (const auto byte = static_cast<unsigned char>(text.front()); byte < 0x80) {
        return {byte, 1};
    }
    const auto* const data = reinterpret_cast<const std::uint8_t*>(text.data());
    const auto size = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
    std::int32_t byte_count = 0;
    UChar32 code_point = 0;
    U8_NEXT(data, byte_count, size, code_point);
    return code_point >= 0 ? DecodedCharacter{static_cast<char32_t>(code_point),
                                              static_cast<std::size_t>(byte_count)}
                           : DecodedCharacter{replacement_character, 1};
}

bool is_space(char32_t code_point) {
    return code_point < 0x80 ? code_point == ' ' : get_category(code_point) == U_SPACE_SEPARATOR;
}

std::string strip_control_characters(std::string_view text) {
    if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; })) {
        return std::string(text);
    }
    std::string sanitized;
    while (!text.empty()) {
        const auto [code_point, byte_count] = decode_first_character(text);
        if (is_any_of(code_point, U"\t\r\n\v\f\u2028\u2029")) {
            sanitized += ' ';
        } else if (!is_control(code_point)) {
            sanitized +=
                code_point == replacement_character ? "\uFFFD" : text.substr(0, byte_count);
        }
        text.remove_prefix(byte_count);
    }
    return sanitized;
}

std::size_t get_leading_markup_size(std::string_view text) {
    std::size_t size = 0;
    while (text.substr(size).starts_with('{')) {
        const std::size_t end = text.substr(size, max_tag_length).find('}');
        if (end == std::string_view::npos || !strip_markup(text.substr(size, end + 1)).empty()) {
            break;
        }
        size += end + 1;
    }
    return size;
}

bool starts_with_capital(std::string_view text) {
    text.remove_prefix(get_leading_markup_size(text));
    if (text.empty()) {
        return false;
    }
    const UCharCategory category = get_category(decode_first_character(text).code_point);
    return category == U_UPPERCASE_LETTER || category == U_TITLECASE_LETTER;
}

std::string capitalise_text(std::string text) {
    const std::size_t start = get_leading_markup_size(text);
    if (start < text.size()) {
        const auto [code_point, byte_count] =
            decode_first_character(std::string_view(text).substr(start));
        text.replace(start, byte_count, encode_utf8(u_totitle(static_cast<UChar32>(code_point))));
    }
    return text;
}

}  // namespace worldtree::language

namespace worldtree {

std::string fold_text(std::string_view text) {
    std::string folded;
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
        folded = text;
        for (char& byte : folded) {
            byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
        }
        return folded;
    }
    const std::string normalized = language::decompose_case_folded(text);
    for (text = normalized; !text.empty();) {
        const auto [code_point, byte_count] = language::decode_first_character(text);
        if (const auto spelling = language::find_ascii_spelling(code_point); !spelling.empty()) {
            folded += spelling;
        } else if (!language::is_accent(code_point)) {
            folded += text.substr(0, byte_count);
        }
        text.remove_prefix(byte_count);
    }
    return folded;
}

std::size_t get_double_quote_size(std::string_view text) {
    if (text.empty()) {
        return 0;
    }
    const auto [code_point, byte_count] = language::decode_first_character(text);
    return language::is_double_quote(code_point) ? byte_count : 0;
}

std::size_t find_double_quote(std::string_view text, std::size_t offset) {
    for (; offset < text.size();
         offset += language::decode_first_character(text.substr(offset)).byte_count) {
        if (get_double_quote_size(text.substr(offset)) > 0) {
            return offset;
        }
    }
    return std::string_view::npos;
}

std::string_view strip_double_quotes(std::string_view text) {
    const std::size_t begin = get_double_quote_size(text);
    const std::size_t end = find_double_quote(text, begin);
    const bool is_enclosed = end != std::string_view::npos &&
                             end + get_double_quote_size(text.substr(end)) == text.size();
    return is_enclosed ? text.substr(begin, end - begin) : text;
}

}  // namespace worldtree
