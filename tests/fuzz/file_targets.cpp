#include <fmt/format.h>

#include <SQLiteCpp/SQLiteCpp.h>

#include <sstream>

#include "fuzz/targets.hpp"
#include "storage/saved_world.hpp"
#include "worldtree/checker.hpp"
#include "worldtree/circle.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::fuzz {
namespace {

using test::TemporaryDirectory;

/// A few bytes can define a million nodes, which would add no coverage.
constexpr std::size_t max_checked_node_count = 500;

/// Verifies that an accepted `tree` can be checked, saved and exported.
void check_round_trips(const Tree& tree) {
    if (tree.size() > max_checked_node_count) {
        return;
    }
    static_cast<void>(check_world(tree));
    const TemporaryDirectory directory;
    Store::create(directory / "world.db").save(tree);
    check_invariant(test::dump_tree(Store::read(directory / "world.db")) == test::dump_tree(tree),
                    "a saved world loads unchanged");
    export_world(tree, directory / "export");
    check_invariant(build_world(directory / "export").tree.size() == tree.size(),
                    "an export builds with the same node count");
}

/// Reads `TABLE COLUMN ROW VALUE`, where ROW counts from 0.
void apply_cell_edit(SQLite::Database& database, const std::string& line) try {
    std::istringstream fields(line);
    std::string table;
    std::string column;
    unsigned row = 0;
    std::string value;
    std::getline(fields >> table >> column >> row >> std::ws, value);
    if ((table + column).find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos) {
        return;
    }
    SQLite::Statement update(database,
                             fmt::format("UPDATE {0} SET {1} = nullif(?, 'NULL') WHERE "
                                         "checksum IS (SELECT checksum FROM {0} LIMIT {2}, 1)",
                                         table, column, row));
    update.bind(1, value);
    update.exec();
} catch (const SQLite::Exception&) {
    return;  // SQLite rejects that edit for any program.
}

}  // namespace

bool fuzz_yaml(std::string_view input) {
    const TemporaryDirectory directory;
    const std::filesystem::path source = directory.write_file("world.yaml", input);
    auto built_world = try_call([&] { return build_world(source); });
    if (built_world && built_world->tree.size() <= max_checked_node_count) {
        check_round_trips(built_world->tree);
        check_invariant(update_world(built_world->tree, source).steps.empty(),
                        "the same source changes nothing");
    }
    return built_world.has_value();
}

/// One file of each kind, with a form feed between them.
bool fuzz_circle(std::string_view input) {
    const TemporaryDirectory directory;
    std::istringstream files{std::string(input)};
    for (const char* kind : {"zon", "wld", "obj", "mob", "shp", "trg", "qst"}) {
        if (std::string text; std::getline(files, text, '\f')) {
            directory.write_file(fmt::format("{}/index", kind), fmt::format("1.{}\n$\n", kind));
            directory.write_file(fmt::format("{0}/1.{0}", kind), text);
        }
    }
    Tree tree;
    if (!try_call([&] { return import_circle(tree, directory.get_path()); })) {
        check_invariant(tree.size() + tree.prototype_count() == 0,
                        "a rejected import leaves the tree empty");
        return false;
    }
    check_round_trips(tree);
    return true;
}

/// Each line edits a cell of the world of format 1.
bool fuzz_row(std::string_view input) {
    static const std::string original_bytes =
        test::read_file(WORLDTREE_SOURCE_DIR "/tests/fixture/format-1/world.db");
    const TemporaryDirectory directory;
    const std::filesystem::path file = directory.write_file("world.db", original_bytes);
    {
        SQLite::Database database(file.string(), SQLite::OPEN_READWRITE);
        std::istringstream lines{std::string(input)};
        for (std::string line; std::getline(lines, line);) {
            apply_cell_edit(database, line);
        }
    }
    auto tree = try_call([&] { return Store::read(file); });
    if (!tree) {
        return false;
    }
    check_invariant(
        tree->size() == Store::read(directory.write_file("sound.db", original_bytes)).size(),
        "no node is lost");
    for (const Node node : tree->root().descendants()) {
        static_cast<void>(try_call([&] { return node.stat("stats/attack"); }));
        static_cast<void>(try_call([&] { return node.scope().size(); }));
    }
    static_cast<void>(check_world(*tree));
    Store::create(directory / "again.db").save(*tree);
    check_invariant(test::dump_tree(Store::read(directory / "again.db")) == test::dump_tree(*tree),
                    "a saved world loads unchanged");
    return true;
}

}  // namespace worldtree::fuzz
