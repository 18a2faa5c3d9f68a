// Routes, maps and the checker agree with `Node::go`: guards, blocked exits and instanced areas.

#include "navigation/navigation_fixture.hpp"
#include "worldtree/checker.hpp"
#include "worldtree/map.hpp"
#include "worldtree/route.hpp"
#include "worldtree/world/instancing.hpp"

namespace worldtree::test {
namespace {

std::string format_route(const Node& from, const Node& to, Locks locks = Locks::respect) {
    const std::optional<Route> route = find_route(from, to, locks);
    std::string text = route ? "" : "no route";
    for (const Exit& exit : route.value_or(Route())) {
        text += (text.empty() ? "" : " ") + exit.name();
    }
    return text;
}

/// The gate is the second exit of the route to the shrine, so it is outside the traveller's scope.
struct RemoteGateFixture : NavigationFixture {
    Room hall = add_adjacent_room(room, "north", "Hall");
    Room shrine = add_adjacent_room(hall, "east", "Shrine");
    Exit gate = hall.exit("east").value();
    Actor hero = room.add<Actor>("hero");
};

/// The only route to the beach is through the template of a cave.
struct TemplateFixture : NavigationFixture {
    Area cave = world.add<Area>("Cave");
    Room mouth = cave.add<Room>("Mouth");
    Room depths = cave.add<Room>("Depths");
    Room beach = area.add<Room>("Beach");
    Actor hero = room.add<Actor>("hero");

    TemplateFixture() {
        room.connect("down", mouth, "up");
        connect_rooms(mouth, "north", depths);
        depths.connect("out", beach);
        cave.park();
    }

    /// Copies the template as a game does.
    [[nodiscard]] Area make_instance() const {
        const Area instance = cave.clone(world);
        instance.set_data(instance_data::original, cave.link());
        instance.children()[0].set_data(instance_data::original, mouth.link());
        instance.children()[1].set_data(instance_data::original, depths.link());
        cave.set_data(instance_data::newest, instance.link());
        return instance;
    }
};

}  // namespace

TEST_CASE_METHOD(RemoteGateFixture, "a route obeys the same guards as Node::go") {
    const std::string action = GENERATE("go", "enter", "open", "unlock", "move");
    CAPTURE(action);
    const Item key = hero.add<Item>("key");
    lock_door(gate, key);
    const Node guarded_node = action == "enter"  ? Node(shrine)
                              : action == "move" ? Node(hero)
                                                 : gate;
    guarded_node.set_guard("priests", {.action = action, .rule = "actor has tag priest"});

    CHECK(format_route(hero, shrine) == "no route");
    CHECK(find_route_obstacles(hero, shrine).at(0).reason.find("priests") != std::string::npos);
    CHECK(locks_in_the_way(hero, shrine).empty());
    CHECK(format_route(hero, shrine, Locks::ignore) == "north east");

    hero.add_tag("priest");
    CHECK(format_route(hero, shrine) == "north east");
}

TEST_CASE_METHOD(RemoteGateFixture, "a route avoids an exit that the traveller cannot take") {
    add_adjacent_room(hall, "up", "Gallery").connect("jump", shrine);

    SECTION("guarded") { gate.set_guard("go", {.action = "go", .rule = "false"}); }
    SECTION("blocked with a message") { gate.set("blocked", "Rubble fills the arch."); }
    SECTION("blocked") { gate.set("blocked", true); }
    SECTION("concealed") { hero.conceal(gate); }
    CHECK(format_route(hero, shrine) == "north up jump");
}

TEST_CASE_METHOD(RemoteGateFixture, "a route takes a hidden exit only if the actor can use it") {
    gate.set("hidden", true);
    CHECK(format_route(hero, shrine) == "north east");
    gate.set("closed", true);
    CHECK(format_route(hero, shrine) == "no route");

    SECTION("guessable") { gate.add_tag("guessable"); }
    SECTION("exposed") { hero.expose(gate, Access::reach); }
    CHECK(format_route(hero, shrine) == "north east");
}

TEST_CASE_METHOD(RemoteGateFixture, "a route does not enter a full room") {
    shrine.set("capacity", 0);
    CHECK(find_route_obstacles(hero, shrine).at(0).code == ErrorCode::full);
}

TEST_CASE_METHOD(RemoteGateFixture, "a route from a room assumes an actor with no inventory") {
    room.add<Item>("ticket").set_label("ticket");
    gate.set_guard("go", {.action = "go", .rule = "actor holds @ticket"});
    CHECK(format_route(room, shrine) == "no route");

    gate.set_guard("go", {.action = "go", .rule = "not actor holds @ticket"});
    CHECK(format_route(room, shrine) == "north east");
}

TEST_CASE_METHOD(TemplateFixture, "a route leads into and through an instanced area") {
    CHECK(format_route(hero, depths) == "down north");
    CHECK(format_route(hero, beach) == "down north out");

    const Area instance = make_instance();
    hero.move_to(instance.children()[0]);
    CHECK(format_route(hero, depths) == "north");
    CHECK(format_route(hero, room) == "up");
}

TEST_CASE_METHOD(TemplateFixture, "a route enters another actor's instance only if it is shared") {
    const Node copied_depths = make_instance().children()[1];
    CHECK(format_route(hero, copied_depths) == "no route");

    cave.add_tag("shared");
    CHECK(format_route(hero, copied_depths) == "down north");
}

TEST_CASE_METHOD(TemplateFixture, "the checker and the map follow an exit into a template") {
    CHECK(check_world(tree).empty());
    CHECK(make_map(area).rooms.at(0).exits.at(0).destination == mouth);

    const Area instance = make_instance();
    CHECK(instance.child_count() == 2);
    CHECK(check_world(tree).empty());
}

TEST_CASE_METHOD(TemplateFixture, "a key in a template opens an outside lock only by prototype") {
    const Prototype prototype = tree.define_prototype("cave-key");
    const Node key = depths.spawn(prototype);
    const Container chest = room.add<Container>("chest");
    chest.add<Item>("coin");

    lock_door(chest, prototype);
    CHECK(check_world(tree).empty());

    lock_door(chest, key);
    const std::vector<Warning> warnings = check_world(tree);
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].type == WarningType::missing_key);
}

}  // namespace worldtree::test
