// The conversion of each kind of record.

#include <chrono>

#include "circle/import_fixture.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/respawn.hpp"

namespace worldtree::test {

using List = Value::List;

TEST_CASE("zones and rooms are sufficient for an import") {
    const CircleImportFixture world(
        {.header = "#30\nMill~\n3000 3099 15 1\n",
         .resets = "M 0 7 1 3001\nG 1 8 1\n",
         .rooms = "#3001\nThe Loft~\n   Sacks {and} dust.\n#2 is chalked here.\n\n$5\n~\n30 ad 2\n"
                  "D5\nA ladder.\n~\ntrap door~\n1 8 3001\nE\nsack sacks~\nFlour.\n~\nS\n"});

    const Node loft = world.get_room(3001);
    CHECK(loft.name() == "The Loft");
    CHECK(loft.text("description") == "   Sacks {{and} dust.\n#2 is chalked here.\n\n$5");
    CHECK(loft.get("details") == Value(List{Value(List{List{"sack", "sacks"}, "Flour."})}));
    CHECK(loft.text("sector") == "field");
    CHECK(loft.flag("dark"));
    CHECK(loft.tags() == Lines{"indoors"});
    CHECK(world.get_exit(3001, "down").get("keywords") == Value(List{"trap", "door"}));
    CHECK(world.tree.root().follow("start") == loft);

    const Area area = world.tree.at("@zone-30").to<Area>();
    CHECK(loft.parent() == area);
    CHECK(respawn_rules(area) ==
          RespawnRules{.interval = std::chrono::minutes(15), .only_when_empty = true});
    CHECK(world.get_warnings().empty());
    CHECK(world.summary.left_out.at("resets that can never run") == 2);
}

TEST_CASE("the directory may be the world's directory or an ancestor") {
    const TemporaryDirectory directory;
    for (const auto& [name, text] : CircleFileSet{}.get_files()) {
        static_cast<void>(directory.write_file("lib/world/" + name, text));
    }
    Tree tree;

    CHECK(import_circle(tree, directory / GENERATE("", "lib", "lib/world")).rooms == 1);
    CHECK_THROWS_CODE(import_circle(tree, directory / "lib/world/wld"), file_missing,
                      "contains zon and wld");
    CHECK_THROWS_CODE(import_circle(tree, directory / "nothing"), file_missing, "No such file");
}

TEST_CASE("an import that fails is rolled back") {
    const TemporaryDirectory directory;
    for (const auto& [name, text] : CircleFileSet{.objects = make_object_record(1)}.get_files()) {
        static_cast<void>(directory.write_file(name, text));
    }
    SingleRoomFixture fixture;
    fixture.room.set_label("room-100");

    CHECK_THROWS_CODE(import_circle(fixture.tree, directory.get_path()), duplicate, "1.wld:1: ");
    CHECK(fixture.tree.size() == 4);
    CHECK(fixture.tree.prototype_count() == 0);
}

TEST_CASE("tbaMUD has wide flags, diagonals, hidden doors and tildes in text") {
    const CircleImportFixture world({.header = tba_header,
                                     .rooms = "#100\nWeir~\n~~~ water ~ \nfalls~~\n1 8 0 0 0 6\n" +
                                              make_exit_record(6, "4 65535 0") + "S\n"});

    CHECK(world.summary.format == "tbaMUD");
    CHECK(world.get_room(100).text("description") == "~~~ water ~\nfalls~");
    CHECK(world.get_room(100).text("sector") == "shallow-water");
    const Exit door = world.get_exit(100, "northwest");
    CHECK(door.properties() ==
          std::vector<Property>{{"closed", false}, {"hidden", true}, {"locked", false}});
    CHECK(door.has_tag("pickproof"));
    CHECK(world.tree.at("@zone-1").properties() ==
          std::vector<Property>{{"builders", "Miller"}, {"min_level", 3}});
    CHECK(world.get_warnings().empty());
}

TEST_CASE("in CircleMUD the first tilde ends a text, an at-sign is text, and 0 is a room") {
    const CircleImportFixture world({.rooms = make_room_record(0) +
                                              "#100\nWeir~ a remark\nme@mill~ ~\n1 0 0\n" +
                                              make_exit_record(0, "0 -1 0") + "S\n"});

    CHECK(world.get_room(100).text("description") == "me@mill");
    CHECK(world.get_exit(100, "north").destination() == world.get_room(0));
}

TEST_CASE("colour is stripped from names, and converted to markup in descriptions") {
    const CircleImportFixture world({.header = tba_header,
                                     .rooms =
                                         "#100\n@RThe {red} Weir@n ~\n@rA@n @Gb@_c @[f510]d@[b005] "
                                         "@@@* @(e@) @<x>f@K {red}@\ng@é~\n1 0 0\nS\n"});

    CHECK(world.get_room(100).name() == "The {red} Weir");
    const std::string text = world.get_room(100).text("description");
    CHECK(text ==
          "{red}A{reset} {bright-green}b{underline}c {#ff3300}d{on-#0000ff} @@ e f {{red}\ngé");
    CHECK(strip_markup(text) == "A bc d @@ e f {red}\ngé");
    CHECK(world.summary.left_out.at("names' colours") == 1);
}

TEST_CASE("stripping markup preserves other braces") {
    CHECK(strip_markup("{sic} {} {#12} {on-bold} {{{on-bright-magenta}x{") ==
          "{sic} {} {#12} {on-bold} {x{");
}

TEST_CASE("an object becomes a prototype with named values") {
    const CircleImportFixture world(
        {.objects = "#1\nchest oak~\nAn oak chest~\nan oak chest stands "
                    "here.~\n~\n15 g a\n50 15 2 0\n30 100 5\n"
                    "E\nhinge~\nRusty.\n~\nE\nChest~\nCarved.\n~\n" +
                    make_object_record(2, "5 0 an", "7 2 6 3") +
                    make_object_record(3, "1 0 a", "0 0 -1 0") + make_object_record(4, "1 0 a") +
                    make_object_record(5, "17 0 a", "8 8 3 0")});

    const Prototype chest = world.get_prototype("object-1");
    CHECK(chest.kind() == Kind::container);
    CHECK(chest.instance_name() == "an oak chest");
    CHECK(chest.tags() == Lines{"magic", "pickproof", "takeable"});
    const Prototype sword = world.get_prototype("object-2");
    CHECK(chest.properties() ==
          std::vector<Property>{{"appearance", "An oak chest stands here."},
                                {"closed", true},
                                {"cost", 100},
                                {"description", "Carved."},
                                {"details", List{Value(List{List{"hinge"}, "Rusty."})}},
                                {"key", sword.link()},
                                {"keywords", List{"chest", "oak"}},
                                {"locked", true},
                                {"max_weight", 50},
                                {"rent", 5},
                                {"type", "container"},
                                {"weight", 30}});
    CHECK(sword.integer("damage/sides") == 6);
    CHECK(sword.text("attack") == "slash");
    CHECK(sword.integer("values/0") == 7);
    CHECK(world.get_prototype("object-3").flag("light"));
    CHECK_FALSE(world.get_prototype("object-4").flag("light"));
    CHECK(world.get_prototype("object-5").text("liquid") == "ale");
    CHECK(world.get_prototype("object-5").integer("weight") == 13);
}

TEST_CASE("a mobile's affects mean the same in either form of its flag line") {
    const std::string flags = GENERATE("b h -400 E", "2 0 0 0 256 0 0 0 -400 E");
    const CircleImportFixture world(
        {.mobiles = "#1\nrat~\nThe rat~\nA rat.\n~\n~\n" + flags +
                    "\n5 17 6 2d6+10 1d4+-2\n30 400\n8 8 2\nSTR: 99\nBareHandAttack: 4\nE\n"});

    const Prototype rat = world.get_prototype("mobile-1");
    CHECK(rat.kind() == Kind::actor);
    CHECK(rat.tags() == Lines{"mobile", "sanctuary", "sentinel"});
    CHECK(rat.integer("alignment") == -400);
    CHECK(rat.integer("stats/ac") == 60);
    CHECK(rat.integer("stats/hitroll") == 3);
    CHECK(rat.integer("stats/damroll") == -2);
    CHECK(rat.integer("stats/max_hit") == 17);
    CHECK(rat.integer("stats/str") == 25);
    CHECK(rat.integer("stats/dex") == 11);
    CHECK(rat.text("attack") == "bite");
}

TEST_CASE("armour depends on its wear position, and applies only while equipped") {
    const CircleImportFixture world(
        {.objects = make_object_record(1, "9 0 a", "5 0 0 0", "A\n17 -1\nA\n1 20\nA\n2 -20\n"),
         .mobiles = make_mobile_record(1)});
    const Node miller = world.get_room(100).spawn(world.get_prototype("mobile-1"));
    const auto [compartment, expected_armour_class] =
        GENERATE(table<std::string, int>({{"worn.body", 44},
                                          {"worn.head", 49},
                                          {"worn.legs", 49},
                                          {"worn.feet", 54},
                                          {"held", 54},
                                          {"held.weapon", 54},
                                          {"held.light", 54}}));

    const Node armour = miller.spawn(world.get_prototype("object-1"), compartment);
    CHECK(miller.stat("stats/ac") == Value(expected_armour_class));
    CHECK(miller.stat("stats/str") == Value(25));
    CHECK(miller.stat("stats/dex") == Value(0));
    armour.move_to(miller);
    CHECK(miller.stat("stats/ac") == Value(60));
    CHECK(miller.stat("stats/str") == Value(11));
}

TEST_CASE("a modifier wraps in a byte as in the engine, with a warning") {
    const CircleImportFixture world(
        {.objects = make_object_record(1, "11 0 a", "0 0 0 0", "A\n13 200\nA\n15 9\n")});

    CHECK(world.get_prototype("object-1").modifiers().at(0).modifiers.at(0).value == Value(-56));
    CHECK(world.get_warnings() ==
          Lines{"obj/1.obj:10: the engine stores a modifier in one byte, so 200 wraps to -56"});
    CHECK(world.summary.left_out.at("applies that the engine ignores") == 1);
}

TEST_CASE("shops, triggers and quests are kept as data") {
    const std::string shop_end = "a~\nb~\nc~\nd~\ne~\nf~\ng~\n0\n2\n1\n0\n100\n";
    const CircleImportFixture world(
        {.header = tba_header,
         .resets = "T 0 2 7 100\n",
         .rooms = make_room_record(100) + "T 7\nT 8\n",
         .extra_files = {
             {"shp/index", "new.shp old.shp $"},
             {"shp/new.shp",
              "CircleMUD v3.0 Shop File~\n#1~\n5\n-1\n1.5\n0.5\nLIQ CONTAINER ; jugs\n-1\n" +
                  shop_end + "-1\n0\n28\n0\n0\n$~\n"},
             {"shp/old.shp", "#2~\n5\n-1\n6\n-1\n-1\n1.5\n0.5\n9\n-1\n-1\n-1\n-1\n" + shop_end +
                                 "0\n28\n0\n0\n$~\n"},
             {"trg/index", "1.trg $"},
             {"trg/1.trg", "#7\nCreak~\n2 g 100\n~\n* a remark\n%echo% Creak.\n~\n$~\n"},
             {"qst/index", "1.qst $"},
             {"qst/1.qst",
              "#3\nRats~\nb~\nc~\nd~\ne~\n3 1 0 1 -1 -1 -1\n0 0 1 34 60 -1 3\n10 0 -1\nS\n$~\n"}}});
    const auto get_field = [&](std::string_view name, std::size_t record, std::size_t index) {
        return world.tree.at(":0").data(name).value().as_list().at(record).as_list().at(index);
    };

    CHECK(get_field("circle/shops", 0, 4) == Value(List{"buys", List{"LIQ CONTAINER"}}));
    CHECK(get_field("circle/shops", 1, 1) == Value(List{"products", List{5, 6}}));
    CHECK(get_field("circle/triggers", 0, 6) ==
          Value(List{"script", "* a remark\n%echo% Creak.\n"}));
    CHECK(get_field("circle/quests", 0, 1) == Value(List{"name", "Rats"}));
    CHECK(world.get_room(100).data("circle/attached_triggers") == Value(List{7}));
    CHECK(world.tree.at("@zone-1").data("circle/trigger_resets") == Value(List{"T 0 2 7 100"}));
    CHECK(world.get_warnings() == Lines{"wld/1.wld:8: trigger 8 does not exist and is omitted"});
}

}  // namespace worldtree::test
