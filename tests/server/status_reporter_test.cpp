// The room and the map that clients show follow the scope rule.

#include <algorithm>

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

constexpr std::string_view status_source = R"(
start: "@square"
rooms:
  square: {name: Square, north: "@cave"}
  cave: {name: Cave, east: "@pool"}
  pool: {name: Pool}
)";

struct StatusReportFixture {
    StatusReportFixture() { pat.capability = net::ClientCapability::map; }

    /// The names of the exits in the next report, for the room `y` steps to the south.
    std::string get_reported_exits(int y) {
        server.run_ticks(2s);
        const std::vector<net::NearbyRoom>& map = pat.room.value().map;
        const auto room = std::ranges::find_if(map, [&](const net::NearbyRoom& candidate) {
            return candidate.x == 0 && candidate.y == y;
        });
        if (room == map.end()) {
            return "no room";
        }
        std::string names;
        for (const net::RoomExit& exit : room->exits) {
            names += (names.empty() ? "" : " ") + exit.name;
        }
        return names;
    }

    ServerFixture server{status_source};
    FakeClient& pat = server.log_in("Pat");
    Node character = server.get_character("Pat");
    Node square = server.get_tree().at("@square");
    Node cave = server.get_tree().at("@cave");
    Exit cave_exit = cave.exit("east").value();
};

}  // namespace

TEST_CASE_METHOD(StatusReportFixture,
                 "an exit with an invalid destination does not prevent a report") {
    cave_exit.set("destination", "green");
    square.add<Exit>("west").set("destination", 5);
    square.set_guard("secret", {.action = "read", .path = "sector", .rule = "false"});

    CHECK(get_reported_exits(0) == "north west");
    CHECK(pat.room->exits.at(1).destination_number == 0);
    CHECK_THAT(pat.get_reply("west"), !has_text("went wrong"));
    CHECK_THAT(pat.get_reply("exits"), has_text("Exits: north, west"));
    pat.send_line("north");
    CHECK(pat.room->name == "Cave");
}

TEST_CASE_METHOD(StatusReportFixture, "the map shows a dark room's exits only while it is lit") {
    cave.set_modifiers("night", {{"dark", Op::set, true}});
    CHECK(get_reported_exits(-1).empty());

    const Container box = cave.add<Container>("box");
    box.add<Item>("torch").set("light", true);
    CHECK(get_reported_exits(-1) == "east south");

    box.set("closed", true);
    CHECK(get_reported_exits(-1).empty());
}

TEST_CASE_METHOD(StatusReportFixture, "the map follows hidden exits, exposures and concealment") {
    cave_exit.set("hidden", true);
    CHECK(get_reported_exits(-1) == "south");

    character.expose(cave_exit);
    CHECK(get_reported_exits(-1) == "east south");

    character.reset_exposure(cave_exit);
    character.conceal(cave);
    CHECK(get_reported_exits(-1) == "no room");
}

TEST_CASE_METHOD(StatusReportFixture, "the map lengthens an exit to close an uneven loop") {
    const Node area = square.parent().value();
    const Room lane = area.add<Room>("Lane");
    const Room gate = area.add<Room>("Gate");
    square.to<Room>().connect("east", lane, "west");
    lane.connect("east", gate, "west");
    gate.connect("north", server.get_tree().at("@pool").to<Room>(), "south");
    server.run_ticks(2s);

    std::vector<std::pair<int, int>> positions;
    for (const net::NearbyRoom& room : pat.room.value().map) {
        positions.emplace_back(room.x, room.y);
    }
    // Square, Cave, Lane, Pool and Gate.
    CHECK(positions == std::vector<std::pair<int, int>>{{0, 0}, {0, -1}, {1, 0}, {2, -1}, {2, 0}});
}

TEST_CASE_METHOD(StatusReportFixture, "reports omit the exits that look omits") {
    square.add<Exit>("window").set("description", "Shuttered.");
    square.to<Room>().connect("gap", cave.to<Room>()).add_tag("scenery");
    cave_exit.set_guard("secret", {.action = "read", .rule = "false"});

    CHECK(get_reported_exits(0) == "north");
    CHECK(get_reported_exits(-1) == "south");
}

}  // namespace worldtree::test
