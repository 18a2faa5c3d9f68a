#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Colour in descriptions: `a {red}ruby{reset} ring`. Part of `worldtree::content`.
//
// Colours: red, green, yellow, blue, magenta, cyan, white, grey, azure, orange and pink, each also
// as `bright-red`; `#ff9900`; `palette-1` to `palette-3`, which a client chooses. `on-` before a
// colour sets the background. Styles: bold, underline, blink, reverse. `{reset}` ends them all.
// `{{` is a brace, and so is a `{` that starts none of these.
namespace worldtree {

struct TextStyle {
    std::string colour;  ///< As in the markup: `red`, `#ff9900`. Empty for the default.
    std::string background;
    bool bold = false;
    bool underline = false;
    bool blink = false;
    bool reverse = false;

    bool operator==(const TextStyle&) const = default;
};

struct TextSpan {
    std::string text;  ///< Without markup, and never empty. Not escaped for any medium.
    TextStyle style;
};

/// Splits `text` into spans of one style each. Adjacent spans differ in style.
std::vector<TextSpan> spans_of(std::string_view text);

/// `text` without its colours and styles.
std::string strip_markup(std::string_view text);

/// The number of terminal columns that plain `text` occupies: two for a wide character or an emoji
/// sequence, and none for a combining mark. The locale has no effect.
std::size_t get_display_width(std::string_view text);
/// Plain `text` followed by enough spaces to occupy `width` columns.
std::string pad_to_width(std::string_view text, std::size_t width);
/// The longest prefix of plain `text` that fits in `width` columns and splits no grapheme cluster.
std::string_view truncate_to_width(std::string_view text, std::size_t width);

/// `text` with each paragraph of hard-wrapped prose joined into one line, so that it can be wrapped
/// to another width. ASCII art, tables, lists and verse keep their line breaks. Markup is kept.
std::string reflow_text(std::string_view text);

/// The colour range of a terminal. Other colours are mapped to the nearest supported one.
enum class ColourDepth : std::uint8_t { none, ansi_16, ansi_256, rgb };

struct TerminalFormat {
    std::size_t width = 0;  ///< In columns; a wide character takes two. 0 disables wrapping.
    ColourDepth colours = ColourDepth::none;
};

/// Formats `text` for a UTF-8 terminal. Markup becomes ANSI codes, reset at the end, or is dropped.
/// With a `width`, it is reflowed and broken with `\n` between words, or in text without spaces
/// where Unicode allows. Tabs become spaces, carriage returns are dropped, and other control
/// characters are escaped.
std::string for_terminal(std::string_view text, const TerminalFormat& format);

}  // namespace worldtree
