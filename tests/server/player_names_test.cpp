// Commands that name another player resolve to that player and no other.

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

constexpr std::string_view chapel_source = R"(
start: "@chapel"
rooms:
  chapel:
    name: Chapel
    north: "@porch"
    contents: [coin, {actor: sexton}]
  porch:
    name: Porch
)";

}  // namespace

TEST_CASE("an account's name never resolves to a player whose name it is a prefix of") {
    ServerFixture server(chapel_source);
    FakeClient& chris = server.log_in("Chris");
    FakeClient& christine = server.log_in("Christine");
    FakeClient& ann = server.log_in("Ann");
    chris.send_line("north");
    ann.send_line("take coin");
    for (FakeClient* client : {&chris, &christine, &ann}) {
        client->take_output();
    }

    SECTION("while that account is elsewhere") {
        CHECK(ann.get_reply("tell Chris about the gift") == "You tell Chris, \"about the gift\"\n");
        CHECK_THAT(chris.take_output(), has_text("Ann tells you, \"about the gift\""));
    }
    SECTION("while that account is offline") {
        chris.send_line("quit");
        christine.take_output();
        ann.take_output();
        CHECK_THAT(ann.get_reply("tell Chris about the gift"), has_text("Nobody called \"Chris\""));
    }
    CHECK(ann.get_reply("give coin to chris") == "You can't see any \"chris\" here.\n");
    CHECK(christine.take_output().empty());
    CHECK(ann.get_reply("give coin to christi") == "You give the coin to Christine.\n");
}

TEST_CASE("an account with a creature's name leaves both addressable") {
    ServerFixture server(chapel_source);
    server.log_in("Sexton");
    FakeClient& ann = server.log_in("Ann");

    CHECK(ann.get_reply("talk to sexton") == "Which do you mean, the sexton or Sexton?\n");
    CHECK(ann.get_reply("the sexton") == "The sexton has nothing to say.\n");
    ann.get_reply("talk to sexton");
    CHECK(ann.get_reply("Sexton") == "Sexton has nothing to say.\n");
    CHECK(ann.get_reply("tell the sexton about the bell") == "The sexton has nothing to say.\n");
}

TEST_CASE("tell and shout accept typographic quotation marks") {
    ServerFixture server(chapel_source);
    server.log_in("Bob");
    FakeClient& ann = server.log_in("Ann");

    CHECK(ann.get_reply("tell “Bob” “hello”") == "You tell Bob, \"hello\"\n");
    CHECK(ann.get_reply("shout “hello”") == "You shout, \"hello\"\n");
}

}  // namespace worldtree::test
