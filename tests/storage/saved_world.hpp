#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "support/support.hpp"
#include "worldtree/json.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {

/// The complete state of `tree`, as text.
std::string dump_tree(const Tree& tree);

/// `dump_tree`, followed by the private `records`.
std::string dump_tree_and_records(const Tree& tree, const PrivateRecords& records);

enum class Triggers : bool { off, on };

/// Runs `sql` on a separate connection. Returns one line per row, with `|` between columns.
std::string run_sql(const std::filesystem::path& file, const std::string& sql,
                    Triggers triggers = Triggers::on);

/// A hash of each file in `directory`, by name.
std::map<std::string, std::size_t> hash_files(const TemporaryDirectory& directory);
using NameList = std::vector<std::string>;
NameList list_file_names(const TemporaryDirectory& directory);

/// A small world. Its row ids follow the order of these members, after the root's id 1.
struct PopulatedWorldFixture : SingleRoomFixture {
    Container chest = room.add<Container>("chest");  // Row 6.
    Item lamp = chest.add<Item>("lamp");
    Actor hero = room.add<Actor>("hero");
    Prototype weapon = tree.define_prototype("weapon");  // Row 9.
    Prototype sword = tree.define_prototype("sword", weapon);
    Node blade = hero.spawn(sword, "held");

    TemporaryDirectory directory;
    std::filesystem::path file = directory / "world.db";
};

/// `PopulatedWorldFixture` after a save, with its store still open.
struct SavedWorldFixture : PopulatedWorldFixture {
    SavedWorldFixture() { save(); }

    SaveSummary save() { return store->save(tree); }
    void close() { store.reset(); }
    /// Whether the saved state equals that of `tree`.
    [[nodiscard]] bool is_on_disk() const {
        return dump_tree(Store::read(file)) == dump_tree(tree);
    }

    std::optional<Store> store = Store::create(file);
};

}  // namespace worldtree::test
