#include "core/allocation/failing_allocator.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace worldtree::test {
namespace {

struct AllocationInjection {
    std::size_t remaining_count;
    FailureMode mode;
    bool was_injected = false;
};

thread_local AllocationInjection* active_injection = nullptr;

void* allocate_or_throw(std::size_t byte_count, std::size_t alignment) {
    if (AllocationInjection* const injection = active_injection) {
        if (injection->was_injected ? injection->mode == FailureMode::persistent
                                    : injection->remaining_count-- == 0) {
            injection->was_injected = true;
            throw std::bad_alloc();
        }
    }
    void* memory = nullptr;
    if (posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), byte_count) != 0) {
        throw std::bad_alloc();
    }
    return memory;
}

}  // namespace

InjectionResult run_with_allocation_failure(std::size_t failure_index, FailureMode mode,
                                            const std::function<void()>& call) {
    AllocationInjection injection{failure_index, mode};
    bool has_thrown = false;
    active_injection = &injection;
    try {
        call();
    } catch (const std::bad_alloc&) {
        has_thrown = true;
    } catch (...) {
        active_injection = nullptr;
        throw;
    }
    active_injection = nullptr;
    return {injection.was_injected, has_thrown};
}

void fail_next_allocation() { active_injection->remaining_count = 0; }

}  // namespace worldtree::test

// A sanitizer's runtime defines each form separately, so each is replaced.
void* operator new(std::size_t size) { return worldtree::test::allocate_or_throw(size, 1); }
void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
    return worldtree::test::allocate_or_throw(size, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
