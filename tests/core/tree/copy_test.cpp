// Cloning and parking, which together implement instanced areas.

#include "support/support.hpp"

using namespace worldtree;
using namespace std::chrono_literals;
using test::SingleRoomFixture;

TEST_CASE("links inside a clone point at the copies, and external twins are cleared") {
    const SingleRoomFixture fixture;
    const Area crypt = fixture.world.add<Area>("Crypt");
    const Room stair = crypt.add<Room>("Stair");
    const Room tomb = crypt.add<Room>("Tomb");
    stair.connect("up", fixture.room, "down");
    stair.connect("north", tomb, "south");
    tomb.set("sees", Value::List{stair.link(), fixture.room.link()});
    tomb.set_data("home", stair.link());

    const Area copy = crypt.clone(fixture.world);

    const Node copied_stair = copy.children()[0];
    const Node copied_tomb = copy.children()[1];
    const Exit north = copied_stair.exit("north").value();
    const Exit up = copied_stair.exit("up").value();
    CHECK(copied_stair.uuid() != stair.uuid());
    CHECK(north.destination() == copied_tomb);
    CHECK(north.twin() == copied_tomb.exit("south"));
    CHECK(up.destination() == fixture.room);
    CHECK_FALSE(up.has("twin"));
    CHECK(copied_tomb.get("sees") == Value(Value::List{copied_stair.link(), fixture.room.link()}));
    CHECK(copied_tomb.data("home") == Value(copied_stair.link()));
    CHECK(stair.exit("up").value().twin() == fixture.room.exit("down"));
}

TEST_CASE("a label used from inside a copy finds the copy's counterpart") {
    const SingleRoomFixture fixture;
    const Container chest = fixture.room.add<Container>("chest");
    chest.add<Item>("gem").set_label("gem");
    fixture.area.set_label("village");

    const Room copy = fixture.room.clone(fixture.area);
    const Room copy_of_copy = copy.clone(fixture.area);
    const Node copy_of_child = copy.children()[0].clone(copy);

    const Node copied_gem = copy.find(".:0:0").value();
    CHECK_FALSE(copied_gem.label());
    CHECK(copy.find("@gem") == copied_gem);
    CHECK(copy_of_copy.find("@gem") == copy_of_copy.find(".:0:0"));
    CHECK(copy_of_child.find("@gem") == copy_of_child.children()[0]);
    CHECK(copy.find("@village") == fixture.area);
    CHECK(fixture.tree.at("@gem").parent() == chest);

    copied_gem.destroy();
    CHECK_FALSE(copy.find("@gem"));
}

TEST_CASE("a node can be cloned into itself") {
    const SingleRoomFixture fixture;
    const Item doll = fixture.room.add<Item>("doll");
    doll.add<Item>("smaller doll");
    doll.clone(doll);
    CHECK(doll.descendants().size() == 3);
}

TEST_CASE("a parked subtree is retained, but has no parent or address") {
    SingleRoomFixture fixture;
    const Prototype coin = fixture.tree.define_prototype("coin");
    const Actor hero = fixture.room.add<Actor>("hero");
    const Node purse = hero.spawn(coin);
    hero.set_label("hero");

    hero.park();

    CHECK(fixture.room.children().empty());
    CHECK(fixture.tree.parked().to_vector() == std::vector<Node>{hero});
    CHECK(fixture.tree.find(purse.uuid()) == purse);
    CHECK(fixture.tree.at("@hero") == hero);
    CHECK(fixture.tree.query("label = hero").empty());
    CHECK(fixture.tree.size() == 6);
    CHECK(coin.instance_count() == 0);
    CHECK(purse.is_parked());
    CHECK_FALSE(hero.parent());
    CHECK_FALSE(purse.find("r"));
    CHECK_THROWS_CODE(purse.address(), no_address, "parked");

    hero.move_to(fixture.room);
    CHECK(purse.address().text() == ":0:0:0:0:0:0");
    CHECK(coin.instance_count() == 1);
}

TEST_CASE("a parked template's timers are paused, and run in its copies") {
    SingleRoomFixture fixture;
    std::vector<Node> fired_nodes;
    fixture.tree.define_timer_handler(
        "ring", [&](const Node& node, const Timer& /*timer*/) { fired_nodes.push_back(node); });
    const Item bell = fixture.room.add<Item>("bell");
    bell.start_timer({.handler = "ring", .delay = 10s});
    fixture.tree.advance(4s);
    fixture.room.park();
    fixture.tree.advance(100s);

    const Room copy = fixture.room.clone(fixture.area);
    fixture.tree.advance(5999ms);
    CHECK(fired_nodes.empty());
    fixture.tree.advance(1ms);

    CHECK(fired_nodes == copy.children().to_vector());
    CHECK(bell.timers().at(0).delay == 6s);
}
