#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace worldtree::detail {

inline constexpr std::string_view hex_digits = "0123456789abcdef";
inline constexpr std::uint8_t invalid_hex_digit = 0xff;

/// The value of `digit` as a hex digit of either case, or `invalid_hex_digit`.
constexpr std::uint8_t compute_hex_value(std::uint8_t digit) {
    const auto decimal_value = static_cast<std::uint8_t>(digit - '0');
    const auto alpha_offset = static_cast<std::uint8_t>((digit | 0x20U) - 'a');
    const std::uint8_t alpha_value =
        alpha_offset < 6 ? static_cast<std::uint8_t>(alpha_offset + 10) : invalid_hex_digit;
    return decimal_value < 10 ? decimal_value : alpha_value;
}

/// Lookup table, which is faster than `compute_hex_value` for a single digit.
inline constexpr auto hex_values = [] {
    std::array<std::uint8_t, 256> values{};
    for (std::size_t digit = 0; digit < values.size(); ++digit) {
        values[digit] = compute_hex_value(static_cast<std::uint8_t>(digit));
    }
    return values;
}();

constexpr std::uint8_t get_hex_value(char digit) {
    return hex_values[static_cast<unsigned char>(digit)];
}

}  // namespace worldtree::detail
