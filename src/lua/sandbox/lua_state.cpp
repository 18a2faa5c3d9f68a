#include "lua/sandbox/lua_state.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <new>

namespace worldtree::lua {
namespace {

/// About three times the memory that initialization allocates.
constexpr std::size_t arena_bytes = std::size_t{64} << 10U;

}  // namespace

LuaState::LuaState(lua_CFunction initializer) : arena_(arena_bytes) {
    lua_ = lua_newstate(allocate_block, this);
    if (lua_ == nullptr) {
        throw std::bad_alloc();
    }
    lua_pushcfunction(lua_, initializer);
    if (lua_pcall(lua_, 0, 0, 0) != LUA_OK) {
        throw std::bad_alloc();
    }
    lua_gc(lua_, LUA_GCCOLLECT);  // Otherwise a collection would be due at the start of each call.
    snapshot_.assign(arena_.data(), arena_.data() + arena_used_bytes_);
}

lua_State* LuaState::begin_call(ScriptBudget& budget) noexcept {
    budget_ = &budget;
    return lua_;
}

void LuaState::restore_snapshot() noexcept {
    heap_blocks_.clear_and_dispose([](void* header) { std::free(header); });
    budget_->release_memory(heap_used_bytes_);
    heap_used_bytes_ = 0;
    budget_ = nullptr;
    std::ranges::copy(snapshot_, arena_.begin());
}

void* LuaState::allocate_block(void* self, void* block, std::size_t old_size,
                               std::size_t size) noexcept {
    LuaState& state = *static_cast<LuaState*>(self);
    if (block == nullptr) {
        old_size = 0;  // Lua passes the kind of object instead.
    } else if (!state.is_in_arena(block)) {
        return state.resize_on_heap(block, old_size, size);
    }
    // Arena blocks are never freed, and a block that grows is reallocated.
    if (size <= old_size) {
        return size == 0 ? nullptr : block;
    }
    void* new_block = state.budget_ == nullptr ? state.allocate_in_arena(size)
                                               : state.resize_on_heap(nullptr, 0, size);
    if (new_block != nullptr && block != nullptr) {
        std::memcpy(new_block, block, old_size);
    }
    return new_block;
}

std::int64_t LuaState::get_allocation_serial(const void* block) const noexcept {
    return is_in_arena(block) ? static_cast<const std::byte*>(block) - (arena_.data() + arena_bytes)
                              : (static_cast<const AllocationHeader*>(block) - 1)->serial;
}

bool LuaState::is_in_arena(const void* block) const noexcept {
    const std::less<> is_before;
    return !is_before(block, arena_.data()) && is_before(block, arena_.data() + arena_bytes);
}

void* LuaState::allocate_in_arena(std::size_t size) noexcept {
    constexpr std::size_t alignment = alignof(std::max_align_t);
    if (size > arena_bytes - arena_used_bytes_) {
        return nullptr;
    }
    void* block = arena_.data() + arena_used_bytes_;
    arena_used_bytes_ += (size + alignment - 1) / alignment * alignment;
    return block;
}

void* LuaState::resize_on_heap(void* block, std::size_t old_size, std::size_t size) noexcept {
    const std::size_t old_bytes = block == nullptr ? 0 : sizeof(AllocationHeader) + old_size;
    const std::size_t requested_bytes = size == 0 ? 0 : sizeof(AllocationHeader) + size;
    if (requested_bytes > old_bytes && !budget_->try_reserve_memory(requested_bytes - old_bytes)) {
        budget_->is_exhausted();  // Lua now runs a full collection, which is slow if repeated.
        return nullptr;
    }
    void* old_allocation = nullptr;
    if (block != nullptr) {
        AllocationHeader* header = static_cast<AllocationHeader*>(block) - 1;
        heap_blocks_.erase(heap_blocks_.iterator_to(*header));
        old_allocation = header;
    }
    void* allocation = nullptr;
    std::size_t allocated_bytes = requested_bytes;
    if (requested_bytes == 0) {
        std::free(old_allocation);
    } else if (allocation = std::realloc(old_allocation, requested_bytes); allocation == nullptr) {
        allocation = old_allocation;
        allocated_bytes = old_bytes;
    }
    budget_->release_memory(std::max(old_bytes, requested_bytes) - allocated_bytes);
    heap_used_bytes_ = heap_used_bytes_ - old_bytes + allocated_bytes;
    if (allocation == nullptr) {
        return nullptr;
    }
    auto* header = new (allocation) AllocationHeader();
    header->serial = ++allocation_count_;
    heap_blocks_.push_back(*header);
    return allocated_bytes == requested_bytes ? header + 1 : nullptr;
}

}  // namespace worldtree::lua
