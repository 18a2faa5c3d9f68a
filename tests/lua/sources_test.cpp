// Scripts in world files: building, errors, export, updating and reloading.

#include "lua/script_fixture.hpp"
#include "worldtree/world_files.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

std::string get_build_error(std::string_view yaml) {
    const TemporaryDirectory directory;
    return capture_outcome(
               [&] { static_cast<void>(build_world(directory.write_file("world.yaml", yaml))); })
        .message;
}

Script clear_location(Script script) {
    script.file.clear();
    script.first_line = 1;
    return script;
}

}  // namespace

TEST_CASE("a script file is read identically with any line endings or byte order mark") {
    const std::string_view file_contents =
        GENERATE(as<std::string_view>(), "-- one\nprint(2)\n", "\xEF\xBB\xBF-- one\r\nprint(2)\r\n",
                 "-- one\rprint(2)\r");
    const TemporaryDirectory directory;
    directory.write_file("areas/hall.yaml",
                         "rooms: {hall: {script: ../lua/hall.lua, trusted: true}}");
    directory.write_file("lua/hall.lua", file_contents);
    CHECK(script_of(build_world(directory.get_path()).tree.at("@hall")) ==
          Script{.text = "-- one\nprint(2)\n", .file = "lua/hall.lua", .trusted = true});
}

TEST_CASE("errors in the keys of a script report their location") {
    CHECK(get_build_error("rooms: {a: }\nscript: lost.lua") ==
          SubstringMatcher{"world.yaml:2:9: cannot read"});
    CHECK(get_build_error("rooms: {a: }\nscript: [x]") ==
          SubstringMatcher{"2:9: \"script\" must be text"});
    CHECK(get_build_error("rooms: {a: }\ntrusted: true") ==
          SubstringMatcher{"2:1: \"trusted\" requires \"script\""});
    CHECK(get_build_error("script: x = 1\ntrusted: yes") ==
          SubstringMatcher{"2:10: \"trusted\" must be true"});
    CHECK(get_build_error("script: x = 1\nscript_exposes: {\"@a\": all}") ==
          SubstringMatcher{"must be one of sight, reach, control"});

    const TemporaryDirectory directory;
    const BuiltWorld built_world = build_world(directory.write_file(
        "w.yaml", "rooms: {gate: }\nscript: x = 1\nscript_exposes: {\"@gat\": sight}"));
    REQUIRE(built_world.warnings.size() == 1);
    CHECK(built_world.warnings.front().text == SubstringMatcher{"did you mean \"@gate\"?"});

    directory.write_file("w.yaml", "script: old.lua");
    directory.write_file("old.lua", "print('caf\xE9')");
    CHECK_THROWS_CODE(build_world(directory.get_path()), syntax, "save it as plain UTF-8 text");
}

TEST_CASE("a script that does not compile is reported once, with the lines of its file") {
    Tree tree = [] {
        const TemporaryDirectory directory;
        return build_world(directory.write_file("world.yaml", R"(contents:
          - item: coin
            count: 3
            script: |
              function after.take()
                if true then
              end
          - {item: cup, script: x = = 1})"))
            .tree;
    }();
    const std::vector<Warning> warnings = check_scripts(tree);
    REQUIRE(warnings.size() == 2);
    CHECK(warnings[0].message ==
          "world.yaml:8: 'end' expected (to close 'function' at line 5) near <eof>");
    CHECK(warnings[1].message == "world.yaml:8: unexpected symbol near '='");
    CHECK(tree.find(warnings[1].subject)->name() == "cup");
}

TEST_CASE("an invalid script fails only the actions that it might hook") {
    ScriptFixture fixture(R"(
        rooms:
          hall: {north: "@yard", contents: [{item: cup, script: x = = 1}]}
          yard:)");
    CHECK(fixture.load_errors.size() == 1);
    CHECK(fixture.run_command("take cup") == fixture.load_errors.front());
    CHECK(fixture.game.run(fixture.hero, "north") == worldtree::Outcome::done);
}

TEST_CASE("scripts survive export and build, with their rights") {
    const std::string text =
        GENERATE(as<std::string>(), "print(1)", "  -- indented\n\n\tx = '@a' \n\n", "@@", "true",
                 "--[[\r\n]]");
    ScriptFixture fixture("rooms: {hall: , yard: }\nprototypes: {coin: }");
    const Script script{.text = text, .trusted = true, .exposes = {{"yard", Access::reach}}};
    set_script(fixture.tree, fixture.tree.root(), script);
    set_script(fixture.tree, fixture.tree.find_prototype("coin").value(), script);
    set_script(fixture.tree, fixture.get_node("@hall"),
               {.text = text, .author = fixture.hero.link()});
    set_script(fixture.tree, fixture.get_node("@yard"), {.text = "-- see x.lua", .author = Link{}});

    export_world(fixture.tree, fixture.directory / "out");
    const Tree rebuilt_tree = build_world(fixture.directory / "out").tree;
    CHECK(clear_location(script_of(rebuilt_tree.root()).value()) == script);
    CHECK(clear_location(script_of(rebuilt_tree.find_prototype("coin").value()).value()) == script);
    CHECK(script_of(rebuilt_tree.at("@hall"))->author == rebuilt_tree.at("@hero").link());
    CHECK(clear_location(script_of(rebuilt_tree.at("@yard")).value()) ==
          Script{.text = "-- see x.lua\n", .author = Link{}});
}

TEST_CASE("an update reloads scripts in the running game, and keeps their state") {
    const auto make_source = [](const std::string& verb) {
        return "rooms: {hall: }\nscript: |\n  verb{name = '" + verb + "', grammar = '" + verb +
               "', perform = function()\n    self.uses = (self.uses or 0) + 1\n"
               "    assert(self.uses < 3, 'worn out')\n  end}\n";
    };
    ScriptFixture fixture(make_source("hop"));
    const auto update_and_reload = [&](const std::string& yaml) {
        const UpdateReport report =
            update_world(fixture.tree, fixture.directory.write_file("world.yaml", yaml));
        CHECK(fixture.scripts.load() == Lines{});
        return report.steps.size();
    };
    fixture.run_command("hop");
    CHECK(update_and_reload(make_source("skip")) == 1);
    CHECK_FALSE(fixture.game.find_verb("hop"));
    fixture.run_command("skip");
    CHECK(fixture.run_command("skip") == "world.yaml:5: worn out");

    CHECK(update_and_reload("# Moved down.\n" + make_source("skip")) == 0);
    CHECK(fixture.run_command("skip") == "world.yaml:6: worn out");

    CHECK(update_and_reload("rooms: {hall: }") == 1);
    CHECK_FALSE(script_of(fixture.tree.root()));
    CHECK_FALSE(fixture.game.find_verb("skip"));
}

TEST_CASE("an update never applies the source's trusted flag to a script installed at run time") {
    ScriptFixture fixture("rooms: {hall: {script: x = 1}}");
    const Script builder_script{.text = "x = 2", .author = fixture.hero.link()};
    fixture.scripts.install(fixture.get_node("@hall"), builder_script);
    const auto source_path =
        fixture.directory.write_file("world.yaml", "rooms: {hall: {script: x = 1, trusted: true}}");
    CHECK(update_world(fixture.tree, source_path).count(UpdateStep::Type::conflict) == 1);
    CHECK(script_of(fixture.get_node("@hall")) == builder_script);

    update_world(fixture.tree, source_path, {.prefer = Prefer::source});
    CHECK(script_of(fixture.get_node("@hall")) ==
          Script{.text = "x = 1", .file = "world.yaml", .trusted = true});
}

TEST_CASE("the manual's examples of declarations load") {
    const std::string manual = read_file(WORLDTREE_SOURCE_DIR "/docs/lua.md");
    const std::string_view opening_fence = "```lua\n";
    int example_count = 0;
    for (std::size_t offset = 0; (offset = manual.find(opening_fence, offset)) != std::string::npos;
         ++example_count) {
        offset += opening_fence.size();
        const std::string code = manual.substr(offset, manual.find("```", offset) - offset);
        CAPTURE(code);
        ScriptFixture fixture;
        CHECK_NOTHROW(fixture.scripts.install(fixture.hero, {.text = code}));
    }
    CHECK(example_count > 0);
}
