#include "cli/shell_fixture.hpp"

using namespace worldtree::test;

namespace {

/// A shell in which `inn.db` has been built from `inn.yaml`.
struct BuildCommandFixture : ShellFixture {
    BuildCommandFixture() {
        write_source("Smoky.", "[{actor: hero, label: hero}, {item: mug, label: mug}]");
        capture_output({"build", "inn.yaml", "inn.db"});
    }

    void write_source(const std::string& description, const std::string& contents) const {
        get_directory().write_file("inn.yaml", "rooms:\n  bar:\n    description: " + description +
                                                   "\n    contents: " + contents + "\n");
    }

    [[nodiscard]] std::string get_node_field(const std::string& node,
                                             std::string_view pointer) const {
        return get_json_value(capture_output({"show", "inn.db", node, "--json"}), pointer);
    }
};

}  // namespace

TEST_CASE("build replaces a file only with --force, and only from a source without errors") {
    const BuildCommandFixture fixture;
    fixture.check_failure(1, {"build", "inn.yaml", "inn.db"}, "--force");
    CHECK(
        get_json_value(fixture.capture_output({"build", "inn.yaml", "inn.db", "--force", "--json"}),
                       "/nodes") == "6");

    fixture.write_source("[Smoky]", "[{itme: mug}]");
    for (const std::string mode : {"--force", "--update"}) {
        fixture.check_failure(
            1, {"build", "inn.yaml", "inn.db", mode},
            "inn.yaml:3:18: \"description\" must be text, got a list\ninn.yaml:4:");
    }
    fixture.check_failure(1, {"build", "inn.yaml", "new.db"}, "new.db was not written");
}

TEST_CASE("build rejects conflicting options") {
    const BuildCommandFixture fixture;
    fixture.check_failure(2, {"build", "inn.yaml", "inn.db", "--dry-run"}, "--update");
    fixture.check_failure(2, {"build", "inn.yaml", "inn.db", "--update", "--force"}, "--update");
    fixture.check_failure(2, {"build", "inn.yaml", "inn.db", "--update", "--prefer", "me"},
                          "source or");
    fixture.check_failure(2, {"build", "inn.yaml", "inn.yaml", "--force"}, "the same file");
    fixture.check_failure(1, {"build", "inn.yaml", "none.db", "--update"}, "none.db");
}

TEST_CASE("build --update merges edits into a saved game") {
    const BuildCommandFixture fixture;
    const std::string bar_uuid = fixture.get_node_field("@bar", "/uuid");
    fixture.capture_output({"mv", "inn.db", "@mug", "@hero"});
    fixture.write_source("Aired.", "[{actor: hero, label: hero}]");

    const auto initial_files = fixture.read_files();
    const std::string plan =
        fixture.capture_output({"build", "inn.yaml", "inn.db", "--update", "--dry-run", "--json"});
    CHECK(get_json_value(plan, "/changed") == "1");
    CHECK(get_json_value(plan, "/steps/1/type") == "conflict");
    CHECK(fixture.read_files() == initial_files);

    CHECK(split_lines(fixture.capture_output({"build", "inn.yaml", "inn.db", "--update"})) ==
          StringList{
              R"(change    room "bar" (@bar): property "description": "Aired.")",
              R"(conflict  item "mug" (@mug): removed from the source, but actor "hero" (@hero) )"
              "contains it",
              "0 additions, 1 change, 0 removals, 1 conflict"});
    CHECK(fixture.get_node_field("@bar", "/uuid") == bar_uuid);
    CHECK(fixture.get_node_field("@bar", "/properties/description") == "Aired.");
    CHECK(fixture.get_node_field("@hero", "/children/0/name") == "mug");
}

TEST_CASE("export writes a valid source, and requires --force for a non-empty directory") {
    const BuildCommandFixture fixture;
    CHECK(get_json_value(fixture.capture_output({"export", "inn.db", "all", "--json"}),
                         "/files/0") == "all/world.yaml");
    fixture.capture_output({"build", "all", "copy.db"});
    CHECK(fixture.capture_output({"tree", "copy.db"}) ==
          fixture.capture_output({"tree", "inn.db"}));

    fixture.check_failure(1, {"export", "inn.db", "all"}, "--force");
    fixture.check_failure(1, {"export", "inn.db", "inn.yaml", "--force"}, "inn.yaml");
    fixture.check_failure(1, {"export", "inn.db", "part", "--node", "@nobody"}, "@nobody");
    CHECK(fixture.capture_output({"export", "inn.db", "part", "--node", "@bar"}) ==
          "Wrote 3 nodes and 0 prototypes to 1 file in part\n");
}
