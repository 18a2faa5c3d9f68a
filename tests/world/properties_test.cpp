#include "worldtree/world/properties.hpp"

#include "support/support.hpp"

namespace worldtree::test {
namespace {

/// Two rooms, with twin exits and no door.
struct TwinExitFixture : SingleRoomFixture {
    Room shed = area.add<Room>("Shed");
    Exit east = room.connect("east", shed, "west");
    Exit west = shed.exit("west").value();
    Item key = room.add<Item>("key");
};

}  // namespace

TEST_CASE_METHOD(SingleRoomFixture,
                 "the paths name, label and tags/TAG are not ordinary properties") {
    const Item lamp = room.add<Item>("lamp");
    set_property(tree, lamp, "name", "torch");
    set_property(tree, lamp, "label", "torch");
    set_property(tree, lamp, "tags/cursed", true);

    CHECK(lamp.name() == "torch");
    CHECK(tree.at("@torch") == lamp);
    CHECK(lamp.has_tag("cursed"));
    CHECK(lamp.properties().empty());
    CHECK(get_property(lamp, "name") == Value("torch"));
    CHECK(get_property(lamp, "tags/cursed") == Value(true));

    set_property(tree, lamp, "tags/cursed", false);
    set_property(tree, lamp, "label", {});
    CHECK(lamp.tags().empty());
    CHECK_FALSE(get_property(lamp, "label"));
}

TEST_CASE_METHOD(TwinExitFixture, "a standard path rejects a value of another type") {
    const Container tin = room.add<Container>("tin");
    for (const char* path : {"closed", "locked", "hidden", "light", "weight", "capacity", "key",
                             "details", "tags/cursed", "compartments/lid/closed"}) {
        CAPTURE(path);
        CHECK_THROWS_CODE(set_property(tree, tin, path, "yes"), type_mismatch, "got \"yes\"");
    }
    CHECK_THROWS_CODE(set_property(tree, tin, "capacity", -1), type_mismatch, "non-negative");
    CHECK(tin.properties().empty());

    CHECK_THROWS_CODE(set_property(tree, east, "destination", "green"), type_mismatch, "to a room");
    CHECK_THROWS_CODE(set_property(tree, east, "destination", tin.link()), type_mismatch,
                      "container");
    CHECK_THROWS_CODE(set_property(tree, east, "twin", shed.link()), type_mismatch, "to an exit");
    CHECK_THROWS_CODE(set_property(tree, tree.root(), "start", area.link()), type_mismatch, "area");
    CHECK(east.destination() == shed);

    set_property(tree, tin, "keywords", "can");
    CHECK(tin.get("keywords") == Value(Value::List{"can"}));
}

TEST_CASE_METHOD(SingleRoomFixture,
                 "a path has no standard type on a node where the engine ignores it") {
    const Actor pedlar = room.add<Actor>("pedlar");
    for (const char* path : {"destination", "twin", "start", "key", "compartments/bag/name"}) {
        set_property(tree, pedlar, path, 5);
        CHECK(pedlar.integer(path) == 5);
    }
}

TEST_CASE_METHOD(TwinExitFixture, "locking closes both sides of a door, and opening unlocks them") {
    set_property(tree, east, "locked", true);
    set_property(tree, east, "key", key.link());
    for (const Exit& side : {east, west}) {
        CHECK(side.flag("closed"));
        CHECK(side.flag("locked"));
        CHECK(side.follow("key") == key);
    }

    set_property(tree, west, "closed", false);
    for (const Exit& side : {east, west}) {
        CHECK(side.get("closed") == Value(false));
        CHECK(side.get("locked") == Value(false));
    }
}

TEST_CASE_METHOD(TwinExitFixture, "the other side of a door keeps a different key") {
    const Item other_key = shed.add<Item>("other key");
    west.set("key", other_key.link());
    set_property(tree, east, "key", key.link());

    CHECK(east.follow("key") == key);
    CHECK(west.follow("key") == other_key);
}

TEST_CASE_METHOD(SingleRoomFixture, "locking a compartment closes that compartment") {
    const Container desk = room.add<Container>("desk");
    set_property(tree, desk, "compartments/drawer/locked", true);

    CHECK(desk.flag("compartments/drawer/closed"));
    CHECK_FALSE(desk.has("closed"));
}

TEST_CASE_METHOD(TwinExitFixture, "a viewer's door edit obeys the guards of both sides") {
    const Actor visitor = room.add<Actor>("visitor");
    CHECK_THROWS_CODE(set_property(tree, east.as(visitor), "locked", true), denied, "control");

    west.set_guard("owner", {.action = "write", .path = "closed", .rule = "false"});
    CHECK_THROWS_CODE(set_property(tree, east.as(room), "locked", true), denied, "other side");
    CHECK_FALSE(east.has("locked"));
    CHECK_FALSE(west.has("locked"));

    west.remove_guard("owner");
    set_property(tree, east.as(room), "locked", true);
    CHECK(west.flag("locked"));
}

TEST_CASE_METHOD(TwinExitFixture, "an exit whose twin does not link back changes alone") {
    west.erase("twin");
    set_property(tree, east, "locked", true);

    CHECK(east.flag("closed"));
    CHECK_FALSE(west.has("locked"));
}

}  // namespace worldtree::test
