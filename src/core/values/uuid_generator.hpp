#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <random>

#include "worldtree/uuid.hpp"

namespace worldtree::detail {

/// Generates version 4 UUIDs in userspace, because a system call per UUID would dominate node
/// creation time. Seeded with 244 random bits from the operating system.
class UuidGenerator {
public:
    UuidGenerator();

    Uuid generate_uuid() {
        // Sets the version to 4 and the variant to that of RFC 4122.
        constexpr auto fixed_mask = std::bit_cast<Halves>(Uuid{{0, 0, 0, 0, 0, 0, 0xf0, 0, 0xc0}});
        constexpr auto fixed_bits = std::bit_cast<Halves>(Uuid{{0, 0, 0, 0, 0, 0, 0x40, 0, 0x80}});
        return std::bit_cast<Uuid>(Halves{(engine_() & ~fixed_mask[0]) | fixed_bits[0],
                                          (engine_() & ~fixed_mask[1]) | fixed_bits[1]});
    }

private:
    using Halves = std::array<std::uint64_t, 2>;

    std::mt19937_64 engine_;
};

}  // namespace worldtree::detail
