#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// The parser's rules for typed text, for verbs that split their own `[text]`. Part of
// `worldtree::game`.
namespace worldtree {

/// Normalizes `text`, which must be UTF-8, as the parser does: folds case, removes accents and
/// strokes, and uses ASCII apostrophes and hyphens. "Łódka" becomes "lodka".
[[nodiscard]] std::string fold_text(std::string_view text);

/// The size in bytes of the double quotation mark, straight or typographic, at the start of `text`.
/// 0 if there is none.
[[nodiscard]] std::size_t get_double_quote_size(std::string_view text);
/// The offset of the first double quotation mark at or after `offset`, or `npos`.
[[nodiscard]] std::size_t find_double_quote(std::string_view text, std::size_t offset = 0);
/// `text` without its enclosing double quotation marks, of which the first may be missing. Text
/// with a quotation mark anywhere else is returned unchanged.
[[nodiscard]] std::string_view strip_double_quotes(std::string_view text);

}  // namespace worldtree
