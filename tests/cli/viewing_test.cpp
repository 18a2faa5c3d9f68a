#include <fmt/format.h>

#include <algorithm>

#include "cli/shell_fixture.hpp"

namespace worldtree::test {
namespace {

/// Returns the field at `pointer` of each record in `records`, which is in JSON Lines format.
StringList extract_column(std::string_view records, std::string_view pointer) {
    StringList fields;
    for (const std::string& record : split_lines(records)) {
        fields.push_back(get_json_value(record, pointer));
    }
    return fields;
}

}  // namespace

TEST_CASE("a record has every field, with null for absent values") {
    const ShowcaseFixture village;
    const Tree tree = village.load_world();

    CHECK(village.capture_output({"resolve", "village.db", "@sword", "--json"}) ==
          fmt::format(R"({{"uuid":"{}","address":":0:0:0:1:2:0","kind":"item","name":"iron sword",)"
                      R"("label":"sword","prototype":null,"parent":"{}","compartment":"held",)"
                      R"("tags":["weapon"],)"
                      R"("properties":{{"damage":8,"description":"Plain and sharp."}}}})"
                      "\n",
                      tree.at("@sword").uuid().text(), tree.at("@hero").uuid().text()));
    CHECK(get_json_value(village.capture_output({"resolve", "village.db", "@case", "--json"}),
                         "/properties/key/link") == tree.at("@brass-key").uuid().text());
}

TEST_CASE("resolve accepts every node reference format") {
    const ShowcaseFixture village;
    const Uuid gem = village.load_world().at("@gem").uuid();

    const std::string records =
        village.capture_output({"resolve", "village.db", "@gem", ":0:0:0:1:4:0", gem.text(),
                                gem.short_text(), "r:4:0", "--from", "@hero", "--json"});

    CHECK(extract_column(records, "/name") == StringList(5, "gem"));
    CHECK(village.capture_output({"resolve", "village.db", "@gem"}) ==
          ":0:0:0:1:4:0  gem  item @gem  " + gem.short_text() + '\n');
}

TEST_CASE("resolve --from also prints the relative address") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) { tree.at("@wolf").park(); });
    std::string line = village.capture_output({"resolve", "village.db", "@gem"});
    line.insert(line.size() - 1, "  r:4:0");
    const auto get_relative_address = [&](StringList arguments) {
        arguments.insert(arguments.begin(), {"resolve", "village.db", "--json"});
        return get_json_value(village.capture_output(arguments), "/relative_address");
    };

    CHECK(village.capture_output({"resolve", "village.db", "@gem", "--from", "@hero"}) == line);
    CHECK(get_relative_address({"@gem", "--from", "@hero"}) == "r:4:0");
    CHECK(get_relative_address({"@gem", "--from", "@table", "--as", "@hero"}) == "r:4:0");
    CHECK(get_relative_address({"@wolf", "--from", "@hero"}) == "null");
    CHECK(get_relative_address({"@hero", "--from", "@wolf"}) == "null");
    CHECK_FALSE(contains(village.capture_output({"resolve", "village.db", "@gem", "--json"}),
                         "relative_address"));
    village.check_failure(1, {"resolve", "village.db", "@gem", "--from", "@nobody"}, "@nobody");
}

TEST_CASE("a malformed address and an unknown node have distinct error messages") {
    const ShowcaseFixture village;

    village.check_failure(1, {"resolve", "village.db", ":0:xyz"}, "hex");
    village.check_failure(1, {"show", "village.db", "r:4"}, "relative");
    village.check_failure(1, {"show", "village.db", ":0:9"}, R"(node ":0:9" not found)");
    village.check_failure(1, {"tree", "village.db", "@attic"}, R"(node "@attic" not found)");
}

TEST_CASE("resolve accepts a BOM, CRLF and whitespace, and continues after an invalid line") {
    const ShowcaseFixture village;
    const ProcessResult result =
        village.run_program({"resolve", "village.db", "-", "--json"},
                            "\xEF\xBB\xBF@hero\r\n\r\n@nobody\r\n  @gem \t\r\n:x\n@wolf");

    CHECK(result.status == 1);
    CHECK(extract_column(result.standard_output, "/name") == StringList{"hero", "gem", "wolf"});
    REQUIRE(split_lines(result.standard_error).size() == 2);
    CHECK(contains(result.standard_error, R"(line 3: node "@nobody" not found)"));
    CHECK(contains(result.standard_error, "line 5: "));
}

TEST_CASE("show prints a node with its properties and children") {
    const ShowcaseFixture village;
    const std::string json = village.capture_output({"show", "village.db", "@table", "--json"});

    CHECK(get_json_value(json, "/name") == "table");
    CHECK(get_json_value(json, "/children/1/name") == "brass key");
    CHECK(get_json_value(json, "/children/1/address") == ":0:0:0:1:3:1");
    CHECK(get_json_value(village.capture_output({"show", "village.db", "@gem", "--json"}),
                         "/children") == "[]");

    const std::string text = village.capture_output({"show", "village.db", "@case"});
    CHECK(contains(text, "link to brass key  item @brass-key\n"));
    CHECK(contains(text, "Children\n  gem  item @gem  :0:0:0:1:4:0\n"));
}

TEST_CASE("tree draws a subtree down to a depth") {
    const ShowcaseFixture village;

    CHECK(village.capture_output({"tree", "village.db", ":0:0:1"}) ==
          "Forest  area @forest  :0:0:1\n"
          "└─ Glade  room @glade  :0:0:1:0\n"
          "   ├─ west  exit to Square  :0:0:1:0:0\n"
          "   └─ wolf  actor @wolf  :0:0:1:0:1\n");
    CHECK(village.capture_output({"tree", "village.db", "@village", "--depth", "0"}) ==
          "Village  area @village  :0:0:0  (holds 3)\n");
}

TEST_CASE("tree prints the world as one JSON document") {
    const ShowcaseFixture village;
    const std::string full_tree = village.capture_output({"tree", "village.db", "--json"});
    const std::string truncated_tree =
        village.capture_output({"tree", "village.db", "--json", "--depth", "2"});

    CHECK(get_json_value(full_tree, "/kind") == "root");
    CHECK(get_json_value(full_tree,
                         "/children/0/children/0/children/1/children/0/children/1/name") == "wolf");
    CHECK(get_json_value(truncated_tree, "/children/0/children/0/children") == "[]");
    CHECK(get_json_value(truncated_tree, "/children/0/children/0/omitted") == "2");
}

TEST_CASE("dump lists the root, then the world, then parked nodes") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) {
        tree.at("@sword").destroy();
        tree.at("@case").park();
    });
    const Tree tree = village.load_world();
    StringList addresses{":"};
    for (const Node node : tree.root().descendants()) {
        addresses.push_back(node.address().text());
    }
    addresses.insert(addresses.end(), 2, "null");

    const std::string dump = village.capture_output({"dump", "village.db"});

    CHECK(extract_column(dump, "/address") == addresses);
    CHECK(extract_column(dump, "/name").back() == "gem");
    const std::string full_dump = village.capture_output({"dump", "village.db", "--all"});
    CHECK(full_dump.starts_with(dump));
    CHECK(contains(full_dump.substr(dump.size()), "too heavy"));
}

TEST_CASE("a chain of depth 10,000 is printed completely") {
    const ShowcaseFixture village;
    std::string innermost_address;
    village.edit_world([&](Tree& tree) {
        Node box = tree.at("@fountain");
        for (int depth = 0; depth < 10'000; ++depth) {
            box = box.add<Container>("box");
        }
        innermost_address = box.address().text();
    });

    const std::string json = village.capture_output({"tree", "village.db", "@fountain", "--json"});

    CHECK(json.rfind('"' + innermost_address + '"') != std::string::npos);
    CHECK(json.size() - json.rfind('[') == 1 + 2 * 10'001 + 1);
}

TEST_CASE("terminal control sequences in a world's text are escaped") {
    const ShowcaseFixture village;
    const std::string escape_sequence = "\x1b[2J\nline";
    village.edit_world([&](Tree& tree) {
        tree.at("@gem").rename(escape_sequence);
        tree.at("@gem").set("description", escape_sequence);
        tree.at("@gem").set("keywords", Value::List{escape_sequence});
    });

    for (const StringList& command :
         std::vector<StringList>{{"show", "village.db", "@gem"},
                                 {"tree", "village.db"},
                                 {"dump", "village.db"},
                                 {"stat", "village.db", "@gem", "description"},
                                 {"why", "village.db", "@hero", "take", "@gem"},
                                 {"show", "village.db", escape_sequence}}) {
        const ProcessResult result = village.run_program(command);
        CAPTURE(result);
        CHECK(contains(result.standard_output + result.standard_error, "[2J\\nline"));
        CHECK_FALSE(contains(result.standard_output + result.standard_error, "\x1b"));
    }
}

TEST_CASE("find lists the matches of a rule") {
    const ShowcaseFixture village;
    const auto find_names = [&](const std::string& rule) {
        return extract_column(village.capture_output({"find", "village.db", rule, "--json"}),
                              "/name");
    };

    CHECK(find_names("kind = item and tag weapon and damage > 5") == StringList{"iron sword"});
    CHECK(find_names("price >= 20") == StringList{"gem", "gold coin"});
    CHECK(find_names("tag dragon").empty());
    village.check_failure(1, {"find", "village.db", "price >"}, "column");
}

TEST_CASE("backlinks lists the nodes that link to a node, in maps too") {
    const ShowcaseFixture village;
    const auto list_names = [&](const StringList& arguments) {
        return extract_column(village.capture_output(arguments), "/name");
    };
    const std::string uuid =
        extract_column(village.capture_output({"resolve", "village.db", "@hero", "--json"}),
                       "/uuid")
            .at(0);
    const std::string map = R"({"map":{"owner":{"link":")" + uuid + R"("}}})";
    CHECK_NOTHROW(village.capture_output({"set", "village.db", "@gem", "deed", map}));

    CHECK(village.capture_output({"show", "village.db", "@gem", "--json"}).find(map) !=
          std::string::npos);
    CHECK(list_names({"backlinks", "village.db", "@hero", "deed", "--json"}) == StringList{"gem"});
    CHECK(list_names({"backlinks", "village.db", "@hero", "--json"}) == StringList{"gem"});
    CHECK(list_names({"backlinks", "village.db", "@hero", "guild", "--json"}).empty());

    // The gem is visible through the glass case, and the wolf is in another room.
    CHECK_NOTHROW(village.capture_output({"set", "village.db", "@wolf", "prey", "@hero"}));
    CHECK(list_names({"backlinks", "village.db", "@hero", "--json"}).size() == 2);
    CHECK(list_names({"backlinks", "village.db", "@hero", "--as", "@hero", "--json"}) ==
          StringList{"gem"});
}

TEST_CASE("find follows links, tests lists and takes a UUID or an address") {
    const ShowcaseFixture village;
    std::string uuid;
    std::string address;
    village.edit_world([&](Tree& tree) {
        const Node guild = tree.at("@tavern").add<Item>("charter");
        const Node member = tree.at("@tavern").add<Actor>("mason");
        member.set("guild", guild.link());
        member.set("skills", Value::List{"carving", "lifting"});
        uuid = guild.uuid().text();
        address = guild.address().text();
    });

    for (const std::string& rule :
         StringList{"guild->name = charter", "skills contains carving", "name in (mason, nobody)",
                    "guild = " + uuid, "guild = " + address}) {
        INFO(rule);
        CHECK(extract_column(village.capture_output({"find", "village.db", rule, "--json"}),
                             "/name") == StringList{"mason"});
    }
    village.check_failure(1, {"find", "village.db", "skills = carving"}, "contains");
}

TEST_CASE("a viewer is shown only its scope, with addresses relative to itself") {
    const ShowcaseFixture village;

    const std::string tree_listing =
        village.capture_output({"tree", "village.db", "--as", "@hero"});
    CHECK(tree_listing.starts_with("Tavern  room @tavern  r\n"));
    CHECK(contains(tree_listing, "gem  item @gem  r:4:0\n"));
    CHECK(contains(tree_listing, "iron sword  item @sword (held)  c:0\n"));
    for (const char* out_of_scope_text : {"brass key", "iron key", "Cellar", "Square", ":0:0:0"}) {
        CHECK_FALSE(contains(tree_listing, out_of_scope_text));
    }

    const std::string room_record =
        village.capture_output({"show", "village.db", "r", "--as", "@hero", "--json"});
    CHECK(get_json_value(room_record, "/parent") == "null");
    CHECK(extract_column(village.capture_output(
                             {"find", "village.db", "price > 0", "--as", "@hero", "--json"}),
                         "/address") == StringList{"r:4:0"});
    CHECK(extract_column(village.capture_output(
                             {"find", "village.db", "kind = room", "--as", "@hero", "--json"}),
                         "/address") == StringList{"r"});
}

TEST_CASE("an exposed node in another room can be shown, and has no address") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) { tree.at("@hero").expose(tree.at("@wolf")); });

    const std::string record =
        village.capture_output({"show", "village.db", "@wolf", "--as", "@hero", "--json"});

    CHECK(get_json_value(record, "/name") == "wolf");
    CHECK(get_json_value(record, "/address") == "null");
    CHECK(get_json_value(record, "/parent") == "null");
}

TEST_CASE("a viewer gets the same error for an out-of-scope node as for a missing one") {
    const ShowcaseFixture village;
    const StringList command{"show", "village.db", "@iron-key", "--as", "@hero"};
    const ProcessResult out_of_scope_result = village.run_program(command);

    village.capture_output({"rm", "village.db", "@iron-key"});
    const ProcessResult missing_result = village.run_program(command);

    CHECK(out_of_scope_result.status == 1);
    CHECK(out_of_scope_result.standard_output.empty());
    CHECK(out_of_scope_result.standard_error == missing_result.standard_error);
}

TEST_CASE("why prints yes, or no with the reason") {
    const ShowcaseFixture village;
    CHECK(village.capture_output({"why", "village.db", "@hero", "take", "@tankard"}) == "yes\n");
    CHECK(village.capture_output({"why", "village.db", "@hero", "open", "@table", "drawer",
                                  "--json"}) == "{\"allowed\":true,\"reason\":null}\n");

    const ProcessResult denied_result =
        village.run_program({"why", "village.db", "@hero", "take", "@gem"});
    CHECK(denied_result.status == 1);
    CHECK(denied_result.standard_output.starts_with("no: "));
    CHECK(contains(denied_result.standard_output, "glass case"));
    CHECK(denied_result.standard_error.empty());

    const ProcessResult guarded_result =
        village.run_program({"why", "village.db", "@hero", "move", "@table", "--json"});
    CHECK(get_json_value(guarded_result.standard_output, "/allowed") == "false");
    CHECK(contains(get_json_value(guarded_result.standard_output, "/reason"), "weight"));
}

TEST_CASE("stat lists the base and each contribution") {
    const ShowcaseFixture village;
    const std::string json =
        village.capture_output({"stat", "village.db", "@hero", "stats/attack", "--json"});

    CHECK(get_json_value(json, "/value") == "15");
    CHECK(get_json_value(json, "/base") == "10");
    CHECK(get_json_value(json, "/steps/0/source") == "blade");
    CHECK(get_json_value(json, "/steps/0/carrier") ==
          village.load_world().at("@sword").uuid().text());
    CHECK(village.capture_output({"stat", "village.db", "@hero", "stats/attack"}) ==
          "stats/attack of hero is 15\n"
          "  base  10  as stored\n"
          "  inc   5   \"blade\" on iron sword  item @sword\n");
    village.check_failure(1, {"stat", "village.db", "@hero", "stats/atack"}, "has no stat");
}

TEST_CASE("stat lists skipped modifiers and limits") {
    const ShowcaseFixture village;
    village.edit_world([](Tree& tree) {
        tree.at("@sword").move_to(tree.at("@hero"));
        tree.at("@hero").set_modifiers(
            "rage", {{.stat = "stats/attack", .op = Op::mul, .value = 3, .limits = {.max = 25}}});
    });

    const std::string text =
        village.capture_output({"stat", "village.db", "@hero", "stats/attack"});

    CHECK(text.starts_with("stats/attack of hero is 25\n"));
    CHECK(contains(text, "  max   25  \"rage\""));
    CHECK(contains(text, "@sword  skipped: "));
}

}  // namespace worldtree::test
