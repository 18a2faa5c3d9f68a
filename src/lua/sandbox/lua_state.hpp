#pragma once

#include <boost/intrusive/list.hpp>
#include <cstddef>
#include <cstdint>
#include <lua.hpp>
#include <vector>

#include "lua/sandbox/budget.hpp"

namespace worldtree::lua {

/// A Lua state that is initialized once, and restored byte for byte after each call.
///
/// Lua stores all its state in memory from its allocator. Allocations during initialization come
/// from an arena, of which a snapshot is kept. Allocations during a call come from the heap.
/// `restore_snapshot` frees the heap blocks and restores the arena, much faster than initializing.
/// It runs no finalisers, so no Lua value may own a resource other than Lua memory.
class LuaState {
public:
    /// `initializer` creates the globals that every call starts with.
    explicit LuaState(lua_CFunction initializer);
    LuaState(const LuaState&) = delete;
    LuaState& operator=(const LuaState&) = delete;
    ~LuaState() = default;

    /// Returns the state for one call, charging memory to `budget`. `restore_snapshot` must follow.
    [[nodiscard]] lua_State* begin_call(ScriptBudget& budget) noexcept;
    /// Frees the call's memory and restores the arena. Lua must not be running.
    void restore_snapshot() noexcept;
    /// For a block that Lua allocated and never resizes: a number that grows with each allocation.
    [[nodiscard]] std::int64_t get_allocation_serial(const void* block) const noexcept;

private:
    /// Precedes each block on the heap.
    struct alignas(std::max_align_t) AllocationHeader
        : boost::intrusive::list_base_hook<
              boost::intrusive::link_mode<boost::intrusive::normal_link>> {
        std::int64_t serial = 0;
    };

    static void* allocate_block(void* self, void* block, std::size_t old_size,
                                std::size_t size) noexcept;
    [[nodiscard]] bool is_in_arena(const void* block) const noexcept;
    void* allocate_in_arena(std::size_t size) noexcept;
    void* resize_on_heap(void* block, std::size_t old_size, std::size_t size) noexcept;

    std::vector<std::byte> arena_;
    std::size_t arena_used_bytes_ = 0;
    std::vector<std::byte> snapshot_;
    boost::intrusive::list<AllocationHeader> heap_blocks_;
    std::size_t heap_used_bytes_ = 0;
    std::int64_t allocation_count_ = 0;
    ScriptBudget* budget_ = nullptr;  ///< Null outside a call.
    lua_State* lua_ = nullptr;
};

}  // namespace worldtree::lua
