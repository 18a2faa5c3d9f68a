#pragma once

#include <cstddef>
#include <string_view>

// Identifier validation. Each function throws on invalid input; `description` names it in errors.
namespace worldtree::detail {

/// Requires valid UTF-8 of at most `max_bytes`.
void validate_text(std::string_view description, std::string_view text, std::size_t max_bytes);

/// Requires a non-empty `identifier` without control characters, or leading or trailing spaces.
void validate_identifier(std::string_view description, std::string_view identifier);

/// Requires non-empty segments separated by `/`.
void validate_path(std::string_view path);

/// Requires an identifier without spaces or `@`, so that it can follow an `@`.
void validate_label(std::string_view label);

/// Requires an identifier without `/`, so that it can be a path segment.
void validate_compartment_name(std::string_view name);

/// Whether `text` equals `prefix` or starts with `prefix` and `separator`, as `worn.head` does.
constexpr bool has_path_prefix(std::string_view text, std::string_view prefix, char separator) {
    return text.starts_with(prefix) &&
           (text.size() == prefix.size() || text[prefix.size()] == separator);
}

}  // namespace worldtree::detail
