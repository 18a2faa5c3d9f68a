#include "core/values/block_allocator.hpp"

#include <sys/mman.h>

#include <new>

namespace worldtree::detail {
namespace {

constexpr std::size_t cache_line_bytes = 64;

constexpr bool uses_huge_pages(std::size_t bytes) { return bytes >= huge_page_bytes; }

constexpr std::align_val_t get_alignment(std::size_t bytes) {
    return std::align_val_t{uses_huge_pages(bytes) ? huge_page_bytes : cache_line_bytes};
}

}  // namespace

void* allocate_block(std::size_t bytes) {
    void* block = ::operator new(bytes, get_alignment(bytes));
#ifdef MADV_HUGEPAGE
    if (uses_huge_pages(bytes)) {  // Advisory, so a failure is ignored.
        madvise(block, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
    }
#endif
    return block;
}

void free_block(void* block, std::size_t bytes) noexcept {
    ::operator delete(block, get_alignment(bytes));
}

}  // namespace worldtree::detail
