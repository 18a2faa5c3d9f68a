#pragma once

#include <cstdint>

namespace worldtree::detail {

/// 2^64 divided by the golden ratio. It is odd, and its multiples are evenly distributed.
inline constexpr std::uint64_t golden_gamma = 0x9e37'79b9'7f4a'7c15U;

/// Bijective 64-bit mixing function: the output step of the SplitMix64 generator.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31U;
}

}  // namespace worldtree::detail
