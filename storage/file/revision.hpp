#pragma once

#include <cstdint>
#include <optional>

// Values of `world.revision`. One that a store writes into the write-ahead log contains a digest of
// the revision before it, so a log identifies the state of the file that it continues. Any other
// revision, such as a trigger's, is 64 random bits.
namespace worldtree::storage {

/// A new random revision that contains the digest of `parent`.
std::int64_t derive_revision(std::int64_t parent);

/// Whether `revision` was derived from `parent`. `nullopt` if it is not from `derive_revision`.
std::optional<bool> is_derived_from(std::int64_t revision, std::int64_t parent);

}  // namespace worldtree::storage
