#include "storage/file/revision.hpp"

#include <sqlite3.h>

#include <bit>

#include "core/values/bit_mixing.hpp"

namespace worldtree::storage {
namespace {

// The layout is part of the format. From the highest bit: a nonce, the digest of the parent, and
// the digest of those two fields, which distinguishes a derived revision from a random one.
constexpr unsigned digest_bits = 22;
constexpr std::uint64_t digest_mask = (std::uint64_t{1} << digest_bits) - 1;

std::uint64_t compute_digest(std::uint64_t bits) {
    return detail::mix_bits(bits + detail::golden_gamma) & digest_mask;
}

}  // namespace

std::int64_t derive_revision(std::int64_t parent) {
    std::uint32_t nonce = 0;
    sqlite3_randomness(sizeof nonce, &nonce);
    const std::uint64_t fields = std::uint64_t{nonce >> (2 * digest_bits - 32)} << digest_bits |
                                 compute_digest(std::bit_cast<std::uint64_t>(parent));
    return std::bit_cast<std::int64_t>(fields << digest_bits | compute_digest(fields));
}

std::optional<bool> is_derived_from(std::int64_t revision, std::int64_t parent) {
    const auto bits = std::bit_cast<std::uint64_t>(revision);
    const std::uint64_t fields = bits >> digest_bits;
    if ((bits & digest_mask) != compute_digest(fields)) {
        return std::nullopt;
    }
    return (fields & digest_mask) == compute_digest(std::bit_cast<std::uint64_t>(parent));
}

}  // namespace worldtree::storage
