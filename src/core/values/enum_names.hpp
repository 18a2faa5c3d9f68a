#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace worldtree::detail {

/// The name of each enumerator of `Enum`, in declaration order.
template <class Enum, std::size_t count>
struct EnumNames {
    std::array<std::string_view, count> names;

    [[nodiscard]] constexpr std::string_view get_name(Enum value) const {
        const auto index = static_cast<std::size_t>(value);
        return index < count ? names[index] : "unknown";
    }

    [[nodiscard]] constexpr std::optional<Enum> parse_name(std::string_view text) const {
        const auto iterator = std::find(names.begin(), names.end(), text);
        if (iterator == names.end()) {
            return std::nullopt;
        }
        return static_cast<Enum>(iterator - names.begin());
    }
};

}  // namespace worldtree::detail
