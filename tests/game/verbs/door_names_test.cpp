// Doors that are found by the name of their other side, or by a keyword while hidden.

#include "game/verbs/verb_fixture.hpp"
#include "worldtree/circle.hpp"

namespace worldtree::test {
namespace {

/// A closed, hidden door to the north, with the keyword "bookcase".
struct HiddenDoorFixture : VerbFixture {
    HiddenDoorFixture() {
        door.set("keywords", Value::List{"bookcase"});
        door.set("hidden", true);
        door.set("closed", true);
        door.add_tag("guessable");
    }

    Exit door = room.connect("north", area.add<Room>("Vault"));
};

}  // namespace

TEST_CASE_METHOD(VerbFixture, "an unnamed side of a door is matched by the name of its twin") {
    const Exit twin_exit = area.add<Room>("Yard").connect("north", room, "south");
    twin_exit.set("door", "oak door");
    twin_exit.set("closed", false);
    twin_exit.twin().value().set("closed", false);

    CHECK(run_line("close oak door") == "You close the door.\n");
    CHECK(twin_exit.flag("closed"));
}

TEST_CASE_METHOD(HiddenDoorFixture, "door verbs find a guessable door by its keyword") {
    door.set("key", add_item(ann, "iron key").link());
    check_transcript(R"(
        > open bookcase
        You open the bookcase.
        > exits
        Exits: none
        > lock bookcase north
        (first closing the bookcase)
        You lock the bookcase with the iron key.
        > unlock bookcase
        You unlock the bookcase with the iron key.
        > open it
        You open the bookcase.
        > n
        Vault
        Exits: none)");
}

TEST_CASE_METHOD(HiddenDoorFixture, "a guessable door with no keyword needs its direction") {
    door.erase("keywords");
    CHECK(run_line("open door") == "You can't see any \"door\" here.\n");
    CHECK(run_line("open door north") == "You open the door.\n");
}

TEST_CASE_METHOD(VerbFixture, "a hidden door of tbaMUD opens by its keyword") {
    const auto directory = get_environment_directory("WORLDTREE_CIRCLE_WORLD");
    if (!directory) {
        skip_test("WORLDTREE_CIRCLE_WORLD is not set");
        return;
    }
    import_circle(tree, *directory);
    ann.move_to(tree.at("@room-65398"));
    const Exit door = tree.at("@room-65398").exit("east").value();
    door.close();
    REQUIRE(door.flag("hidden"));

    CHECK(run_line("open utility") == "You open the utility.\n");
    run_line("east");
    CHECK(ann.parent() == tree.at("@room-65300"));
}

TEST_CASE_METHOD(HiddenDoorFixture, "only its keyword and a door verb reveal a guessable door") {
    const auto get_replies = [&] {
        std::string replies;
        for (const char* line : {"look", "n", "open north", "open door", "open book", "open all",
                                 "x bookcase", "take bookcase", "go bookcase", "look north"}) {
            replies += run_line(line);
        }
        return replies;
    };
    const std::string replies_with_door = get_replies();
    door.destroy();
    CHECK(replies_with_door == get_replies());
}

TEST_CASE_METHOD(HiddenDoorFixture, "a hidden door stays closed if it cannot be guessed") {
    SECTION("without the trait") { door.remove_tag("guessable"); }
    SECTION("when concealed from the actor") { ann.conceal(door); }
    SECTION("from inside a closed cage") {
        const Node cage = add_container(room, "cage");
        ann.move_to(cage);
        cage.set("transparent", true);
        cage.set("closed", true);
    }
    CHECK(run_line("open bookcase") == "You can't see any \"bookcase\" here.\n");
    CHECK(door.flag("closed"));
}

TEST_CASE_METHOD(HiddenDoorFixture, "a guessable door has priority over scenery of the same name") {
    add_item(room, "bookcase", {"scenery"});
    CHECK(run_line("open bookcase") == "You open the bookcase.\n");
    CHECK_FALSE(door.flag("closed"));
}

}  // namespace worldtree::test
