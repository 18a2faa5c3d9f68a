// Processes that are killed at each step of a save.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "storage/faulty_disk.hpp"
#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

using Fault = FaultyDisk::Fault;

/// Calls `function` in a child process, and returns whether that process was killed.
bool run_until_killed(const std::function<void()>& function) {
    const pid_t child_process_id = ::fork();
    if (child_process_id == 0) {
        ::_exit(capture_outcome(function).code ? 1 : 0);
    }
    int status = 0;
    REQUIRE(::waitpid(child_process_id, &status, 0) == child_process_id);
    const bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    REQUIRE((was_killed || status == 0));
    return was_killed;
}

/// Saves `fixture`. A child process then calls `apply_change`, and is killed at `step` of its save.
bool save_until_killed(SavedWorldFixture& fixture, FaultyDisk& disk, int step,
                       const std::function<void(const Tree&)>& apply_change) {
    fixture.save();
    fixture.close();
    return run_until_killed([&] {
        Store store = Store::open(fixture.file);
        const Tree tree = store.load();
        apply_change(tree);
        disk.watch_directory(fixture.directory.get_path());
        disk.fail_after(step, Fault::kill);
        store.save(tree);
    });
}

/// Calls `run_attempt` with each step from 0 until it returns false.
void run_for_each_step(const std::function<bool(int step)>& run_attempt) {
    int step = 0;
    while (run_attempt(step)) {
        ++step;
    }
    CHECK(step > 3);
}

}  // namespace

TEST_CASE("a payment that is killed between the debit and the credit is atomic") {
    FaultyDisk disk;
    run_for_each_step([&](int step) {
        CAPTURE(step);
        SavedWorldFixture fixture;
        fixture.hero.set("gold", 100);
        fixture.hero.set("biography", std::string(3500, 'x'));  // The merchant is on another page.
        const Actor merchant = fixture.room.add<Actor>("merchant");
        merchant.set("biography", std::string(3500, 'x'));

        const bool was_killed = save_until_killed(fixture, disk, step, [&](const Tree& tree) {
            tree.find(fixture.hero.uuid())->set("gold", 70);
            tree.find(merchant.uuid())->set("gold", 30);
        });

        const Tree tree = Store::open(fixture.file).load();
        const std::int64_t received_gold = tree.find(merchant.uuid())->integer("gold");
        CHECK(tree.find(fixture.hero.uuid())->integer("gold") + received_gold == 100);
        CHECK((was_killed || received_gold == 30));
        CHECK(list_file_names(fixture.directory) == NameList{"world.db"});
        return was_killed;
    });
}

TEST_CASE("an inventory transfer that is killed at any step leaves every item exactly once") {
    FaultyDisk disk;
    run_for_each_step([&](int step) {
        CAPTURE(step);
        SavedWorldFixture fixture;
        for (int coin = 0; coin < 60; ++coin) {
            fixture.hero.add<Item>("coin");
        }

        const bool was_killed = save_until_killed(fixture, disk, step, [&](const Tree& tree) {
            const Node hero = *tree.find(fixture.hero.uuid());
            const Node corpse = hero.parent()->add<Container>("corpse");
            for (const Node item : hero.children()) {
                item.move_to(corpse);
            }
            hero.destroy();
        });

        const Tree tree = Store::read(fixture.file);
        const Node room = *tree.find(fixture.room.uuid());
        const std::optional<Node> hero = room.child_named("hero");
        const std::optional<Node> corpse = room.child_named("corpse");
        REQUIRE(hero.has_value() != corpse.has_value());
        CHECK((hero ? hero : corpse)->child_count() == 61);
        CHECK(tree.size() == fixture.tree.size());
        return was_killed;
    });
}

TEST_CASE("the log of a killed writer applies only to its own world") {
    FaultyDisk disk;
    SavedWorldFixture old_world;
    old_world.close();
    REQUIRE(run_until_killed([&] {
        Store store = Store::open(old_world.file);
        const Tree tree = store.load();
        tree.root().set("era", 2);
        store.save(tree);
        std::raise(SIGKILL);
    }));
    const SingleRoomFixture new_world;

    SECTION("a reader sees its saves and changes nothing") {
        const std::string original_bytes = read_file(old_world.file);
        CHECK(Store::read(old_world.file).root().integer("era") == 2);
        CHECK((read_file(old_world.file) == original_bytes));
    }
    SECTION("a new file of the same name does not receive its saves") {
        std::filesystem::remove(old_world.file);
        Store::create(old_world.file).save(new_world.tree);
        CHECK(list_file_names(old_world.directory) == NameList{"world.db"});
        CHECK(dump_tree(Store::read(old_world.file)) == dump_tree(new_world.tree));
    }
    SECTION("a replacement that is killed at any step loses none of its saves") {
        run_for_each_step([&](int step) {
            const Tree loaded_tree = Store::read(old_world.file);
            CHECK((loaded_tree.root().integer("era") == 2 ||
                   dump_tree(loaded_tree) == dump_tree(new_world.tree)));
            return run_until_killed([&] {
                disk.watch_directory(old_world.directory.get_path());
                disk.fail_after(step, Fault::kill);
                Store::create(old_world.file, IfExists::replace).save(new_world.tree);
            });
        });
        CHECK(list_file_names(old_world.directory) == NameList{"world.db"});
        CHECK(dump_tree(Store::read(old_world.file)) == dump_tree(new_world.tree));
    }
}

}  // namespace worldtree::test
