#include "core/tree/child_cache.hpp"

#include <new>
#include <utility>

namespace worldtree::detail {

void ChildCache::grow_to_include(ChildId id) {
    // An odd capacity fills a `malloc` chunk: a multiple of 16 bytes, of which 8 are overhead.
    const std::uint32_t capacity = std::max(id + 1, block_ ? block_->capacity * 3 / 2 + 4 : 0) | 1U;
    const std::size_t bitmap_word_count = get_word_count(capacity);
    const std::size_t high_word_count =
        capacity > word_bits ? 1 + bitmap_word_count + get_word_count(bitmap_word_count) : 0;

    ChildCache grown;
    grown.block_.reset(new (::operator new(sizeof(ChildBlock) + capacity * sizeof(Ref) +
                                           high_word_count * sizeof(std::uint64_t)))
                           ChildBlock(block_ ? *block_ : ChildBlock()));
    grown.block_->capacity = capacity;
    const std::span<const Ref> children = get_refs();
    Ref* const refs = grown.block_->get_refs();
    std::uninitialized_fill(std::uninitialized_copy(children.begin(), children.end(), refs),
                            refs + capacity, no_ref);
    if (high_word_count != 0) {
        const HighIds new_ids = grown.get_high_ids();
        std::uninitialized_fill_n(&new_ids.count, high_word_count, 0);
        if (children.size() > word_bits) {
            const HighIds old_ids = get_high_ids();
            const std::size_t used_word_count = get_word_count(children.size());
            new_ids.count = old_ids.count;
            std::copy_n(old_ids.bitmap, used_word_count, new_ids.bitmap);
            std::copy_n(old_ids.summary, get_word_count(used_word_count), new_ids.summary);
        }
    }
    *this = std::move(grown);
}

ChildId ChildCache::find_lowest_high_id() const {
    if (get_count() == block_->size) {
        return block_->size;
    }
    const HighIds high_ids = get_high_ids();
    ChildId summary_index = 0;
    while (high_ids.summary[summary_index] == 0) {
        ++summary_index;
    }
    const ChildId word_index =
        summary_index * word_bits +
        static_cast<ChildId>(std::countr_zero(high_ids.summary[summary_index]));
    return word_index * word_bits +
           static_cast<ChildId>(std::countr_zero(high_ids.bitmap[word_index]));
}

void ChildCache::allocate_high_id(ChildId id) {
    ++get_high_ids().count;
    if (id < block_->size) {
        toggle_high_id(id);
    }
    for (ChildId skipped_id = std::max(block_->size, word_bits); skipped_id < id; ++skipped_id) {
        toggle_high_id(skipped_id);
    }
}

void ChildCache::free_high_id(ChildId id) {
    --get_high_ids().count;
    toggle_high_id(id);
}

void ChildCache::toggle_high_id(ChildId id) {
    const HighIds high_ids = get_high_ids();
    const ChildId word_index = id / word_bits;
    std::uint64_t& word = high_ids.bitmap[word_index];
    const bool was_zero = word == 0;
    word ^= std::uint64_t{1} << (id % word_bits);
    if (was_zero || word == 0) {
        high_ids.summary[word_index / word_bits] ^= std::uint64_t{1} << (word_index % word_bits);
    }
}

void ChildCache::reset_high_ids() {
    const HighIds high_ids = get_high_ids();
    const std::size_t used_word_count = get_word_count(block_->size);
    std::fill_n(high_ids.bitmap, used_word_count, 0);
    std::fill_n(high_ids.summary, get_word_count(used_word_count), 0);
    block_->size = 0;
}

}  // namespace worldtree::detail
