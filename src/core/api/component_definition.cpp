// Defining a component, and checking it against the world and the saved definitions.

#include <algorithm>

#include "core/api/checked_handle.hpp"
#include "core/api/components.hpp"
#include "core/tree/member_access.hpp"
#include "core/values/identifier_validation.hpp"
#include "core/values/type_lookup.hpp"

namespace worldtree::detail {
namespace {

/// The first live object for which `predicate(slot)` is true, or `no_slot`.
Slot find_object_if(const Graph& graph, const std::function<bool(Slot)>& predicate) {
    for (Slot slot = 0; slot < graph.get_table().get_slot_count(); ++slot) {
        if (graph.get_header(slot).is_alive() && predicate(slot)) {
            return slot;
        }
    }
    return no_slot;
}

bool is_rejected(const SchemaField& field, const Value* value) {
    return value != nullptr && !value->is_none() && !field.domain.accepts_value(*value);
}

/// Whether reversing `entry` would store a value that `field` rejects.
bool restores_rejected_value(const Graph& graph, const SchemaField& field,
                             const JournalEntry& entry) {
    if (const auto* written = std::get_if<ValueWritten>(&entry)) {
        return written->key == field.key && written->old_value &&
               is_rejected(field, &*written->old_value);
    }
    const auto* destroyed = std::get_if<SubtreeDestroyed>(&entry);
    return destroyed != nullptr && std::ranges::any_of(destroyed->get_members(), [&](Slot slot) {
               return is_rejected(field, graph.get_own_values(slot).find(field.key));
           });
}

std::unique_ptr<ComponentColumn> make_column(SymbolTable& symbols, std::string_view prefix,
                                             ComponentType type) {
    std::vector<ColumnField> fields;
    ComponentSchema schema{std::string(prefix), {}};
    for (const auto& [name, layout] : type.members) {
        const std::string path = prefix.empty() ? name : fmt::format("{}/{}", prefix, name);
        const SchemaField field{symbols.intern_symbol(SymbolType::path, path),
                                get_domain(layout.type)};
        for (const ColumnField& other_field : fields) {
            if (other_field.key == field.key || other_field.layout.offset == layout.offset) {
                throw_error(ErrorCode::duplicate,
                            "the fields {} and {} have the same path or member",
                            in_quotes(symbols.get_text(other_field.key)), in_quotes(path));
            }
        }
        fields.push_back({field, layout});
        schema.fields.push_back(field);
    }
    std::ranges::sort(schema.fields, {},
                      [&](const SchemaField& field) { return symbols.get_text(field.key); });
    return std::make_unique<ComponentColumn>(std::move(type), std::move(schema), std::move(fields));
}

/// Computes the saved definitions that result from adding one.
class SchemaMerger {
public:
    SchemaMerger(const Graph& graph, const ComponentSchema& schema)
        : graph_(graph), schema_(schema) {}

    /// Throws if the new definition conflicts with a saved one that the world's data still follows.
    [[nodiscard]] std::vector<ComponentSchema> merge_schemas(
        const std::vector<ComponentSchema>& saved_schemas) const {
        // It replaces the unclaimed definitions with its prefix: those that share a field, if any
        // do.
        const auto is_candidate = [&](const ComponentSchema& saved) {
            return saved.prefix == schema_.prefix && !is_defined(graph_, saved);
        };
        const auto overlaps_candidate = [&](const ComponentSchema& saved) {
            return is_candidate(saved) &&
                   std::ranges::any_of(saved.fields, [&](const SchemaField& field) {
                       return schema_.find_field(field.key) != nullptr;
                   });
        };
        const bool has_overlap = std::ranges::any_of(saved_schemas, overlaps_candidate);
        std::vector<ComponentSchema> schemas;
        for (const ComponentSchema& saved : saved_schemas) {
            const bool is_replaced =
                is_candidate(saved) && (!has_overlap || overlaps_candidate(saved));
            check_domains(saved, is_replaced);
            if (is_replaced) {
                check_replacement(saved);
            } else {
                schemas.push_back(saved);
            }
        }
        schemas.push_back(schema_);
        return schemas;
    }

private:
    [[nodiscard]] std::string quote_path(const SchemaField& field) const {
        return in_quotes(graph_.symbols.get_text(field.key));
    }

    [[nodiscard]] bool has_field(Slot slot, const SchemaField& field) const {
        return graph_.find_value(slot, field.key) != nullptr;
    }

    /// A definition that is replaced may change a field's range, or its type while nothing stores
    /// it.
    void check_domains(const ComponentSchema& saved, bool is_replaced) const {
        for (const SchemaField& field : schema_.fields) {
            const SchemaField* saved_field = saved.find_field(field.key);
            if (saved_field == nullptr || saved_field->domain == field.domain) {
                continue;
            }
            const auto is_stored = [&](Slot slot) { return has_field(slot, field); };
            if (!is_replaced || (saved_field->domain.type != field.domain.type &&
                                 find_object_if(graph_, is_stored) != no_slot)) {
                throw_error(
                    ErrorCode::type_mismatch,
                    "the field {} is {}, but the world defines it as {}; convert it in a migration",
                    quote_path(field), to_string(field.domain), to_string(saved_field->domain));
            }
        }
    }

    /// Throws if an object that has the saved component would lose it, or one of its fields.
    void check_replacement(const ComponentSchema& saved) const {
        const auto has_saved_component = [&](Slot slot) {
            return std::ranges::all_of(
                saved.fields, [&](const SchemaField& field) { return has_field(slot, field); });
        };
        std::string differences;
        for (const SchemaField& field : saved.fields) {
            if (schema_.find_field(field.key) == nullptr &&
                find_object_if(graph_, has_saved_component) != no_slot) {
                differences +=
                    fmt::format("the saved field {} is not defined; ", quote_path(field));
            }
        }
        for (const SchemaField& field : schema_.fields) {
            const Slot slot = find_object_if(graph_, [&](Slot candidate) {
                return !has_field(candidate, field) && has_saved_component(candidate);
            });
            if (slot != no_slot) {
                differences += fmt::format("{} lacks the new field {}; ",
                                           graph_.describe_object(slot), quote_path(field));
            }
        }
        if (!differences.empty()) {
            throw_error(ErrorCode::conflict,
                        "{}run a migration first or, if this is a second component with the "
                        "prefix, define the saved one first",
                        differences);
        }
    }

    const Graph& graph_;
    const ComponentSchema& schema_;
};

void add_component(TreeState& state, std::string_view prefix, ComponentType type) {
    Graph& graph = state.graph;
    std::unique_ptr<ComponentColumn> column = make_column(graph.symbols, prefix, std::move(type));
    const ComponentSchema& schema = column->schema;
    if (const ComponentColumn* existing = find_column(graph, *column->type.id)) {
        if (existing->schema == schema) {
            return;
        }
        throw_error(ErrorCode::duplicate, "it is already defined with other fields, under {}",
                    in_quotes(existing->schema.prefix));
    }
    std::vector<ComponentSchema> schemas = get_saved_schemas(graph);
    const bool is_saved = std::ranges::count(schemas, schema) > 0;
    if (!is_saved) {
        schemas = SchemaMerger(graph, schema).merge_schemas(schemas);
    }
    check_stored_values(graph, schema).throw_if_error();
    if (!is_saved) {
        state.journal.drop_conflicting_undo_steps([&](const JournalEntry& entry) {
            return std::ranges::any_of(schema.fields, [&](const SchemaField& field) {
                return restores_rejected_value(graph, field, entry);
            });
        });
        state.journal.run_permanent_transaction(
            [&] { save_schemas(state.editor, std::move(schemas)); });
    }
    graph.add_column(std::move(column));
}

}  // namespace

bool is_defined(const Graph& graph, const ComponentSchema& schema) {
    return std::ranges::any_of(graph.get_columns(),
                               [&](const auto& column) { return column->schema == schema; });
}

std::vector<ComponentSchema> get_saved_schemas(const Graph& graph) {
    const auto* record = graph.find_record<ComponentsRecord>(root_slot, {});
    return record != nullptr ? record->schemas : std::vector<ComponentSchema>();
}

void save_schemas(Editor& editor, std::vector<ComponentSchema> schemas) {
    auto record = std::make_shared<ComponentsRecord>();
    record->schemas = std::move(schemas);
    editor.set_record(root_slot, RecordType::components, {},
                      record->schemas.empty() ? nullptr : record);
}

Verdict check_stored_values(const Graph& graph, const ComponentSchema& schema) {
    for (const SchemaField& field : schema.fields) {
        const Slot slot = find_object_if(graph, [&](Slot candidate) {
            return is_rejected(field, graph.get_own_values(candidate).find(field.key));
        });
        if (slot != no_slot) {
            return make_field_denial(graph.describe_object(slot), graph.symbols.get_text(field.key),
                                     field.domain, *graph.find_value(slot, field.key));
        }
    }
    return Verdict::allow();
}

}  // namespace worldtree::detail

namespace worldtree {

void Tree::define_component(std::string_view prefix, detail::ComponentType type) {
    state_->journal.check_outside_transaction("Tree::define_component");
    const std::type_info& id = *type.id;
    try {
        detail::add_component(*state_, prefix, std::move(type));
    } catch (const Error& error) {
        detail::throw_error(error.code(), "cannot define the component {} under {}: {}",
                            detail::format_type_name(id), in_quotes(prefix), error.what());
    }
}

}  // namespace worldtree
