#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace worldtree::detail {

/// A set of slots or symbols, as a bitmap that grows to the highest index inserted.
class IndexSet {
public:
    [[nodiscard]] bool contains(std::uint32_t index) const {
        return index < capacity_ && (words_[index / word_bits] & get_mask(index)) != 0;
    }
    void insert(std::uint32_t index) {
        reserve(std::size_t{index} + 1);
        words_[index / word_bits] |= get_mask(index);
    }
    /// `index` must have been inserted before.
    void erase(std::uint32_t index) { words_[index / word_bits] &= ~get_mask(index); }
    /// Keeps the capacity.
    void clear() noexcept { std::ranges::fill(words_, 0); }
    /// After this, inserting an index below `index_count` does not allocate.
    void reserve(std::size_t index_count) {
        if (index_count > capacity_) [[unlikely]] {
            words_.resize(index_count / word_bits + 1);
            capacity_ = words_.size() * word_bits;
        }
    }

private:
    static constexpr std::size_t word_bits = 64;

    static std::uint64_t get_mask(std::uint32_t index) {
        return std::uint64_t{1} << (index % word_bits);
    }

    std::vector<std::uint64_t> words_;
    std::size_t capacity_ = 0;
};

}  // namespace worldtree::detail
