#include "worldtree/uuid.hpp"

#include <cstring>
#include <ostream>

#include "core/values/hex.hpp"

namespace worldtree {

constexpr std::size_t uuid_length = 36;
constexpr std::size_t short_uuid_length = 18;

/// The offset of each byte's two hex digits in the text form. The other offsets hold dashes.
constexpr std::array<std::size_t, 16> digit_offsets{0,  2,  4,  6,  9,  11, 14, 16,
                                                    19, 21, 24, 26, 28, 30, 32, 34};

std::optional<ShortUuid> ShortUuid::parse(std::string_view text) {
    if (text.size() != short_uuid_length) {
        return std::nullopt;
    }
    auto padded_text = std::to_array("00000000-0000-0000-0000-000000000000");
    text.copy(padded_text.data(), short_uuid_length);
    const auto full_uuid = Uuid::parse({padded_text.data(), uuid_length});
    return full_uuid ? std::optional(full_uuid->shortened()) : std::nullopt;
}

// Boost's parser throws on invalid text, which is routine when classifying a reference, and a saved
// world has several UUIDs per node. These loops are simple enough to be vectorised.
std::optional<Uuid> Uuid::parse(std::string_view text) {
    if (text.size() != uuid_length || text[8] != '-' || text[13] != '-' || text[18] != '-' ||
        text[23] != '-') {
        return std::nullopt;
    }
    std::array<std::uint8_t, 32> digits{};
    std::memcpy(&digits[0], &text[0], 8);
    std::memcpy(&digits[8], &text[9], 4);
    std::memcpy(&digits[12], &text[14], 4);
    std::memcpy(&digits[16], &text[19], 4);
    std::memcpy(&digits[20], &text[24], 12);
    std::uint8_t combined_bits = 0;
    for (std::uint8_t& digit : digits) {
        digit = detail::compute_hex_value(digit);
        combined_bits |= digit;
    }
    Uuid uuid;
    for (std::size_t byte = 0; byte < uuid.bytes.size(); ++byte) {
        uuid.bytes[byte] = static_cast<std::uint8_t>(digits[2 * byte] << 4U | digits[2 * byte + 1]);
    }
    return combined_bits <= 0xf ? std::optional(uuid) : std::nullopt;
}

std::string Uuid::text() const {
    std::string text(uuid_length, '-');
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        text[digit_offsets[byte]] = detail::hex_digits[bytes[byte] >> 4U];
        text[digit_offsets[byte] + 1] = detail::hex_digits[bytes[byte] & 0xfU];
    }
    return text;
}

std::string Uuid::short_text() const { return text().substr(0, short_uuid_length); }

std::ostream& operator<<(std::ostream& out, const Uuid& uuid) { return out << uuid.text(); }

}  // namespace worldtree
