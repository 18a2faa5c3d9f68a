#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "worldtree/direction.hpp"

// Locale-independent case conversion and comparison.
namespace worldtree::content {

[[nodiscard]] inline bool is_one_of(std::string_view word,
                                    std::initializer_list<std::string_view> words) {
    // Comparing the first character avoids most calls to `memcmp`.
    return std::ranges::any_of(words, [&](std::string_view candidate) {
        return candidate.size() == word.size() &&
               (candidate.empty() || (candidate[0] == word[0] && candidate == word));
    });
}

/// Only ASCII characters change.
std::string to_ascii_lowercase(std::string_view text);

/// Parses the exit name `name` as a direction, ignoring case.
inline std::optional<Direction> parse_direction_name(std::string_view name) {
    return parse_direction(to_ascii_lowercase(name));
}

}  // namespace worldtree::content
