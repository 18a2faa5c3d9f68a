#include "worldtree/world/start_room.hpp"

#include "support/support.hpp"

namespace worldtree::test {

TEST_CASE_METHOD(SingleRoomFixture,
                 "the starting room follows start, the label, the player, then the order") {
    CHECK(starting_room(tree) == room);

    const Room bedroom = area.add<Room>("Bedroom");
    bedroom.add<Actor>("hero").set_label("player");
    CHECK(starting_room(tree) == bedroom);

    const Room hall = area.add<Room>("Hall");
    hall.set_label("start");
    CHECK(starting_room(tree) == hall);

    const Room attic = area.add<Room>("Attic");
    tree.root().set("start", attic.add<Item>("bed").link());
    CHECK(starting_room(tree) == attic);
}

TEST_CASE_METHOD(SingleRoomFixture, "a start that is no room of the world is skipped") {
    const Room hall = area.add<Room>("Hall");
    tree.root().set("start", hall.link());

    SECTION("text") { tree.root().set("start", "hall"); }
    SECTION("an area") { tree.root().set("start", area.link()); }
    SECTION("parked") { hall.park(); }
    SECTION("destroyed") { hall.destroy(); }
    CHECK(starting_room(tree) == room);
}

TEST_CASE_METHOD(SingleRoomFixture,
                 "a recorded starting room does not move with the player actor") {
    const Room bedroom = area.add<Room>("Bedroom");
    const Actor hero = bedroom.add<Actor>("hero");
    tree.root().set("player", hero.link());

    record_starting_room(tree);
    hero.move_to(room);
    record_starting_room(tree);
    CHECK(starting_room(tree) == bedroom);
    hero.park();
    CHECK(starting_room(tree) == bedroom);
}

TEST_CASE("a world without rooms has no starting room") {
    const Tree tree;
    CHECK_FALSE(starting_room(tree));
    CHECK_THROWS_CODE(require_starting_room(tree), not_found, "no room to start in");
}

}  // namespace worldtree::test
