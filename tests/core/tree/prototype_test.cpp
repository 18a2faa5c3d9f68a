#include "support/support.hpp"

using namespace worldtree;
using test::SingleRoomFixture;

TEST_CASE("changes to a prototype propagate to its instances, and never the reverse") {
    SingleRoomFixture fixture;
    const Prototype weapon = fixture.tree.define_prototype("weapon");
    const Prototype sword = fixture.tree.define_prototype("sword", weapon);
    weapon.set("damage", 5);
    const Node forged_sword = fixture.room.spawn(sword);
    const Node plain_sword = fixture.room.spawn(sword);

    forged_sword.set("damage", 8);
    weapon.set("weight", 3);
    weapon.set_instance_name("blade");

    CHECK(forged_sword.properties() == std::vector<Property>{{"damage", 8}, {"weight", 3}});
    CHECK(forged_sword.overrides() == Overrides{.properties = {{"damage", 8}}});
    CHECK(plain_sword.integer("damage") == 5);
    CHECK(sword.integer("damage") == 5);
    CHECK(plain_sword.name() == "blade");
    CHECK(fixture.room.spawn(sword).integer("damage") == 5);
    CHECK(fixture.tree.size() == 7);
    CHECK_FALSE(fixture.tree.find(sword.uuid()));
    CHECK(fixture.tree.find_prototype(sword.uuid()) == sword);
}

TEST_CASE("an instance can mask inherited properties and tags, and reset the mask") {
    SingleRoomFixture fixture;
    const Prototype lamp = fixture.tree.define_prototype("lamp");
    lamp.set("light", true);
    lamp.add_tag("shiny");
    const Node old_lamp = fixture.room.spawn(lamp);

    old_lamp.erase("light");
    old_lamp.remove_tag("shiny");
    CHECK(old_lamp.properties().empty());
    CHECK(old_lamp.tags().empty());
    CHECK(old_lamp.overrides() ==
          Overrides{.masked_properties = {"light"}, .masked_tags = {"shiny"}});

    old_lamp.reset("light");
    CHECK(old_lamp.flag("light"));
}

TEST_CASE("a prototype spawns with its contents, or with its parent's") {
    SingleRoomFixture fixture;
    const Prototype coin = fixture.tree.define_prototype("coin");
    const Prototype purse = fixture.tree.define_prototype("purse", Kind::container);
    const Prototype guard = fixture.tree.define_prototype("guard", Kind::actor);
    purse.set_contents({{coin, 3}});
    guard.set_contents({{purse, 2, "worn.belt"}});

    const Node captain = fixture.room.spawn(fixture.tree.define_prototype("captain", guard));

    CHECK(captain.is<Actor>());
    CHECK(captain.children({.compartment = "worn.belt"}).size() == 2);
    CHECK(coin.instance_count() == 6);
    CHECK(coin.instances()[5].address().text() == ":0:0:0:0:0:1:2");
    CHECK(guard.contents() == std::vector<Content>{{purse, 2, "worn.belt"}});
}

TEST_CASE("contents that could never be spawned are rejected") {
    SingleRoomFixture fixture;
    const Prototype box = fixture.tree.define_prototype("box");
    const Prototype crate = fixture.tree.define_prototype("crate");
    const Prototype hall = fixture.tree.define_prototype("hall", Kind::room);
    crate.set_contents({{box, 2000}});

    CHECK_THROWS_CODE(box.set_contents({{crate}}), cycle, "would contain itself");
    CHECK_THROWS_CODE(box.set_contents({{hall}}), wrong_nesting, "hall");
    CHECK_THROWS_CODE(hall.set_contents({{crate, 2000}}), limit, "more than 1000000");
    CHECK_THROWS_CODE(fixture.room.spawn(hall), wrong_nesting, "room \"hall\"");
    CHECK(box.contents().empty());

    box.set_prototype(crate);
    CHECK_THROWS_CODE(fixture.room.spawn(crate), cycle, "would contain itself");
    CHECK(fixture.room.children().empty());
}

TEST_CASE("a prototype chain is acyclic and limited in length") {
    SingleRoomFixture fixture;
    const Prototype base_prototype = fixture.tree.define_prototype("0");
    Prototype deepest_prototype = base_prototype;
    for (std::size_t depth = 1; depth <= limits::prototype_depth; ++depth) {
        deepest_prototype = fixture.tree.define_prototype(std::to_string(depth), deepest_prototype);
    }
    CHECK_THROWS_CODE(base_prototype.set_prototype(deepest_prototype), cycle,
                      "inherit from itself");
    CHECK_THROWS_CODE(fixture.tree.define_prototype("more", deepest_prototype), limit,
                      "more than 64");
    CHECK_THROWS_CODE(base_prototype.set_prototype(fixture.tree.define_prototype("above")), limit,
                      "more than 64");
    CHECK_THROWS_CODE(fixture.tree.define_prototype("0"), duplicate, "already");
    CHECK_FALSE(fixture.tree.find_prototype("more"));
}

TEST_CASE("a prototype in use cannot be destroyed") {
    SingleRoomFixture fixture;
    const Prototype coin = fixture.tree.define_prototype("coin");
    const Node instance = fixture.room.spawn(coin);
    instance.park();
    CHECK_THROWS_CODE(coin.destroy(), in_use, "item \"coin\" uses it");
    instance.destroy();

    const Prototype purse = fixture.tree.define_prototype("purse");
    purse.set_contents({{coin}});
    CHECK_THROWS_CODE(coin.destroy(), in_use, "prototype \"purse\"");
    purse.set_contents({});
    purse.set_prototype(coin);
    CHECK_THROWS_CODE(coin.destroy(), in_use, "prototype \"purse\"");

    purse.destroy();
    coin.destroy();
    CHECK_FALSE(coin.exists());
    CHECK(fixture.tree.prototypes().empty());
}
