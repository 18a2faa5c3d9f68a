// Reading and writing one object's component.

#include "core/api/components.hpp"

#include "core/api/checked_handle.hpp"
#include "core/tree/member_access.hpp"
#include "core/values/comparison.hpp"

namespace worldtree {
namespace detail {

ComponentColumn& get_column(const Graph& graph, const std::type_info& id) {
    ComponentColumn* column = find_column(graph, id);
    if (column == nullptr) [[unlikely]] {
        throw_error(ErrorCode::not_found,
                    "the component {} is not defined: call Tree::define_component after each load",
                    format_type_name(id));
    }
    if (column->is_stale()) [[unlikely]] {
        column->rebuild_rows(graph);
    }
    return *column;
}

}  // namespace detail

const void* Object::find_component_item(detail::Handle handle, const std::type_info& id) {
    handle.state->journal.flush_deferred_writes();
    const detail::ComponentColumn& column = detail::get_column(handle.state->graph, id);
    const detail::ColumnRow row = column.find_row(handle.get_ref());
    return row != detail::no_row && handle.has_engine_viewpoint() ? column.get_item(row) : nullptr;
}

bool Object::read_component(const std::type_info& id, void* component) const {
    const detail::CheckedHandle checked(*this);
    for (const detail::ColumnField& field : detail::get_column(checked.graph, id).fields) {
        const std::optional<Value> value = get(checked.graph.symbols.make_key(field.key));
        if (!value) {
            return false;
        }
        if (!field.domain.accepts_value(*value)) {  // From a read interceptor, or in a migration.
            detail::make_field_denial(checked.describe_object(),
                                      checked.graph.symbols.get_text(field.key), field.domain,
                                      *value)
                .throw_if_error();
        }
        detail::write_member(component, field.layout, *value);
    }
    return true;
}

void Object::write_component(const std::type_info& id, const void* component) const {
    const detail::CheckedHandle checked(*this);
    std::vector<std::pair<Key, Value>>
        writes;  // `component` may be an item, which a write changes.
    for (const detail::ColumnField& field : detail::get_column(checked.graph, id).fields) {
        const Key key = checked.graph.symbols.make_key(field.key);
        Value value = detail::read_field(checked.graph, field, component);
        std::optional<Value> old_value = detail::try_read([&] { return get(key); });
        if (old_value && field.layout.type == detail::MemberType::float32 &&
            field.domain.accepts_value(*old_value)) {
            old_value = static_cast<float>(old_value->as_number());
        }
        if (old_value != value) {
            writes.emplace_back(key, std::move(value));
        }
    }
    checked.state.journal.run_transaction([&] {
        for (auto& [key, value] : writes) {
            set(key, std::move(value));
        }
    });
}

void Object::erase_component(const std::type_info& id) const {
    const detail::CheckedHandle checked(*this);
    const detail::ComponentSchema& schema = detail::get_column(checked.graph, id).schema;
    checked.state.journal.run_transaction([&] {
        for (const detail::SchemaField& field : schema.fields) {
            erase(checked.graph.symbols.make_key(field.key));
        }
    });
}

Value detail::read_field(const Graph& graph, const ColumnField& field, const void* item) {
    try {
        return read_member(item, field.layout);
    } catch (const Error& error) {
        throw_error(error.code(), "cannot store the field {}: {}",
                    in_quotes(graph.symbols.get_text(field.key)), error.what());
    }
}

}  // namespace worldtree
