#include "circle/colour.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "circle/reader.hpp"

namespace worldtree::circle {
namespace {

// Parallel arrays: each code character maps to the markup at the same index.
constexpr std::string_view colour_codes = "rgybmcwdaop";
constexpr std::array colour_names{"red",   "green", "yellow", "blue",   "magenta", "cyan",
                                  "white", "grey",  "azure",  "orange", "pink"};
constexpr std::string_view style_codes = "n_+-=123@*";
constexpr std::array style_markup{
    "{reset}",     "{underline}", "{bold}",      "{blink}", "{reverse}",
    "{palette-1}", "{palette-2}", "{palette-3}", "@",       "@"};
static_assert(colour_codes.size() == colour_names.size() &&
              style_codes.size() == style_markup.size());

/// Bounds the text that an unterminated `@[` or `@<` consumes.
constexpr std::size_t max_code_length = 80;

/// Returns the code at the start of `text`, which follows an `@`. Empty if `text` does not start
/// with printable ASCII.
std::string_view get_leading_code(std::string_view text) {
    if (text.empty() || text.front() < ' ' || text.front() > '~') {
        return {};
    }
    const std::string_view prefix = text.substr(0, max_code_length);
    const std::string_view line = prefix.substr(0, prefix.find('\n'));
    const std::size_t end = text.front() == '['   ? line.find(']')
                            : text.front() == '<' ? line.find('>')
                                                  : 0;
    return text.substr(0, end == std::string_view::npos ? 1 : end + 1);
}

/// `[f214]`: foreground or background, then red, green and blue from 0 to 5.
std::optional<std::string> format_rgb_markup(const std::string& code) {
    const bool is_background = code.starts_with("[b");
    if ((!is_background && !code.starts_with("[f")) ||
        code.substr(std::min(code.find_first_not_of("012345", 2), code.size())) != "]" ||
        code.size() != std::string_view("[f214]").size()) {
        return std::nullopt;
    }
    const auto get_channel = [&](std::size_t index) { return (code[index] - '0') * 255 / 5; };
    return fmt::format("{{{}#{:02x}{:02x}{:02x}}}", is_background ? "on-" : "", get_channel(2),
                       get_channel(3), get_channel(4));
}

std::optional<std::string> find_markup(std::string_view code) {
    const std::string lowercase_code = to_ascii_lowercase(code);
    if (code.size() != 1) {
        return format_rgb_markup(lowercase_code);
    }
    if (const std::size_t index = colour_codes.find(lowercase_code);
        index != std::string_view::npos) {
        return fmt::format("{{{}{}}}", lowercase_code == code ? "" : "bright-",
                           colour_names.at(index));
    }
    const std::size_t index = style_codes.find(code);
    return index == std::string_view::npos ? std::nullopt : std::optional(style_markup.at(index));
}

}  // namespace

std::string to_markup(std::string_view text, Dialect dialect, ImportReport& report) {
    const std::string_view special_characters = dialect == Dialect::tba ? "{@" : "{";
    std::string output;
    for (std::size_t position = 0;
         (position = text.find_first_of(special_characters)) != std::string_view::npos;) {
        const bool is_brace = text[position] == '{';
        output += text.substr(0, position);
        text.remove_prefix(position + 1);
        if (is_brace) {
            output += "{{";
            continue;
        }
        const std::string_view code = get_leading_code(text);
        text.remove_prefix(code.size());
        if (const std::optional<std::string> markup = find_markup(code)) {
            output += *markup;
        } else {
            report.count_omitted("client links and unknown colour codes");
        }
    }
    output += text;
    return output;
}

}  // namespace worldtree::circle
