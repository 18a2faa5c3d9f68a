// The effect of `reload` on characters, and its options.

#include "server/server_fixture.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::test {
namespace {

std::string make_gold_source(std::string_view player_properties, int lamp_weight = 1) {
    return "prototypes:\n  player: {kind: actor, properties: " + std::string(player_properties) +
           "}\nrooms:\n  square:\n    contents: [{item: lamp, label: lamp, properties: {weight: " +
           std::to_string(lamp_weight) + "}}]\n";
}

}  // namespace

TEST_CASE("a change to the player prototype's properties alters only new characters") {
    ServerFixture server(make_gold_source("{gold: 20}"));
    server.add_account("Ada", Role::admin);
    server.log_in("Ann").send_line("quit");
    FakeClient& ada = server.log_in("Ada");

    server.rewrite_source(make_gold_source("{gold: 5, mana: 10}"));
    CHECK_THAT(ada.get_reply("reload"), has_text("0 in conflict"));
    server.log_in("Bob");
    CHECK(server.get_character("Ada").integer("gold") == 20);
    CHECK(server.get_character("Ann").integer("gold") == 20);
    CHECK(server.get_character("Bob").integer("gold") == 5);
    CHECK(server.get_character("Ann").integer("mana") == 10);

    server.rewrite_source(make_gold_source("{gold: 5, mana: 1}"));
    ada.send_line("reload");
    CHECK(server.get_character("Ann").integer("mana") == 10);
}

TEST_CASE("an offline update keeps the properties that a character in an older file inherits") {
    ServerFixture server(make_gold_source("{gold: 20}"));
    server.log_in("Ann");
    const Uuid ann = server.get_character("Ann").uuid();
    server.stop();
    Tree world = server.read_saved_tree();
    world.find(ann).value().reset("gold");

    server.rewrite_source(make_gold_source("{gold: 5}"));
    update_world(world, server.settings.source);
    CHECK(world.find(ann).value().integer("gold") == 20);
    CHECK(world.find_prototype("player").value().integer("gold") == 5);
}

TEST_CASE("reload --prefer resolves a conflict") {
    ServerFixture server(make_gold_source("{gold: 20}"));
    server.add_account("Ada", Role::admin);
    FakeClient& ada = server.log_in("Ada");
    const Node lamp = server.get_tree().at("@lamp");
    lamp.set("weight", 2);
    server.rewrite_source(make_gold_source("{gold: 20}", 3));

    CHECK_THAT(ada.get_reply("reload"), has_text("1 in conflict"));
    CHECK(ada.get_reply("reload --prefer both") ==
          "--prefer must be source or world, got \"both\"\nNothing was reloaded.\n");
    CHECK_THAT(ada.get_reply("reload now"), has_text("unknown option \"now\""));
    const bool prefers_source = GENERATE(true, false);
    ada.send_line(prefers_source ? "reload --prefer source" : "reload --prefer=world");
    CHECK(lamp.integer("weight") == (prefers_source ? 3 : 2));
    CHECK_THAT(ada.get_reply("reload"), has_text("0 in conflict"));
}

}  // namespace worldtree::test
