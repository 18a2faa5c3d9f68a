#include "core/tree/node_table.hpp"

#include <algorithm>
#include <ranges>

#include "core/values/uuid_generator.hpp"
#include "utilities/errors.hpp"
#include "worldtree/limits.hpp"

namespace worldtree::detail {

NodeTable::NodeTable()
    : uuid_generator_(std::make_unique<UuidGenerator>()),
      next_uuid_(uuid_generator_->generate_uuid()) {}

NodeTable::~NodeTable() = default;

Uuid NodeTable::generate_unique_uuid() {
    Uuid uuid;
    do {
        uuid = std::exchange(next_uuid_, uuid_generator_->generate_uuid());
        by_uuid_.prefetch_bucket(next_uuid_.shortened());
    } while (find_slot(uuid.shortened()) != no_slot);
    return uuid;
}

void NodeTable::grow_columns() {
    if (get_slot_count() >= limits::nodes) {
        throw_error(ErrorCode::limit, "a tree can hold at most {} nodes and prototypes",
                    limits::nodes);
    }
    reserve(2 * get_slot_count() + 16);
}

Slot NodeTable::allocate_slot(const std::optional<Uuid>& uuid, std::string_view name,
                              Sequence sequence) {
    CompactString name_copy(name);  // First, because `name` may point into the columns.
    if (free_slots_.empty()) {
        if (get_slot_count() == capacity()) [[unlikely]] {
            grow_columns();
        }
        free_slots_.push_back(static_cast<Slot>(get_slot_count()));
        columns_.add_row();
    }
    const Slot slot = free_slots_.back();
    set_sequence(slot, sequence);  // The last step that may throw.
    free_slots_.pop_back();
    columns_.get_cell<CompactString>(slot) = std::move(name_copy);
    columns_.get_cell<Uuid>(slot) = uuid ? *uuid : generate_unique_uuid();
    if (!uuid) {
        by_uuid_.insert_slot(get_uuid(slot).shortened(), slot);
    }
    return slot;
}

void NodeTable::set_sequence(Slot slot, Sequence sequence) {
    const auto high_half = static_cast<HalfSequence>(sequence >> 32U);
    if (high_half != 0 && slot >= high_sequences_.size()) [[unlikely]] {
        high_sequences_.resize(capacity());
    }
    if (slot < high_sequences_.size()) {
        high_sequences_[slot] = high_half;
    }
    columns_.get_cell<HalfSequence>(slot) = static_cast<HalfSequence>(sequence);
    last_sequence_ = std::max(last_sequence_, sequence);
}

// Without `flatten`, `destroy_subtree` takes 6% longer.
[[gnu::flatten]] void NodeTable::release_slots(std::span<const Slot> slots) noexcept {
    // A separate loop, so that the cache misses in the index overlap.
    for (const Slot slot : slots) {
        by_uuid_.erase_slot(get_uuid(slot).shortened(), slot);
    }
    // In reverse, so that the slots are reused in their original order.
    for (const Slot slot : slots | std::views::reverse) {
        if (get_header(slot).has_optional_fields) {
            optional_fields_.erase(slot);
        }
        const std::uint32_t generation = get_header(slot).generation;
        columns_.reset_row(slot);
        get_header(slot).generation = generation;
        if (generation != 0) {  // A slot whose generation wrapped around is never reused.
            free_slots_.push_back(slot);
        }
    }
}

std::optional<Slot> NodeTable::rebuild_uuid_index() {
    by_uuid_.clear();
    for (Slot slot = 0; slot < get_slot_count(); ++slot) {
        if (find_slot(get_uuid(slot).shortened()) != no_slot) {
            return slot;
        }
        by_uuid_.insert_slot(get_uuid(slot).shortened(), slot);
    }
    return std::nullopt;
}

void NodeTable::reserve(std::size_t slot_count) {
    slot_count = std::min(slot_count, limits::nodes);
    if (slot_count <= capacity()) {
        return;
    }
    // Columns grow last, so that `allocate_slot` and `release_slots` have capacity for every row.
    free_slots_.reserve(slot_count);
    UuidIndex new_index(slot_count);
    by_uuid_.for_each_slot(
        [&](Slot slot) { new_index.insert_slot(get_uuid(slot).shortened(), slot); });
    by_uuid_ = std::move(new_index);
    columns_.reallocate(slot_count);
}

OptionalFields& NodeTable::ensure_optional_fields(Slot slot) {
    if (!get_header(slot).has_optional_fields) {
        optional_fields_.emplace(slot, std::make_unique<OptionalFields>());
        get_header(slot).has_optional_fields = true;
    }
    return *optional_fields_.find(slot)->second;
}

}  // namespace worldtree::detail
