// Owning relations.

#include "core/tree/commit_helpers.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

struct ShipFixture : SingleRoomFixture {
    ShipFixture() {
        tree.define_relation("owns", {.owning = true});
        ship.set("owns", interior);
        hold.set("vessel", ship);
    }

    Actor sailor = room.add<Actor>("sailor");
    Container ship = room.add<Container>("ship");
    Area interior = world.add<Area>("interior");
    Room hold = interior.add<Room>("hold");
};

}  // namespace

TEST_CASE("an owned area is destroyed with its ship, in one commit") {
    ShipFixture fixture;
    fixture.tree.set_undo_limit(5);
    CommitRecorder recorder;
    const Subscription subscription = fixture.tree.listen(recorder.make_listener());
    run_and_roll_back(fixture.tree, [&] { fixture.ship.destroy(); });
    CHECK(fixture.hold.exists());

    fixture.room.destroy();
    CHECK_FALSE(fixture.hold.exists());
    CHECK(recorder.commits.size() == 1);
    fixture.tree.undo();
    CHECK(fixture.ship.follow("owns") == fixture.interior);
}

TEST_CASE("an owned area is cloned with its ship, and the copies link to each other") {
    const ShipFixture fixture;
    fixture.ship.set_label("ship");
    fixture.hold.set_label("hold");
    const bool is_parked = GENERATE(false, true);
    if (is_parked) {
        fixture.interior.park();
    }
    const Container copy = fixture.ship.clone(fixture.room);
    const Node interior_copy = copy.follow("owns").value();
    const Node hold_copy = interior_copy.child(0).value();

    CHECK(interior_copy != fixture.interior);
    CHECK(interior_copy.parent() == fixture.interior.parent());
    CHECK(hold_copy.is_parked() == is_parked);
    CHECK(hold_copy.follow("vessel") == copy);
    CHECK(hold_copy.find("@ship") == copy);
    CHECK(hold_copy.find("@hold") == hold_copy);
    CHECK(copy.find("@hold") == hold_copy);
    copy.destroy();
    CHECK_FALSE(hold_copy.exists());
    CHECK(fixture.hold.exists());
}

TEST_CASE("links in a map are owned, indexed and remapped in a clone") {
    const ShipFixture fixture;
    fixture.ship.set("owns", Value::Map{{"decks", Value::List(1, fixture.interior.link())}});
    CHECK(fixture.interior.find_backlinks("owns").size() == 1);

    const Container copy = fixture.ship.clone(fixture.room);
    const Value decks = copy.get("owns").value().as_map().at("decks");
    const Node interior_copy = fixture.tree.find(decks.as_list().at(0).as_link().target).value();
    CHECK(interior_copy != fixture.interior);
    CHECK(interior_copy.find_backlinks("owns").size() == 1);
    copy.destroy();
    CHECK_FALSE(interior_copy.exists());
    CHECK(fixture.interior.exists());
}

TEST_CASE("ownership covers each node of a cycle, a list and nested targets once") {
    const ShipFixture fixture;
    const std::size_t initial_size = fixture.tree.size();
    const Item anchor = fixture.room.add<Item>("anchor");
    fixture.ship.set("owns",
                     Value::List{fixture.hold.link(), Value::List{anchor.link(), anchor.link()}});
    anchor.set("owns", Value::List{fixture.interior.link(), fixture.ship.link(),
                                   fixture.tree.root().link()});

    const Container copy = fixture.ship.clone(fixture.room);
    CHECK(fixture.tree.size() == initial_size + 5);
    copy.destroy();
    CHECK(fixture.tree.size() == initial_size + 1);
    anchor.destroy();
    CHECK(fixture.tree.size() == initial_size - 3);
}

TEST_CASE("a long chain of owners is cloned and destroyed") {
    const ShipFixture fixture;
    Node owner = fixture.hold;
    for (int index = 0; index < 5000; ++index) {
        const Node owned = fixture.room.add<Item>("link");
        owner.set("owns", owned);
        owner = owned;
    }
    const Container copy = fixture.ship.clone(fixture.room);
    CHECK(fixture.tree.count(Kind::item) == 10'000);
    copy.destroy();
    fixture.ship.destroy();
    CHECK(fixture.tree.count(Kind::item) == 0);
}

TEST_CASE("a shared target is destroyed with its first owner") {
    const ShipFixture fixture;
    fixture.sailor.set("owns", fixture.interior);
    fixture.sailor.destroy();
    CHECK_FALSE(fixture.ship.follow("owns"));
    fixture.ship.destroy();
    CHECK(fixture.room.child_count() == 0);
}

TEST_CASE("a target that contains its owner is destroyed, and prevents a clone") {
    const ShipFixture fixture;
    fixture.ship.move_to(fixture.hold);
    CHECK_THROWS_CODE(fixture.ship.clone(fixture.room), cycle, "owns a node that contains it");
    fixture.ship.destroy();
    CHECK_FALSE(fixture.interior.exists());
}

TEST_CASE("an inherited link, or one whose relation is no longer owning, owns nothing") {
    ShipFixture fixture;
    const Prototype boat = fixture.tree.define_prototype("boat");
    boat.set("owns", fixture.interior);
    fixture.room.spawn(boat).destroy();
    boat.destroy();
    fixture.tree.define_relation("owns", {.owning = false});
    fixture.ship.destroy();
    CHECK(fixture.interior.exists());
    CHECK(fixture.tree.root().all_data().empty());
    CHECK_THROWS_CODE(fixture.tree.define_relation("a//b", {}), invalid_argument, "a//b");
}

TEST_CASE("an owning relation is saved, and defining it again changes nothing") {
    ShipFixture fixture;
    const TemporaryDirectory directory;
    Store store = Store::create(directory / "world.db");
    store.save(fixture.tree);
    fixture.tree.define_relation("owns", {.owning = true});
    CHECK(store.save(fixture.tree).written == 0);

    const Tree loaded_tree = Store::read(directory / "world.db");
    CHECK(loaded_tree.get_relation_options("owns").owning);
    loaded_tree.find(fixture.ship.uuid()).value().destroy();
    CHECK_FALSE(loaded_tree.find(fixture.hold.uuid()));
}

TEST_CASE("a viewer cannot destroy or come to own a target that it may not destroy") {
    const ShipFixture fixture;
    const Container ship = fixture.ship.as(fixture.sailor);
    CHECK_FALSE(ship.can("destroy"));
    CHECK_THROWS_CODE(ship.destroy(), denied, "owns something that the sailor cannot destroy");

    const Item rope = fixture.room.add<Item>("rope");
    CHECK_THROWS_CODE(rope.as(fixture.sailor).set("owns", fixture.hold), denied, "owning path");
    const Item hook = fixture.room.add<Item>("hook");
    rope.as(fixture.sailor).set("owns", hook);
    rope.as(fixture.sailor).destroy();
    CHECK_FALSE(hook.exists());

    fixture.ship.as(fixture.world).destroy();
    CHECK_FALSE(fixture.hold.exists());
}

TEST_CASE("a viewer clones an owner only if it can clone each target into its parent") {
    const ShipFixture fixture;
    CHECK_THROWS_CODE(fixture.ship.as(fixture.area).clone(fixture.room), denied, "owns something");
    CHECK(fixture.ship.as(fixture.world).clone(fixture.room).follow("owns").value() !=
          fixture.interior);

    const Container locker = fixture.room.add<Container>("locker");
    locker.set("capacity", 3);
    fixture.ship.set("owns",
                     Value::List{locker.add<Item>("oar").link(), locker.add<Item>("oar").link()});
    CHECK_THROWS_CODE(fixture.ship.as(fixture.world).clone(fixture.room), full, "is full");
    CHECK(locker.child_count() == 2);
}

}  // namespace worldtree::test
