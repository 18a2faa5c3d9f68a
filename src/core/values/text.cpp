#include "worldtree/text.hpp"

#include <fmt/format.h>

#include <boost/nowide/utf/utf.hpp>
#include <cstdint>
#include <cstring>

namespace worldtree {
namespace {

namespace utf = boost::nowide::utf;

constexpr std::size_t max_quoted_length = 80;

bool is_valid_code_point(utf::code_point code) {
    return code != utf::illegal && code != utf::incomplete;
}

/// Whether the next eight bytes are all ASCII.
bool starts_with_ascii_word(const char* cursor, const char* end) {
    std::uint64_t word = 0;
    if (end - cursor < static_cast<std::ptrdiff_t>(sizeof word)) {
        return false;
    }
    std::memcpy(&word, cursor, sizeof word);
    return (word & 0x8080'8080'8080'8080U) == 0;
}

/// Appends up to `max_characters` of `text`, escaped. Returns false if `text` was truncated.
bool append_printable(std::string& out, std::string_view text, std::size_t max_characters) {
    const char* cursor = text.data();
    const char* const end = cursor + text.size();
    for (; cursor != end && max_characters > 0; --max_characters) {
        const char* const start = cursor;
        const utf::code_point code = utf::utf_traits<char>::decode(cursor, end);
        if (!is_valid_code_point(code)) {
            cursor = start + 1;
            out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
        } else if (code == '\n') {
            out += "\\n";
        } else if (code == '\t') {
            out += "\\t";
        } else if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {  // A C0 or C1 control, or DEL.
            out += fmt::format("\\x{:02x}", code);
        } else {
            out.append(start, cursor);
        }
    }
    return cursor == end;
}

}  // namespace

bool is_utf8(std::string_view text) {
    const char* cursor = text.data();
    const char* const end = cursor + text.size();
    while (cursor != end) {
        if (starts_with_ascii_word(cursor, end)) {
            cursor += sizeof(std::uint64_t);
        } else if (static_cast<unsigned char>(*cursor) < 0x80) {
            ++cursor;
        } else if (!is_valid_code_point(utf::utf_traits<char>::decode(cursor, end))) {
            return false;
        }
    }
    return true;
}

std::string printable(std::string_view text) {
    std::string out;
    append_printable(out, text, text.size());
    return out;
}

std::string in_quotes(std::string_view text) {
    std::string out = "\"";
    out += append_printable(out, text, max_quoted_length) ? "\"" : "...\"";
    return out;
}

}  // namespace worldtree
