// The part of `Graph` that keeps component columns and field types consistent with properties.

#include <algorithm>
#include <new>

#include "core/tree/graph.hpp"

namespace worldtree::detail {

void Graph::add_column(std::unique_ptr<ComponentColumn> column) {
    column->rebuild_rows(*this);
    ComponentColumn& added = *columns_.emplace_back(std::move(column));
    for (std::uint32_t index = 0; index < added.fields.size(); ++index) {
        ColumnField& field = added.fields[index];
        if (const SymbolInfo& info = symbols[field.key]; info.column != nullptr) {
            field.is_shared = info.column->fields[info.field_index].is_shared = true;
        } else {
            symbols.set_column(field.key, added, index);
        }
    }
}

void Graph::enable_write_back(ComponentColumn& column) {
    may_have_dirty_cells_ = true;
    for (const ColumnField& field : column.fields) {
        symbols.get_outdated_flag(field.key) = true;
    }
}

void Graph::write_back_value(Slot slot, Symbol key) const noexcept {
    // Writes to a shared path are not deferred, so only its first column can be dirty.
    const SymbolInfo& info = symbols[key];
    if (const ColumnRow row = info.column->find_row(get_ref(slot)); row != no_row) {
        info.column->write_back_cell(*this, row, info.column->fields[info.field_index]);
    }
}

void Graph::write_back_values(Slot slot) const noexcept {
    for (const auto& column : columns_) {
        column->write_back_row(*this, slot);
    }
}

void Graph::exchange_field_value(Slot slot, Symbol key, std::optional<Value>& value) {
    write_back_value(slot, key);
    exchange_flagged_value(slot, key, value);
    for (const auto& column : columns_) {
        if (column->schema.find_field(key) != nullptr) {
            update_column(*column, slot);
        }
    }
}

void Graph::update_column(ComponentColumn& column, Slot slot) noexcept {
    if (!get_header(slot).is_prototype) {
        return column.update_row(*this, slot);
    }
    try {
        for (const Slot dependent : get_dependents(slot)) {
            update_column(column, dependent);  // Recurses at most `limits::prototype_depth` deep.
        }
    } catch (const std::bad_alloc&) {
        column.mark_stale();
    }
}

void Graph::update_columns(Slot slot, bool is_insertion) noexcept {
    for (const auto& column : columns_) {
        is_insertion ? update_column(*column, slot) : column->remove_row(*this, slot);
    }
}

void Graph::update_field_domains(const AttachedRecord* record, bool is_insertion) noexcept {
    if (record == nullptr) {
        return;
    }
    for (const ComponentSchema& schema : static_cast<const ComponentsRecord*>(record)->schemas) {
        for (const SchemaField& field : schema.fields) {
            symbols.set_domain(field.key, is_insertion ? &field.domain : nullptr);
        }
    }
}

}  // namespace worldtree::detail
