// Irregularities that occur in real world files.

#include <fmt/format.h>

#include "circle/import_fixture.hpp"

namespace worldtree::test {
namespace {

using namespace std::string_literals;

std::string replace_character(std::string_view text, char character, std::string_view replacement) {
    std::string result;
    for (const char element : text) {
        result += element == character ? replacement : std::string_view(&element, 1);
    }
    return result;
}

/// The address, name and properties of every node, without UUIDs.
std::string dump_world(const CircleImportFixture& world) {
    std::string text;
    for (const Node& node : world.tree.root().descendants()) {
        text += node.address().text();
        text += node.name();
        for (const auto& [path, value] : node.properties()) {
            text += fmt::format(" {}={}", path, value.is_link() ? "link" : to_string(value));
        }
        text += '\n';
    }
    return text;
}

CircleFileSet make_files_with_room_name(std::string_view name) {
    return {.rooms = fmt::format("#100\n{0}~\n{0}\n~\n1 0 0\nS\n", name)};
}

}  // namespace

TEST_CASE("line ends, a byte order mark and extra whitespace do not affect the result") {
    CircleFileSet files{.header = GENERATE(circle_header, tba_header),
                        .resets = "M 0 1 1 100\nE 1 1 9 5\n",
                        .rooms = make_room_record(
                            100, "E\nbeam~\nOld.\nLow.\n~\n" + make_exit_record(0, "1 1 100")),
                        .objects = make_object_record(1),
                        .mobiles = make_mobile_record(1, 0, "Str: 18\n")};
    const CircleImportFixture baseline_world(files);
    const std::string line_end = GENERATE("\n", "\r\n", "\n\r", "\r", "\r\r\n", " \t\n");
    files.resets = "\n* a remark\n  M\t0  1 1 100(the miller)\n \t\nE 1 1 9 5 \t(a coat) \n";
    for (const auto& [name, text] : files.get_files()) {
        files.extra_files[name] =
            "\xef\xbb\xbf" + replace_character(text.substr(0, text.size() - 1), '\n', line_end);
    }

    const CircleImportFixture reformatted_world(files);
    CHECK(dump_world(reformatted_world) == dump_world(baseline_world));
    CHECK(reformatted_world.get_warnings().empty());
}

TEST_CASE("text is read in the given encoding, and never guessed") {
    CHECK(CircleImportFixture(make_files_with_room_name("Café 水")).get_room(100).name() ==
          "Café 水");
    CHECK(CircleImportFixture(make_files_with_room_name("Caf\xe9"), {.encoding = "latin1"})
              .get_room(100)
              .name() == "Café");
    CHECK(CircleImportFixture(make_files_with_room_name("\xe4\xcf\xcd"), {.encoding = "koi8-r"})
              .get_room(100)
              .name() == "Дом");
    CHECK_THROWS_CODE(CircleImportFixture(make_files_with_room_name("Caf\xe9")), syntax,
                      "1.wld:3: byte 0xe9 is not UTF-8; specify the encoding with --encoding");
    CHECK_THROWS_CODE(CircleImportFixture({}, {.encoding = "elvish"}), invalid_argument,
                      "\"elvish\" is not an encoding");
    CHECK_THROWS_CODE(CircleImportFixture({}, {.encoding = ""}), invalid_argument,
                      "is not an encoding");
}

TEST_CASE("a UTF-8 file in a Latin-1 world causes a warning") {
    const CircleImportFixture world(make_files_with_room_name("Café"), {.encoding = "latin1"});

    CHECK(world.get_warnings().at(0).starts_with(
        "wld/1.wld:2: this file is valid UTF-8 but is read as latin1"));
}

TEST_CASE("control characters are removed from the world and escaped in warnings") {
    const CircleImportFixture world(
        make_files_with_room_name("\x1b[1;31mRed\x1b[0m\a\tdo\0or\x7f\xc2\x9b"s));

    CHECK(world.get_room(100).name() == "Red door");
    CHECK(world.get_room(100).text("description") == "Red\tdoor");
    CHECK(
        world.get_warnings() ==
        Lines{
            R"(wld/1.wld:2: control characters such as "\x1b[1;31m" are dropped from this file)"});
    CHECK(to_string(CircleWarning{"\x1b.wld", 1, "odd"}) == R"(\x1b.wld:1: odd)");
}

TEST_CASE("only the files that an index lists are read") {
    const CircleImportFixture world(
        {.extra_files = {{"wld/index", "1.wld empty.wld\nabsent.wld\n../x.wld\n1.wld\n$\n2.wld\n"},
                         {"wld/empty.wld", "$~\n"},
                         {"wld/2.wld", make_room_record(102) + "$\n"},
                         {"x.wld", make_room_record(103) + "$\n"}}});

    CHECK(world.summary.rooms == 1);
    CHECK(
        world.get_warnings() ==
        Lines{R"(wld/index:2: the listed file "absent.wld" is missing)",
              R"(wld/index:3: the listed file "../x.wld" is outside the directory and is not read)",
              R"(wld/index:4: "1.wld" is listed twice, and read once)"});
    CHECK(world.summary.left_out.at("files that no index lists") == 1);
}

TEST_CASE("a missing index is an error for rooms, and a warning for other kinds") {
    CHECK_THROWS_CODE(CircleImportFixture({.rooms = "", .extra_files = {{"wld/1.wld", "$\n"}}}),
                      file_missing, "index is missing");
    CHECK(CircleImportFixture({.extra_files = {{"obj/1.obj", "$\n"}}})
              .get_warnings()
              .at(0)
              .starts_with("obj/index:1: this index is missing"));
}

TEST_CASE("records out of order are all found, and of duplicates the first is kept") {
    const CircleImportFixture world(
        {.rooms = make_room_record(102, make_exit_record(0, "0 -1 100")) +
                  make_room_record(100, make_exit_record(2, "0 -1 102")),
         .mobiles = make_mobile_record(1, 5) + make_mobile_record(1, 6)});

    CHECK(world.get_exit(102, "north").twin() == world.get_exit(100, "south"));
    CHECK(world.get_prototype("mobile-1").integer("alignment") == 5);
    CHECK(world.get_warnings() ==
          Lines{"mob/1.mob:13: duplicate mobile 1 is omitted; the one at mob/1.mob:1 is kept"});
}

TEST_CASE("a room outside every zone, and one with no name, are kept") {
    const CircleImportFixture world({.rooms = "#500\n~\n~\n1 0 0\nS\n"});

    CHECK(world.get_room(500).name() == "room 500");
    CHECK(world.get_room(500).parent() == world.tree.at("@zone-none"));
    CHECK(world.get_warnings() ==
          Lines{"wld/1.wld:1: room 500 is in no zone's range, and is added to @zone-none"});
}

TEST_CASE("an exit may have no destination or a missing one, be a self-loop, or be one-way") {
    const CircleImportFixture world(
        {.rooms = make_room_record(
                      100, make_exit_record(0, "0 -1 -1") + make_exit_record(1, "0 -1 150") +
                               make_exit_record(2, "0 -1 100") + make_exit_record(3, "0 -1 101")) +
                  make_room_record(
                      101, make_exit_record(1, "0 -1 100") + make_exit_record(1, "0 -1 101"))});

    CHECK_FALSE(world.get_exit(100, "north").has("destination"));
    CHECK_FALSE(world.get_exit(100, "east").has("destination"));
    CHECK(world.get_exit(100, "south").destination() == world.get_room(100));
    CHECK(world.get_exit(100, "west").destination() == world.get_room(101));
    CHECK_FALSE(world.get_exit(100, "south").has("twin"));
    CHECK_FALSE(world.get_exit(100, "west").has("twin"));
    CHECK(world.get_warnings() ==
          Lines{"wld/1.wld:13: room 150 does not exist, so the exit east leads nowhere",
                "wld/1.wld:32: room 101 has a second exit D1, which replaces the first"});
}

TEST_CASE("the two exits of a door may differ, and a missing key is a warning only on a door") {
    const CircleImportFixture world(
        {.rooms = make_room_record(
                      100, make_exit_record(0, "2 1 101") + make_exit_record(1, "0 0 101")) +
                  make_room_record(101, make_exit_record(2, "1 9 100")),
         .objects = make_object_record(1) + make_object_record(2, "15 0 a", "9 1 0 0")});

    CHECK(world.get_exit(100, "north").get("key") == Value(world.get_prototype("object-1").link()));
    CHECK(world.get_exit(100, "north").has_tag("pickproof"));
    CHECK_FALSE(world.get_exit(101, "south").has_tag("pickproof"));
    CHECK_FALSE(world.get_exit(101, "south").has("key"));
    CHECK(world.get_warnings() ==
          Lines{"wld/1.wld:23: the door's key, object 9, does not exist and is omitted"});
    CHECK(world.summary.left_out.at("keys that name no object") == 3);
}

TEST_CASE("a placeholder key of 0 on many doors is one warning") {
    const CircleImportFixture world(
        {.rooms =
             make_room_record(100, make_exit_record(0, "1 0 100") + make_exit_record(1, "1 0 100")),
         .objects = make_object_record(1)});

    CHECK(world.get_warnings().size() == 1);
    CHECK(world.summary.left_out.at("keys that name no object") == 2);
}

TEST_CASE("a derived game's numbers at the ends of lines are counted and ignored") {
    const CircleImportFixture world(
        {.header = "#1\nMill~\n0 199 15 2 7\n",
         .resets = "O 0 1 9 100 50\n",
         .rooms = "#100\nLoft~\n~\n1 d 2 7\n" + make_exit_record(0, "0 -1 100 7") + "S\n",
         .objects = make_object_record(1, "12 0 a 7", "0 0 0 0 7 7")});

    CHECK(world.get_room(100).text("sector") == "field");
    CHECK(world.format_room_contents(100) == "object-1");
    CHECK(world.summary.left_out.at("lines' extra numbers") == 6);
    CHECK(world.get_warnings().empty());
}

TEST_CASE(
    "a derived game's flags, applies, wear positions and keys are kept, with one warning each") {
    const CircleImportFixture world(
        {.resets = "M 0 1 1 100\nE 1 1 9 20\n",
         .objects = make_object_record(1, "12 z a", "0 0 0 0", "A\n30 4\n") +
                    make_object_record(2, "12 z a"),
         .mobiles = make_mobile_record(1, 0, "Race: 3\nT 7\n"),
         .extra_files = {{"trg/index", "1.trg $"}, {"trg/1.trg", "#7\nCough~\n0 g\n~\n~\n$\n"}}});

    CHECK(world.format_room_contents(100) == "mobile-1(object-1@worn.position-20)");
    CHECK(world.get_room(100).children()[0].stat("stats/apply-30") == Value(4));
    CHECK(world.get_prototype("object-2").has_tag("object-flag-25"));
    CHECK(world.get_prototype("mobile-1").data("circle/unknown_keys") ==
          Value(Value::List{Value(Value::List{"Race", "3"})}));
    CHECK(world.get_prototype("mobile-1").data("circle/attached_triggers") ==
          Value(Value::List{7}));
    const std::string suffix = " (first occurrence)";
    CHECK(
        world.get_warnings() ==
        Lines{
            R"(mob/1.mob:12: the mobile key "Race" is unknown or has no number, and is kept as data)" +
                suffix,
            R"(obj/1.obj:6: 25 has no known meaning and is kept as "object-flag-25")" + suffix,
            R"(obj/1.obj:10: 30 has no known meaning and is kept as "apply-30")" + suffix,
            R"(zon/1.zon:5: 20 has no known meaning and is kept as "worn.position-20")" + suffix});
}

TEST_CASE("a derived game's resets, blocks and directories are reported") {
    const CircleImportFixture world(
        {.resets = "O 0 1 9 100\nC 1 2 3\nO 1 1 9 100\n",
         .objects = make_object_record(1, "12 0 a", "0 0 0 0", "B\n4 5\n"),
         .extra_files = {{"gld/index", "$\n"}}});

    CHECK(world.format_room_contents(100) == "object-1 object-1");
    CHECK(world.get_warnings() ==
          Lines{R"(gld/index:1: unknown directory "gld" is omitted)",
                R"(obj/1.obj:9: unknown block "B" is omitted (first occurrence))",
                R"(zon/1.zon:5: unknown reset "C 1 2 3" is omitted)"});
}

TEST_CASE("a truncated file causes a warning") {
    const CircleImportFixture world(
        {.extra_files = {{"wld/index", "1.wld 2.wld"},
                         {"wld/1.wld", make_room_record(100)},
                         {"wld/2.wld", "#99999\n" + make_room_record(101)},
                         {"shp/index", "1.shp $"},
                         {"shp/1.shp", "v3.0~\n#1~\n5\n"}}});

    CHECK(
        world.get_warnings() ==
        Lines{"shp/1.shp:3: expected products, but the file ends; the rest of the file is not read",
              R"(wld/1.wld:6: the file ends without its "$"; it may be truncated)",
              "wld/2.wld:1: a number of 99999 or more ends the file, so the rest of it is not read",
              R"(wld/index:1: the file ends without its "$"; it may be truncated)"});
}

TEST_CASE("a record that cannot be read is an error with its file and line") {
    CHECK_THROWS_CODE(
        CircleImportFixture({.rooms = make_room_record(100, make_exit_record(0, "0 -1 far"))}),
        syntax, R"(1.wld:9: expected an exit's destination, but the line is "0 -1 far")");
    CHECK_THROWS_CODE(CircleImportFixture({.rooms = "#100\nLoft~\nNo end\n"}), syntax,
                      "1.wld:3: expected a room's description");
    CHECK_THROWS_CODE(
        CircleImportFixture({.rooms = "#100\nLoft~\n~\n1 0 0\n" + make_room_record(101)}), syntax,
        "1.wld:5: expected \"D\"");
    CHECK_THROWS_CODE(CircleImportFixture({.resets = "M 0 1 many 100\n"}), syntax,
                      "1.zon:4: expected 4 numbers after \"M\"");
    CHECK_THROWS_CODE(
        CircleImportFixture({.header = tba_header,
                             .rooms = "#100\nLoft~ \n~ \n1 0 0\nS\n" + make_room_record(101)}),
        syntax, "does not end a text, see line 3");
    CHECK_THROWS_CODE(CircleImportFixture(make_files_with_room_name(std::string(5000, 'x'))), limit,
                      "1.wld:1: ");
}

}  // namespace worldtree::test
