// Checkpoints that keep the main file current while its writer is open.

#include <SQLiteCpp/Database.h>

#include <thread>

#include "storage/file/checkpoint_timer.hpp"
#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

/// Stores that are constructed during its lifetime checkpoint right after each commit.
class ImmediateCheckpoints {
public:
    ImmediateCheckpoints() = default;
    ImmediateCheckpoints(const ImmediateCheckpoints&) = delete;
    ImmediateCheckpoints& operator=(const ImmediateCheckpoints&) = delete;
    ~ImmediateCheckpoints() { storage::CheckpointTimer::default_delay = previous_delay_; }

private:
    std::chrono::milliseconds previous_delay_ =
        storage::CheckpointTimer::default_delay.exchange({});
};

/// False if the `-wal` in `directory` still has contents after a minute.
bool wait_until_wal_is_empty(const TemporaryDirectory& directory) {
    for (int poll_count = 0; poll_count < 6000; ++poll_count) {
        if (std::filesystem::file_size(directory / "world.db-wal") == 0) {
            return true;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
}

std::string read_main_file_only(const SavedWorldFixture& fixture) {
    const TemporaryDirectory directory;
    return dump_tree(Store::read(directory.write_file("copy.db", read_file(fixture.file))));
}

}  // namespace

TEST_CASE("an idle store checkpoints its saves into the main file") {
    const ImmediateCheckpoints checkpoints;
    SavedWorldFixture fixture;
    for (int gold = 1; gold <= 3; ++gold) {
        fixture.hero.set("gold", gold);
        fixture.save();

        REQUIRE(wait_until_wal_is_empty(fixture.directory));
        CHECK(read_main_file_only(fixture) == dump_tree(fixture.tree));
    }
}

TEST_CASE("a checkpoint that a reader blocks is retried") {
    const ImmediateCheckpoints checkpoints;
    SavedWorldFixture fixture;
    {
        SQLite::Database reader(fixture.file);
        reader.exec("BEGIN; SELECT * FROM world");
        for (int gold = 1; gold <= 3; ++gold) {
            fixture.hero.set("gold", gold);
            fixture.save();
        }
        CHECK(std::filesystem::file_size(fixture.directory / "world.db-wal") > 0);
    }

    REQUIRE(wait_until_wal_is_empty(fixture.directory));
    CHECK(read_main_file_only(fixture) == dump_tree(fixture.tree));
}

TEST_CASE("a store that only loads checkpoints the log of a killed writer") {
    SavedWorldFixture fixture;
    fixture.hero.set("gold", 5);
    fixture.save();
    const TemporaryDirectory directory;
    for (const char* name : {"world.db", "world.db-wal"}) {
        directory.write_file(name, read_file(fixture.directory / name));
    }
    const ImmediateCheckpoints checkpoints;
    Store store = Store::open(directory / "world.db");
    const Tree tree = store.load();

    REQUIRE(wait_until_wal_is_empty(directory));
    CHECK(dump_tree(Store::read(directory / "world.db")) == dump_tree(fixture.tree));
}

TEST_CASE("concurrent readers see complete saves while the writer restarts its log") {
    const ImmediateCheckpoints checkpoints;
    SavedWorldFixture fixture;
    std::atomic<bool> is_writer_done = false;
    std::string first_error;
    std::jthread reader([&, hero = fixture.hero.uuid(), chest = fixture.chest.uuid()] {
        while (!is_writer_done && first_error.empty()) {
            first_error =
                capture_outcome([&] {
                    const Tree tree = Store::read(fixture.file);
                    if (tree.find(hero)->integer("gold") != tree.find(chest)->integer("gold")) {
                        throw Error(ErrorCode::conflict, "read a mix of two saves");
                    }
                }).message;
        }
    });
    for (int gold = 1; gold <= 200; ++gold) {
        fixture.hero.set("gold", gold);
        fixture.chest.set("gold", gold);
        CHECK_NOTHROW(fixture.save());
    }
    is_writer_done = true;
    reader.join();

    CHECK(first_error.empty());
}

}  // namespace worldtree::test
