#include "support/support.hpp"
#include "worldtree/stat_report.hpp"
#include "worldtree/world/properties.hpp"

namespace worldtree::test {
namespace {

struct DarkRoomFixture : SingleRoomFixture {
    Actor hero = room.add<Actor>("hero");
    Item lamp = hero.add<Item>("lamp");

    DarkRoomFixture() {
        room.set("dark", true);
        lamp.set("lit", 2);
    }
};

}  // namespace

TEST_CASE_METHOD(DarkRoomFixture, "light follows switched_on, however that is written") {
    CHECK(hero.is_in_darkness());
    lamp.set("switched_on", true);
    CHECK_FALSE(hero.is_in_darkness());
    CHECK(lamp.stat("light") == Value(2));
    CHECK(lamp.explain_stat("light").base == Value(2));

    lamp.set("switched_on", false);
    CHECK(hero.is_in_darkness());
}

TEST_CASE_METHOD(DarkRoomFixture, "a stale stored light does not override switched_on") {
    const bool is_on = GENERATE(false, true);
    lamp.set("switched_on", is_on);
    lamp.set("light", is_on ? 0 : 2);
    CHECK(hero.is_in_darkness() == !is_on);
}

TEST_CASE_METHOD(DarkRoomFixture, "an instance inherits a lamp that is on, and modifiers apply") {
    const Prototype lantern = tree.define_prototype("lantern");
    lantern.set("lit", 1);
    lantern.set("switched_on", true);
    const Node instance = room.spawn(lantern);
    CHECK_FALSE(hero.is_in_darkness());

    instance.set_modifiers("polish", {{"light", Op::inc, 3}});
    CHECK(instance.stat("light") == Value(4));
    instance.set("switched_on", false);
    CHECK(instance.stat("light") == Value(3));
}

TEST_CASE_METHOD(DarkRoomFixture, "set_property keeps light and switched_on equal") {
    set_property(tree, lamp.as(hero), "switched_on", true);
    CHECK(lamp.integer("light") == 2);

    set_property(tree, lamp.as(hero), "light", 0);
    CHECK_FALSE(lamp.flag("switched_on"));
    CHECK(hero.is_in_darkness());

    set_property(tree, lamp.as(hero), "light", 5);
    CHECK(lamp.flag("switched_on"));
    CHECK(lamp.stat("light") == Value(5));

    set_property(tree, lamp.as(hero), "switched_on", {});
    CHECK(hero.is_in_darkness());
}

}  // namespace worldtree::test
