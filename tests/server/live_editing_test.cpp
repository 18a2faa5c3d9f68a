// Builders' edits store the intended data, or are rejected.

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

constexpr std::string_view editing_source = R"(
start: "@square"
prototypes:
  pebble: {name: pebble}
rooms:
  square:
    name: Square
    east: {to: "@shed", properties: {door: oak door}}
    down: {to: "@tomb", back: up}
    contents:
      - {container: seed tin, label: tin}
      - {container: oak chest, label: chest}
      - {item: brass lamp, label: lamp, keywords: [lamp, light]}
      - {actor: cat, label: cat}
  shed: {name: Shed}
parked:
  - area: Barrow
    rooms:
      tomb: {name: Tomb, contents: [urn]}
)";

/// Ada is an admin, so only the rule under test can reject her commands.
struct LiveEditingFixture {
    LiveEditingFixture() {
        server.add_account("Ada", Role::admin);
        ada = &server.log_in("Ada");
    }

    Node get_node(std::string_view reference) { return server.get_tree().at(reference); }

    ServerFixture server{editing_source};
    FakeClient* ada = nullptr;
};

}  // namespace

TEST_CASE_METHOD(LiveEditingFixture, "an edit that would have no effect or no name is rejected") {
    for (const auto& [line, reason] : {std::pair("set tin name \"\"", "must not be empty"),
                                       {"unset tin name", "must not be empty"},
                                       {"set tin kind room", "not a property"},
                                       {"set tin prototype pebble", "not a property"},
                                       {"set tin parent @shed", "not a property"},
                                       {"set tin effects heal", "must be a list"},
                                       {"set tin drinks many", "must be a number"},
                                       {"set tin article 5", "must be text"},
                                       {"set east blocked true", "must be text"}}) {
        CAPTURE(line);
        CHECK_THAT(ada->get_reply(line), has_text(reason));
    }
    CHECK(get_node("@tin").name() == "seed tin");
    CHECK(get_node("@tin").properties().empty());
}

TEST_CASE_METHOD(LiveEditingFixture, "a NODE of several words needs no quotes") {
    const Node tin = get_node("@tin");
    ada->send_line("describe seed tin A dented tin.");
    CHECK(tin.text("description") == "A dented tin.");
    ada->send_line("describe the seed tin a tin for seeds");
    CHECK(tin.text("description") == "a tin for seeds");

    ada->send_line("set seed tin closed true");
    CHECK(tin.get("closed") == Value(true));
    CHECK_THAT(ada->get_reply("set seed tin"), has_text("closed: true"));
    ada->send_line("unset seed tin closed");
    ada->send_line("set seed tin colour dull green");
    CHECK(tin.properties() ==
          std::vector<Property>{{"colour", "dull green"}, {"description", "a tin for seeds"}});

    ada->send_line("script seed tin function instead.push(action) action:tell('Clank.') end");
    CHECK_THAT(ada->get_reply("push tin"), has_text("Clank."));
    CHECK_THAT(ada->get_reply("why me take seed tin"), has_text("Nothing is in the way."));
    ada->send_line("teleport seed tin to oak chest");
    CHECK(tin.parent() == get_node("@chest"));
    CHECK(tin.compartment() == "inside");
}

TEST_CASE_METHOD(LiveEditingFixture, "words after a NODE are not parsed as part of its name") {
    const Node lamp = get_node("@lamp");
    ada->send_line("describe lamp Brass and glass.");
    CHECK(lamp.text("description") == "Brass and glass.");
    ada->send_line("describe brass lamp Lamp of the first keeper.");
    CHECK(lamp.text("description") == "Lamp of the first keeper.");
    ada->send_line("set lamp light true");
    CHECK(lamp.flag("light"));

    CHECK_THAT(ada->get_reply("describe lamp brass and glass"),
               has_text("Put it in double quotes"));
    ada->send_line("describe \"lamp\" brass and glass");
    CHECK(lamp.text("description") == "brass and glass");
}

TEST_CASE_METHOD(LiveEditingFixture, "a builder's value of the wrong type is rejected") {
    CHECK_THAT(ada->get_reply("set tin closed yes"),
               has_text(R"("closed" must be true, false or a number, got "yes")"));
    CHECK_FALSE(get_node("@tin").has("closed"));

    CHECK_THAT(ada->get_reply("set east destination green"), has_text("must be a link to a room"));
    CHECK_THAT(ada->get_reply("set east destination @lamp"), has_text("must be a link to a room"));
    CHECK_THAT(ada->get_reply("east"), has_text("Shed"));
}

TEST_CASE_METHOD(LiveEditingFixture, "a builder locks both sides of a door") {
    FakeClient& pat = server.log_in("Pat");
    pat.send_line("east");
    ada->send_line(GENERATE("set east locked true", "set oak door locked true"));

    const Tree saved_tree = server.read_saved_tree();
    for (const Exit& side :
         {*saved_tree.at("@square").exit("east"), *saved_tree.at("@shed").exit("west")}) {
        CHECK(side.flag("closed"));
        CHECK(side.flag("locked"));
    }
    CHECK_THAT(pat.get_reply("west"), has_text("locked"));
}

TEST_CASE_METHOD(LiveEditingFixture, "every edit inside an instance is rejected") {
    ada->send_line("take lamp");
    ada->send_line("down");
    const std::size_t node_count = server.get_tree().size();
    for (const char* line :
         {"dig east Crypt", "link east @shed", "link hatch/ @shed", "describe here Damp.",
          "create item bone", "create pebble", "clone urn", "clone lamp", "destroy urn",
          "set urn weight 3", "unset up twin", "script urn x = 1", "teleport @tin to here",
          "teleport @cat to here", "teleport urn to @shed", "set @shed echo @urn"}) {
        CAPTURE(line);
        CHECK_THAT(ada->get_reply(line), has_text("temporary copy of an instanced area"));
    }
    CHECK(server.get_tree().size() == node_count);

    ada->send_line("describe lamp It is Ada's.");
    ada->send_line("describe @shed Tidy.");
    CHECK_THAT(ada->get_reply("teleport @shed"), has_text("Tidy."));
    CHECK(get_node("@lamp").text("description") == "It is Ada's.");
}

TEST_CASE_METHOD(LiveEditingFixture, "an exit cannot be linked to another player's instance") {
    server.log_in("Pat").send_line("down");
    CHECK_THAT(ada->get_reply("link hatch/ Pat"), has_text("temporary copy of an instanced area"));
    CHECK_FALSE(get_node("@square").exit("hatch"));
}

}  // namespace worldtree::test
