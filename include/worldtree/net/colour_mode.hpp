#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Part of `worldtree::net`.
namespace worldtree {

/// Whether a player's output has colours and styles.
enum class ColourMode : std::uint8_t {
    automatic,  ///< Detected from the client's terminal type.
    on,
    off,
};

/// Returns `auto`, `on` or `off`.
[[nodiscard]] std::string_view to_string(ColourMode mode);
[[nodiscard]] std::optional<ColourMode> parse_colour_mode(std::string_view name);

}  // namespace worldtree
