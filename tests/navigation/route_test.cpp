#include "worldtree/route.hpp"

#include "navigation/navigation_fixture.hpp"

namespace worldtree::test {
namespace {

/// The steps with spaces between them, or "no route".
std::string format_route_steps(const Node& from, const Node& to, Locks locks = Locks::respect) {
    const std::optional<Route> route = find_route(from, to, locks);
    std::string steps = route ? "" : "no route";
    for (const Exit& exit : route.value_or(Route())) {
        steps += (steps.empty() ? "" : " ") + exit.name();
    }
    return steps;
}

/// The vault is one locked door to the north of the hero.
struct LockedVaultFixture : NavigationFixture {
    Room vault = add_adjacent_room(room, "north", "Vault");
    Exit door = *room.exit("north");
    Actor hero = room.add<Actor>("hero");
    Item key = room.add<Item>("brass key");

    LockedVaultFixture() { lock_door(door, key); }
};

TEST_CASE_METHOD(NavigationFixture, "a route is the shortest path, and respects one-way exits") {
    const Room hall = add_adjacent_room(room, "north", "Hall");
    const Room tower = add_adjacent_room(add_adjacent_room(hall, "east", "Stairs"), "up", "Tower");
    tower.connect("jump", room);

    CHECK(format_route_steps(room, tower) == "north east up");
    CHECK(format_route_steps(tower, room) == "jump");
    CHECK(format_route_steps(room, room).empty());
    CHECK(format_route_steps(room, area.add<Room>("Island")) == "no route");
}

TEST_CASE_METHOD(NavigationFixture, "an object resolves to its room, and an area is rejected") {
    const Item coin =
        add_adjacent_room(room, "west", "Pantry").add<Container>("jar").add<Item>("coin");

    CHECK(format_route_steps(room.add<Actor>("hero"), coin) == "west");
    CHECK_THROWS_CODE(find_route(area, room), invalid_argument, R"(area "Village")");
    CHECK_THROWS_CODE(find_route(room, tree.root()), invalid_argument, "the root");
}

TEST_CASE_METHOD(LockedVaultFixture, "a lock stops a route, but a closed door does not") {
    CHECK(format_route_steps(hero, vault) == "no route");
    CHECK(format_route_steps(hero, vault, Locks::ignore) == "north");

    door.set("locked", false);
    CHECK(format_route_steps(hero, vault) == "north");
}

TEST_CASE_METHOD(LockedVaultFixture, "a route avoids a lock unless the traveller has the key") {
    add_adjacent_room(room, "east", "Tunnel").connect("crawl", vault);
    CHECK(format_route_steps(hero, vault) == "east crawl");

    key.move_to(hero, "held");
    CHECK(format_route_steps(hero, vault) == "north");
    CHECK(format_route_steps(room, vault) == "east crawl");
}

TEST_CASE_METHOD(LockedVaultFixture, "a carried key is used only if it is reachable") {
    const Container box = hero.add<Container>("box");
    key.move_to(box);
    box.set("closed", true);
    CHECK(format_route_steps(hero, vault) == "north");

    const Item pin = room.add<Item>("pin");
    lock_door(box, pin);
    CHECK(format_route_steps(hero, vault) == "no route");

    pin.move_to(hero);
    CHECK(format_route_steps(hero, vault) == "north");

    key.move_to(hero.add<Actor>("magpie"));
    CHECK(format_route_steps(hero, vault) == "no route");
}

TEST_CASE_METHOD(LockedVaultFixture, "find_route matches keys as Node::is_key_for does") {
    const Prototype any_key = tree.define_prototype("key");
    const Prototype gold_key = tree.define_prototype("gold-key", any_key);
    const bool requires_gold = GENERATE(false, true);
    const bool has_gold = GENERATE(false, true);
    lock_door(door, requires_gold ? gold_key : any_key);
    const Node carried_key = hero.spawn(has_gold ? gold_key : any_key);

    CHECK(find_route(hero, vault).has_value() == (has_gold || !requires_gold));
    CHECK(find_route(hero, vault).has_value() == carried_key.is_key_for(door));
}

TEST_CASE_METHOD(LockedVaultFixture, "an actor can traverse the route") {
    const Room attic = add_adjacent_room(vault, "up", "Attic");
    key.move_to(hero);

    const Route route = find_route(hero, attic).value();
    for (const Exit& exit : route) {
        if (exit.flag("locked")) {
            exit.as(hero).unlock();
            exit.as(hero).open();
        }
        hero.as(hero).go(exit);
    }
    CHECK(*hero.parent() == attic);
}

TEST_CASE_METHOD(LockedVaultFixture,
                 "locks_in_the_way minimizes the lock count, not the step count") {
    const Room crypt = add_adjacent_room(vault, "down", "Crypt");
    lock_door(*vault.exit("down"), key);
    CHECK(locks_in_the_way(hero, crypt) == std::vector<Node>{door, *vault.exit("down")});

    const Room sewer =
        add_adjacent_room(add_adjacent_room(room, "east", "Tunnel"), "down", "Sewer");
    const Exit grate = sewer.connect("grate", crypt);
    lock_door(grate, key);
    CHECK(locks_in_the_way(hero, crypt) == std::vector<Node>{grate});

    CHECK(locks_in_the_way(hero, sewer).empty());
    CHECK(locks_in_the_way(hero, area.add<Room>("Island")).empty());
}

TEST_CASE_METHOD(LockedVaultFixture,
                 "an exit inside a container is blocked by the container's lock") {
    const Room forest = area.add<Room>("Forest");
    const Container wardrobe = room.add<Container>("wardrobe");
    const Exit passage = wardrobe.add<Exit>("through", "back");
    passage.set("destination", forest.link());
    CHECK(format_route_steps(hero, forest) == "through");

    lock_door(wardrobe, key, "compartments/back/");
    CHECK(locks_in_the_way(hero, forest) == std::vector<Node>{wardrobe});

    passage.move_to(room.add<Actor>("witch"));
    CHECK(format_route_steps(hero, forest) == "no route");
    passage.move_to(hero);
    CHECK(format_route_steps(hero, forest) == "through");
}

TEST_CASE_METHOD(NavigationFixture, "a route takes no exit to a room that is destroyed or parked") {
    const Room hall = add_adjacent_room(room, "north", "Hall");
    const Room tower = add_adjacent_room(hall, "up", "Tower");
    room.add<Exit>("west").set("destination", "the tower");

    SECTION("destroyed") { hall.destroy(); }
    SECTION("parked") { hall.park(); }
    CHECK(format_route_steps(room, tower) == "no route");
}

TEST_CASE_METHOD(LockedVaultFixture, "keys and exits are found at a nesting depth of 10,000") {
    const auto add_nested_containers = [](Node parent) {
        for (int index = 0; index < 10'000; ++index) {
            parent = parent.add<Container>("box");
        }
        return parent;
    };
    const Room destination_room = area.add<Room>("Beyond");
    key.move_to(add_nested_containers(hero));
    add_nested_containers(vault).add<Exit>("in").set("destination", destination_room.link());

    CHECK(format_route_steps(hero, destination_room) == "north in");
}

}  // namespace
}  // namespace worldtree::test
