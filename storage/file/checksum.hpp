#pragma once

#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <string_view>

#include "core/values/bit_mixing.hpp"

namespace worldtree::storage {

/// Computes a row's `checksum` column from the preceding cells. It is part of the format, so it
/// cannot be a library's hash, and Boost's CRC would take longer than parsing the row.
class Checksum {
public:
    void add_null() { mix_word(0); }
    void add(std::int64_t number) {
        mix_word(1);
        mix_word(std::bit_cast<std::uint64_t>(number));
    }
    void add(std::string_view text) {
        mix_word(2 + text.size());
        for (; text.size() >= 8; text.remove_prefix(8)) {
            mix_word(
                boost::endian::load_little_u64(std::bit_cast<const unsigned char*>(text.data())));
        }
        std::uint64_t tail_bytes = 0;
        for (const char byte : text) {
            tail_bytes = tail_bytes << 8U | static_cast<unsigned char>(byte);
        }
        mix_word(tail_bytes);
    }

    [[nodiscard]] std::int32_t get_value() const {
        return static_cast<std::int32_t>(state_ * detail::golden_gamma >> 32U);
    }

private:
    void mix_word(std::uint64_t word) {
        state_ = std::rotl((state_ ^ word) * detail::golden_gamma, 29);
    }

    std::uint64_t state_ = detail::golden_gamma;
};

}  // namespace worldtree::storage
