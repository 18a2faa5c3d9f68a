// Doors, locks, keys and capacity.

#include "core/access/access_fixture.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

/// A gem in a locked glass case, and the case's key in the room.
struct LockedCaseFixture : AccessFixture {
    Container cabinet = add_glass_box(room, "glass case");
    Item gem = cabinet.add<Item>("gem");
    Item key = room.add<Item>("brass key");

    LockedCaseFixture() {
        cabinet.set("locked", true);
        cabinet.set("key", key.link());
    }
};

}  // namespace

TEST_CASE_METHOD(LockedCaseFixture,
                 "a locked case's contents can be taken after unlocking it with its key") {
    const Container restricted_cabinet = cabinet.as(hero);
    CHECK_THROWS_CODE(gem.as(hero).move_to(hero), out_of_reach, "the glass case, which is closed");
    CHECK_THROWS_CODE(key.as(hero).move_to(cabinet), closed, "the glass case is closed");
    CHECK_THROWS_CODE(restricted_cabinet.open(), locked, "the glass case is locked");
    CHECK_THROWS_CODE(restricted_cabinet.unlock(), locked,
                      "the hero has no key that fits the glass case");
    CHECK_THROWS_CODE(restricted_cabinet.unlock(key), out_of_reach,
                      "the hero does not have the brass key");

    key.as(hero).move_to(hero);
    restricted_cabinet.unlock();
    restricted_cabinet.open();
    gem.as(hero).move_to(hero);
    CHECK(gem.parent() == hero);
}

TEST_CASE_METHOD(LockedCaseFixture, "a door operation requires the matching initial state") {
    key.move_to(hero);
    const Container restricted_cabinet = cabinet.as(hero);
    CHECK_THROWS_CODE(restricted_cabinet.lock(), conflict, "already locked");
    CHECK_THROWS_CODE(restricted_cabinet.close(), conflict, "already closed");
    restricted_cabinet.unlock(key);
    CHECK_THROWS_CODE(restricted_cabinet.unlock(), conflict, "already unlocked");
    restricted_cabinet.open();
    CHECK_THROWS_CODE(restricted_cabinet.open(), conflict, "already open");
    CHECK_THROWS_CODE(restricted_cabinet.lock(), conflict, "must be closed first");
    restricted_cabinet.close();
    restricted_cabinet.lock(key);
    CHECK(cabinet.flag("locked"));
    CHECK_THROWS_CODE(key.as(hero).open(), conflict, "not something that opens and closes");
}

TEST_CASE_METHOD(LockedCaseFixture, "a key in a closed bag is out of reach") {
    const Container bag = add_glass_box(hero, "bag");
    key.move_to(bag);
    CHECK_THROWS_CODE(cabinet.as(hero).unlock(), locked, "no key");
    bag.open();
    CHECK(cabinet.as(hero).can("unlock"));
}

TEST_CASE_METHOD(LockedCaseFixture,
                 "a key matches after moves and a reload, and its clone does not") {
    const Item copy = key.clone(hero);
    key.move_to(hall);
    key.move_to(hero, "held");
    const TemporaryDirectory directory;
    Store::create(directory / "museum.db").save(tree);

    const Tree loaded_tree = Store::read(directory / "museum.db");
    const auto find_loaded = [&](const Node& node) {
        return loaded_tree.find(node.uuid()).value();
    };
    const Node restricted_cabinet = find_loaded(cabinet).as(find_loaded(hero));
    CHECK_THROWS_CODE(restricted_cabinet.unlock(find_loaded(copy)), locked,
                      "the brass key does not fit the glass case");
    CHECK_FALSE(find_loaded(copy).is_key_for(find_loaded(cabinet)));
    restricted_cabinet.unlock(find_loaded(key));
    CHECK_FALSE(restricted_cabinet.flag("locked"));
}

TEST_CASE_METHOD(LockedCaseFixture, "a lock that links to a prototype accepts any instance of it") {
    const Prototype pass_key = tree.define_prototype("pass-key");
    cabinet.set("key", pass_key.link());

    CHECK(hero.spawn(pass_key).is_key_for(cabinet));
    CHECK(hero.spawn(tree.define_prototype("gilt-pass-key", pass_key)).is_key_for(cabinet));
    CHECK_FALSE(key.is_key_for(cabinet));
    CHECK(cabinet.as(hero).can("unlock"));
}

TEST_CASE_METHOD(LockedCaseFixture, "the engine ignores locks") {
    gem.move_to(hall);
    cabinet.open();
    CHECK_FALSE(cabinet.flag("closed"));
    CHECK_FALSE(cabinet.flag("locked"));
}

TEST_CASE_METHOD(LockedCaseFixture, "each compartment has its own door and lock") {
    cabinet.set("compartments/drawer/closed", true);
    const Item small_key = hero.add<Item>("small key");
    cabinet.set("compartments/drawer/key", small_key.link());

    cabinet.as(hero).lock("drawer");
    CHECK_THROWS_CODE(cabinet.as(hero).open("drawer"), locked,
                      "the drawer of the glass case is locked");
    CHECK_THROWS_CODE(cabinet.as(hero).unlock(small_key), locked, "does not fit");
    cabinet.as(hero).unlock(small_key, "drawer");
    cabinet.as(hero).open("drawer");
    CHECK(cabinet.flag("closed"));
}

TEST_CASE_METHOD(AccessFixture,
                 "operating one side of a door updates its twin, even out of reach") {
    const Exit north = add_door();
    const Exit south = north.twin().value();
    north.set("key", hero.add<Item>("key").link());
    const Exit restricted_exit = north.as(hero);
    CHECK_FALSE(restricted_exit.twin());
    CHECK_FALSE(restricted_exit.destination());

    restricted_exit.lock();
    CHECK(south.flag("locked"));
    restricted_exit.unlock();
    CHECK_FALSE(south.flag("locked"));
    CHECK_THROWS_CODE(hero.as(hero).go(north), closed, "the exit \"north\" is closed");
    restricted_exit.open();
    hero.as(hero).go(north);
    south.as(hero).close();
    CHECK(north.flag("closed"));
    CHECK_THROWS_CODE(south.as(hero).lock(), locked, "no key");
}

TEST_CASE_METHOD(AccessFixture, "each side of a door has its own state") {
    const Exit north = add_door();
    north.set("closed", false);
    CHECK(north.twin()->flag("closed"));
}

TEST_CASE_METHOD(AccessFixture, "a viewer cannot open a door by setting it as its own twin") {
    const Exit north = add_door();
    north.set("locked", true);
    const Actor self = hero.as(hero);
    self.set("closed", true);
    self.set("twin", north.link());

    self.open();
    CHECK(north.flag("closed"));
    CHECK(north.flag("locked"));
}

TEST_CASE_METHOD(AccessFixture, "a viewer cannot spawn an exit inside itself") {
    const Prototype passage = tree.define_prototype("passage", Kind::exit);
    passage.set("destination", hall.link());

    CHECK_THROWS_CODE(hero.as(hero).spawn(passage), denied, "no control over what is in the hero");
    CHECK_THROWS_CODE(room.as(hero).spawn(passage), denied, "no control");
    CHECK(room.as(room).spawn(passage).exists());
}

TEST_CASE_METHOD(AccessFixture,
                 "go requires an exit with a destination, and control of the moved node") {
    const Exit north = room.connect("north", hall);
    CHECK_THROWS_CODE(room.add<Actor>("Bob").as(hero).go(north), denied, "no control over Bob");
    CHECK_THROWS_CODE(hero.as(hero).go(room.add<Item>("rug")), type_mismatch, "is not an exit");
    hall.set("capacity", 0);
    CHECK_THROWS_CODE(hero.as(hero).go(north), full, "that place is full");
    hall.destroy();
    CHECK_THROWS_CODE(hero.as(hero).go(north), not_found, "leads nowhere");
}

TEST_CASE_METHOD(AccessFixture, "an equipment slot of capacity 1 accepts one item") {
    hero.set("compartments/worn.head/capacity", 1);
    const Item hat = hero.add<Item>("hat").as(hero);
    const Item helmet = hero.add<Item>("helmet");

    hat.move_to(hero, "worn.head");
    hat.move_to(hero, "worn.head");
    CHECK_THROWS_CODE(helmet.as(hero).move_to(hero, "worn.head"), full,
                      "the place \"worn.head\" of the hero is full");
    CHECK_THROWS_CODE(hero.as(hero).add<Item>("cap", "worn.head"), full, "");
    helmet.move_to(hero, "worn.head");
    CHECK(hero.children({.compartment = "worn.head"}).size() == 2);
}

TEST_CASE_METHOD(AccessFixture, "max_weight counts contents at any depth, for every ancestor") {
    const auto set_weight = [](const Node& node, int weight) {
        node.set("weight", weight);
        return node;
    };
    hero.set("max_weight", 10);
    const Node bag = set_weight(hero.add<Container>("bag"), 1);
    bag.set("max_weight", 8);
    const Node brick = set_weight(bag.add<Item>("brick"), 4).as(hero);
    const Node rope = set_weight(hero.add<Item>("rope"), 3).as(hero);
    const Node pot = set_weight(room.add<Container>("pot"), 1).as(hero);
    const Node stew = set_weight(pot.add<Item>("stew"), 2);

    CHECK_THROWS_CODE(pot.move_to(bag), full, "the hero cannot bear that much weight");
    stew.set("weight", 1);
    pot.move_to(bag);
    CHECK_THROWS_CODE(rope.move_to(bag), full, "the bag cannot bear");
    hero.set("max_weight", 2);
    brick.move_to(hero);  // Moves within an ancestor over its limit are allowed.
    rope.move_to(bag);

    const Prototype anvil = tree.define_prototype("anvil");
    anvil.set("weight", 50);
    CHECK_THROWS_CODE(hero.as(hero).spawn(anvil), full, "");
    CHECK(anvil.instance_count() == 0);
}

TEST_CASE_METHOD(AccessFixture, "a non-numeric capacity rejects additions") {
    const auto bag = room.add<Container>("bag");
    bag.set("capacity", "lots");
    CHECK_THROWS_CODE(bag.as(hero).add<Item>("pea"), type_mismatch, "not a number");
}

}  // namespace worldtree::test
