#include "storage/saved_world.hpp"

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <algorithm>
#include <sstream>

#include "storage/file/checkpoint_timer.hpp"

namespace worldtree::test {
namespace {

// Tests compare a directory's files and count disk operations, so timed checkpoints are disabled.
[[maybe_unused]] const auto production_checkpoint_delay =
    storage::CheckpointTimer::default_delay.exchange(std::chrono::hours(24));

void dump_node(std::ostream& out, const Node& node) {
    out << node.uuid() << ' ' << to_string(node.kind()) << " \"" << node.name() << "\" @"
        << node.label().value_or("");
    if (const std::optional<Node> parent = node.parent()) {
        out << " in " << parent->uuid() << ' ' << node.compartment();
        for (ChildId id = 0; node.is_parked(); ++id) {
            if (parent->child(id) == node) {
                out << ' ' << id;
                break;
            }
        }
    }
    out << ' ' << (node.is_parked() ? "parked" : node.address().text());
    if (const std::optional<Prototype> prototype = node.prototype()) {
        out << " from " << prototype->name();
    }
    for (const std::string& tag : node.tags()) {
        out << " #" << tag;
    }
    for (const Property& property : node.properties()) {
        std::string json;
        append_json(json, property.value);
        out << ' ' << property.path << '=' << json;
    }
    out << '\n';
}

void dump_subtree(std::ostream& out, const Node& subtree_root) {
    dump_node(out, subtree_root);
    for (const Node node : subtree_root.descendants()) {
        dump_node(out, node);
    }
}

int append_row(void* rows, int column_count, char** cells, char** /*names*/) {
    std::string& text = *static_cast<std::string*>(rows);
    text += text.empty() ? "" : "\n";
    for (int index = 0; index < column_count; ++index) {
        text.append(index == 0 ? "" : "|").append(cells[index] != nullptr ? cells[index] : "NULL");
    }
    return 0;
}

}  // namespace

std::string dump_tree(const Tree& tree) {
    std::ostringstream out;
    dump_subtree(out, tree.root());
    for (const Node subtree_root : tree.parked()) {
        dump_subtree(out, subtree_root);
    }
    write_saved_state(out, tree);
    return out.str();
}

std::string dump_tree_and_records(const Tree& tree, const PrivateRecords& records) {
    std::string contents = dump_tree(tree);
    for (const auto& [key, value] : records) {
        contents.append(key).append(": ").append(value).append("\n");
    }
    return contents;
}

std::string run_sql(const std::filesystem::path& file, const std::string& sql, Triggers triggers) {
    const SQLite::Database database(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    database.check(sqlite3_db_config(database.getHandle(), SQLITE_DBCONFIG_ENABLE_TRIGGER,
                                     triggers == Triggers::on ? 1 : 0, nullptr));
    std::string rows;
    database.check(sqlite3_exec(database.getHandle(), sql.c_str(), append_row, &rows, nullptr));
    return rows;
}

std::map<std::string, std::size_t> hash_files(const TemporaryDirectory& directory) {
    std::map<std::string, std::size_t> files;
    for (const std::string& name : list_file_names(directory)) {
        const bool is_file = std::filesystem::is_regular_file(directory / name);
        files[name] = is_file ? std::hash<std::string>()(read_file(directory / name)) : 0;
    }
    return files;
}

NameList list_file_names(const TemporaryDirectory& directory) {
    NameList names;
    for (const auto& entry : std::filesystem::directory_iterator(directory.get_path())) {
        names.push_back(entry.path().filename().string());
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace worldtree::test
