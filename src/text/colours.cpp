#include "text/colours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace worldtree::markup {
namespace {

struct NamedColour {
    std::string_view name;
    int index_256;
    int index_16;
};

constexpr auto named_colours = std::to_array<NamedColour>({
    {"red", 1, 1},       {"bright-red", 9, 9},       {"green", 2, 2},
    {"yellow", 3, 3},    {"bright-yellow", 11, 11},  {"bright-green", 10, 10},
    {"blue", 4, 4},      {"bright-blue", 12, 12},    {"cyan", 6, 6},
    {"magenta", 5, 5},   {"bright-magenta", 13, 13}, {"bright-cyan", 14, 14},
    {"white", 7, 7},     {"bright-white", 15, 15},   {"grey", 8, 8},
    {"azure", 32, 6},    {"bright-azure", 39, 14},   {"bright-grey", 248, 7},
    {"orange", 172, 3},  {"bright-orange", 214, 11}, {"pink", 175, 5},
    {"palette-1", 2, 2}, {"palette-2", 6, 6},        {"bright-pink", 218, 13},
    {"palette-3", 3, 3},
});

using Rgb = std::array<int, 3>;

Rgb parse_rgb(std::string_view hex) {
    const int rgb = std::stoi(std::string(hex.substr(1)), nullptr, 16);
    return {rgb / 0x10000, rgb / 0x100 % 0x100, rgb % 0x100};
}

/// Colours 16 to 231 are a cube whose sides have the levels 0, 95, 135, 175, 215 and 255.
int quantize_to_256(const Rgb& colour) {
    int cube_index = 0;
    for (const int channel : colour) {
        cube_index = (cube_index * 6) + (channel < 48 ? 0 : std::max(1, (channel - 35) / 40));
    }
    return 16 + cube_index;
}

/// The first 16 have a bit each for red, green, blue and brightness.
int quantize_to_16(const Rgb& colour) {
    const int max_channel = std::ranges::max(colour);
    const auto get_channel_bit = [&](int channel, int value) {
        return channel >= 64 && channel * 2 > max_channel ? value : 0;
    };
    return get_channel_bit(colour[0], 1) + get_channel_bit(colour[1], 2) +
           get_channel_bit(colour[2], 4) + (max_channel > 223 ? 8 : 0);
}

/// `base_code` is the SGR code of black: 30 for the foreground, 40 for the background.
std::string format_sgr_parameters(std::string_view name, int base_code, ColourDepth depth) {
    const bool has_256 = depth != ColourDepth::ansi_16;
    int palette_index = 0;
    if (name.starts_with('#')) {
        const Rgb colour = parse_rgb(name);
        if (depth == ColourDepth::rgb) {
            return fmt::format(";{};2;{};{};{}", base_code + 8, colour[0], colour[1], colour[2]);
        }
        palette_index = has_256 ? quantize_to_256(colour) : quantize_to_16(colour);
    } else {
        const NamedColour& colour = *std::ranges::find(named_colours, name, &NamedColour::name);
        palette_index = has_256 ? colour.index_256 : colour.index_16;
    }
    return palette_index < 16
               ? fmt::format(";{}", base_code + (palette_index % 8) + (palette_index / 8 * 60))
               : fmt::format(";{};5;{}", base_code + 8, palette_index);
}

}  // namespace

bool is_colour(std::string_view name) {
    if (name.starts_with('#')) {
        return name.size() == std::string_view("#rrggbb").size() &&
               name.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
    }
    return std::ranges::find(named_colours, name, &NamedColour::name) != named_colours.end();
}

std::string format_ansi_code(const TextStyle& style, ColourDepth depth) {
    std::string parameters;
    parameters += style.bold ? ";1" : "";
    parameters += style.underline ? ";4" : "";
    parameters += style.blink ? ";5" : "";
    parameters += style.reverse ? ";7" : "";
    parameters += style.colour.empty() ? "" : format_sgr_parameters(style.colour, 30, depth);
    parameters +=
        style.background.empty() ? "" : format_sgr_parameters(style.background, 40, depth);
    return parameters.empty() ? "" : fmt::format("\x1b[{}m", parameters.substr(1));
}

}  // namespace worldtree::markup
