// Rooms, doors, enterable objects and darkness.

#include "game/verbs/verb_fixture.hpp"

namespace worldtree::test {
namespace {

/// The cellar has a locked oak door to a vault in the east.
struct LockedDoorFixture : VerbFixture {
    LockedDoorFixture() {
        for (const Node& side : {Node(door), Node(*door.twin())}) {
            side.set("door", "oak door");
            side.set("closed", true);
            side.set("locked", true);
            side.set("key", key.link());
        }
    }

    Room vault = area.add<Room>("Vault");
    Exit door = room.connect("east", vault, "west");
    Node key = add_item(room, "iron key");
};

}  // namespace

TEST_CASE_METHOD(LockedDoorFixture, "a room is described with its contents and exits") {
    room.set("description", "Damp [very].");
    room.set("details", Value::List{Value(Value::List{"mould", "It is green."})});
    room.connect("portal", vault);
    room.connect("north", vault).set("description", "A draught comes from there.");
    room.connect("down", vault).set("hidden", true);
    room.add<Exit>("south").set("blocked", "[The actor] would rather not.");
    add_item(add_item(room, "shelf", {"scenery", "supporter"}), "egg", {}, "on");
    for (int count = 0; count < 2; ++count) {
        room.add<Actor>("rat").set("appearance", "A rat sniffs about.");
    }
    add_item(room, "sword").set("first_appearance", "A sword stands in the floor.");
    add_item(room.add<Actor>("Bob"), "purse");
    check_transcript(R"(
        > l
        Cellar
        Damp [very].
        A rat sniffs about. (x2)
        A sword stands in the floor.
        You can see an iron key here.
        On the shelf you see an egg.
        Bob is here.
        The oak door to the east is closed.
        Exits: north, east, portal
        > look at mould
        It is green.
        > look north
        A draught comes from there.
        > look west
        You see nothing special that way.
        > look under shelf
        You find nothing of interest.
        > s
        You would rather not.
        > go west
        You can't go that way.
        > d
        Vault
        The oak door to the west is closed.
        Exits: west)");
    ann.move_to(room);
    CHECK(run_line("get sword. drop sword. look").find("an iron key and a sword") !=
          std::string::npos);
}

TEST_CASE_METHOD(LockedDoorFixture, "go implicitly unlocks and opens doors") {
    add_item(ann, "tin key");
    check_transcript(R"(
        > e
        The oak door is locked.
        > unlock door
        You have no key that fits the oak door.
        > unlock east with tin key
        The tin key doesn't fit the oak door.
        > unlock door with iron key
        (first taking the iron key)
        You unlock the oak door with the iron key.
        > open door east
        You open the oak door.
        > lock door
        (first closing the oak door)
        You lock the oak door with the iron key.
        > go through door
        (first unlocking the oak door with the iron key)
        (first opening the oak door)
        Vault
        Exits: west
        > open door
        The oak door is already open.
        > exits
        Exits: west
        West: Cellar
        > leave
        Cellar
        Exits: east)");
}

TEST_CASE_METHOD(VerbFixture, "an actor enters and leaves objects, also implicitly") {
    room.connect("north", area.add<Room>("Yard"));
    add_item(room, "chair", {"enterable", "supporter"});
    const Node wardrobe = add_container(room, "wardrobe", {"enterable", "fixed"});
    wardrobe.set("closed", true);
    add_item(wardrobe, "coat");
    check_transcript(R"(
        > stand
        You are already standing.
        > sit on chair
        You get onto the chair.
        > look
        Cellar (on the chair)
        You can see a wardrobe here.
        Exits: north
        > take chair
        You would have to leave the chair first.
        > get up
        You get off the chair.
        > climb chair
        You get onto the chair.
        > get in wardrobe
        (first getting off the chair)
        (first opening the wardrobe)
        You get into the wardrobe.
        In the wardrobe you see a coat.
        > close wardrobe
        You close the wardrobe.
        > look
        Inside the wardrobe
        You can see a coat here.
        Exits: none
        > out
        (first opening the wardrobe)
        You get out of the wardrobe.
        > sit on coat
        You can't get into or onto the coat.
        > sit on chair
        You get onto the chair.
        > n
        (first getting off the chair)
        Yard
        Exits: none)");
}

TEST_CASE_METHOD(VerbFixture, "common movement commands are parsed or get a specific error") {
    room.connect("up", area.add<Room>("Attic"), "down");
    check_transcript(R"(
        > go back
        I don't know which way "back" is. Name one of the exits.
        > look unicorn
        You can't see any "unicorn" here.
        > climb beanstalk
        You can't see any "beanstalk" here.
        > sit
        What do you want to sit on?
        > go upstairs
        Attic
        Exits: down
        > downstairs
        Cellar
        Exits: up)");
}

TEST_CASE_METHOD(VerbFixture, "a dark room is not described until it is lit") {
    room.set("dark", true);
    room.set("description", "Damp.");
    room.connect("up", area.add<Room>("Hall"));
    add_item(room, "gem");
    const Node lamp = add_item(ann, "lamp", {"switchable"});
    lamp.set("lit", 1);
    add_container(ann, "tin").set("closed", false);
    check_transcript(R"(
        > look
        Darkness
        It is pitch dark, and you can't see a thing.
        Exits: up
        > x lamp
        It is too dark to see.
        > map
        You can't see where you are.
        > i
        You are carrying a lamp and a tin.
        > light lamp
        You switch on the lamp.
        Cellar
        Damp.
        You can see a gem here.
        Exits: up
        > turn on lamp
        The lamp is already on.
        > turn lamp off
        You switch off the lamp.
        It is now pitch dark.)");
    run_line("switch lamp on. put lamp in tin");
    CHECK(run_line("close tin") == "You close the tin.\nIt is now pitch dark.\n");
    CHECK(run_line("take gem").find("You take") == std::string::npos);
}

TEST_CASE_METHOD(VerbFixture, "the map contains only visited rooms and visible exits") {
    const Room hall = area.add<Room>("Hall");
    hall.set_label("hall");
    room.connect("east", hall, "west");
    hall.connect("east", area.add<Room>("Tower"), "west");
    run_line("e");
    const std::string baseline_map = run_line("map");
    CHECK(baseline_map.find("Cellar") != std::string::npos);
    CHECK(baseline_map.find("Hall (here)") != std::string::npos);
    CHECK(baseline_map.find('?') != std::string::npos);
    CHECK(baseline_map.find("Tower") == std::string::npos);
    CHECK(baseline_map.find('@') == std::string::npos);

    hall.connect("north", area.add<Room>("Secret"), "south").set("hidden", true);
    ann.conceal(room.connect("south", area.add<Room>("Illusion")));
    CHECK(run_line("map") == baseline_map);
    CHECK(run_line("exits") == "Exits: east, west\nWest: Cellar\n");
}

TEST_CASE_METHOD(VerbFixture, "visited rooms of format 1 are kept in order as a map") {
    const Room hall = area.add<Room>("Hall");
    const Room tower = area.add<Room>("Tower");
    room.connect("east", hall, "west");
    room.connect("up", tower, "down");
    ann.set_data("rooms_seen", tower.uuid().short_text() + ' ' + room.uuid().short_text() + ' ');
    CHECK(run_line("map").find("Tower") != std::string::npos);

    run_line("e");
    CHECK(ann.data("rooms_seen") == Value(Value::Map{{tower.uuid().short_text(), 0},
                                                     {room.uuid().short_text(), 1},
                                                     {hall.uuid().short_text(), 2}}));
}

TEST_CASE_METHOD(VerbFixture, "the map evicts the oldest rooms beyond its limit") {
    Room previous_room = room;
    for (int count = 1; count <= 205; ++count) {
        const Room next_room = area.add<Room>("Step " + std::to_string(count) + "!");
        previous_room.connect("east", next_room, "west");
        previous_room = next_room;
        run_line("e");
    }
    const std::string map = run_line("map");
    CHECK(map.find("Step 5!") == std::string::npos);
    CHECK(map.find("Step 6!") != std::string::npos);
}

TEST_CASE_METHOD(VerbFixture, "deeply nested containers are described completely") {
    Node box = room;
    for (int depth = 0; depth < 2'000; ++depth) {
        box = add_container(box, "box");
    }
    add_item(box, "pea");
    CHECK(run_line("look").ends_with("In the box you see a pea.\nExits: none\n"));
}

}  // namespace worldtree::test
