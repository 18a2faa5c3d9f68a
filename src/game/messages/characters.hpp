#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "worldtree/game/typed_text.hpp"

// Unicode decoding, classification and normalization.
namespace worldtree::language {

struct DecodedCharacter {
    char32_t code_point;  ///< U+FFFD for a byte that is not UTF-8.
    std::size_t byte_count;
};

/// `text` must not be empty.
[[nodiscard]] DecodedCharacter decode_first_character(std::string_view text);
[[nodiscard]] inline bool is_any_of(char32_t code_point, std::u32string_view code_points) {
    return code_points.find(code_point) != std::u32string_view::npos;
}
[[nodiscard]] bool is_space(char32_t code_point);
/// These two accept the ASCII mark and those that keyboards substitute for it.
[[nodiscard]] inline bool is_single_quote(char32_t code_point) {
    return is_any_of(code_point, U"'‘’‚‛ʼ＇");
}
[[nodiscard]] inline bool is_double_quote(char32_t code_point) {
    return is_any_of(code_point, U"\"“”„‟«»＂");
}

/// Replaces line breaks and tabs in `text` with spaces. Removes other control characters,
/// including bidirectional controls. The result is valid UTF-8.
[[nodiscard]] std::string strip_control_characters(std::string_view text);

/// The number of bytes of colour markup that `text` starts with.
[[nodiscard]] std::size_t get_leading_markup_size(std::string_view text);
/// These two skip leading colour markup.
[[nodiscard]] bool starts_with_capital(std::string_view text);
[[nodiscard]] std::string capitalise_text(std::string text);

}  // namespace worldtree::language
