// A save writes the records that changed, and none of their owner's others.

#include <random>

#include "storage/faulty_disk.hpp"
#include "storage/saved_world.hpp"

namespace worldtree::test {

TEST_CASE("the bytes written for a timer firing are independent of the owner's other records") {
    FaultyDisk disk;
    SavedWorldFixture fixture;
    const Node root = fixture.tree.root();
    root.set_data("large", std::string(500'000, 'x'));
    for (int index = 0; index < 2000; ++index) {
        root.set_data("small " + std::to_string(index), index);
    }
    root.start_timer({.handler = "tick", .delay = Duration(5), .period = Duration(5)});
    fixture.save();
    std::size_t written_byte_count = 0;
    disk.watch_directory(fixture.directory.get_path());
    disk.before_write = [&](const std::filesystem::path& /*file*/, std::string_view bytes) {
        written_byte_count += bytes.size();
    };

    REQUIRE(fixture.tree.advance(Duration(5)).size() == 1);
    root.set("era", 2);
    const SaveBatch batch = fixture.store->take_changes(fixture.tree);

    CHECK(fixture.store->write(batch).written == 1);
    CHECK(batch.bytes() < 4096);
    CHECK(written_byte_count > 0);
    CHECK(written_byte_count < 10 * 4096);
    CHECK((fixture.is_on_disk()));
}

TEST_CASE("after any changes to records, the file has the tree's records and their count") {
    std::mt19937 rng(11);
    SavedWorldFixture fixture;
    fixture.tree.set_undo_limit(4);
    Node owner = fixture.lamp;
    for (int step = 0; step < 600; ++step) {
        const std::string name = "n" + std::to_string(rng() % 3);
        const std::vector<std::function<void()>> changes{
            [&] { owner.set_data(name, step); },
            [&] { owner.set_data(name, Value()); },
            [&] { fixture.sword.set_data(name, step); },
            [&] { owner.start_timer({.handler = name, .delay = Duration(3)}); },
            [&] { fixture.tree.advance(Duration(2)); },
            [&] { fixture.tree.undo(); },
            [&] { fixture.store->take_changes(fixture.tree); },
            [&] { owner.destroy(); },
            [&] {
                owner = owner.exists() ? owner.clone(fixture.room) : fixture.room.add<Item>(name);
            },
        };
        capture_outcome(changes.at(rng() % changes.size()));  // Rejected if `owner` was destroyed.
        if (step % 10 == 9) {
            fixture.save();
            REQUIRE(fixture.is_on_disk());
            REQUIRE(run_sql(fixture.file, "SELECT count(*) FROM records") ==
                    run_sql(fixture.file, "SELECT records FROM world"));
        }
    }
}

TEST_CASE("a contents record whose name was set to NULL with SQL is replaced") {
    SavedWorldFixture fixture;
    const Prototype rack = fixture.tree.define_prototype("rack", Kind::container);
    rack.set_contents({{fixture.sword}});
    fixture.save();
    run_sql(fixture.file, "UPDATE records SET name = NULL");
    const Tree tree = fixture.store->load();

    tree.find_prototype("rack")->set_contents({{*tree.find_prototype("weapon")}});
    fixture.store->save(tree);

    CHECK(dump_tree(Store::read(fixture.file)) == dump_tree(tree));
}

}  // namespace worldtree::test
