#pragma once

#include <cstddef>
#include <vector>

#include "core/tree/slot.hpp"
#include "storage/schema/format.hpp"

namespace worldtree::storage {

/// The id of the row that was last saved for each slot, so that the row can be deleted after its
/// slot has been reused. An object's row id is its `Sequence`.
class RowIds {
public:
    static constexpr RowId none = 0;
    /// Low enough that incrementing an id from here cannot overflow.
    static constexpr RowId max_id = RowId{1} << 62U;

    [[nodiscard]] RowId get_row_id(detail::Slot slot) const {
        return slot < ids_by_slot_.size() ? ids_by_slot_[slot] : none;
    }
    /// Does not allocate for a slot below the count of an earlier `grow_to`.
    void set_row_id(detail::Slot slot, RowId row) {
        grow_to(std::size_t{slot} + 1);
        ids_by_slot_[slot] = row;
    }
    void grow_to(std::size_t slot_count) {
        if (slot_count > ids_by_slot_.size()) {
            ids_by_slot_.resize(slot_count + slot_count / 16, none);
        }
    }

private:
    std::vector<RowId> ids_by_slot_;
};

}  // namespace worldtree::storage
