#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace worldtree {

/// The first 8-4-4 digits of a UUID, as in `4e71fff5-1757-4dc0`. Unique within a tree.
struct ShortUuid {
    std::uint64_t bits = 0;

    static std::optional<ShortUuid> parse(std::string_view text);
    friend bool operator==(ShortUuid, ShortUuid) = default;
};

/// The permanent identity of a node or prototype. The default is nil, which matches no object.
struct Uuid {
    std::array<std::uint8_t, 16> bytes{};

    /// Parses the 8-4-4-4-12 form, ignoring case.
    static std::optional<Uuid> parse(std::string_view text);

    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string short_text() const;
    [[nodiscard]] ShortUuid shortened() const noexcept {
        return std::bit_cast<std::array<ShortUuid, 2>>(bytes)[0];
    }

    friend bool operator==(const Uuid& left, const Uuid& right) noexcept {
        using Halves = std::array<std::uint64_t, 2>;  // Comparing the bytes would call `memcmp`.
        const auto left_halves = std::bit_cast<Halves>(left.bytes);
        const auto right_halves = std::bit_cast<Halves>(right.bytes);
        return left_halves[0] == right_halves[0] && left_halves[1] == right_halves[1];
    }
    friend auto operator<=>(const Uuid&, const Uuid&) = default;
};

std::ostream& operator<<(std::ostream& out, const Uuid& uuid);

}  // namespace worldtree

template <>
struct std::hash<worldtree::Uuid> {
    std::size_t operator()(const worldtree::Uuid& uuid) const noexcept {
        return uuid.shortened().bits;
    }
};
