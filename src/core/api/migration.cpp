#include "worldtree/migration.hpp"

#include <algorithm>

#include "core/api/checked_handle.hpp"
#include "core/api/components.hpp"
#include "core/values/identifier_validation.hpp"

namespace worldtree {
namespace {

using detail::Slot;

/// The nodes in creation order, and then the prototypes, each before its parent.
std::vector<detail::Ref> list_objects_to_migrate(const detail::Graph& graph) {
    std::vector<std::tuple<std::size_t, detail::Sequence, Slot>> sort_keys;
    for (Slot slot = 0; slot < graph.get_table().get_slot_count(); ++slot) {
        const detail::NodeHeader& header = graph.get_header(slot);
        if (header.is_alive() && (header.is_prototype || graph.is_node(slot))) {
            std::size_t rank = header.is_prototype ? limits::prototype_depth + 1 : 0;
            for (Slot ancestor = header.prototype; rank > 0 && ancestor != detail::no_slot;
                 --rank) {
                ancestor = graph.get_header(ancestor).prototype;
            }
            sort_keys.emplace_back(rank, graph.get_sequence(slot), slot);
        }
    }
    std::ranges::sort(sort_keys);
    std::vector<detail::Ref> objects(sort_keys.size());
    std::ranges::transform(sort_keys, objects.begin(),
                           [&](const auto& key) { return graph.get_ref(std::get<2>(key)); });
    return objects;
}

void run_migration(Tree& tree, const Migration& migration) {
    detail::TreeState& state = detail::HandleAccess::get_state(tree);
    const detail::Graph& graph = state.graph;
    for (const detail::Ref object : list_objects_to_migrate(graph)) {
        const Node handle = detail::HandleAccess::make_node(state.root.with_ref(object));
        try {
            if (migration.migrate_object && graph.is_alive(object)) {
                migration.migrate_object(handle);
            }
            if (migration.migrate_node && graph.is_alive(object) && graph.is_node(object.slot)) {
                migration.migrate_node(handle);
            }
        } catch (const Error& error) {
            detail::throw_error(error.code(), "the migration to version {} failed at {}: {}",
                                migration.version, graph.describe_object(object.slot),
                                error.what());
        }
    }
    if (migration.migrate_tree) {
        migration.migrate_tree(tree);
    }
    tree.root().set_data(data_version_name, migration.version);
}

/// Whether `entries` write a property under the prefix of `schema`, or no property at all.
bool may_replace_schema(const detail::Graph& graph, const detail::ComponentSchema& schema,
                        std::span<const detail::JournalEntry> entries) {
    bool has_writes = false;
    for (const detail::JournalEntry& entry : entries) {
        if (const auto* written = std::get_if<detail::ValueWritten>(&entry)) {
            has_writes = true;
            if (schema.prefix.empty() ||
                detail::has_path_prefix(graph.symbols.get_text(written->key), schema.prefix, '/')) {
                return true;
            }
        }
    }
    return !has_writes;
}

}  // namespace

std::size_t run_migrations(Tree& tree, const std::vector<Migration>& migrations) {
    detail::TreeState& state = detail::HandleAccess::get_state(tree);
    state.journal.check_outside_transaction("run_migrations");
    std::int64_t last_version = 0;
    for (const Migration& migration : migrations) {
        if (migration.version <= last_version) {
            detail::throw_error(ErrorCode::invalid_argument,
                                "run_migrations: version must be greater than {}, got {}",
                                last_version, migration.version);
        }
        last_version = migration.version;
    }
    const std::int64_t world_version = get_data_version(tree);
    if (world_version > last_version) {
        detail::throw_error(ErrorCode::file_newer,
                            "the world's {} is {}, but this program's last migration is {}",
                            data_version_name, world_version, last_version);
    }
    const std::span pending(
        std::ranges::upper_bound(migrations, world_version, {}, &Migration::version),
        migrations.end());
    if (pending.empty()) {
        return 0;
    }
    state.journal.run_permanent_transaction([&] {
        std::vector<detail::ComponentSchema> schemas = detail::get_saved_schemas(state.graph);
        detail::save_schemas(state.editor, {});
        for (const Migration& migration : pending) {
            run_migration(tree, migration);
        }
        std::erase_if(schemas, [&](const detail::ComponentSchema& schema) {
            if (detail::is_defined(state.graph, schema)) {
                detail::check_stored_values(state.graph, schema).throw_if_error();
                return false;
            }
            return may_replace_schema(state.graph, schema, state.journal.get_pending_entries());
        });
        detail::save_schemas(state.editor, std::move(schemas));
        state.journal.drop_conflicting_undo_steps(
            [](const detail::JournalEntry& /*entry*/) { return true; });
    });
    return pending.size();
}

std::int64_t get_data_version(const Tree& tree) {
    const Value version = tree.root().data(data_version_name).value_or(0);
    if (!version.is_whole_number()) {
        detail::throw_error(ErrorCode::type_mismatch, "the root's {} must be an integer, got {}",
                            data_version_name, to_string(version));
    }
    return version.as_integer();
}

void migrate_property(const Object& object, std::string_view old_path, std::string_view new_path,
                      const std::function<Value(const Value&)>& convert) {
    const auto checked = detail::CheckedHandle::require_engine(object, "migrate a property");
    const detail::Symbol old_key = checked.graph.symbols.intern_symbol(old_path);
    const detail::Symbol new_key = checked.graph.symbols.intern_symbol(new_path);
    const Value* own_value = checked.graph.get_own_values(checked.slot).find(old_key);
    if (own_value == nullptr) {
        return;
    }
    Value value = *own_value;
    checked.state.journal.run_transaction([&] {
        checked.state.editor.write_value(checked.slot, old_key, std::nullopt);
        if (const Value* existing = checked.graph.get_own_values(checked.slot).find(new_key)) {
            detail::throw_error(ErrorCode::duplicate, "cannot move {} to {}, which is already {}",
                                in_quotes(old_path), in_quotes(new_path), to_string(*existing));
        }
        if (convert && !value.is_none()) {
            value = convert(value);
        }
        checked.state.editor.write_value(detail::CheckedHandle(object).slot, new_key,
                                         std::move(value));
    });
}

}  // namespace worldtree
