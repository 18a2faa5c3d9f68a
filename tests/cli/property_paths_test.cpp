// `get`, `set` and `unset` interpret property paths in the same way as the builder commands.

#include "cli/shell_fixture.hpp"

namespace worldtree::test {

TEST_CASE("set renames, labels and tags a node") {
    const ShowcaseFixture village;
    village.capture_output({"set", "village.db", "@lamp", "name", "torch"});
    village.capture_output({"set", "village.db", "@lamp", "tags/cursed", "true"});
    village.capture_output({"set", "village.db", "@lamp", "label", "1900"});

    const Tree world = village.load_world();
    const Node lamp = world.at("@1900");
    CHECK(lamp.name() == "torch");
    CHECK(lamp.has_tag("cursed"));
    CHECK_FALSE(lamp.has("name"));
    CHECK_FALSE(lamp.has("tags/cursed"));
}

TEST_CASE("set rejects a value that the engine would ignore") {
    const ShowcaseFixture village;
    village.check_failure(1, {"set", "village.db", "@chest", "closed", "yes"}, "true, false");
    village.check_failure(1, {"set", "village.db", "@chest", "fixed", "yes"}, "true, false");
    village.check_failure(1, {"set", "village.db", "@chest", "tags", "old"}, "tags/TAG");
    village.check_failure(1, {"set", "village.db", "@chest", "script", "x = 1"}, "not a property");
    village.check_failure(1, {"set", "village.db", ":", "start", "cellar"}, "a link to a room");
    village.check_failure(1, {"set", "village.db", "@lamp", "label", "x", "--as", "@hero"},
                          "restricted");
}

TEST_CASE("get prints a property, the name, the label or a tag") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) { tree.at("@sword").set("motto", "12\x1b"); });
    const auto files_before = village.read_files();

    CHECK(village.capture_output({"get", "village.db", "@hero", "stats/attack"}) == "10\n");
    CHECK(village.capture_output({"get", "village.db", "@sword", "name"}) == "iron sword\n");
    CHECK(village.capture_output({"get", "village.db", "@sword", "label"}) == "sword\n");
    CHECK(village.capture_output({"get", "village.db", "@sword", "tags/weapon"}) == "true\n");
    CHECK(village.capture_output({"get", "village.db", "@sword", "motto"}) == "12\\x1b\n");
    CHECK(village.capture_output({"get", "village.db", "r:4:0", "label", "--from", "@hero",
                                  "--json"}) == "{\"value\":\"gem\"}\n");
    CHECK(village.read_files() == files_before);
}

TEST_CASE("get prints numbers, lists, maps and links as set reads them") {
    const ShowcaseFixture village;
    const std::string link = R"({"link":")" + village.load_world().at("@gem").uuid().text() + "\"}";

    for (const std::string& json : StringList{"3.0", R"([1,"a"])", R"({"map":{"oil":2}})", link}) {
        village.capture_output({"set", "village.db", "@lamp", "note", json});
        CHECK(village.capture_output({"get", "village.db", "@lamp", "note"}) == json + '\n');
        CHECK(village.capture_output({"get", "village.db", "@lamp", "note", "--json"}) ==
              "{\"value\":" + json + "}\n");
    }
}

TEST_CASE("unset removes a property, an inherited value, a tag or the label") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) {
        const Prototype coin = tree.define_prototype("test-coin");
        coin.set("worth", 5);
        tree.at("@hero").spawn(coin).set_label("test-coin");
    });

    CHECK(village.capture_output({"unset", "village.db", "@hero", "stats/attack"})
              .starts_with("Unset stats/attack on :0"));
    CHECK(village.capture_output({"get", "village.db", "@test-coin", "worth"}) == "5\n");
    village.capture_output({"unset", "village.db", "@test-coin", "worth"});
    village.capture_output({"unset", "village.db", "@sword", "tags/weapon"});
    const std::string json =
        village.capture_output({"unset", "village.db", "@sword", "label", "--json"});

    CHECK(get_json_value(json, "/label") == "null");
    const Tree world = village.load_world();
    CHECK_FALSE(world.at("@hero").has("stats/attack"));
    CHECK_FALSE(world.at("@test-coin").has("worth"));
    CHECK_FALSE(world.at(get_json_value(json, "/uuid")).has_tag("weapon"));
    CHECK_FALSE(world.find("@sword"));
}

TEST_CASE("get and unset reject wrong input") {
    const ShowcaseFixture village;
    for (const char* command : {"get", "unset"}) {
        village.check_failure(1, {command, "village.db", "@lamp", "wieght", "--json"},
                              R"(node "@lamp" has no value at PATH "wieght")");
        village.check_failure(1, {command, "village.db", "@lamp", "tags/cursed"}, "tags/cursed");
        village.check_failure(1, {command, "village.db", "@lamp", "a//b"}, "a//b");
        village.check_failure(1, {command, "village.db", "@lamp", "script"}, "not a property");
        village.check_failure(1, {command, "village.db", "@nobody", "name"}, "not found");
        village.check_failure(2, {command, "village.db", "@lamp"}, "PATH is required");
    }
    village.check_failure(1, {"unset", "village.db", "@lamp", "name"}, "must not be empty");
}

TEST_CASE("get and unset obey the viewer's scope and guards") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) {
        for (const char* label : {"@sword", "@gem"}) {
            tree.at(label).set("note", 1);
        }
        tree.at("@sword").set("secret", 2);
        tree.at("@sword").set_guard("hide", {.action = "read", .path = "secret", .rule = "false"});
    });

    CHECK(village.capture_output({"get", "village.db", "@gem", "note", "--as", "@hero"}) == "1\n");
    village.check_failure(1, {"get", "village.db", "@sword", "secret", "--as", "@hero"}, "secret");
    village.check_failure(1, {"get", "village.db", "@cellar", "name", "--as", "@hero"},
                          "not found");
    village.check_failure(1, {"unset", "village.db", "@gem", "note", "--as", "@hero"}, "closed");
    village.check_failure(1, {"unset", "village.db", "@sword", "label", "--as", "@hero"},
                          "restricted");
    village.capture_output({"unset", "village.db", "@sword", "note", "--as", "@hero"});
    CHECK_FALSE(village.load_world().at("@sword").has("note"));
}

TEST_CASE("route names the guard that blocks the actor") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) {
        tree.at("@square").set_guard(
            "curfew", {.action = "enter", .rule = "false", .message = "Not after dark."});
    });
    village.check_failure(1, {"route", "village.db", "@hero", "@square"}, "Not after dark.");
    CHECK(contains(
        village.capture_output({"route", "village.db", "@hero", "@square", "--ignore-doors"}),
        "1 step"));
}

}  // namespace worldtree::test
