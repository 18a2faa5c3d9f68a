// Store features for servers: writing from another thread, and private records.

#include <atomic>
#include <future>
#include <mutex>

#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

namespace fs = std::filesystem;

constexpr fs::perms owner_permissions = fs::perms::owner_read | fs::perms::owner_write;
constexpr fs::perms world_readable_permissions =
    owner_permissions | fs::perms::group_read | fs::perms::others_read;

PrivateRecords load_private_records(const fs::path& file) {
    Store store = Store::open(file);
    static_cast<void>(store.load());
    return store.private_records();
}

}  // namespace

TEST_CASE("a batch keeps the state at take_changes, even after the tree is destroyed") {
    const TemporaryDirectory directory;
    Store store = Store::create(directory / "world.db");
    std::string expected_dump;
    SaveBatch batch;
    {
        const PopulatedWorldFixture fixture;
        CHECK_THROWS_CODE(store.take_changes(fixture.tree), file_missing, "not saved a world yet");
        store.save(fixture.tree);
        CHECK(store.take_changes(fixture.tree).empty());
        fixture.lamp.rename("lantern");
        fixture.hero.set_data("mood", "grim");
        batch = store.take_changes(fixture.tree);
        expected_dump = dump_tree(fixture.tree);
        fixture.lamp.destroy();
        CHECK_FALSE(store.take_changes(fixture.tree).empty());
    }

    CHECK(store.write(batch).written == 2);
    CHECK(dump_tree(Store::read(directory / "world.db")) == expected_dump);
}

TEST_CASE("skipping a batch loses nothing, and repeating one reverts nothing") {
    SavedWorldFixture fixture;
    fixture.hero.set("gold", 1);
    const Item pear = fixture.room.add<Item>("pear");
    const SaveBatch first_batch = fixture.store->take_changes(fixture.tree);
    fixture.hero.set("gold", 2);
    pear.add<Item>("worm");
    const SaveBatch second_batch = fixture.store->take_changes(fixture.tree);
    const SaveBatch empty_batch = fixture.store->take_changes(fixture.tree);

    fixture.store->write(GENERATE(true, false) ? second_batch : empty_batch);
    CHECK(fixture.is_on_disk());
    CHECK(fixture.store->write(first_batch).written == 0);
    CHECK(fixture.is_on_disk());
}

TEST_CASE("a store writes only batches from the tree that it currently tracks") {
    SavedWorldFixture fixture;
    SavedWorldFixture other_fixture;
    fixture.hero.set("gold", 1);
    const SaveBatch batch = fixture.store->take_changes(fixture.tree);

    CHECK_THROWS_CODE(other_fixture.store->write(batch), conflict, "not from the tree");
    CHECK_THROWS_CODE(fixture.store->write(SaveBatch()), conflict, "not from the tree");
    const Tree reloaded_tree = fixture.store->load();
    CHECK_THROWS_CODE(fixture.store->write(batch), conflict, "not from the tree");
    CHECK(fixture.store->save(reloaded_tree).written == 0);
}

TEST_CASE("readers and backups see complete batches while one thread edits and another writes") {
    SavedWorldFixture fixture;
    fixture.hero.set("gold", 1000);
    fixture.chest.set("gold", 0);
    std::mutex mutex;
    SaveBatch latest_batch = fixture.store->take_changes(fixture.tree);
    fixture.store->write(latest_batch);
    std::atomic<bool> is_done = false;

    auto writer = std::async(std::launch::async, [&] {
        while (!is_done) {
            fixture.store->write([&] {
                const std::scoped_lock lock(mutex);
                return latest_batch;
            }());
        }
    });
    auto reader = std::async(std::launch::async,
                             [&, hero = fixture.hero.uuid(), chest = fixture.chest.uuid()] {
                                 std::vector<std::int64_t> totals;
                                 const fs::path copy = fixture.directory / "copy.db";
                                 while (totals.size() < 20) {
                                     Store::backup(fixture.file, copy, IfExists::replace);
                                     for (const fs::path& file : {fixture.file, copy}) {
                                         const Tree tree = Store::read(file);
                                         totals.push_back(tree.find(hero)->integer("gold") +
                                                          tree.find(chest)->integer("gold"));
                                     }
                                 }
                                 return totals;
                             });
    for (int iteration = 0;
         reader.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready; ++iteration) {
        fixture.hero.set("gold", 1000 - iteration);
        fixture.chest.set("gold", iteration);
        fixture.store->put_private("turn", std::to_string(iteration));
        const SaveBatch batch = fixture.store->take_changes(fixture.tree);
        const std::scoped_lock lock(mutex);
        latest_batch = batch;
    }
    is_done = true;
    writer.get();

    CHECK(reader.get() == std::vector<std::int64_t>(20, 1000));
    fixture.save();
    CHECK(fixture.is_on_disk());
}

TEST_CASE("private records are saved with the world, and are not part of the tree") {
    SavedWorldFixture fixture;
    const std::string expected_dump = dump_tree(fixture.tree);
    const PrivateRecords records{
        {"", ""}, {"007", "1.0"}, {std::string("a\0b", 3), std::string("\xff\0\1", 3)}};
    for (const auto& [key, value] : records) {
        fixture.store->put_private(key, "earlier");
        fixture.store->put_private(key, value);
    }
    fixture.store->put_private("a", "gone");
    fixture.save();
    fixture.store->erase_private("a");
    fixture.store->erase_private("never there");
    CHECK_FALSE(fixture.store->take_changes(fixture.tree).empty());
    fixture.save();
    CHECK(fixture.store->private_records() == records);
    fixture.close();

    CHECK(dump_tree(Store::read(fixture.file)) == expected_dump);
    {
        Store editing_store = Store::open(fixture.file);
        const Tree tree = editing_store.load();
        tree.root().set("era", 2);
        editing_store.save(tree);
    }
    Store::backup(fixture.file, fixture.directory / "copy.db");
    CHECK(load_private_records(fixture.directory / "copy.db") == records);

    run_sql(fixture.file, "DELETE FROM private_records WHERE key = '007'");
    CHECK_THROWS_CODE(load_private_records(fixture.file), file_damaged,
                      "private_records has 2 of the 3");
    CHECK_THROWS_CODE(Store::verify(fixture.file), file_damaged, "private_records has 2 of the 3");
}

TEST_CASE("a file with private records, its log and its backups have owner-only permissions") {
    SavedWorldFixture fixture;
    fs::permissions(fixture.file, world_readable_permissions);
    fixture.hero.set("hp", 1);
    fixture.save();
    const fs::path old_copy = fixture.directory / "old copy.db";
    Store::backup(fixture.file, old_copy);
    CHECK(fs::status(fixture.directory / "world.db-wal").permissions() ==
          world_readable_permissions);
    CHECK(fs::status(old_copy).permissions() == world_readable_permissions);

    fixture.store->put_private("ann", "secret");
    fixture.save();
    Store::backup(fixture.file, old_copy, IfExists::replace);
    Store::backup(fixture.file, fixture.directory / "copy.db");
    Store new_store = Store::create(fixture.directory / "new.db");
    new_store.put_private("ann", "secret");
    new_store.save(fixture.tree);

    for (const char* name :
         {"world.db", "world.db-wal", "world.db-shm", "old copy.db", "copy.db", "new.db"}) {
        CAPTURE(name);
        CHECK(fs::status(fixture.directory / name).permissions() == owner_permissions);
    }
    fs::permissions(old_copy, world_readable_permissions);
    CHECK(load_private_records(old_copy).at("ann") == "secret");
    CHECK(fs::status(old_copy).permissions() == owner_permissions);
}

}  // namespace worldtree::test
