// The standard actions in an imported world.

#include "game/verbs/verb_fixture.hpp"
#include "worldtree/circle.hpp"

namespace worldtree::test {

// A single test, because the import takes longer than all the checks.
TEST_CASE_METHOD(VerbFixture, "the standard verbs work in Midgaard") {
    const auto directory = get_environment_directory("WORLDTREE_CIRCLE_WORLD");
    if (!directory) {
        skip_test("WORLDTREE_CIRCLE_WORLD is not set");
        return;
    }
    import_circle(tree, *directory);
    const auto check_output = [&](std::string_view line, std::string_view expected) {
        const std::string output = run_line(line);
        INFO("> " << line << '\n' << output);
        CHECK(output.find(expected) != std::string::npos);
    };
    const auto spawn_in_inventory = [&](std::string_view prototype_name) {
        return ann.spawn(tree.find_prototype(prototype_name).value());
    };

    ann.move_to(tree.at("@room-3001"));
    check_output("look", "Exits: north, east, south, west, down");
    check_output("look paintings", "The paintings are numerous");
    check_output("look west", "You see the Reading Room.");
    check_output("s", "A large fountain carved from blue-streaked marble");
    check_output("get fountain", "The large fountain is fixed in place.");
    check_output("drink fountain", "You drink from the large fountain.");
    check_output("look in fountain", "There is clear water in the large fountain.");

    ann.move_to(tree.at("@room-3111"));
    check_output("w", "is locked.");
    spawn_in_inventory("object-3105");
    check_output("w", "with the iron key)");
    CHECK(ann.parent() == tree.at("@room-3110"));
    spawn_in_inventory("object-3107");
    check_output("open desk", "You open the desk, revealing a brass key.");
    check_output("get key desk", "You take the brass key from the desk.");
    check_output("unlock safe", "You unlock the safe with the brass key.");
    check_output("open safe. get all safe", "from the safe.");

    ann.set("stats/ac", 100);
    const Node plate = spawn_in_inventory("object-3040");
    check_output("wear plate", "You put on the breast plate.");
    CHECK(plate.compartment() == "worn.body");
    check_output("stats",
                 "ac  " + std::to_string(100 - 3 * plate.integer("protection")) + " (100)");
    check_output("remove plate. stats", "ac  100\n");
    const Node torch = spawn_in_inventory("object-3030");
    check_output("hold torch", "You hold the torch.");
    CHECK(torch.compartment() == "held.light");
    spawn_in_inventory("object-3010");
    check_output("eat bread", "You eat the");
}

}  // namespace worldtree::test
