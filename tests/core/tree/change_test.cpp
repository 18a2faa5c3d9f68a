// Transactions, undo and listeners.

#include <stdexcept>

#include "core/tree/commit_helpers.hpp"
#include "worldtree/store.hpp"

using namespace worldtree;
using namespace std::chrono_literals;
using test::CommitRecorder;
using test::run_and_roll_back;
using test::SingleRoomFixture;

TEST_CASE("a failed transaction keeps the old parent and value, in memory and on disk") {
    SingleRoomFixture fixture;
    const test::TemporaryDirectory directory;
    const Actor hero = fixture.room.add<Actor>("hero");
    const Item ring = fixture.room.add<Item>("ring");
    hero.set("gold", 10);
    Store store = Store::create(directory / "world.db");
    store.save(fixture.tree);

    run_and_roll_back(fixture.tree, [&] {
        ring.move_to(hero);
        hero.set("gold", 3);
    });

    CHECK(store.save(fixture.tree).written == 0);
    const Tree loaded_tree = Store::read(directory / "world.db");
    for (const Tree* tree : {&std::as_const(fixture.tree), &loaded_tree}) {
        CHECK(tree->find(ring.uuid()).value().address().text() == ":0:0:0:0:1");
        CHECK(tree->find(hero.uuid()).value().integer("gold") == 10);
    }
}

TEST_CASE("a rollback restores destroyed nodes, and permanently invalidates new ones") {
    SingleRoomFixture fixture;
    const Container chest = fixture.room.add<Container>("chest");
    const Item gem = chest.add<Item>("gem");
    gem.set_label("gem");
    const Uuid uuid = gem.uuid();
    std::optional<Item> temporary_item;
    Uuid temporary_uuid;

    run_and_roll_back(fixture.tree, [&] {
        chest.destroy();
        temporary_item = fixture.room.add<Item>("ghost");
        temporary_item->set_label("gem");
        temporary_uuid = temporary_item->uuid();
    });
    fixture.room.add<Item>("newcomer");

    CHECK(gem.address().text() == ":0:0:0:0:0:0");
    CHECK(fixture.tree.find(uuid) == gem);
    CHECK(fixture.tree.at("@gem") == gem);
    CHECK_FALSE(temporary_item.value().exists());
    CHECK_FALSE(fixture.tree.find(temporary_uuid));
}

TEST_CASE("a rollback restores prototypes, timers, the clock and the random state") {
    SingleRoomFixture fixture;
    const Prototype coin = fixture.tree.define_prototype("coin");
    fixture.room.start_timer({.handler = "drip", .delay = 5s});
    std::int64_t random_number = 0;

    run_and_roll_back(fixture.tree, [&] {
        coin.destroy();
        fixture.tree.define_prototype("gem");
        random_number = fixture.tree.random(1, 1'000'000'000);
        fixture.tree.advance(10s);
    });

    CHECK(fixture.tree.prototypes() == std::vector{coin});
    CHECK(fixture.tree.now() == 0s);
    CHECK(fixture.room.timers().at(0).delay == 5s);
    CHECK(fixture.tree.random(1, 1'000'000'000) == random_number);
}

TEST_CASE("an inner transaction rolls back independently, and commits only with the outer one") {
    SingleRoomFixture fixture;
    const int result = fixture.tree.transact([&] {
        fixture.room.set("outer", 1);
        run_and_roll_back(fixture.tree, [&] { fixture.room.set("inner", 1); });
        return 7;
    });
    run_and_roll_back(fixture.tree,
                      [&] { fixture.tree.transact([&] { fixture.room.set("lost", 1); }); });

    CHECK(result == 7);
    CHECK(fixture.room.properties() == std::vector<Property>{{"outer", 1}});
}

TEST_CASE("undo reverts a bounded number of commits, newest first") {
    SingleRoomFixture fixture;
    CHECK_FALSE(fixture.tree.undo());
    fixture.tree.set_undo_limit(2);
    const Item lamp = fixture.room.add<Item>("lamp");
    fixture.tree.transact([&] {
        lamp.set("oil", 1);
        lamp.rename("lit lamp");
    });
    lamp.destroy();

    CHECK(fixture.tree.undo_steps() == 2);
    CHECK_THROWS_CODE(fixture.tree.transact([&] { fixture.tree.undo(); }), in_transaction, "undo");
    CHECK(fixture.tree.undo());
    CHECK(lamp.name() == "lit lamp");
    CHECK(fixture.tree.undo());
    CHECK(lamp.overrides() == Overrides{.name = "lamp"});
    CHECK_FALSE(fixture.tree.undo());
}

TEST_CASE("listeners are notified of each outermost commit, and of no rolled-back change") {
    SingleRoomFixture fixture;
    const Item bell = fixture.room.add<Item>("bell");
    const Uuid uuid = bell.uuid();
    bell.set("size", 1);
    CommitRecorder recorder;
    Subscription subscription = fixture.tree.listen(recorder.make_listener());

    fixture.tree.transact([&] {
        bell.set("size", 2);
        run_and_roll_back(fixture.tree, [&] { bell.emit("cracked"); });
        bell.emit("rung", 3);
        bell.destroy();
        CHECK(recorder.commits.empty());
    });
    subscription.cancel();
    fixture.room.set("quiet", true);

    REQUIRE(recorder.commits.size() == 1);
    const std::vector<Change>& changes = recorder.commits[0];
    REQUIRE(changes.size() == 3);
    CHECK(changes[0].type == Change::Type::property);
    CHECK(Property{changes[0].name, changes[0].value} == Property{"size", 1});
    CHECK(changes[1].type == Change::Type::event);
    CHECK(Property{changes[1].name, changes[1].value} == Property{"rung", 3});
    CHECK(changes[2].type == Change::Type::destroyed);
    CHECK(changes[2].node == bell);
    CHECK(changes[2].uuid == uuid);
    CHECK(changes[2].from == fixture.room);
}

TEST_CASE("an undo notifies listeners as a commit") {
    SingleRoomFixture fixture;
    fixture.tree.set_undo_limit(1);
    fixture.room.destroy();
    CommitRecorder recorder;
    const Subscription subscription = fixture.tree.listen(recorder.make_listener());

    fixture.tree.undo();

    CHECK(recorder.commits.at(0).at(0).type == Change::Type::created);
    CHECK(recorder.commits.at(0).at(0).node == fixture.room);
}

TEST_CASE("a node's listener is notified of changes in its subtree and of moves out of it") {
    const SingleRoomFixture fixture;
    const Room attic = fixture.area.add<Room>("Attic");
    const Item moth = fixture.room.add<Item>("moth");
    CommitRecorder recorder;
    const Subscription subscription = fixture.room.listen(recorder.make_listener());

    moth.move_to(attic);
    moth.set("asleep", true);

    REQUIRE(recorder.commits.size() == 1);
    CHECK(recorder.commits[0].at(0).from == fixture.room);
}

TEST_CASE("when a listener changes the tree, all listeners receive the commits in order") {
    SingleRoomFixture fixture;
    CommitRecorder recorder;
    const Subscription emitting_subscription =
        fixture.tree.listen([&](const std::vector<Change>& changes) {
            if (changes[0].name == "call") {
                fixture.room.emit("echo");
            }
        });
    const Subscription recording_subscription = fixture.tree.listen(recorder.make_listener());

    fixture.room.emit("call");

    REQUIRE(recorder.commits.size() == 2);
    CHECK(recorder.commits[0][0].name == "call");
    CHECK(recorder.commits[1][0].name == "echo");
}

TEST_CASE("a listener that throws neither reverts the commit nor blocks other listeners") {
    SingleRoomFixture fixture;
    CommitRecorder recorder;
    const Subscription failing_subscription =
        fixture.tree.listen([](const auto& /*changes*/) { throw std::runtime_error("deaf"); });
    const Subscription recording_subscription = fixture.tree.listen(recorder.make_listener());

    CHECK_THROWS_CODE(fixture.room.set("lit", true), listener_failed,
                      "the change was made, but a listener failed: deaf");

    CHECK(fixture.room.flag("lit"));
    CHECK(recorder.commits.size() == 1);
}

TEST_CASE("trees with equal seeds generate equal random numbers, but distinct UUIDs") {
    SingleRoomFixture first_fixture;
    SingleRoomFixture second_fixture;
    first_fixture.tree.seed_random(7);
    second_fixture.tree.seed_random(7);
    CHECK(first_fixture.tree.random(INT64_MIN, INT64_MAX) ==
          second_fixture.tree.random(INT64_MIN, INT64_MAX));
    CHECK(first_fixture.room.add<Item>("die").uuid() !=
          second_fixture.room.add<Item>("die").uuid());
}
