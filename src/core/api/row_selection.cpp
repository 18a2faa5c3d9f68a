#include "core/api/row_selection.hpp"

#include <algorithm>

namespace worldtree::detail {
namespace {

/// Appends the row of the node in `slot`, or those of all instances if it is a prototype.
void append_instance_rows(const Graph& graph, const ComponentColumn& column, Slot slot,
                          std::vector<ColumnRow>& rows) {
    if (graph.get_header(slot).is_prototype) {
        for (const Slot dependent : graph.get_dependents(slot)) {
            append_instance_rows(graph, column, dependent,
                                 rows);  // At most `limits::prototype_depth` deep.
        }
    } else if (const ColumnRow row = column.find_row(graph.get_ref(slot)); row != no_row) {
        rows.push_back(row);
    }
}

std::vector<ColumnRow> collect_matching_rows(const Graph& graph, const ComponentColumn& column,
                                             const NodeSelector& selector) {
    std::vector<ColumnRow> rows;
    const Slot prototype =
        selector.prototype != no_slot ? selector.prototype : selector.node_class.prototype;
    if (selector.tag) {
        for (const Slot slot : graph.get_tagged_slots(*selector.tag)) {
            append_instance_rows(graph, column, slot, rows);
        }
    } else if (prototype != no_slot) {
        append_instance_rows(graph, column, prototype, rows);
    } else {
        for (ColumnRow row = 0; row < column.get_row_count(); ++row) {
            if (column.get_statuses()[row] != RowStatus::removed) {
                rows.push_back(row);
            }
        }
    }
    column.sort_rows(graph, rows);
    if (!selector.matches_all()) {
        std::erase_if(rows, [&](ColumnRow row) {
            return !selector.matches_node(graph, column.get_refs()[row].slot);
        });
    }
    return rows;
}

}  // namespace

RowList RowSelectionCache::select_rows(const Graph& graph, const ComponentColumn& column,
                                       const NodeSelector& selector) {
    const std::pair revisions(column.get_revision(),
                              selector.matches_all() ? 0 : graph.get_classification_revision());
    const auto iterator = std::ranges::find_if(selections_, [&](const RowSelection& selection) {
        return selection.column == &column && selection.selector == selector;
    });
    if (iterator != selections_.end() && iterator->revisions == revisions) {
        return iterator->rows;
    }
    RowList rows = std::make_shared<const std::vector<ColumnRow>>(
        collect_matching_rows(graph, column, selector));
    if (iterator != selections_.end() || selections_.size() == max_selection_count) {
        selections_.erase(iterator != selections_.end() ? iterator : selections_.begin());
    }
    selections_.push_back({&column, selector, revisions, rows});
    return rows;
}

}  // namespace worldtree::detail
