#include "text/colours.hpp"
#include "worldtree/markup.hpp"

namespace worldtree {
namespace {

constexpr std::string_view longest_tag = "{on-bright-magenta}";

/// Applies `tag` to `style`. Returns false if `tag` is not valid markup.
bool apply_style_tag(TextStyle& style, std::string_view tag) {
    if (tag == "reset") {
        style = {};
    } else if (tag == "bold") {
        style.bold = true;
    } else if (tag == "underline") {
        style.underline = true;
    } else if (tag == "blink") {
        style.blink = true;
    } else if (tag == "reverse") {
        style.reverse = true;
    } else if (markup::is_colour(tag)) {
        style.colour = tag;
    } else if (tag.starts_with("on-") && markup::is_colour(tag.substr(3))) {
        style.background = tag.substr(3);
    } else {
        return false;
    }
    return true;
}

/// Calls `on_text` with each run of plain text and its style, in order.
void parse_markup(std::string_view text, const auto& on_text) {
    TextStyle style;
    while (!text.empty()) {
        const std::size_t end = text.starts_with('{') ? text.substr(0, longest_tag.size()).find('}')
                                                      : std::string_view::npos;
        if (end != std::string_view::npos && apply_style_tag(style, text.substr(1, end - 1))) {
            text.remove_prefix(end + 1);
        } else {
            const std::string_view plain = text.substr(0, text.find('{', 1));
            on_text(plain, style);
            text.remove_prefix(text.starts_with("{{") ? 2 : plain.size());
        }
    }
}

}  // namespace

std::vector<TextSpan> spans_of(std::string_view text) {
    std::vector<TextSpan> spans;
    parse_markup(text, [&](std::string_view plain, const TextStyle& style) {
        if (spans.empty() || spans.back().style != style) {
            spans.push_back({.text = {}, .style = style});
        }
        spans.back().text += plain;
    });
    return spans;
}

std::string strip_markup(std::string_view text) {
    std::string stripped;
    parse_markup(text, [&](std::string_view plain, const TextStyle&) { stripped += plain; });
    return stripped;
}

}  // namespace worldtree
