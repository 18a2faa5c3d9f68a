#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "core/tree/slot.hpp"

namespace worldtree::detail {

/// One node's children in an array indexed by id, and the set of free ids. It is a null pointer
/// until the first insertion and then one allocation, so each address segment costs two loads.
/// It also stores the children's generations, so creating handles does not read their rows.
class ChildCache {
public:
    /// Whether the array has been allocated. It may be empty.
    explicit operator bool() const { return block_ != nullptr; }

    /// Indexed by child id, with `no_ref` for a free id.
    [[nodiscard]] std::span<const Ref> get_refs() const {
        return block_ ? std::span(block_->get_refs(), block_->size) : std::span<Ref>();
    }
    [[nodiscard]] Ref get_ref(ChildId id) const {
        return block_ && id < block_->size ? block_->get_refs()[id] : no_ref;
    }
    [[nodiscard]] std::size_t get_count() const {
        if (!block_) {
            return 0;
        }
        const auto low_count = static_cast<std::size_t>(std::popcount(~block_->free_ids));
        return block_->size > word_bits ? low_count + get_high_ids().count : low_count;
    }

    [[nodiscard]] ChildId get_lowest_free_id() const {
        if (!block_) {
            return 0;
        }
        return block_->free_ids != 0 ? static_cast<ChildId>(std::countr_zero(block_->free_ids))
                                     : find_lowest_high_id();
    }

    /// The only call that allocates. Capacity is never released, so a rollback cannot fail.
    void reserve(ChildId id) {
        if (!block_ || id >= block_->capacity) [[unlikely]] {
            grow_to_include(id);
        }
    }

    /// `id` must be free.
    void insert(ChildId id, Ref child) {
        reserve(id);
        ChildBlock& block = *block_;
        if (id < word_bits) [[likely]] {
            block.free_ids ^= std::uint64_t{1} << id;
        } else {
            allocate_high_id(id);
        }
        block.get_refs()[id] = child;
        block.size = std::max(block.size, id + 1);
    }

    void erase(ChildId id) {
        ChildBlock& block = *block_;
        block.get_refs()[id] = no_ref;
        if (id < word_bits) [[likely]] {
            block.free_ids ^= std::uint64_t{1} << id;
        } else {
            free_high_id(id);
        }
        if (block.size > word_bits && get_count() == 0) [[unlikely]] {
            reset_high_ids();  // So that iteration does not scan the ids of former children.
        }
    }

private:
    static constexpr ChildId word_bits = 64;

    /// Followed in memory by `capacity` refs and, if `capacity > 64`, by the words of `HighIds`.
    struct ChildBlock {
        std::uint64_t free_ids = ~std::uint64_t{0};  ///< One bit for each id below 64.
        std::uint32_t capacity = 0;
        std::uint32_t size = 0;  ///< The ids from `size` up are all free.

        // NOLINTNEXTLINE(*-reinterpret-cast)
        Ref* get_refs() { return reinterpret_cast<Ref*>(this + 1); }
    };
    struct ChildBlockDeleter {
        void operator()(ChildBlock* block) const noexcept { ::operator delete(block); }
    };
    /// A view of the state of the ids from 64 up to `size`.
    struct HighIds {
        std::uint64_t& count;    ///< The number in use.
        std::uint64_t* bitmap;   ///< One bit for each free id.
        std::uint64_t* summary;  ///< One bit for each non-zero word of `bitmap`.
    };

    static constexpr std::size_t get_word_count(std::size_t bit_count) {
        return (bit_count + word_bits - 1) / word_bits;
    }
    [[nodiscard]] HighIds get_high_ids() const {
        // NOLINTNEXTLINE(*-reinterpret-cast)
        auto* const words = reinterpret_cast<std::uint64_t*>(block_->get_refs() + block_->capacity);
        return {words[0], words + 1, words + 1 + get_word_count(block_->capacity)};
    }
    void grow_to_include(ChildId id);
    [[nodiscard]] ChildId find_lowest_high_id() const;
    void allocate_high_id(ChildId id);
    void free_high_id(ChildId id);
    void toggle_high_id(ChildId id);
    void reset_high_ids();

    std::unique_ptr<ChildBlock, ChildBlockDeleter> block_;
};

}  // namespace worldtree::detail
