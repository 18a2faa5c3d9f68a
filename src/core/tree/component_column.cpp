#include "core/tree/component_column.hpp"

#include <algorithm>
#include <bit>
#include <new>

#include "core/tree/graph.hpp"
#include "core/tree/member_access.hpp"
#include "core/values/sorted_prefix.hpp"
#include "worldtree/detail/pass_loop.hpp"

namespace worldtree::detail {
namespace {

template <class Element>
void reserve_one_more(std::vector<Element>& elements) {
    if (elements.size() == elements.capacity()) {
        elements.reserve(2 * elements.size() + 16);
    }
}

template <class Element>
std::vector<Element> select_elements(const std::vector<Element>& elements,
                                     const std::vector<ColumnRow>& rows) {
    std::vector<Element> selected(rows.size());
    std::ranges::transform(rows, selected.begin(), [&](ColumnRow row) { return elements[row]; });
    return selected;
}

/// Sorts `rows`, which are below `row_count`, and removes duplicates. O(n) unless they are sparse.
void sort_row_indexes(std::vector<ColumnRow>& rows, std::size_t row_count) {
    constexpr ColumnRow word_bits = 64;
    if (rows.size() < row_count / word_bits / 8) {
        std::ranges::sort(rows);
        rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
        return;
    }
    std::vector<std::uint64_t> bitmap(row_count / word_bits + 1);
    for (const ColumnRow row : rows) {
        bitmap[row / word_bits] |= std::uint64_t{1} << row % word_bits;
    }
    rows.clear();
    for (ColumnRow index = 0; index < bitmap.size(); ++index) {
        for (std::uint64_t bits = bitmap[index]; bits != 0; bits &= bits - 1) {
            rows.push_back(index * word_bits + static_cast<ColumnRow>(std::countr_zero(bits)));
        }
    }
}

}  // namespace

ComponentColumn::ComponentColumn(ComponentType component_type, ComponentSchema component_schema,
                                 std::vector<ColumnField> column_fields)
    : type(std::move(component_type)),
      schema(std::move(component_schema)),
      fields(std::move(column_fields)) {}

ComponentColumn::ItemArray ComponentColumn::create_items(std::size_t count) const {
    return {type.create_array(count), type.destroy_array};
}

void ComponentColumn::sort_rows(const Graph& graph, std::vector<ColumnRow>& rows) const {
    sort_row_indexes(rows, refs_.size());
    const auto is_older = [&](ColumnRow left, ColumnRow right) {
        return graph.get_sequence(refs_[left].slot) < graph.get_sequence(refs_[right].slot);
    };
    const auto unsorted_begin = std::lower_bound(rows.begin(), rows.end(), sorted_count_);
    sort_after_prefix(std::span(rows), static_cast<std::size_t>(unsorted_begin - rows.begin()),
                      is_older);
}

void ComponentColumn::update_row(const Graph& graph, Slot slot) noexcept {
    const Ref node = graph.get_ref(slot);
    ColumnRow row = find_row(node);
    const bool has_component = std::ranges::all_of(fields, [&](const ColumnField& field) {
        const Value* value = graph.find_value(slot, field.key);
        return value != nullptr && field.domain.accepts_value(*value);
    });
    if (!has_component) {
        return remove_row(graph, slot);
    }
    try {
        row = row != no_row ? row : insert_row(graph, node);
        statuses_[row] = graph.get_header(slot).is_parked ? RowStatus::parked : RowStatus::active;
        load_fields(graph, row);
    } catch (const std::exception&) {  // From an allocation, or the component's constructor.
        remove_row(graph, slot);
        mark_stale();
    }
}

void ComponentColumn::load_fields(const Graph& graph, ColumnRow row) {
    const Slot slot = refs_[row].slot;
    const bool is_intercepted =
        graph.get_header(slot).may_have_feature(feature::has_write_interceptor);
    void* const item = get_item(row);
    for (ColumnField& field : fields) {
        const Value* value = graph.find_value(slot, field.key);
        write_member(item, field.layout, *value);
        // A rollback restores the column's old scalar, which must therefore be exact.
        const bool is_writable =
            is_scalar(field.layout.type) && !is_intercepted &&
            value == graph.get_table().get_properties(slot).find(field.key) &&
            value->type() == field.domain.type &&
            (field.layout.type != MemberType::float32 || *value == read_member(item, field.layout));
        field.states[row] = is_writable ? CellState::clean : CellState::read_only;
    }
    // A callback that holds this item must not appear to have made the change.
    for (const PassColumn* pass = innermost_pass_; pass != nullptr; pass = pass->outer_pass) {
        const std::size_t index = pass->cursor->end - 1U;
        if (pass->is_writable && pass->cursor->begin < pass->cursor->end &&
            pass->rows[index] == row) {
            for (const ColumnField& field : fields) {
                copy_member(static_cast<std::byte*>(pass->snapshots) + index * type.size, item,
                            field.layout);
            }
        }
    }
}

ColumnRow ComponentColumn::insert_row(const Graph& graph, Ref node) {
    if (node.slot >= rows_by_slot_.size()) {
        rows_by_slot_.resize(std::size_t{node.slot} + node.slot / 8 + 64);
    }
    ColumnRow row = rows_by_slot_[node.slot].row;
    // A pass must not visit a node that had no component when it began, so whether an older
    // tombstone still exists, which a reload changes, has no effect.
    if (row < refs_.size() && refs_[row] == node &&
        (pass_depth_ == 0 || removal_epochs_[row] == pass_epoch_)) {
        --removed_count_;
    } else {
        row = append_row(graph, node);
    }
    rows_by_slot_[node.slot] = {node.generation, row};
    ++revision_;
    return row;
}

ColumnRow ComponentColumn::append_row(const Graph& graph, Ref node) {
    if (removed_count_ > refs_.size() / 2) {
        compact_if_fragmented(graph);
    }
    if (refs_.size() == pages_.size() * page_size) {
        pages_.push_back(create_items(page_size));
    }
    reserve_one_more(refs_);
    reserve_one_more(statuses_);
    reserve_one_more(removal_epochs_);
    for (ColumnField& field : fields) {
        reserve_one_more(field.states);
    }
    if (const Sequence sequence = graph.get_sequence(node.slot);
        is_sorted() && sequence > last_sorted_sequence_) {
        last_sorted_sequence_ = sequence;
        ++sorted_count_;
    }
    refs_.push_back(node);
    statuses_.push_back(RowStatus::active);
    removal_epochs_.push_back(0);
    for (ColumnField& field : fields) {
        field.states.push_back(CellState::read_only);
    }
    return get_row_count() - 1;
}

void ComponentColumn::remove_row(const Graph& graph, Slot slot) noexcept {
    const ColumnRow row = find_row(graph.get_ref(slot));
    if (row == no_row) {
        return;
    }
    for (ColumnField& field : fields) {
        write_back_cell(graph, row, field);
        field.states[row] = CellState::read_only;
    }
    statuses_[row] = RowStatus::removed;
    removal_epochs_[row] = pass_epoch_;
    rows_by_slot_[slot].generation = 0;
    ++removed_count_;
}

void ComponentColumn::write_back_cell(const Graph& graph, ColumnRow row,
                                      ColumnField& field) const noexcept {
    if (field.states[row] != CellState::dirty) {
        return;
    }
    try {
        // NOLINTNEXTLINE(*-const-cast): the property's logical value does not change.
        const_cast<Value&>(*graph.get_table().get_properties(refs_[row].slot).find(field.key)) =
            read_member(get_item(row), field.layout);
        field.states[row] = CellState::clean;
    } catch (const std::exception&) {
        return;  // A callback has just stored NaN, which its pass will reject.
    }
}

void ComponentColumn::write_back_row(const Graph& graph, Slot slot) noexcept {
    if (const ColumnRow row = find_row(graph.get_ref(slot)); row != no_row) {
        for (ColumnField& field : fields) {
            write_back_cell(graph, row, field);
        }
    }
}

void ComponentColumn::rebuild_rows(const Graph& graph) {
    is_stale_ = false;
    for (Slot slot = 0; slot < graph.get_table().get_slot_count() && !is_stale_; ++slot) {
        if (graph.get_header(slot).is_alive() && graph.is_node(slot)) {
            update_row(graph, slot);
        }
    }
    if (is_stale_) {
        throw std::bad_alloc();
    }
}

void ComponentColumn::compact_if_fragmented(const Graph& graph) {
    if (pass_depth_ > 0 || removed_count_ + refs_.size() - sorted_count_ <= refs_.size() / 8) {
        return;
    }
    std::vector<ColumnRow> rows;
    rows.reserve(get_node_count());
    for (ColumnRow row = 0; row < refs_.size(); ++row) {
        if (statuses_[row] != RowStatus::removed) {
            rows.push_back(row);
        }
    }
    sort_rows(graph, rows);

    std::vector<ItemArray> pages;
    while (pages.size() * page_size < rows.size()) {
        pages.push_back(create_items(page_size));
    }
    std::vector<Ref> refs = select_elements(refs_, rows);
    std::vector<RowStatus> statuses = select_elements(statuses_, rows);
    std::vector<ColumnField> new_fields = fields;
    for (ColumnField& field : new_fields) {
        field.states = select_elements(field.states, rows);
    }

    // Nothing below throws.
    pages_.swap(pages);
    for (ColumnRow row = 0; row < rows.size(); ++row) {
        type.move_item(get_item(row), static_cast<std::byte*>(pages[rows[row] / page_size].get()) +
                                          rows[row] % page_size * type.size);
        rows_by_slot_[refs[row].slot].row = row;
    }
    refs_.swap(refs);
    statuses_.swap(statuses);
    fields.swap(new_fields);
    removal_epochs_.resize(rows.size());
    removed_count_ = 0;
    sorted_count_ = rows.size();
    last_sorted_sequence_ = rows.empty() ? 0 : graph.get_sequence(refs_.back().slot);
    ++revision_;
}

void ComponentColumn::pin(const Graph& graph, PassColumn& pass) {
    compact_if_fragmented(graph);
    while (pass.is_writable && snapshot_arrays_.size() <= pass_depth_) {
        snapshot_arrays_.push_back(create_items(pass_batch_size));
    }
    pass.snapshots = pass.is_writable ? snapshot_arrays_[pass_depth_].get() : nullptr;
    pass.outer_pass = std::exchange(innermost_pass_, &pass);
    pass_epoch_ += pass_depth_++ == 0 ? 1U : 0U;
}

void ComponentColumn::unpin(const PassColumn& pass) noexcept {
    innermost_pass_ = pass.outer_pass;
    --pass_depth_;
}

}  // namespace worldtree::detail
