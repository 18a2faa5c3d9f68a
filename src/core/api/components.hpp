#pragma once

#include <typeinfo>
#include <vector>

#include "core/tree/editor.hpp"
#include "core/values/type_lookup.hpp"

namespace worldtree::detail {

/// Null if the component `id` is not defined.
inline ComponentColumn* find_column(const Graph& graph, const std::type_info& id) {
    const auto* column = find_by_type(graph.get_columns(), id,
                                      [](const auto& candidate) { return candidate->type.id; });
    return column != nullptr ? column->get() : nullptr;
}

/// The up-to-date column of the component `id`. Throws if it is not defined.
ComponentColumn& get_column(const Graph& graph, const std::type_info& id);

/// As `read_member`, but an error names the field.
Value read_field(const Graph& graph, const ColumnField& field, const void* item);

/// Whether this program has defined a component with `schema`.
bool is_defined(const Graph& graph, const ComponentSchema& schema);

std::vector<ComponentSchema> get_saved_schemas(const Graph& graph);
void save_schemas(Editor& editor, std::vector<ComponentSchema> schemas);

/// Checks that every value at a path of `schema` has the field's type. O(object count).
Verdict check_stored_values(const Graph& graph, const ComponentSchema& schema);

}  // namespace worldtree::detail
