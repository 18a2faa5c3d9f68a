#pragma once

#include <cstddef>

namespace worldtree::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// Allocates memory aligned to a cache line or, if `bytes >= huge_page_bytes`, to a huge page. Huge
/// pages are requested where supported: page faults dominate the time to build a large world, and
/// TLB misses dominate random reads.
void* allocate_block(std::size_t bytes);
void free_block(void* block, std::size_t bytes) noexcept;

template <class T>
struct BlockAllocator {
    using value_type = T;

    BlockAllocator() = default;
    template <class Other>
    BlockAllocator(const BlockAllocator<Other>& /*other*/) noexcept {}  // NOLINT(*-explicit-*)

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_block(count * sizeof(T))); }
    void deallocate(T* block, std::size_t count) noexcept { free_block(block, count * sizeof(T)); }

    friend bool operator==(BlockAllocator, BlockAllocator) = default;
};

}  // namespace worldtree::detail
