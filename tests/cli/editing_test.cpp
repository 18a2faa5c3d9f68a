#include "cli/shell_fixture.hpp"

namespace worldtree::test {

TEST_CASE("add saves a node and prints its record") {
    const ShowcaseFixture village;
    const std::string record =
        village.capture_output({"add", "village.db", "@table", "item", "wax candle", "--in", "on",
                                "--label", "candle", "--json"});

    const Tree tree = village.load_world();
    const Node candle = tree.at("@candle");
    CHECK(candle.name() == "wax candle");
    CHECK(candle.parent() == tree.at("@table"));
    CHECK(candle.compartment() == "on");
    CHECK(record == village.capture_output({"resolve", "village.db", "@candle", "--json"}));
}

TEST_CASE("a node name may look like a command or a number") {
    const ShowcaseFixture village;

    for (const std::string name : {"tree", "add", "-5", "[a,b]"}) {
        CHECK(get_json_value(
                  village.capture_output({"add", "village.db", "@hero", "item", name, "--json"}),
                  "/name") == name);
    }
    CHECK(get_json_value(village.capture_output(
                             {"add", "--json", "village.db", "@hero", "item", "--", "--odd"}),
                         "/name") == "--odd");
}

TEST_CASE("add creates an instance of a prototype, with its contents") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) {
        const Prototype purse = tree.define_prototype("purse", Kind::container);
        purse.set("capacity", 5);
        purse.set_contents({{.prototype = tree.define_prototype("penny"), .count = 2}});
    });

    const std::string record = village.capture_output(
        {"add", "village.db", "@hero", "container", "red purse", "--prototype", "purse", "--json"});

    CHECK(get_json_value(record, "/name") == "red purse");
    CHECK(get_json_value(record, "/prototype") == "purse");
    CHECK(get_json_value(record, "/properties/capacity") == "5");
    CHECK(village.load_world().at(get_json_value(record, "/uuid")).child_count() == 2);
    village.check_failure(1, {"add", "village.db", "@hero", "item", "x", "--prototype", "purse"},
                          "has kind container, expected item");
    village.check_failure(1, {"add", "village.db", "@hero", "item", "x", "--prototype", "pruse"},
                          R"(prototype "pruse" not found)");
}

TEST_CASE("a rejected edit changes no file") {
    const ShowcaseFixture village;

    village.check_failure(2, {"add", "village.db", "@hero", "thing", "x"},
                          "KIND must be realm, world");
    village.check_failure(1, {"add", "village.db", "@hero", "room", "Attic"}, "room");
    village.check_failure(1, {"add", "village.db", "@hero", "item", "x", "--label", "gem"}, "@gem");
    village.check_failure(1, {"mv", "village.db", "@lamp", "@village"}, "area");
    village.check_failure(1, {"mv", "village.db", "@hero", "@backpack"}, "itself");
    village.check_failure(1, {"mv", "village.db", "@lamp", "@attic"}, R"(node "@attic" not found)");
    village.check_failure(1, {"rm", "village.db", ":"}, "root");
    village.check_failure(1, {"rm", "village.db", ":0:xyz"}, ":0:xyz");
    village.check_failure(1, {"set", "village.db", "@chest", "key", "@nokey"}, "@nokey");
    village.check_failure(1, {"set", "village.db", "@chest", "key", "null"}, "null");
}

TEST_CASE("mv changes a node's address and preserves its UUID") {
    const ShowcaseFixture village;
    const Uuid lamp = village.load_world().at("@lamp").uuid();

    const std::string record =
        village.capture_output({"mv", "village.db", "@lamp", "@fountain", "--in", "on", "--json"});

    CHECK(get_json_value(record, "/address") == ":0:0:0:0:2:0");
    CHECK(get_json_value(record, "/compartment") == "on");
    CHECK(village.load_world().at(":0:0:0:0:2:0").uuid() == lamp);
}

TEST_CASE("rm destroys a subtree and prints its root's record") {
    const ShowcaseFixture village;
    const std::string original_record =
        village.capture_output({"resolve", "village.db", "@backpack", "--json"});

    CHECK(village.capture_output({"rm", "village.db", "@backpack", "--json"}) == original_record);
    CHECK(village.load_world().size() == 30);
}

TEST_CASE("set parses its value as JSON, a link or else text") {
    const ShowcaseFixture village;
    const auto set_and_read_value = [&](const std::string& argument) {
        village.capture_output({"set", "village.db", "@gem", "a/b", argument});
        return village.load_world().at("@gem").get("a/b").value();
    };

    CHECK(set_and_read_value("12").is_integer());
    CHECK(set_and_read_value("-5") == Value(-5));
    CHECK(set_and_read_value("-2.5") == Value(-2.5));
    CHECK(set_and_read_value("true") == Value(true));
    CHECK(set_and_read_value(R"([1, "a,b"])") == Value(Value::List{1, "a,b"}));
    CHECK(set_and_read_value("@hero") == Value(village.load_world().at("@hero").link()));
    CHECK(set_and_read_value(R"("@hero")") == Value("@hero"));
    CHECK(set_and_read_value(R"("12")") == Value("12"));
    CHECK(set_and_read_value("12 carats") == Value("12 carats"));
    CHECK(set_and_read_value("") == Value(""));
}

TEST_CASE("an edit prints a confirmation") {
    const ShowcaseFixture village;

    CHECK(village.capture_output({"set", "village.db", "@gem", "cut", "oval"})
              .starts_with(R"(Set cut to "oval" on :0:0:0:1:4:0  gem)"));
    CHECK(village.capture_output({"rm", "village.db", "@gem"})
              .starts_with("Destroyed :0:0:0:1:4:0  gem"));
}

TEST_CASE("a viewer changes only reachable nodes, subject to guards") {
    const ShowcaseFixture village;

    village.check_failure(1, {"mv", "village.db", "@gem", "@hero", "--as", "@hero"}, "closed");
    village.check_failure(1, {"rm", "village.db", "@gem", "--as", "@hero"}, "closed");
    village.check_failure(1, {"mv", "village.db", "@table", "@hero", "--as", "@hero"}, "too heavy");
    village.check_failure(1, {"set", "village.db", "@case", "locked", "false", "--as", "@hero"},
                          "no control");
    village.check_failure(1, {"mv", "village.db", "@lamp", "@cellar", "--as", "@hero"},
                          "not found");
    village.check_failure(1, {"set", "village.db", "@lamp", "x", "@wolf", "--as", "@hero"},
                          "not found");

    const std::string record = village.capture_output(
        {"mv", "village.db", "@tankard", "@hero", "--as", "@hero", "--json"});
    CHECK(get_json_value(record, "/address") == "c:4");
}

TEST_CASE(
    "a change that makes a node invisible to the viewer is saved, and its record is redacted") {
    const ShowcaseFixture village;
    village.capture_output({"mv", "village.db", "@hero", "@cellar"});

    village.capture_output({"mv", "village.db", "@lamp", "@cellar", "--as", "@hero"});
    const std::string record = village.capture_output(
        {"set", "village.db", "@lamp", "light", "false", "--as", "@hero", "--json"});

    CHECK(get_json_value(record, "/name") == "lamp");
    CHECK(get_json_value(record, "/address") == "null");
    CHECK(get_json_value(record, "/properties") == "{}");
    CHECK_FALSE(village.load_world().at("@lamp").flag("light"));
}

}  // namespace worldtree::test
