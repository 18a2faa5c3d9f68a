// Chat commands and builder commands.

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

/// Ada is an admin, Bea a builder and Pat a player. Only admins may modify the tavern.
struct BuildingFixture {
    BuildingFixture() {
        server.add_account("Ada", Role::admin);
        server.add_account("Bea", Role::builder);
        ada = &server.log_in("Ada");
        bea = &server.log_in("Bea");
        pat = &server.log_in("Pat");
        for (const char* action : {"write", "add", "move", "destroy"}) {
            get_tavern().set_guard(action, {.action = action,
                                            .rule = "actor has tag admin",
                                            .message = "The tavern is Ada's.",
                                            .subtree = true});
        }
    }

    Node get_square() { return server.get_tree().at("@square"); }
    Node get_tavern() { return server.get_tree().at("@tavern"); }

    ServerFixture server;
    FakeClient* ada = nullptr;
    FakeClient* bea = nullptr;
    FakeClient* pat = nullptr;
};

}  // namespace

TEST_CASE("who lists online players, tell reaches one, and shout reaches all") {
    BuildingFixture fixture;
    CHECK_THAT(fixture.ada->take_output(), has_text("Pat has entered the game."));
    fixture.bea->send_line("north");
    CHECK_THAT(fixture.pat->get_reply("who"),
               has_text("Players online: 3\n  Ada  admin\n  Bea  builder\n  Pat\n"));

    fixture.ada->take_output();
    CHECK_THAT(fixture.pat->get_reply("tell bea Meet me. Bring a lamp"), has_text("You tell Bea"));
    CHECK_THAT(fixture.bea->take_output(), has_text("Pat tells you, \"Meet me. Bring a lamp\""));
    CHECK(fixture.ada->take_output().empty());
    CHECK_THAT(fixture.pat->get_reply("tell Zed hello"), has_text("Nobody called \"Zed\""));

    fixture.pat->send_line("shout Fire!");
    CHECK_THAT(fixture.bea->take_output(), has_text("Pat shouts, \"Fire!\""));
    fixture.pat->send_line("quit");
    CHECK_THAT(fixture.ada->take_output(), has_text("Pat has left the game."));
}

TEST_CASE("a player cannot use the builder verbs") {
    BuildingFixture fixture;
    const std::size_t node_count = fixture.server.get_tree().size();
    for (const char* line : {"dig east Shed", "@create item rock", "clone lamp", "destroy lamp",
                             "set lamp cursed true", "describe here Mine", "teleport @tavern"}) {
        fixture.pat->send_line(line);
    }
    CHECK(fixture.server.get_tree().size() == node_count);
    CHECK(fixture.server.get_character("Pat").parent() == fixture.get_square());
    CHECK_FALSE(fixture.server.get_tree().at("@lamp").has("cursed"));
    CHECK_FALSE(fixture.get_square().has("description"));
}

TEST_CASE("a builder digs, links and describes rooms, which are saved and traversable") {
    BuildingFixture fixture;
    CHECK_THAT(fixture.bea->get_reply("dig e Potting Shed"), has_text("and west leads back"));
    fixture.bea->send_line("east");
    fixture.bea->send_line("describe here It smells of tar. And of string.");
    CHECK_THAT(fixture.bea->get_reply("link hatch/ @square"), has_text("one way"));
    CHECK_THAT(fixture.bea->get_reply("dig west Loft"), has_text("already has an exit"));

    CHECK_THAT(fixture.pat->get_reply("e"), has_text("It smells of tar. And of string."));
    CHECK_THAT(fixture.pat->get_reply("go hatch"), has_text("Square"));
    const Tree saved_tree = fixture.server.read_saved_tree();
    CHECK(saved_tree.at("@square").exit("east").value().destination()->name() == "Potting Shed");
    CHECK(saved_tree.count(Kind::room) == 3);
}

TEST_CASE("a builder creates, sets, clones, finds, teleports and destroys objects") {
    BuildingFixture fixture;
    fixture.bea->send_line("create container oak chest");
    fixture.bea->send_line("teleport lamp to chest");
    fixture.bea->send_line("set chest closed true");
    fixture.bea->send_line("set chest key @lamp");
    const Node chest = fixture.get_square().child_named("oak chest").value();
    CHECK(chest.flag("closed"));
    CHECK(chest.follow("key") == fixture.server.get_tree().at("@lamp"));
    CHECK_THAT(fixture.bea->get_reply("set chest"), has_text("closed: true"));

    CHECK_THAT(fixture.bea->get_reply("why Pat take @lamp"), has_text("closed"));
    fixture.bea->send_line("clone chest");
    CHECK_THAT(fixture.bea->get_reply("find lamp"), has_text("Found: 2"));
    fixture.bea->send_line("create container pine chest");
    CHECK_THAT(fixture.bea->get_reply("destroy chest"), has_text("could mean several"));
    CHECK_THAT(fixture.bea->get_reply("destroy " + chest.address().text()),
               has_text("You have destroyed"));
    CHECK_THAT(fixture.bea->get_reply("find kind = container and closed"), has_text("Found: 1"));
    CHECK_FALSE(fixture.server.read_saved_tree().find("@lamp"));
}

TEST_CASE("destroy rejects an ambiguous name") {
    BuildingFixture fixture;
    for (const char* line : {"create item seed tin", "clone tin", "create container desk",
                             "set desk compartments/drawer/closed true"}) {
        fixture.bea->send_line(line);
    }
    const Node first_tin = fixture.get_square().child_named("seed tin").value();
    const std::size_t node_count = fixture.server.get_tree().size();

    CHECK_THAT(fixture.bea->get_reply("destroy seed tin"),
               has_text("Type 1.seed tin or 2.seed tin"));
    CHECK_THAT(fixture.bea->get_reply("destroy @tin"), has_text("could mean several"));
    CHECK_THAT(fixture.bea->get_reply("destroy drawer"), has_text("only a compartment"));
    CHECK_THAT(fixture.bea->get_reply("destroy lamp then bell"),
               has_text("nothing here is called"));
    CHECK(fixture.server.get_tree().size() == node_count);

    CHECK_THAT(fixture.bea->get_reply("destroy 2.seed tin"), has_text("You have destroyed"));
    CHECK(first_tin.exists());
    CHECK_THAT(fixture.bea->get_reply("destroy tin"), has_text("You have destroyed"));
}

TEST_CASE("destroying a room destroys the exits that led to it") {
    BuildingFixture fixture;
    fixture.bea->send_line("dig up Loft");
    const Node loft = fixture.get_square().exit("up").value().destination().value();

    CHECK_THAT(fixture.bea->get_reply("destroy " + loft.address().text()),
               has_text("With it goes"));
    CHECK_FALSE(fixture.get_square().exit("up"));
}

TEST_CASE("guards restrict builder commands, and a rejected command changes nothing") {
    BuildingFixture fixture;
    CHECK_THAT(fixture.bea->get_reply("teleport @tavern"), has_text("Tavern"));
    const std::size_t node_count = fixture.server.get_tree().size();
    for (const char* line : {"dig up Loft", "create item rock", "destroy tankard", "clone @lamp",
                             "set tankard name mug", "describe here Mine", "script here print(1)",
                             "teleport tankard to @square"}) {
        CAPTURE(line);
        CHECK_THAT(fixture.bea->get_reply(line), has_text("The tavern is Ada's."));
    }
    CHECK(fixture.server.get_tree().size() == node_count);
    CHECK_THAT(fixture.ada->get_reply("describe @tavern Ours"), has_text("You have set"));
}

TEST_CASE("a builder cannot modify a character, its possessions or its own role") {
    BuildingFixture fixture;
    fixture.pat->send_line("take lamp");
    for (const char* line : {"set Pat gold 0", "set me tags/admin true", "destroy @lamp",
                             "teleport Pat to @tavern", "set : title Mine"}) {
        CAPTURE(line);
        CHECK_THAT(fixture.bea->get_reply(line), has_text("only an admin"));
    }
    CHECK_THAT(fixture.ada->get_reply("destroy Pat"), has_text("cannot be copied or destroyed"));
    CHECK_THAT(fixture.ada->get_reply("destroy here"), has_text("cannot be copied or destroyed"));
    CHECK_THAT(fixture.ada->get_reply("teleport Pat to @tavern"), has_text("You have moved"));
}

TEST_CASE(
    "a builder's script runs immediately, persists across a restart, and is subject to guards") {
    BuildingFixture fixture;
    fixture.get_square().set_guard(
        "law", {.action = "write", .path = "law", .rule = "actor has tag admin"});
    fixture.bea->send_line("script lamp function instead.push(action) action:tell('Click.') end");
    fixture.bea->send_line(
        "script lamp + function instead.pull(action) self.room.law = 'none' end");
    CHECK_THAT(fixture.bea->get_reply("script lamp"), has_text("   2  function instead.pull"));
    CHECK_THAT(fixture.bea->get_reply("script bell function ("), has_text("Not done"));

    fixture.server.stop();
    FakeClient& ada = fixture.server.log_in("Ada");
    CHECK_THAT(ada.get_reply("push lamp"), has_text("Click."));
    ada.send_line("pull lamp");
    CHECK_FALSE(fixture.get_square().has("law"));
    CHECK_THAT(fixture.server.log_output, has_text("law"));
}

TEST_CASE("a builder's script cannot change the tags that identify a builder to guards") {
    BuildingFixture fixture;
    const Node bea = fixture.server.get_character("Bea");
    for (const std::string change :
         {"add_tag('admin')", "remove_tag('builder')", "add_tag('gardener')"}) {
        CAPTURE(change);
        fixture.bea->send_line("script lamp function instead.push(action) action.actor:" + change +
                               " end");
        fixture.server.log_output = {};
        fixture.bea->send_line("push lamp");
        CHECK_THAT(fixture.server.log_output, has_text("can change"));
        CHECK(bea.tags() == std::vector<std::string>{"builder", "player"});
    }
    CHECK_THAT(fixture.ada->get_reply("set Bea tags/gardener true"), has_text("You have set"));
    fixture.ada->send_line("grant Bea player");
    CHECK(bea.guards().empty());
}

TEST_CASE("a builder command with missing arguments reports its usage") {
    BuildingFixture fixture;
    for (const char* line :
         {"dig", "dig north", "link up", "create", "set lamp weight", "why me"}) {
        CAPTURE(line);
        CHECK_THAT(fixture.bea->get_reply(line), has_text("Not done: type "));
    }
    CHECK_THAT(fixture.bea->get_reply("create dragon"), has_text("there is no prototype"));
    CHECK_THAT(fixture.bea->get_reply("destroy dragon"), has_text("nothing here is called"));
}

}  // namespace worldtree::test
