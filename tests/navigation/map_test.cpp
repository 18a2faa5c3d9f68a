#include "worldtree/map.hpp"

#include <algorithm>
#include <random>

#include "navigation/map_invariants.hpp"
#include "navigation/navigation_fixture.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::test {
namespace {

const MapRoom& get_map_room(const Map& map, const Room& room) {
    return *std::ranges::find(map.rooms, room, &MapRoom::room);
}

std::pair<int, int> get_position(const Map& map, const Room& room) {
    return {get_map_room(map, room).x, get_map_room(map, room).y};
}

std::size_t count_occurrences(std::string_view fragment, std::string_view text) {
    std::size_t count = 0;
    for (auto offset = text.find(fragment); offset != std::string::npos;
         offset = text.find(fragment, offset + 1)) {
        ++count;
    }
    return count;
}

/// An area with every feature that a map can show.
struct FarmMapFixture : NavigationFixture {
    Room yard = add_adjacent_room(room, "east", "Yard");
    Room barn = add_adjacent_room(yard, "south", "Barn");
    Room pond = area.add<Room>("Pond");
    Room loft = add_adjacent_room(barn, "up", "Loft");

    FarmMapFixture() {
        room.exit("east")->set("closed", false);
        yard.exit("west")->set("closed", false);
        const Item key = room.add<Item>("key");
        lock_door(*yard.exit("south"), key);
        lock_door(*barn.exit("north"), key);
        barn.connect("west", pond);
        yard.connect("east", world.add<Area>("Moor").add<Room>("Gate"));
        pond.add<Exit>("south");
        pond.add<Exit>("west").set("description", "Reeds.");
        yard.set_label("yard");
    }
};

TEST_CASE_METHOD(NavigationFixture,
                 "rooms follow compass directions, and up and down change the level") {
    const Room north = add_adjacent_room(room, "north", "North");
    const Room southwest = add_adjacent_room(room, "sw", "Southwest");
    const Room attic = add_adjacent_room(north, "up", "Attic");
    const Room pit = add_adjacent_room(room, "down", "Pit");
    const Room east = area.add<Room>("East");
    room.connect("East", east, "West");

    const Map map = make_map(area);
    CHECK(get_position(map, room) == std::pair(1, 1));
    CHECK(get_position(map, north) == std::pair(1, 0));
    CHECK(get_position(map, east) == std::pair(2, 1));
    CHECK(get_position(map, southwest) == std::pair(0, 2));
    CHECK(get_map_room(map, attic).level == 1);
    CHECK(get_map_room(map, pit).level == -1);
    CHECK(map.rooms.front().room == attic);
}

TEST_CASE_METHOD(NavigationFixture, "only the short side of a cycle is lengthened") {
    const Room corner_room = add_adjacent_room(room, "north", "Corner");
    const Room far_room = add_adjacent_room(
        add_adjacent_room(add_adjacent_room(corner_room, "east", "A"), "east", "B"), "east", "C");
    const Room end_room = add_adjacent_room(far_room, "south", "End");
    const Room shed = add_adjacent_room(end_room, "east", "Shed");
    connect_rooms(room, "east", end_room);

    const Map map = make_map(area);
    CHECK(get_position(map, end_room) == std::pair(3, 1));
    CHECK(get_position(map, shed) == std::pair(4, 1));
    CHECK(check_map_invariants(map).not_straight == 0);
}

TEST_CASE_METHOD(NavigationFixture, "rooms that would share a position are separated") {
    add_adjacent_room(add_adjacent_room(room, "north", "Lane"), "east", "Bakery");
    add_adjacent_room(add_adjacent_room(room, "east", "Street"), "north", "Smithy");

    const Map map = make_map(area);
    CHECK(check_map_invariants(map).not_straight == 0);
    CHECK(std::ranges::max(map.rooms, {}, &MapRoom::x).x +
              std::ranges::max(map.rooms, {}, &MapRoom::y).y ==
          3);
}

TEST_CASE_METHOD(NavigationFixture, "a cycle of east exits is broken at one edge") {
    connect_rooms(add_adjacent_room(add_adjacent_room(room, "east", "Second"), "east", "Third"),
                  "east", room);

    CHECK(check_map_invariants(make_map(area)).not_straight == 2);
}

TEST_CASE_METHOD(NavigationFixture, "random exits produce a valid and deterministic map") {
    std::mt19937 rng(GENERATE(1U, 2U, 3U, 4U, 5U, 6U));
    std::vector<Room> rooms{room};
    for (int index = 0; index < 70; ++index) {
        const DirectionInfo& direction = directions.at(rng() % directions.size());
        const Room from = rooms[rng() % rooms.size()];
        const Room to = rng() % 3 == 0 ? rooms[rng() % rooms.size()]
                                       : rooms.emplace_back(area.add<Room>("Maze"));
        from.connect(direction.name, to, rng() % 4 == 0 ? "" : to_string(direction.opposite));
    }

    const Map map = make_map(area);
    CHECK(check_map_invariants(map).straight > 0);
    CHECK(count_occurrences(">Maze</text>", draw_svg(map)) == rooms.size() - 1);
    CHECK(draw_text(map) == draw_text(make_map(area)));
}

TEST_CASE_METHOD(NavigationFixture, "a grid of 10,000 rooms is drawn as that grid") {
    std::vector<Room> rooms{room};
    for (std::size_t index = 1; index < 10'000; ++index) {
        rooms.push_back(index < 100 ? add_adjacent_room(rooms.back(), "east", "Plain")
                                    : add_adjacent_room(rooms[index - 100], "south", "Plain"));
        if (index > 100 && index % 100 != 0) {
            connect_rooms(rooms[index - 1], "east", rooms[index]);
        }
    }

    const Map map = make_map(area);
    CHECK(get_position(map, rooms.back()) == std::pair(99, 99));
    CHECK(check_map_invariants(map).not_straight == 0);
}

TEST_CASE_METHOD(FarmMapFixture, "make_map marks the node's room, and requires exactly one area") {
    const Map map = make_map(barn.add<Item>("hay"));
    CHECK(map.rooms.at(map.marked.value()).room == barn);
    CHECK_FALSE(make_map(area).marked);

    CHECK_THROWS_CODE(make_map(world), invalid_argument, "has 2 areas");
    world.child_named("Moor")->destroy();
    CHECK(make_map(tree.root()).area == area);
}

TEST_CASE_METHOD(FarmMapFixture,
                 "the text map shows doors, locks, levels, one-way and external exits") {
    CHECK(draw_text(make_map(yard)) == R"(Village

Level 1

 [1v Loft]

  1 Loft: down to 5

Level 0

 [2  Cellar]++(3  Yard  )*
                   #
                   #
 [4  Pond  ]<-[5^ Barn  ]
      *

  2 Cellar
  3 Yard @yard (here): east to Gate (Moor)
  4 Pond: south to nowhere
  5 Barn: up to 1

+ door   # locked   > one way   * see the list   ^ up   v down   % up and down
)");
}

TEST_CASE_METHOD(FarmMapFixture, "the SVG map shows each kind of exit, with a legend entry") {
    const std::string svg = draw_svg(make_map(yard));

    CHECK(count_occurrences(R"(class="room")", svg) == 4);
    CHECK(count_occurrences(R"(class="marked")", svg) == 1);
    for (const std::string css_class : {"door", "locked", "arrow", "lost"}) {
        CHECK(count_occurrences("class=\"" + css_class + '"', svg) == 2);
    }
    CHECK(count_occurrences(">Level 1<", svg) == 1);
    CHECK(count_occurrences(">▲ 1<", svg) == 1);
    CHECK(count_occurrences(">Gate (Moor)<", svg) == 1);
}

TEST_CASE_METHOD(NavigationFixture, "a lengthened diagonal is continuous in the text map") {
    connect_rooms(
        add_adjacent_room(add_adjacent_room(room, "northeast", "Second"), "southeast", "Third"),
        "south", add_adjacent_room(room, "southeast", "Fourth"));

    CHECK(draw_text(make_map(area)).find(R"(
 [2  Cellar]               [3  Third ]
            \_____________      |
                          \     |
                           [4  Fourth]
)") != std::string::npos);
}

TEST_CASE_METHOD(FarmMapFixture, "names are escaped in the SVG map and in the text map") {
    const std::string name = "<x>&\x1b[2J\uFFFF</text><script>";
    for (const Node& node : std::vector<Node>{area, room, *barn.exit("up"), *tree.find(":0:0:1"),
                                              *tree.find(":0:0:1:0")}) {
        node.rename(name);
    }

    const std::string svg = draw_svg(make_map(area));
    CHECK(count_occurrences("&lt;x&gt;&amp;\\x1b[2J", svg) >= 5);
    for (const std::string_view unescaped_text : {"<x", "<script", "&\\", "\x1b", "\uFFFF"}) {
        CHECK(count_occurrences(unescaped_text, svg) == 0);
    }
    CHECK(count_occurrences("\x1b", draw_text(make_map(area))) == 0);
}

TEST_CASE_METHOD(NavigationFixture,
                 "non-ASCII names are truncated between characters and stay aligned") {
    room.rename("地下室の奥にあるとても暗くて長い名前の部屋");
    add_adjacent_room(room, "south", "Café");

    const Map map = make_map(area);
    CHECK(count_occurrences("[1  地下室の奥にあるとても… ]", draw_text(map)) == 1);
    CHECK(count_occurrences("[2  Café                    ]", draw_text(map)) == 1);
    CHECK(count_occurrences(">地下室の奥にある<", draw_svg(map)) == 1);
}

TEST_CASE_METHOD(NavigationFixture,
                 "a name that overflows its box gets a smaller font before truncation") {
    room.rename("The Entrance Hall To The Guild Of Swordsmen");

    CHECK(count_occurrences(">Swordsmen</text>", draw_svg(make_map(area))) == 1);
}

TEST_CASE_METHOD(NavigationFixture,
                 "exits that do not fit around their room are listed as footnotes") {
    for (const std::string_view exit_name : {"climb", "crawl", "dig", "swim"}) {
        room.connect(exit_name, area.add<Room>("Elsewhere"));
    }

    const std::string svg = draw_svg(make_map(area));
    CHECK(count_occurrences(">dig 4</text>", svg) == 1);
    CHECK(count_occurrences(">swim to 5</text>", svg) == 1);
}

TEST_CASE("the SVG map of the lighthouse in the docs is current") {
    const BuiltWorld world = build_world(WORLDTREE_SOURCE_DIR "/examples/lighthouse");

    INFO("Build examples/lighthouse, then run: worldtree map FILE : -o docs/lighthouse.svg");
    CHECK(draw_svg(make_map(world.tree.root())) ==
          read_file(WORLDTREE_SOURCE_DIR "/docs/lighthouse.svg"));
}

TEST_CASE_METHOD(NavigationFixture, "an area without rooms has a map too") {
    room.destroy();

    CHECK(draw_text(make_map(area)) == "Village\n\nThere are no rooms.\n");
    CHECK(count_occurrences(">Village</text>", draw_svg(make_map(area))) == 1);
}

TEST_CASE("a combining accent occupies no column of the text map") {
    NavigationFixture fixture;
    fixture.room.rename("Cafe\u0301");
    fixture.add_adjacent_room(fixture.room, "south", "Yard");

    const std::string text = draw_text(make_map(fixture.area));
    CHECK(count_occurrences("[1  Cafe\u0301]", text) == 1);
    CHECK(count_occurrences("[2  Yard]", text) == 1);
}

}  // namespace
}  // namespace worldtree::test
