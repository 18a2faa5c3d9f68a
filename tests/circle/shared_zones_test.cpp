// Older and hand-edited files, and zones that are shared without the rest of a world.

#include <fmt/format.h>

#include "circle/import_fixture.hpp"

namespace worldtree::test {

TEST_CASE("a CircleMUD 3.0 zone has the rooms above the next lower zone") {
    const std::string header_numbers = GENERATE("799 10 2", "799 10 2 * a remark", "799 10 2 0");
    const CircleImportFixture world(
        {.rooms = make_room_record(100) + make_room_record(650) + make_room_record(799),
         .extra_files = {{"zon/index", "7.zon 1.zon $"},
                         {"zon/1.zon", "#1\nMill~\n199 15 1\nS\n$\n"},
                         {"zon/7.zon", "#7\nFarm~\n" + header_numbers + "\nS\n$\n"}}});

    CHECK(world.get_room(100).parent() == world.tree.at("@zone-1"));
    CHECK(world.tree.at("@zone-7").child_count() == 2);
    CHECK(world.tree.at("@zone-1").data("circle/range") == Value(Value::List{100, 199}));
    CHECK(world.tree.at("@zone-7").data("circle/range") == Value(Value::List{650, 799}));
    CHECK(world.summary.format == "CircleMUD");
    CHECK(world.get_warnings().empty());
}

TEST_CASE("a CircleMUD 3.1 header without its reset mode is still an error") {
    CHECK_THROWS_CODE(CircleImportFixture({.header = "#1\nMill~\n100 199 15\n"}), syntax,
                      "1.zon:3: expected");
}

TEST_CASE("a zone's files are imported without an index") {
    const bool is_flat = GENERATE(true, false);
    const TemporaryDirectory directory;
    const auto write_file = [&](std::string_view kind, std::string_view name, std::string text) {
        directory.write_file(fmt::format("{}/{}", is_flat ? "." : kind, name), text += "$~\n");
    };
    write_file("zon", "7.zon", "#7\nFarm~\n700 799 10 2\nO 0 701 1 700\nS\n");
    write_file("wld", "7.wld",
               make_room_record(700, make_exit_record(0, "0 -1 701")) + make_room_record(701));
    write_file("wld", "._7.wld", "\xff");
    write_file("obj", "7.OBJ", make_object_record(701));
    Tree tree;
    const CircleSummary summary = import_circle(tree, directory.get_path());

    CHECK(tree.at("@room-700").exit("north")->destination() == tree.at("@room-701"));
    CHECK(tree.at("@room-700").parent() == tree.at("@zone-7"));
    CHECK(summary.objects == 1);
    CHECK(summary.warnings.empty());
}

TEST_CASE("a number that is out of range or has a fraction is a warning") {
    const CircleImportFixture world(
        {.resets = "M 0 1 99999999999 100\n",
         .objects = "#1\nmug~\na mug~\n~\n~\n12 0 a\n0 0 0 0\n2.5 -99999999999999999999 100.00\n",
         .mobiles =
             "#1\nox~\nan ox~\n~\n~\n0 0 0 S\n1 20 9 1d4+88888888888888 1d2+-1\n0 0\n8 8 0\n"});

    CHECK(world.get_prototype("object-1").get("rent") == Value(100));
    CHECK(world.get_prototype("object-1").integer("cost") == INT32_MIN);
    CHECK(world.get_prototype("mobile-1").text("hit_dice") == "1d4+2147483647");
    CHECK(world.get_prototype("mobile-1").integer("stats/damroll") == -1);
    CHECK(world.format_room_contents(100) == "mobile-1");
    const std::string warning_infix = " is malformed or out of range, and is read as ";
    CHECK(world.get_warnings() ==
          Lines{R"(mob/1.mob:7: "1d4+88888888888888")" + warning_infix + "1d4+2147483647",
                R"(obj/1.obj:8: "-99999999999999999999")" + warning_infix + "-2147483648",
                R"(obj/1.obj:8: "100.00")" + warning_infix + "100",
                R"(obj/1.obj:8: "2.5")" + warning_infix + "2",
                R"(zon/1.zon:4: "99999999999")" + warning_infix + "2147483647"});
}

TEST_CASE("a fraction with no integer part is read as 0, with a warning") {
    const CircleImportFixture world(
        {.objects = "#1\nmug~\na mug~\n~\n~\n12 0 a\n0 0 0 0\n.5 7 1\n"});

    CHECK(world.get_prototype("object-1").integer("cost") == 7);
    CHECK(world.get_warnings() ==
          Lines{R"(obj/1.obj:8: ".5" is malformed or out of range, and is read as 0)"});
}

TEST_CASE("a flag mask of more than 32 bits keeps its flags") {
    const CircleImportFixture world({.objects = make_object_record(1, "12 8589934592 a")});

    CHECK(world.get_prototype("object-1").has_tag("object-flag-33"));
}

TEST_CASE("every line that is not in the encoding is listed, and windows-1252 is suggested") {
    const CircleFileSet files{
        .rooms = "#100\nThe miller\x92s loft~\nFine.\n\x93Mind\x94 it.\n~\n1 0 0\nS\n",
        .objects = make_object_record(1, "12 0 a", "0 0 0 0", "E\nx~\nCaf\xe9\n~\n")};

    CHECK_THROWS_CODE(CircleImportFixture(files), syntax, "1.wld:2: byte 0x92 is not UTF-8\n");
    CHECK_THROWS_CODE(CircleImportFixture(files), syntax, "1.wld:4: byte 0x93 is not UTF-8\n");
    CHECK_THROWS_CODE(CircleImportFixture(files), syntax,
                      "1.obj:11: byte 0xe9 is not UTF-8; specify the encoding with --encoding, "
                      "such as --encoding windows-1252");
    CHECK(CircleImportFixture(files, {.encoding = "windows-1252"}).get_room(100).name() ==
          "The miller’s loft");
    CHECK(CircleImportFixture(files, {.encoding = "latin1"})
              .get_warnings()
              .at(0)
              .ends_with("windows-1252"));
}

TEST_CASE("of two extra descriptions with an object's keyword, the last is its description") {
    const CircleImportFixture world(
        {.objects = make_object_record(1, "12 0 a", "0 0 0 0",
                                       "E\nThing~\nPlaceholder.\n~\nE\nlid~\nA lid.\n~\n"
                                       "E\nshrimp thing~\nSpicy.\n~\n")});
    const Prototype prototype = world.get_prototype("object-1");

    CHECK(prototype.text("description") == "Spicy.");
    const Value details = prototype.get("details").value();
    REQUIRE(details.as_list().size() == 2);
    CHECK(details.as_list()[0].as_list()[1] == Value("A lid."));
    CHECK(details.as_list()[1].as_list()[1] == Value("Spicy."));
}

}  // namespace worldtree::test
