#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/tree/slot.hpp"
#include "core/values/bit_mixing.hpp"
#include "core/values/block_allocator.hpp"
#include "worldtree/uuid.hpp"

namespace worldtree::detail {

/// A hash table of slots by short UUID, with a fixed capacity. It stores one byte of each key's
/// hash, and the caller compares the keys. A bucket is one cache line, so a probe has one cache
/// miss where `boost::unordered_flat_set` has two.
class UuidIndex {
public:
    explicit UuidIndex(std::size_t capacity = 0) : buckets_(capacity / mean_bucket_size + 1) {}

    /// The slot that was inserted with `key` and for which `is_match` is true, or `no_slot`.
    [[nodiscard]] Slot find_slot(ShortUuid key, const auto& is_match) const {
        std::size_t index = get_home_index(key);
        for (std::size_t probe_count = 0; probe_count < buckets_.size(); ++probe_count) {
            const Bucket& bucket = buckets_[index];
            for (unsigned mask = bucket.match_tag(get_tag(key)); mask != 0; mask &= mask - 1) {
                if (const Slot slot = bucket.slots[get_first_entry(mask)]; is_match(slot)) {
                    return slot;
                }
            }
            if (bucket.overflow_count == 0) {
                break;
            }
            index = get_next_index(index);
        }
        return no_slot;
    }

    /// The index must have fewer slots than its capacity. Does not check for a duplicate `key`.
    void insert_slot(ShortUuid key, Slot slot) noexcept {
        for (std::size_t index = get_home_index(key);; index = get_next_index(index)) {
            Bucket& bucket = buckets_[index];
            if (const unsigned mask = bucket.match_tag(empty_tag); mask != 0) {
                bucket.tags[get_first_entry(mask)] = get_tag(key);
                bucket.slots[get_first_entry(mask)] = slot;
                return;
            }
            ++bucket.overflow_count;
        }
    }

    /// `slot` must have been inserted with `key`.
    void erase_slot(ShortUuid key, Slot slot) noexcept {
        for (std::size_t index = get_home_index(key);; index = get_next_index(index)) {
            Bucket& bucket = buckets_[index];
            for (unsigned mask = bucket.match_tag(get_tag(key)); mask != 0; mask &= mask - 1) {
                if (bucket.slots[get_first_entry(mask)] == slot) {
                    bucket.tags[get_first_entry(mask)] = empty_tag;
                    return;
                }
            }
            --bucket.overflow_count;
        }
    }

    void for_each_slot(const auto& visitor) const {
        for (const Bucket& bucket : buckets_) {
            for (std::size_t entry = 0; entry < bucket_size; ++entry) {
                if (bucket.tags[entry] != empty_tag) {
                    visitor(bucket.slots[entry]);
                }
            }
        }
    }

    void clear() noexcept { buckets_.assign(buckets_.size(), {}); }

    void prefetch_bucket(ShortUuid key) const {
        __builtin_prefetch(&buckets_[get_home_index(key)]);
    }

private:
    using HashTag = std::uint8_t;

    static constexpr std::size_t bucket_size = 12;
    static constexpr std::size_t mean_bucket_size = 9;  ///< At capacity, where 3% overflow.
    static constexpr HashTag empty_tag = 0;

    struct alignas(64) Bucket {
        std::array<HashTag, bucket_size> tags{};
        /// The number of slots whose insertion found this bucket full and probed the next.
        std::uint32_t overflow_count = 0;
        std::array<Slot, bucket_size> slots{};

        /// One bit for each entry that has `tag`.
        [[nodiscard]] unsigned match_tag(HashTag tag) const {
#ifdef __SSE2__
            const __m128i matches = _mm_cmpeq_epi8(_mm_load_si128(std::bit_cast<__m128i*>(this)),
                                                   _mm_set1_epi8(static_cast<char>(tag)));
            return static_cast<unsigned>(_mm_movemask_epi8(matches)) & ((1U << bucket_size) - 1);
#else
            unsigned mask = 0;
            for (std::size_t entry = 0; entry < bucket_size; ++entry) {
                mask |= (tags[entry] == tag ? 1U : 0U) << entry;
            }
            return mask;
#endif
        }
    };

    static std::size_t get_first_entry(unsigned mask) {
        return static_cast<unsigned>(std::countr_zero(mask));
    }
    /// 32 bits. The high bits select the bucket, and the low bits the tag.
    static std::uint64_t compute_hash(ShortUuid key) { return key.bits * golden_gamma >> 32U; }
    static HashTag get_tag(ShortUuid key) { return static_cast<HashTag>(compute_hash(key) | 1U); }
    [[nodiscard]] std::size_t get_home_index(ShortUuid key) const {
        return compute_hash(key) * buckets_.size() >> 32U;
    }
    [[nodiscard]] std::size_t get_next_index(std::size_t index) const {
        return index + 1 < buckets_.size() ? index + 1 : 0;
    }

    std::vector<Bucket, BlockAllocator<Bucket>> buckets_;
};

}  // namespace worldtree::detail
