// Actions and messages that scripts start, and the diagnostics for declarations with no effect.

#include <fmt/format.h>

#include "lua/script_fixture.hpp"
#include "worldtree/world_files.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

constexpr std::string_view manor_source = R"(
    rooms:
      hall:
        north: "@yard"
        exits: {hatch: "@yard"}
        contents:
          - {actor: Hero, label: hero}
          - {actor: dog, label: dog}
          - {item: bone, label: bone}
          - item: mirror
            script_exposes: {"@yard": sight}
            script: |
              function instead.examine(action)
                action:tell("You see [a things] in [the room].",
                            {room = find("@yard"), things = {find("@well")}})
              end
              function instead.push(action) action:tell("It shows [a far].", {far = self.far}) end
              function instead.pull(action) action:perform("go", "north") end
      yard: {name: yard, contents: [{item: well, label: well}]}
      vault: {contents: [{item: crown, label: crown}]})";

}  // namespace

TEST_CASE("perform takes a direction or an exit's name as text") {
    const std::string exit_name = GENERATE(as<std::string>(), "north", "n", "North", "hatch");
    ScriptFixture fixture(manor_source);
    CHECK(fixture.run_script_as(
              "@dog", fmt::format("print(self:perform('go', '{}'))", exit_name)) == "true");
    CHECK(fixture.get_node("@dog").parent() == fixture.get_node("@yard"));
}

TEST_CASE("perform takes an object's name, and returns false for a name with no match") {
    ScriptFixture fixture(manor_source);
    CHECK(fixture.run_script_as("@dog",
                                "print(self:perform('take', 'bone'), self:perform('go', 'west'), "
                                "self:perform('take', 'crown'))") == "true\tfalse\tfalse");
    CHECK(fixture.get_node("@bone").parent() == fixture.get_node("@dog"));
    fixture.run_command("pull mirror");
    CHECK(fixture.hero.parent() == fixture.get_node("@yard"));
}

TEST_CASE("a message names the remote nodes in its script's scope, and no others") {
    ScriptFixture fixture(manor_source);
    CHECK(fixture.run_command("examine mirror") == "You see a well in the yard.");
    CHECK_FALSE(fixture.get_node("@well").as(fixture.hero).exists());

    fixture.get_node("@hall").child_named("mirror")->set("far", fixture.get_node("@crown").link());
    CHECK(fixture.run_command("push mirror") == "It shows something.");

    fixture.run_script({.text = "find('@hero'):tell('[The self] gurgles.')", .trusted = true},
                       fixture.get_node("@well"));
    CHECK(fixture.game.take_output().messages.at(0).text == "The well gurgles.");
}

TEST_CASE("a loop can destroy a query's matches when they nest") {
    ScriptFixture fixture(
        "rooms: {hall: {contents: [{container: box, contents: [{container: tin}]}]}}");
    CHECK(fixture.run_script(
              "for _, n in ipairs(self:query('kind = container')) do n:destroy() end") == "");
    CHECK(fixture.tree.count(Kind::container) == 0);
}

TEST_CASE("every declaration without effect is reported at its line") {
    const TemporaryDirectory directory;
    Tree tree = build_world(directory.write_file("world.yaml", R"(contents:
          - item: cup
            script: |
              function before.take() end
              function before.shout() end
              function instead.dance()
              end
              understand("undo", "rewind")
              understand("dorp", "ditch [thing]")
              function before.tkae() end
              after.doing["repeat"] = function()
              end
              function after.score() end)"))
                    .tree;
    Lines messages;
    for (const Warning& warning : check_scripts(tree)) {
        messages.push_back(warning.message);
    }
    CHECK(
        messages ==
        Lines{
            R"(world.yaml:6: instead.dance will never run, since the verb "dance" is unknown)",
            R"(world.yaml:9: unknown verb "dorp")",
            R"(world.yaml:10: before.tkae will never run, since the verb "tkae" is unknown)",
            R"(world.yaml:11: after.doing.repeat will never run, since the verb "repeat" is unknown)",
            (R"(world.yaml:13: after.score will never run, since the verb "score" is not an )"
             "in-world verb and has no hooks")});
}

TEST_CASE("assignment in Lua follows the shared rules for properties") {
    ScriptFixture fixture(R"(
        rooms:
          hall:
            north: {to: "@yard", label: door, closed: false}
            contents: [{item: lamp, label: lamp, properties: {switched_on: true, lit: 1}}]
          yard:)");
    CHECK(fixture.run_script(R"(
        local door, lamp = find("@door"), find("@lamp")
        door.locked = true
        lamp["tags/cursed"] = true
        lamp.switched_on = false
        lamp:set("name", "a property")
        print(door.closed, door.twin.locked, lamp:has_tag("cursed"), lamp:stat("light", 0))
        print(lamp.name, lamp:get("name")))") == "true\ttrue\ttrue\t0\nlamp\ta property");
    CHECK(fixture.run_script("find('@door').destination = 'yard'") ==
          SubstringMatcher{"destination"});
    CHECK(fixture.get_node("@door").follow("destination") == fixture.get_node("@yard"));
}
