// On a server, an ending applies only to the player who reaches it.

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

constexpr std::string_view world_with_endings = R"(
start: "@garden"
rooms:
  garden:
    name: Garden
    north: "@hall"
    east: "@shed"
    contents:
      - item: bell
        script: function instead.push(action) action:tell(game.ending() or "No ending yet.") end
  hall:
    name: Hall
    script: function on.arrive(action) game.finish("You are in") end
    contents: [vase]
  shed:
    name: Shed
    contents:
      - item: bomb
        script: |
          function instead.push(action) self:start_timer("explode", 5) end
          function timer.explode() self:destroy() game.finish("You are blown up") end
)";

}  // namespace

TEST_CASE("an ending stops one player's command line, and the game continues") {
    ServerFixture server(world_with_endings);
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ann = server.log_in("Ann");
    bob.take_output();

    CHECK_THAT(ann.get_reply("north. take vase"),
               has_text("You are in\nThe world goes on, and you can keep playing.\n"));
    CHECK(bob.take_output() == "Ann goes north.\n");
    CHECK(server.get_character("Ann").child_count() == 0);
    CHECK(ann.get_reply("take vase") == "You take the vase.\n");
    ann.send_line("south");
    CHECK(ann.get_reply("push bell") == "You are in\n");
    CHECK(bob.get_reply("push bell") == "No ending yet.\n");
    CHECK_THAT(bob.get_reply("north"), has_text("You are in\n"));

    server.stop();
    CHECK(server.log_in("Cy").get_reply("push bell") == "No ending yet.\n");
    CHECK(server.log_in("Ann").get_reply("push bell") == "You are in\n");
    CHECK_FALSE(server.read_saved_tree().root().has("ending"));
}

TEST_CASE("a timer's ending is for the player who carries its node, or else for its room") {
    ServerFixture server(world_with_endings);
    FakeClient& ann = server.log_in("Ann");
    FakeClient& bob = server.log_in("Bob");
    FakeClient& cy = server.log_in("Cy");
    const bool is_carried = GENERATE(true, false);
    bob.send_line("east");
    ann.send_line(is_carried ? "east. take bomb. push bomb" : "east. push bomb");
    server.run_ticks(5s, 1s);

    CHECK_THAT(ann.take_output(), has_text("You are blown up"));
    CHECK(bob.take_output().contains("You are blown up") != is_carried);
    CHECK_THAT(cy.take_output(), !has_text("You are blown up"));
}

TEST_CASE("a file whose root has an ending is served") {
    ServerFixture server(world_with_endings);
    {
        Store store = Store::open(server.get_database_path());
        const Tree world = store.load();
        world.root().set("ending", "You are in");
        store.save(world);
    }
    FakeClient& ann = server.log_in("Ann");
    CHECK(ann.get_reply("take bell") == "You take the bell.\n");
    CHECK_THAT(ann.get_reply("north"), has_text("You are in\n"));
}

}  // namespace worldtree::test
