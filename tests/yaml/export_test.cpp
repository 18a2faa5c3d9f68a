#include <limits>
#include <random>

#include "worldtree/circle.hpp"
#include "worldtree/generator.hpp"
#include "worldtree/respawn.hpp"
#include "yaml/sources.hpp"

using namespace worldtree;
using namespace worldtree::test;
using namespace std::chrono_literals;

namespace {

/// Exports, builds, and exports that again. Returns the first export's warnings.
Lines check_round_trip(const Tree& tree) {
    const TemporaryDirectory directory;
    const ExportReport report = export_world(tree, directory / "first");
    const Tree copy = build_world(directory / "first").tree;
    CHECK(find_difference(tree, copy) == "");

    export_world(copy, directory / "second");
    const bool has_same_bytes = read_files(directory / "first") == read_files(directory / "second");
    CHECK(has_same_bytes);
    return report.warnings;
}

/// A locked vault whose key is in the hall, and a road that leaves the area.
struct KeepAreaFixture : SingleRoomFixture {
    Prototype metal = tree.define_prototype("metal");
    Prototype key = tree.define_prototype("key", metal);
    Prototype unused = tree.define_prototype("unused");
    Area keep = world.add<Area>("Keep");
    Room hall = keep.add<Room>("Hall");
    Room vault = keep.add<Room>("Vault");
    Exit door = hall.connect("down", vault, "up");
    Exit road = hall.connect("west", room, "east");

    KeepAreaFixture() {
        keep.set_label("keep");
        const Node key_instance = hall.spawn(key);
        for (const Exit& door_exit : {door, *door.twin()}) {
            door_exit.set("closed", true);
            door_exit.set("locked", true);
            door_exit.set("key", key_instance.link());
        }
    }
};

}  // namespace

TEST_CASE("generated and example worlds round-trip") {
    CHECK(check_round_trip(Tree()).empty());
    CHECK(check_round_trip(generate_showcase()).empty());
    CHECK(check_round_trip(generate_random_world({.min_nodes = 1500, .max_nodes = 1500})).empty());
    CHECK(check_round_trip(build_world(WORLDTREE_SOURCE_DIR "/examples/lighthouse").tree).empty());
}

TEST_CASE("the tbaMUD world's Midgaard builds alone") {
    const auto world = get_environment_directory("WORLDTREE_CIRCLE_WORLD");
    if (!world) {
        skip_test("WORLDTREE_CIRCLE_WORLD is not set");
        return;
    }
    Tree tree;
    import_circle(tree, *world);
    const TemporaryDirectory directory;
    const ExportReport report =
        export_world(tree, directory.get_path(), {.node = tree.at("@zone-30")});
    const Tree midgaard = build_world(directory.get_path()).tree;

    CHECK(midgaard.at("@zone-30").descendants().size() == tree.at("@zone-30").descendants().size());
    CHECK(midgaard.prototype_count() == report.prototypes);
    CHECK(midgaard.at("@room-3001").text("description") ==
          tree.at("@room-3001").text("description"));
    check_round_trip(midgaard);
}

TEST_CASE("any text round-trips in every field") {
    Lines texts{"",   "5",    "1e3",   "0x1f", "true",     "null", "~",       "no",
                "@~", "@@",   "<<",    "- a",  "a: b",     "# c",  "*x",      "name",
                "\n", " \n ", "a\n\n", "\r\n", "\x1b[31m", "---",  "\ufeffa", "🗝 é 玄"};
    const Lines fragments{" ", "\n", "\t", "\r", ":",      "#",      "'",      "\"",   "\\",
                          "@", "a",  "1",  ",",  "\u0085", "\u2028", "\u00a0", "\x7f", {'\0'}};
    std::mt19937 rng(1);
    while (texts.size() < 400) {
        std::string& text = texts.emplace_back();
        for (auto length = rng() % 6; length > 0; --length) {
            text += fragments[rng() % fragments.size()];
        }
    }
    SingleRoomFixture fixture;
    for (const std::string& text : texts) {
        const Item item = fixture.room.add<Item>(text);
        item.set("description", text);
        item.set("keywords", Value::List{text});
        item.set("note", Value::List{text, Value::List{text}});
        item.set_data("note", text);
    }
    for (const std::string identifier :
         {"5", "true", "~", "~x", "~~x", "<<", "prototype:x", "é", "a:"}) {
        const Prototype prototype = fixture.tree.define_prototype(identifier);
        const Room room = fixture.area.add<Room>(identifier);
        room.set_label(identifier);
        room.set(identifier, Value::List{room.link(), prototype.link()});
        room.add_tag(identifier);
        room.spawn(prototype, identifier);
    }
    fixture.room.spawn(fixture.tree.define_prototype("@~"));
    check_round_trip(fixture.tree);
}

TEST_CASE("numbers keep their type and every bit, and well-known keys accept values of any type") {
    SingleRoomFixture fixture;
    using Real = std::numeric_limits<double>;
    fixture.room.set("numbers", Value::List{1, 1.0, -0.0, 0.1, 1e21, 1e-7, Real::max(),
                                            Real::denorm_min(), INT64_MIN, INT64_MAX});
    fixture.room.set("description", 5);
    fixture.room.set("dark", "very");
    fixture.room.set("keywords", "one");
    fixture.room.set("locked", true);
    fixture.room.set("north", "not an exit");
    fixture.room.set("stats", 1);
    fixture.room.set("stats/a", 2);
    fixture.room.set("stats/a/b", 3);
    fixture.room.set("start", fixture.room.link());
    fixture.room.set("tags", Value::List{});
    fixture.room.set("data", 7);
    fixture.area.set_data(respawn_data, "no rules");
    check_round_trip(fixture.tree);
}

TEST_CASE("maps round-trip through export with any key") {
    SingleRoomFixture fixture;
    const Value map = Value::Map{{"", 1},
                                 {"<<", "@text"},
                                 {"@key", fixture.room.link()},
                                 {"null", Value::Map{}},
                                 {"a/b", Value::List(1, Value::Map{{"1", 2.0}})}};
    fixture.room.set("table", map);
    fixture.room.set("stats/table", map);
    fixture.room.set("description", map);
    fixture.room.set_data("table", map);
    check_round_trip(fixture.tree);
}

TEST_CASE("overrides and masks remain distinct from inherited values") {
    SingleRoomFixture fixture;
    const Prototype coin = fixture.tree.define_prototype("coin");
    const Prototype purse = fixture.tree.define_prototype("purse", Kind::container);
    const Prototype pouch = fixture.tree.define_prototype("pouch", purse, Kind::item);
    purse.set_contents({{coin, 2, "lining"}});
    purse.set_instance_name("leather purse");
    const Node irregular_actor = fixture.room.add<Actor>("");
    irregular_actor.add_tag("soft");
    irregular_actor.set_prototype(pouch);
    for (const std::string identifier : {"soft", "old", "dropped"}) {
        purse.add_tag(identifier);
        purse.set(identifier, 1);
    }
    irregular_actor.set("soft", 1);
    for (const std::string identifier : {"old", "dropped"}) {
        irregular_actor.remove_tag(identifier);
        irregular_actor.erase(identifier);
    }
    purse.remove_tag("dropped");
    purse.erase("dropped");
    fixture.room.spawn(pouch).children()[0].destroy();
    fixture.area.add<Room>("").set_prototype(purse);
    fixture.tree.root().set_prototype(coin);
    fixture.tree.root().set_label("top");
    check_round_trip(fixture.tree);
}

TEST_CASE("guards, modifiers, timers, exposures, aliases and respawn rules round-trip") {
    KeepAreaFixture fixture;
    const Modifier modifier{.stat = "stats/luck",
                            .op = Op::mul,
                            .value = 1.5,
                            .reach = Reach::wearer,
                            .compartments = {"held"},
                            .target = Target::with_tag("elf"),
                            .conditions = {{"level", Compare::ge, 3}, {"mood", Compare::ne, ""}},
                            .limits = {.min = "0", .max = 9.5, .max_property = "cap"}};
    const Actor hero = fixture.hall.add<Actor>("hero");
    hero.set_label("hero");
    hero.set("gold", 5);
    hero.set_guard("purse", {"write", "gold", "actor has tag bank", "No.", true, "audit"});
    fixture.key.set_guard("take", {.action = "take", .rule = "actor holds @hero"});
    fixture.key.set_modifiers("charm", {modifier, {.stat = "a", .value = 1, .target = {"hero"}}});
    hero.set_modifiers("charm", {});
    hero.set_collectible({"gems", "gem_count", {modifier}, {{"awake", Compare::eq, true}}});
    hero.expose(fixture.door, Access::control);
    hero.conceal(fixture.room);
    hero.start_timer({"yawn", 90s, 1h, Value::List{fixture.vault.link()}, "sleepy"});
    hero.clone(fixture.vault);
    fixture.tree.advance(1500ms);
    hero.grant_boost({.id = "haste", .duration = 10s, .modifiers = {{.stat = "a", .value = 2}}});
    set_respawn_rules(
        fixture.keep,
        {{{SpawnRule{fixture.key.link(), "held", 2, 5, true}, fixture.hall.link()},
          {RemoveRule{fixture.key.link(), true}, LastActor{}, true},
          {SetRule{{{"locked", true}, {"a/b", "@"}}}, NewestOf{fixture.metal.link()}}},
         5min,
         true});
    CHECK(check_round_trip(fixture.tree).empty());
}

TEST_CASE("a running boost keeps its remaining time, and export warns of the lost state") {
    SingleRoomFixture fixture;
    const Boost poison{.id = "poison",
                       .duration = 10s,
                       .stacking = Stacking::stack,
                       .periodic = Effect{.property = "hp", .op = Op::dec, .value = 1},
                       .period = 2s};
    fixture.room.set("hp", 10);
    fixture.room.grant_boost(poison);
    fixture.room.grant_boost(poison);
    fixture.tree.advance(9s);

    CHECK(
        check_round_trip(fixture.tree) ==
        Lines{R"(room "Cellar" in "Village": the running boost "poison" is written with its time )"
              "left as its duration, and its period starts again"});
}

TEST_CASE("irregular exits round-trip") {
    KeepAreaFixture fixture;
    fixture.door.erase("closed");
    fixture.door.erase("locked");
    fixture.door.erase("key");
    fixture.hall.connect("west", fixture.vault, "west");
    fixture.vault.connect("north", fixture.vault, "south");
    fixture.vault.connect("in", fixture.room, "hatch");
    fixture.vault.connect("east", fixture.room).set("twin", fixture.road.link());
    fixture.room.add<Exit>("north");
    fixture.room.add<Item>("mirror").add<Exit>("in").set("destination", fixture.hall.link());
    fixture.room.connect("up", fixture.hall, "slide").add<Item>("cobweb");
    const Room destroyed_room = fixture.keep.add<Room>("Lost");
    fixture.room.connect("down", destroyed_room, "up");
    destroyed_room.destroy();
    check_round_trip(fixture.tree);
}

TEST_CASE("addresses are preserved with id gaps, equal names and parking") {
    KeepAreaFixture fixture;
    for (int index = 0; index < 12; ++index) {
        fixture.world.add<Area>("Twin").add<Room>("Twin").add<Item>("twin");
        fixture.vault.add<Item>("twin").set("friend", fixture.vault.children()[0].link());
    }
    fixture.tree.at(":0:0:3").destroy();
    fixture.vault.child(4)->destroy();
    fixture.vault.child(5)->destroy();
    const Area dungeon = fixture.keep.clone(fixture.world);
    dungeon.park();
    const Actor parked_actor = fixture.hall.add<Actor>("sleeper");
    parked_actor.start_timer({.handler = "wake", .delay = 1s});
    fixture.room.set("guest", parked_actor.add<Item>("blanket", "worn").link());
    parked_actor.park();
    fixture.realm.clone(fixture.tree.root()).park();
    fixture.area.add<Room>("Annex", "below");
    check_round_trip(fixture.tree);
}

TEST_CASE("a chain 10,000 deep is written within the nesting limit") {
    SingleRoomFixture fixture;
    Node box = fixture.room;
    for (int depth = 0; depth < 10'000; ++depth) {
        box = box.add<Container>("box");
    }
    check_round_trip(fixture.tree);
}

TEST_CASE("an area built into another world keeps its exits and keys") {
    const KeepAreaFixture fixture;
    const TemporaryDirectory directory;
    directory.write_file("home.yaml",
                         "prototypes: {metal: }\n"
                         "rooms: {~hall: {contents: [{actor: hero, label: hero}]}}");
    const auto report =
        export_world(fixture.tree, directory.get_path(), {.node = fixture.keep, .force = true});
    const Tree other_tree = build_world(directory.get_path()).tree;

    CHECK(report.warnings == Lines{R"(exit "west" in "Hall": its property "destination" links to )"
                                   R"(room "Cellar" in "Village", which is not exported)"});
    CHECK_FALSE(other_tree.find_prototype("unused"));
    const Node hall = other_tree.at("@keep").child_named("Hall").value();
    const Node hero = other_tree.at("@hero").as(other_tree.at("@hero"));
    other_tree.at("@hero").move_to(hall);
    const Exit door = hero.parent()->exit("down").value();
    CHECK_FALSE(door.can("unlock"));
    hero.parent()->child_named("key")->move_to(hero);
    door.unlock();
    door.open();
    hero.go(door);
    hero.go(hero.parent()->exit("up").value());
    CHECK(other_tree.at("@hero").parent() == hall);
    CHECK_FALSE(hall.exit("west")->has("destination"));
}

TEST_CASE("two files may define one prototype only if the definitions are equal") {
    const TemporaryDirectory directory;
    directory.write_file("a.yaml", "prototypes: {coin: {weight: 1}}");
    directory.write_file("b.yaml", "prototypes: {coin: {weight: 2}}");
    CHECK(collect_errors(directory) ==
          Lines{R"(b.yaml:1:14: the prototype "coin" is defined differently at a.yaml:1)"});
}

TEST_CASE("any node can be exported and built alone") {
    const KeepAreaFixture fixture;
    for (const Node node : fixture.tree.root().descendants()) {
        const TemporaryDirectory directory;
        const auto report = export_world(fixture.tree, directory.get_path(), {.node = node});
        const auto implicit_count =
            std::min<std::size_t>(static_cast<std::size_t>(node.kind()) - 1, 4);
        CHECK(build_world(directory.get_path()).tree.size() == report.nodes + implicit_count);
    }
}

TEST_CASE("export does not modify an author's files") {
    const KeepAreaFixture fixture;
    const TemporaryDirectory directory;
    directory.write_file(".git/HEAD", "main");
    export_world(fixture.tree, directory.get_path());
    directory.write_file("areas/copy.yaml", read_file(directory / "areas/keep.yaml"));
    const auto original_files = read_files(directory.get_path());
    fixture.keep.destroy();

    CHECK_THROWS_CODE(export_world(fixture.tree, directory.get_path()), file_exists,
                      "is not empty");
    CHECK(read_files(directory.get_path()) == original_files);

    const auto report = export_world(fixture.tree, directory.get_path(), {.force = true});
    CHECK_FALSE(std::filesystem::exists(directory / "areas/keep.yaml"));
    CHECK(read_file(directory / "areas/copy.yaml") == original_files.at("areas/copy.yaml"));
    REQUIRE(report.warnings.size() == 1);
    CHECK(report.warnings[0].find("copy.yaml is not part of this export") != std::string::npos);
}

TEST_CASE("names from the world make safe and distinct file names") {
    SingleRoomFixture fixture;
    for (const char* name : {"../../etc/passwd", ".hidden", "CON", "VILLAGE", "玄関", "a\nb"}) {
        fixture.world.add<Area>(name);
    }
    const TemporaryDirectory directory;
    export_world(fixture.tree, directory.get_path());
    Lines names;
    for (const auto& [name, text] : read_files(directory / "areas")) {
        names.push_back(name);
    }
    CHECK(names == Lines{"a-b.yaml", "area-con.yaml", "area.yaml", "etc-passwd.yaml", "hidden.yaml",
                         "village-2.yaml", "village.yaml"});
}

TEST_CASE("a door that only one side inherits stays on that side") {
    KeepAreaFixture fixture;
    const Prototype gate = fixture.tree.define_prototype("gate", Kind::exit);
    gate.set("closed", true);
    fixture.road.set_prototype(gate);

    CHECK(check_round_trip(fixture.tree).empty());
}

TEST_CASE("exits with two names for one direction keep their own twins") {
    KeepAreaFixture fixture;
    fixture.hall.connect("Down", fixture.vault, "u");

    CHECK(check_round_trip(fixture.tree).empty());
}

TEST_CASE("details that are not pairs round-trip") {
    KeepAreaFixture fixture;
    fixture.hall.set("details", Value::List{"wick", "Black."});
    fixture.vault.set("details", 3);

    CHECK(check_round_trip(fixture.tree).empty());
}
