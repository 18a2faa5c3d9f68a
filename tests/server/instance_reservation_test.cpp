// The copy of an instanced area is reserved for a player who has disconnected inside it.

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

std::string make_crypt_source(std::string_view area_tags = "[]") {
    return R"(
start: "@square"
properties: {instance_wait_seconds: 600}
rooms:
  square: {name: Square, north: "@gate", contents: [sword]}
  gate: {name: Gate, down: "@stairs"}
parked:
  - area: Crypt
    tags: )" +
           std::string(area_tags) + R"(
    rooms:
      stairs: {name: Stairs, east: "@tomb"}
      tomb: {name: Tomb}
)";
}

/// All areas but the town and the template.
std::size_t count_crypt_copies(ServerFixture& server) {
    return server.get_tree().count(Kind::area) - 2;
}

}  // namespace

TEST_CASE("a player returns to the same room of a copy, with its dropped items") {
    ServerFixture server(make_crypt_source());
    FakeClient& ann = server.log_in("Ann");
    ann.send_line("take sword. north. down. east. drop sword");
    SECTION("after a dropped connection") { ann.disconnect(); }
    SECTION("after quitting") { ann.send_line("quit"); }
    SECTION("after a stop") { server.stop(); }
    SECTION("after a crash") { server.simulate_crash(); }
    server.run_ticks(4min, 10s);
    server.simulate_crash();
    server.run_ticks(5min, 10s);

    CHECK_THAT(server.log_in("Bob").get_reply("north. down. east"), !has_text("sword"));
    FakeClient& reconnected_client = server.log_in("Ann");
    CHECK(server.get_character("Ann").parent().value().name() == "Tomb");
    CHECK(reconnected_client.get_reply("take sword") == "You take the sword.\n");
    CHECK(count_crypt_copies(server) == 2);
    reconnected_client.send_line("west. up");
    CHECK(server.get_character("Ann").parent().value().name() == "Gate");
    CHECK(count_crypt_copies(server) == 1);
}

TEST_CASE(
    "a copy is destroyed after instance_wait_seconds, and its player returns to the entrance") {
    ServerFixture server(make_crypt_source());
    server.log_in("Ann").send_line("take sword. north. down. east. quit");
    server.run_ticks(599s, 1s);
    CHECK(count_crypt_copies(server) == 1);
    server.run_ticks(1s);
    CHECK(count_crypt_copies(server) == 0);

    CHECK_THAT(server.log_in("Ann").get_reply("i"), has_text("a sword"));
    CHECK(server.get_character("Ann").parent().value().name() == "Gate");
}

TEST_CASE("a shared copy is reserved for an offline player after the others have left it") {
    ServerFixture server(make_crypt_source("[shared]"));
    FakeClient& bob = server.log_in("Bob");
    bob.send_line("north. down");
    server.log_in("Ann").send_line("take sword. north. down. drop sword. quit");
    bob.send_line("up");
    server.run_ticks(5min, 10s);
    CHECK(server.log_in("Ann").get_reply("take sword") == "You take the sword.\n");
}

}  // namespace worldtree::test
