// Resets must populate a world as the engines do, regardless of gameplay restrictions.

#include "circle/import_fixture.hpp"
#include "worldtree/respawn.hpp"

namespace worldtree::test {
namespace {

/// Room 100 with a door north and a doorless exit east, a neutral and an evil mobile, two plain
/// objects, a small closed chest (3) and an anti-evil object (4).
CircleImportFixture import_with_resets(const std::string& resets,
                                       std::string_view header = circle_header) {
    return CircleImportFixture(
        {.header = header,
         .resets = resets,
         .rooms = make_room_record(
                      100, make_exit_record(0, "1 -1 101") + make_exit_record(1, "0 -1 101")) +
                  make_room_record(101, make_exit_record(2, "1 -1 100")),
         .objects = make_object_record(1) + make_object_record(2) +
                    make_object_record(3, "15 0 a", "1 5 -1 0") + make_object_record(4, "12 k a"),
         .mobiles = make_mobile_record(1) + make_mobile_record(2, -350)});
}

}  // namespace

TEST_CASE("a reset that reaches its maximum skips all resets up to the next unconditional one") {
    const CircleImportFixture world =
        import_with_resets("M 0 1 1 100\nG 1 1 1\nG 1 1 1\nG 1 2 9\nG 0 3 9\n");

    CHECK(world.format_room_contents(100) == "mobile-1(object-1 object-3)");
}

TEST_CASE("after a mobile that is not loaded, unconditional resets use the previous mobile") {
    CHECK(import_with_resets("M 0 1 1 100\nM 0 1 1 101\nE 1 1 9 5\nE 0 2 9 6\n")
              .format_room_contents(100) == "mobile-1(object-2@worn.head)");
}

TEST_CASE("a maximum of 0 or less never loads") {
    CHECK(import_with_resets("O 0 1 0 100\nO 0 1 -1 100\n").format_room_contents(100).empty());
}

TEST_CASE("a reset that refers to a missing record is omitted, with its dependent resets") {
    const CircleImportFixture world = import_with_resets(
        "G 0 1 9\nM 0 9 1 100\nO 1 1 9 100\nO 0 9 1 100\nO 0 1 9 999\nD 0 100 4 1\nO 0 2 9 100\n");

    CHECK(world.format_room_contents(100) == "object-2");
    const std::string suffix = ", so this reset and those that depend on it are omitted";
    CHECK(world.get_warnings() == Lines{"zon/1.zon:4: no mobile is loaded before it" + suffix,
                                        "zon/1.zon:5: mobile 9 does not exist" + suffix,
                                        "zon/1.zon:7: object 9 does not exist" + suffix,
                                        "zon/1.zon:8: room 999 does not exist" + suffix,
                                        "zon/1.zon:9: room 100 has no exit up" + suffix});
    CHECK(world.summary.left_out.at("resets that can never run") == 6);
}

TEST_CASE("equipping ignores wear flags, and an occupied position discards but counts the object") {
    const CircleImportFixture world =
        import_with_resets("M 0 1 1 100\nE 1 1 9 16\nE 1 2 1 16\nG 1 3 9\nG 0 2 1\n");

    CHECK(world.format_room_contents(100) == "mobile-1(object-1@held.weapon object-3)");
    CHECK(world.summary.left_out.at("objects equipped where another already is") == 1);
}

TEST_CASE("an object with a mobile's anti-alignment flag is carried, not equipped") {
    CHECK(import_with_resets("M 0 1 1 100\nE 1 4 9 5\nM 0 2 1 100\nE 1 4 9 5\n")
              .format_room_contents(100) == "mobile-1(object-4@worn.body) mobile-2(object-4)");
}

TEST_CASE("the newest container is filled, even from another zone and past its capacity") {
    const CircleImportFixture world(
        {.resets = "O 0 3 9 101\nO 0 3 9 100\n",
         .rooms = make_room_record(100) + make_room_record(101),
         .objects = make_object_record(1) + make_object_record(3, "15 0 a", "1 5 -1 0"),
         .extra_files = {{"zon/index", "1.zon\n2.zon\n$\n"},
                         {"zon/2.zon", "#2\nYard~\n200 299 15 2\nP 0 1 9 3\nP 1 1 9 3\nS\n$\n"}}});

    CHECK(world.format_room_contents(100) == "object-3(object-1 object-1)");
    CHECK(world.format_room_contents(101) == "object-3");
}

TEST_CASE("CircleMUD removes the newest match, and tbaMUD the oldest") {
    const std::string resets = "O 0 3 9 100\nP 1 1 9 3\nO 0 3 9 100\nP 1 2 9 3\nR 0 100 3 -1\n";

    CHECK(import_with_resets(resets).format_room_contents(100) == "object-3(object-1)");
    CHECK(import_with_resets(resets, tba_header).format_room_contents(100) == "object-3(object-2)");
}

TEST_CASE("a door reset changes one side only, each time it runs") {
    CircleImportFixture world = import_with_resets("D 0 100 0 2\n");
    CHECK_FALSE(world.get_exit(101, "south").flag("closed"));

    world.get_exit(100, "north").unlock();
    world.get_exit(100, "north").open();
    respawn(world.tree);
    CHECK(world.get_exit(100, "north").flag("closed"));
    CHECK(world.get_exit(100, "north").flag("locked"));
}

TEST_CASE("an exit becomes a door only if a reset closes it") {
    CHECK_FALSE(import_with_resets("D 0 100 1 0\n").get_exit(100, "east").has("closed"));

    const CircleImportFixture world = import_with_resets("D 0 100 1 1\n");
    CHECK(world.get_exit(100, "east").flag("closed"));
    CHECK(world.get_warnings() ==
          Lines{"zon/1.zon:4: the exit east of room 100 has no door to close, so one is added"});
}

TEST_CASE("a reset that changes nothing still lets the next one run") {
    const std::string reset = GENERATE("D 0 100 0 7", "R 0 100 2", "O 0 2 9 -1", "V 0 2 0 100 a b");

    CHECK(
        import_with_resets("O 0 2 0 100\n" + reset + "\nO 1 1 9 100\n").format_room_contents(100) ==
        "object-1");
}

}  // namespace worldtree::test
