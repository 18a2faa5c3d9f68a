// Each operation that writes a file, with an I/O error or a power failure at every step.

#include "storage/fault_trials.hpp"
#include "storage/faulty_disk.hpp"

namespace worldtree::test {
namespace {

namespace fs = std::filesystem;

void apply_changes(PopulatedWorldFixture& fixture) {
    fixture.lamp.destroy();
    fixture.chest.add<Item>("scroll").set("text", std::string(5000, 'x'));
    fixture.tree.define_prototype("shield").set_data("maker", "smith");
    fixture.hero.start_timer({.handler = "heal", .delay = Duration(5)});
}

enum class InitialState { no_file, orphaned_log, world, world_and_log };

/// Writes another world to `file`, its killed writer's log, or both, as `initial_state` specifies.
void write_old_world(const fs::path& file, InitialState initial_state) {
    if (initial_state == InitialState::no_file) {
        return;
    }
    SavedWorldFixture old_world;
    old_world.hero.set("gold", 5);
    old_world.save();
    if (initial_state == InitialState::world) {
        old_world.close();
    } else {
        fs::copy_file(old_world.directory / "world.db-wal", fs::path(file) += "-wal");
    }
    if (initial_state != InitialState::orphaned_log) {
        fs::copy_file(old_world.file, file);
    }
}

/// A trial whose expected result is the world in `world_fixture`, with one private record.
struct WorldTrial : FaultTrial {
    [[nodiscard]] fs::path get_target_path() const override { return world_fixture.file; }
    [[nodiscard]] bool is_expected_result(const std::string& contents) const override {
        return contents == dump_tree_and_records(world_fixture.tree, {{"ann", secret_value}});
    }
    void close() override { store.reset(); }

    PopulatedWorldFixture world_fixture;
    std::optional<Store> store;
};

struct FirstSaveTrial : WorldTrial {
    explicit FirstSaveTrial(InitialState initial_state) {
        write_old_world(world_fixture.file, initial_state);
        store = Store::create(world_fixture.file, initial_state < InitialState::world
                                                      ? IfExists::reject
                                                      : IfExists::replace);
        store->put_private("ann", secret_value);
    }
    void run_operation() override { store->save(world_fixture.tree); }
};

/// A store reopens the file after its first save, and keeps it open after its second.
struct IncrementalSaveTrial : WorldTrial {
    explicit IncrementalSaveTrial(int save_count) {
        store = Store::create(world_fixture.file);
        for (int count = 0; count < save_count; ++count) {
            world_fixture.hero.set("gold", count);
            store->save(world_fixture.tree);
        }
        apply_changes(world_fixture);
        store->put_private("ann", secret_value);
    }
    void run_operation() override {
        world_fixture.hero.set("attempts", ++attempt_count);
        store->save(world_fixture.tree);
    }

    int attempt_count = 0;
};

/// The save restarts a log of several commits, which has been checkpointed.
struct LogRestartTrial : IncrementalSaveTrial {
    LogRestartTrial() : IncrementalSaveTrial(5) {
        run_sql(world_fixture.file, "PRAGMA wal_checkpoint(PASSIVE)");
    }
};

/// Three batches. The later ones reuse the slots that the first frees.
struct BatchWriteTrial : IncrementalSaveTrial {
    BatchWriteTrial() : IncrementalSaveTrial(2) {
        store->put_private("bob", secret_value);
        store->take_changes(world_fixture.tree);
        world_fixture.hero.destroy();
        store->erase_private("bob");
        store->take_changes(world_fixture.tree);
        world_fixture.chest.add<Item>("plum").set_data("ripe", true);
        last_batch = store->take_changes(world_fixture.tree);
    }
    void run_operation() override { store->write(last_batch); }

    SaveBatch last_batch;
};

struct BackupTrial : WorldTrial {
    explicit BackupTrial(InitialState initial_state) {
        store = Store::create(world_fixture.file);
        store->save(world_fixture.tree);
        store->put_private("ann", secret_value);
        store->save(world_fixture.tree);
        write_old_world(world_fixture.directory / "copy.db", initial_state);
    }
    [[nodiscard]] fs::path get_target_path() const override {
        return world_fixture.directory / "copy.db";
    }
    void run_operation() override {
        Store::backup(world_fixture.file, get_target_path(),
                      fs::exists(get_target_path()) ? IfExists::replace : IfExists::reject);
    }
};

}  // namespace

TEST_CASE("creating a file survives every fault") {
    run_with_every_fault<FirstSaveTrial>(
        GENERATE(InitialState::no_file, InitialState::orphaned_log));
}

TEST_CASE("replacing a file survives every fault") {
    run_with_every_fault<FirstSaveTrial>(
        GENERATE(InitialState::world, InitialState::world_and_log));
}

TEST_CASE("saving changes survives every fault") {
    run_with_every_fault<IncrementalSaveTrial>(GENERATE(1, 2));
}

TEST_CASE("restarting the log survives every fault") { run_with_every_fault<LogRestartTrial>(); }

TEST_CASE("writing batches survives every fault") { run_with_every_fault<BatchWriteTrial>(); }

TEST_CASE("a backup survives every fault") {
    run_with_every_fault<BackupTrial>(GENERATE(InitialState::no_file, InitialState::world_and_log));
}

TEST_CASE("the next writer's saves do not depend on a commit whose sync failed") {
    for (int step = 0;; ++step) {
        CAPTURE(step);
        FaultyDisk disk;
        IncrementalSaveTrial trial(2);
        disk.watch_directory(trial.world_fixture.directory.get_path());
        disk.fail_after(step, FaultyDisk::Fault::persistent);
        if (!capture_outcome([&] { trial.run_operation(); }).code) {
            CHECK(step > 10);
            break;
        }
        trial.close();
        disk.clear_fault();

        Store next_store = Store::open(trial.get_target_path());
        const Tree tree = next_store.load();
        tree.root().set("era", 2);
        next_store.save(tree);

        const TemporaryDirectory recovered_directory;
        for (const auto& [name, bytes] :
             disk.get_model().simulate_power_failure([] { return false; })) {
            recovered_directory.write_file(name, bytes);
        }
        CHECK((dump_tree(Store::read(recovered_directory / "world.db")) == dump_tree(tree)));
    }
}

}  // namespace worldtree::test
