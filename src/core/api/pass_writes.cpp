// How a pass detects, journals and discards the writes of its callback.

#include <algorithm>
#include <bit>

#include "core/api/checked_handle.hpp"
#include "core/api/components.hpp"
#include "core/api/pass.hpp"
#include "core/tree/member_access.hpp"
#include "utilities/scoped_assignment.hpp"

namespace worldtree::detail {
namespace {

using BatchIndexes = std::array<std::uint16_t, pass_batch_size>;

void* get_snapshot(const PassColumn& pass_column, std::size_t index) {
    return static_cast<std::byte*>(pass_column.snapshots) + index * pass_column.column->type.size;
}

void take_snapshot(const PassColumn& pass_column, std::size_t index) {
    for (const ColumnField& field : pass_column.column->fields) {
        copy_member(get_snapshot(pass_column, index), pass_column.items[index], field.layout);
    }
}

/// Whether nothing but the journal needs to know of a write to `field`.
bool can_defer_writes(const Graph& graph, const ColumnField& field) {
    return !field.is_shared && !graph.symbols[field.key].is_indexed &&
           !graph.symbols.has_usage(field.key, path_usage::scales_modifiers) &&
           !graph.any_may_have_feature(feature::has_subtree_interceptor);
}

/// Stores the indexes in the cursor's range whose member differs from its snapshot, and returns
/// their count.
template <class Member>
std::size_t find_changed_items(const PassColumn& pass_column, std::size_t offset,
                               BatchIndexes& indexes) {
    if (const PassCursor& cursor = *pass_column.cursor; cursor.lists_changes &&
                                                        pass_column.outer_pass == nullptr &&
                                                        offset % 8 + sizeof(Member) <= 8) {
        if ((cursor.changed_words >> offset / 8 & 1U) == 0) {
            return 0;
        }
        // An integer that fills the only changed word has changed in every listed item.
        if (std::is_integral_v<Member> && sizeof(Member) == 8 &&
            std::has_single_bit(cursor.changed_words)) {
            indexes = cursor.changed_indexes;
            return cursor.changed_count;
        }
    }
    const std::size_t item_size = pass_column.column->type.size;
    const std::size_t end = pass_column.cursor->end;
    const auto* snapshot =
        static_cast<const std::byte*>(get_snapshot(pass_column, pass_column.cursor->begin));
    std::size_t count = 0;
#pragma GCC unroll 4
    for (std::size_t index = pass_column.cursor->begin; index < end;
         ++index, snapshot += item_size) {
        indexes[count] =
            static_cast<std::uint16_t>(index);  // Branchless: the outcome is unpredictable.
        count += load_member<Member>(pass_column.items[index], offset) !=
                         load_member<Member>(snapshot, offset)
                     ? 1U
                     : 0U;
    }
    return count;
}

}  // namespace

void Pass::flush_writes() {
    if (is_flushing_) {
        return;  // An interceptor of one of the writes has called the tree.
    }
    const ScopedAssignment flushing_guard(is_flushing_, true);
    try {
        // Collected first, since a write reloads its node's items, and so overwrites other changes.
        std::vector<OrdinaryWrite> writes;
        collect_writes(writes);
        for (OrdinaryWrite& write : writes) {
            HandleAccess::make_node(state_.root.with_ref(write.node))
                .set(state_.graph.symbols.make_key(write.key), std::move(write.value));
        }
    } catch (...) {
        flush_error_ = std::current_exception();
        restore_items();
        throw;
    }
    for (Pass* pass = this; pass != nullptr; pass = pass->outer_pass_) {
        pass->cursor_.has_reentered = true;
        if (pass->cursor_.begin < pass->cursor_.end) {
            pass->cursor_.begin = static_cast<std::uint16_t>(pass->cursor_.end - 1);
        }
    }
}

void Pass::collect_writes(std::vector<OrdinaryWrite>& writes) {
    if (outer_pass_ != nullptr) {
        outer_pass_->collect_writes(writes);
    }
    for (const PassColumn& pass_column : request_.columns) {
        if (!pass_column.is_writable || cursor_.begin == cursor_.end) {
            continue;
        }
        skip_enclosing_items(pass_column);
        for (ColumnField& field : pass_column.column->fields) {
            visit_member_type(field.layout.type, [&]<class Member>() {
                collect_field_writes<Member>(pass_column, field, writes);
            });
        }
    }
}

/// The current item of an enclosing pass is compared with that pass's older snapshot instead.
void Pass::skip_enclosing_items(const PassColumn& pass_column) const {
    for (const PassColumn* outer = pass_column.outer_pass; outer != nullptr;
         outer = outer->outer_pass) {
        if (!outer->is_writable || outer->cursor->begin == outer->cursor->end) {
            continue;
        }
        for (std::size_t index = cursor_.begin; index < cursor_.end; ++index) {
            if (pass_column.rows[index] == outer->rows[outer->cursor->end - 1U]) {
                take_snapshot(pass_column, index);
            }
        }
    }
}

template <class Member>
void Pass::collect_field_writes(const PassColumn& pass_column, ColumnField& field,
                                std::vector<OrdinaryWrite>& writes) {
    const std::size_t offset = field.layout.offset;
    BatchIndexes indexes;  // NOLINT(*-member-init): written before it is read.
    std::size_t count = find_changed_items<Member>(pass_column, offset, indexes);
    const Ref* const refs = pass_column.column->get_refs().data();

    if constexpr (std::is_arithmetic_v<Member>) {
        if (count > 0 && can_defer_writes(state_.graph, field)) {
            const std::size_t expected_count =
                count > 1 ? std::exchange(expected_write_count_, 0) : 0;
            ScalarWrite* next_write =
                state_.journal.begin_scalar_writes(field.domain.type, count, expected_count);
            CellState* const states = field.states.data();
            const auto* const snapshots = static_cast<const std::byte*>(pass_column.snapshots);
            const std::size_t item_size = pass_column.column->type.size;
            const Symbol key = field.key;
            for (const std::uint16_t index : std::span(indexes).first(std::exchange(count, 0))) {
                const ColumnRow row = pass_column.rows[index];
                if (states[row] != CellState::read_only &&
                    is_representable(load_member<Member>(pass_column.items[index], offset)))
                    [[likely]] {
                    states[row] = CellState::dirty;
                    *next_write++ = {
                        refs[row].slot, key,
                        encode_number(load_member<Member>(snapshots + index * item_size, offset))};
                } else {
                    indexes[count++] = index;
                }
            }
            state_.journal.end_scalar_writes(next_write);
        }
    }
    for (const std::uint16_t index : std::span(indexes).first(count)) {
        const ColumnRow row = pass_column.rows[index];
        if (pass_column.column->get_statuses()[row] != RowStatus::removed) {
            writes.push_back(
                {refs[row], field.key, read_field(state_.graph, field, pass_column.items[index])});
        }
        if constexpr (std::is_arithmetic_v<Member>) {  // It may be dirty, and so the only copy.
            copy_member(pass_column.items[index], get_snapshot(pass_column, index), field.layout);
        }
    }
    const std::size_t current_index = cursor_.end - 1U;
    store_member<Member>(get_snapshot(pass_column, current_index), offset,
                         load_member<Member>(pass_column.items[current_index], offset));
}

void Pass::discard_writes() noexcept {
    if (!is_flushing_) {
        restore_items();
    }
}

void Pass::for_each_open_item(const auto& visitor) const {
    for (const Pass* pass = this; pass != nullptr; pass = pass->outer_pass_) {
        for (const PassColumn& pass_column : pass->request_.columns) {
            for (std::size_t index = pass->cursor_.begin;
                 pass_column.is_writable && index < pass->cursor_.end; ++index) {
                visitor(pass_column, index);
            }
        }
    }
}

void Pass::restore_items() noexcept {
    // A dirty scalar exists only in its snapshot. The other fields are reloaded, which may
    // allocate.
    for_each_open_item([](const PassColumn& pass_column, std::size_t index) {
        for (const ColumnField& field : pass_column.column->fields) {
            if (is_scalar(field.layout.type)) {
                copy_member(pass_column.items[index], get_snapshot(pass_column, index),
                            field.layout);
            }
        }
    });
    for_each_open_item([&](const PassColumn& pass_column, std::size_t index) {
        if (const Ref node = pass_column.column->get_refs()[pass_column.rows[index]];
            state_.graph.is_alive(node)) {
            pass_column.column->update_row(state_.graph, node.slot);
        }
    });
}

}  // namespace worldtree::detail
