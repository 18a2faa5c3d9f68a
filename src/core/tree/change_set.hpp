#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/tree/entry.hpp"

namespace worldtree::detail {

/// The slots that commits have changed since a store last saved. It records no values: a store
/// writes the slot's current contents, or deletes its row if the slot is empty.
class ChangeSet {
public:
    using DirtyFlags = std::uint8_t;
    static constexpr DirtyFlags row_dirty = 1;  ///< Position, names, prototype, properties or tags.
    static constexpr DirtyFlags all_records_dirty =
        2;  ///< The slot's object was created or destroyed.
    static constexpr DirtyFlags some_records_dirty = 4;  ///< Those that `get_record_keys` lists.
    using RecordKeys = std::set<std::pair<Slot, RecordKey>>;

    [[nodiscard]] std::span<const Slot> get_slots() const { return {slots_.data(), count_}; }
    [[nodiscard]] DirtyFlags get_dirty_flags(Slot slot) const { return dirty_flags_[slot]; }
    /// The records that were added, replaced or removed. Incomplete for a slot with `all_records`.
    [[nodiscard]] const RecordKeys& get_record_keys() const { return record_keys_; }
    [[nodiscard]] bool empty() const { return count_ == 0 && !is_global_state_dirty_; }

    void clear() {
        for (const Slot slot : get_slots()) {
            dirty_flags_[slot] = 0;
        }
        count_ = 0;
        record_keys_.clear();
        is_global_state_dirty_ = false;
    }

    void add_entry(const ObjectCreated& entry) {
        mark_dirty(entry.slot, row_dirty | all_records_dirty);
    }
    void add_entry(const SubtreeDestroyed& entry) { mark_all_dirty(entry.get_members()); }
    void add_entry(const SubtreeRestored& entry) { mark_all_dirty(entry.get_members()); }
    void add_entry(const RecordChanged& entry) {
        mark_dirty(entry.slot, some_records_dirty);
        if ((dirty_flags_[entry.slot] & all_records_dirty) == 0) {
            record_keys_.insert({entry.slot, *entry.key});
        }
    }
    void add_entry(const ScalarsWritten& entry) {
        // As `mark_dirty`, with the members in locals: a byte store could alias any of them.
        std::size_t count = count_;
        std::span<DirtyFlags> dirty_flags = dirty_flags_;
        Slot* slots = slots_.data();
        for (const ScalarWrite& write : entry.writes) {
            const Slot slot = write.slot;
            if (slot >= dirty_flags.size()) [[unlikely]] {
                count_ = count;
                grow_to_include(slot);
                dirty_flags = dirty_flags_;
                slots = slots_.data();
            }
            slots[count] = slot;
            count += dirty_flags[slot] == 0 ? 1U : 0U;
            dirty_flags[slot] |= row_dirty;
        }
        count_ = count;
    }
    void add_entry(const GlobalStateChanged& /*entry*/) { is_global_state_dirty_ = true; }
    void add_entry(const EventEmitted& /*entry*/) {}
    void add_entry(const ReceiptChanged& /*entry*/) {}
    void add_entry(const auto& entry) { mark_dirty(entry.slot, row_dirty); }

private:
    void mark_dirty(Slot slot, DirtyFlags new_flags) {
        if (slot >= dirty_flags_.size()) [[unlikely]] {
            grow_to_include(slot);
        }
        // Branchless, since the branch would be unpredictable: `count_` grows only for a new slot.
        const DirtyFlags old_flags = dirty_flags_[slot];
        slots_[count_] = slot;
        count_ += old_flags == 0 ? 1 : 0;
        dirty_flags_[slot] = old_flags | new_flags;
    }
    [[gnu::noinline]] void grow_to_include(Slot slot) {
        const std::size_t size = std::size_t{slot} + slot / 8 + 64;
        slots_.resize(size + 1);
        dirty_flags_.resize(size);
    }
    void mark_all_dirty(std::span<const Slot> members) {
        for (const Slot slot : members) {
            mark_dirty(slot, row_dirty | all_records_dirty);
        }
    }

    std::vector<DirtyFlags> dirty_flags_;
    std::vector<Slot> slots_;  // Filled up to `count_`.
    std::size_t count_ = 0;
    RecordKeys record_keys_;
    bool is_global_state_dirty_ = false;
};

}  // namespace worldtree::detail
