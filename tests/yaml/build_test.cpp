#include <fmt/format.h>

#include "worldtree/respawn.hpp"
#include "yaml/sources.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

const std::string two_room_source = R"(start: "@hall"
rooms:
  hall:
    name: Entrée 玄関
    north: "@kitchen"
  kitchen:
    contents: [kettle]
    description: |
      Warm.
)";

Exit get_exit(const Tree& tree, std::string_view room, std::string_view name) {
    return tree.at(room).exit(name).value();
}

}  // namespace

TEST_CASE("two rooms need no realm, world or area, and get a reverse exit") {
    const Tree tree = build_from_text(two_room_source);

    CHECK(tree.size() == 8);
    CHECK(tree.root().follow("start") == tree.at(":0:0:0:0"));
    CHECK(tree.at("@hall").name() == "Entrée 玄関");
    CHECK(tree.at("@kitchen").name() == "kitchen");
    CHECK(get_exit(tree, "@hall", "north").destination() == tree.at("@kitchen"));
    CHECK(get_exit(tree, "@kitchen", "south").destination() == tree.at("@hall"));
    CHECK(get_exit(tree, "@kitchen", "south").twin() == get_exit(tree, "@hall", "north"));
}

TEST_CASE("a file builds the same world regardless of line ends, BOM and whitespace") {
    std::string crlf_source;
    for (const char character : two_room_source) {
        crlf_source += character == '\n' ? "\r\n" : std::string(1, character);
    }
    for (const std::string& text :
         {crlf_source, "\xEF\xBB\xBF" + crlf_source, "---\n" + two_room_source + "...\n",
          two_room_source.substr(0, two_room_source.size() - 1),
          replace_first(two_room_source, "rooms:\n", "rooms: \t\n\n")}) {
        CHECK(find_difference(build_from_text(text), build_from_text(two_room_source)) == "");
    }
}

TEST_CASE("a door is written once and applies to both exits") {
    const Tree tree = build_from_text(R"(
rooms:
  hall:
    down: {to: "@vault", back: ladder, locked: true, key: "@key"}
    east: {to: "@pit", one_way: true}
    exits: {mirror: "@pit"}
    in: "@vault"
    contents: [{item: key, label: key}]
  vault:
    exits:
      ladder: {to: "@hall", description: Rusty.}
  pit:
)");
    const Exit ladder = get_exit(tree, "@vault", "ladder");

    CHECK(ladder.twin() == get_exit(tree, "@hall", "down"));
    CHECK(ladder.flag("closed"));
    CHECK(ladder.flag("locked"));
    CHECK(tree.at("@key").is_key_for(ladder));
    CHECK(tree.at("@vault").child_count() == 2);
    CHECK(tree.at("@vault").exit("out"));
    CHECK(tree.at("@pit").child_count() == 1);
    CHECK(get_exit(tree, "@pit", "mirror").destination() == tree.at("@hall"));
}

TEST_CASE("an instance gets its prototype's contents unless it lists its own") {
    const Tree tree = build_from_text(R"(
prototypes:
  purse: {kind: container, contents: [{prototype: coin, count: 3}]}
  coin: {name: gold coin, weight: 1, tags: shiny}
  fake: {prototype: coin, without: weight, without_tags: shiny}
contents:
  - {prototype: purse, label: full}
  - {prototype: purse, label: other, contents: [{prototype: fake, count: 2, in: lining}]}
)");
    CHECK(tree.at("@full").kind() == Kind::container);
    CHECK(tree.at("@full").children({.tag = "shiny", .name = "gold coin"}).size() == 3);
    REQUIRE(tree.at("@other").child_count() == 2);
    const Node fake = tree.at("@other").children({.compartment = "lining"})[1];
    CHECK_FALSE(fake.has("weight"));
    CHECK_FALSE(fake.has_tag("shiny"));
}

TEST_CASE("values are typed as in YAML 1.2") {
    const Tree tree = build_from_text(R"(
description: 1984
properties:
  words: [no, on, n, "5", 1.2.3, "@@home", 1_000]
  deep: {down: [0x10, -3, +4, 1e3, .5, true]}
)");
    CHECK(tree.root().get("description") == Value("1984"));
    CHECK(tree.root().get("words") ==
          Value(Value::List{"no", "on", "n", "5", "1.2.3", "@home", "1_000"}));
    CHECK(tree.root().get("deep/down") == Value(Value::List{16, -3, 4, 1000.0, 0.5, true}));
}

TEST_CASE("anchors and merge keys share text") {
    const Tree tree = build_from_text(R"(
rooms:
  a: &maze {name: Maze, dark: true}
  b: {<<: *maze, dark: false}
)");
    CHECK(tree.at("@b").name() == "Maze");
    CHECK_FALSE(tree.at("@b").flag("dark"));
}

TEST_CASE("the files of a directory build one world, and ~labels are local to each file") {
    const TemporaryDirectory directory;
    directory.write_file("a.yaml", "area: Town\nrooms: {~spot: {name: A, north: '@b'}}");
    directory.write_file("more/b.YML", "rooms: {b: {up: '@~spot'}, ~spot: B}");
    directory.write_file(".git/c.yaml", "not: [yaml");
    directory.write_file("notes.txt", "not: [yaml");
    const Tree tree = build_world(directory.get_path()).tree;

    CHECK(tree.at(":0:0:0").name() == "Town");
    CHECK(get_exit(tree, "@b", "south").destination()->name() == "A");
    CHECK(get_exit(tree, "@b", "up").destination()->name() == "B");
    CHECK_FALSE(tree.at(":0:0:0:0").label());
}

TEST_CASE("every error is reported in one run, with its location and a suggestion") {
    const TemporaryDirectory directory;
    directory.write_file("a.yaml", R"(rooms:
  hall:
    nort: "@kitchen"
    east: "@kitchn"
    dark: yes
    name: Hall
    name: Lobby
    contents:
      - prototype: lmap
      - {item: ring, modifiers: {magic: {stat: luck, inc: 1, raech: wearer}}}
)");
    directory.write_file("b.yaml",
                         "prototypes: {lamp: }\nrooms:\n  kitchen:\n  hall:\n    mood: grim\n");

    CHECK(collect_errors(directory) ==
          Lines{R"(a.yaml:3:5: this room has no key "nort" (did you mean "north"?))",
                R"(a.yaml:4:11: nothing has the label "@kitchn" (did you mean "@kitchen"?))",
                R"(a.yaml:5:11: "dark" must be true or false, got "yes")",
                R"(a.yaml:7:5: duplicate key "name", first defined on line 6)",
                R"(a.yaml:9:20: undefined prototype "lmap" (did you mean "lamp"?))",
                R"(a.yaml:10:62: a modifier has no key "raech" (did you mean "reach"?))",
                R"(b.yaml:4:3: the label "hall" is already used at a.yaml:2)",
                (R"(b.yaml:5:5: this room has no key "mood"; define custom properties under )"
                 R"("properties")")});
}

TEST_CASE("one error produces one message, at the correct location") {
    using Case = std::pair<std::string, std::string>;
    const auto [text, expected_prefix] = GENERATE(values<Case>({
        {"rooms:\n  a:\n    north: @b\n  b:",
         "3:12: found character that cannot start any token; put"},
        {"rooms:\n\ta:", "2:1: found character that cannot start any token; indent with spaces"},
        {"rooms:\n  é: {name: caf\xe9}", "2:16: incomplete UTF-8 octet sequence; save the file as"},
        {"rooms: {a: {up: {closed: true, to: @b}}}", "1:36: found character"},
        {"contents:\n- item:\u00a0lamp", "2:3: a no-break space (U+00A0)"},
        {"```yaml\nrooms:", "1:1: found character that cannot start any token; remove a Markdown"},
        {"boosts: {b: {duration: 1s, stacks: 2}}", "1:10: \"stacks\" requires"},
        {"# nothing yet", "1:1: the source is empty"},
        {"- a", "1:1: a world file must be a mapping"},
        {"format: 2", "1:9: \"format\" must be 1"},
        {"name: !shout x", "1:7: unsupported tag \"!shout\""},
        {"name: *x", "1:7: no anchor \"x\""},
        {"weight: 99999999999999999999",
         "1:9: the number \"99999999999999999999\" is out of range"},
        {"weight: .inf", "1:9: the number \".inf\" is out of range"},
        {"weight: 1\nproperties: {weight: 2}", "2:14: the property \"weight\" is already defined"},
        {"properties: {a//b: 1}", "1:14: the property path \"a//b\" has an empty segment"},
        {"rooms: {my hall: }", "1:9: the label \"my hall\" contains a space"},
        {"rooms: {a: {up: '@x', contents: [{item: x, label: x}]}}",
         "1:17: an exit must lead to a room"},
        {"rooms: {a: {up: '@c'}, b: {up: '@c'}, c: }", "1:28: the reverse exit would be \"down\""},
        {"rooms: {a: {up: {closed: true}}}", "1:13: the exit \"up\" requires \"to\""},
        {"contents: [{room: attic, parent: '@x'}, {item: x, label: x}]",
         "1:12: room \"attic\" cannot"},
        {"contents: [{item: x, label: x, parent: '@x'}]", "1:12: the chain of \"parent\""},
        {"contents: [{weight: 1}]", "1:12: an entry requires a name"},
        {"contents: [{item: x, label: x, count: 2}]", "1:39: \"count\" must be 1"},
        {"prototypes: {a: {prototype: a}}", "1:29: prototype \"a\" cannot inherit from itself"},
        {"prototypes: {a: {contents: a}}", "1:28: prototype \"a\" would contain itself"},
        {"guards: {take: {rule: actor has}}", "1:10: "},
        {"modifiers: {m: {stat: s}}", "1:16: a modifier requires exactly one of \"inc\""},
        {"respawn: {every: 10}", "1:18: \"every\" must be a time such as"},
    }));
    const Lines errors = collect_errors(text);

    CAPTURE(text, errors);
    REQUIRE(errors.size() == 1);
    CHECK(errors[0].starts_with(expected_prefix));
}

TEST_CASE("a file that does not parse neither suppresses other errors nor causes spurious ones") {
    const TemporaryDirectory directory;
    directory.write_file("a.yaml", "rooms:\n  a:\n    drak: true\n    up: @b\n  c:\n");
    directory.write_file("b.yaml", "rooms:\n  b: {up: '@c', weight: heavy}\n");
    const Lines errors = collect_errors(directory);

    CAPTURE(errors);
    REQUIRE(errors.size() == 3);
    CHECK(errors[0].starts_with("a.yaml:3:5:"));
    CHECK(errors[1].starts_with("a.yaml:4:9:"));
    CHECK(errors[2].starts_with("b.yaml:2:25:"));
}

TEST_CASE("a guard's rule that names an unknown label gets a warning") {
    const TemporaryDirectory directory;
    const auto file = directory.write_file(
        "w.yaml",
        "contents: [{item: key, label: brass-key}]\n"
        "guards: {go: {rule: (actor holds @bras-key) or actor.mail == \"a@b\"}}");
    const auto warnings = build_world(file).warnings;

    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].line == 2);
    CHECK(warnings[0].text.ends_with(R"((did you mean "@brass-key"?))"));
}

TEST_CASE("a small source cannot exceed the expansion limits") {
    std::string aliases = "data:\n  a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
    for (int level = 1; level < 12; ++level) {
        aliases += fmt::format("  a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n",
                               level, level - 1);
    }
    using Case = std::pair<std::string, std::string>;
    const auto [text, reason] = GENERATE_REF(values<Case>({
        {aliases, "aliases repeat more than 1000000 values"},
        {"data: {a: " + std::string(100'000, '['), "nest more than 128 deep"},
        {"contents: [{item: ant, count: 9000000000000000000}]", "more than 1000000 nodes"},
        {"contents: [{count: 900000, item: " + std::string(4000, 'a') + "}]",
         "more than 1000000 nodes"},
        {"contents: [{item: ant, child_id: 60000000}]", "more than 1000000 nodes"},
        {"prototypes: {a: {contents: {prototype: b, count: 9999}},\n"
         "  b: {contents: {prototype: c, count: 9999}}, c: }\ncontents: [{prototype: a}]",
         "more than 1000000 nodes"},
    }));
    const Lines errors = collect_errors(text);

    CAPTURE(errors);
    REQUIRE(errors.size() == 1);
    CHECK(errors[0].find(reason) != std::string::npos);
}

TEST_CASE("the error for a missing source includes its path") {
    const TemporaryDirectory directory;
    CHECK_THROWS_CODE(build_world(directory / "none.yaml"), file_missing, "none.yaml");
    CHECK_THROWS_CODE(build_world(directory.get_path()), file_missing, "contains no .yaml file");
}

TEST_CASE("the lighthouse can be played through") {
    BuiltWorld world = build_world(WORLDTREE_SOURCE_DIR "/examples/lighthouse");
    Tree& tree = world.tree;
    const Node visitor = tree.at("@visitor");
    const auto follow_exits = [&](std::initializer_list<std::string_view> exit_names) {
        for (const std::string_view exit_name : exit_names) {
            visitor.as(visitor).go(visitor.parent()->exit(exit_name)->as(visitor));
        }
    };
    CHECK(world.warnings.empty());

    follow_exits({"north", "north", "north"});
    CHECK_FALSE(visitor.why("go", get_exit(tree, "@hall", "east")));
    follow_exits({"up", "west"});
    CHECK_FALSE(tree.at("@iron-key").as(visitor).exists());
    tree.at("@desk").set("compartments/drawer/hidden", false);
    tree.at("@desk").as(visitor).open("drawer");
    tree.at("@iron-key").as(visitor).move_to(visitor.as(visitor));
    follow_exits({"east", "up"});
    CHECK(visitor.why("take", tree.at("@great-lamp")).reason.find("three tons") !=
          std::string::npos);
    follow_exits({"east"});
    CHECK(visitor.stat("stats/warmth") == Value(-1));
    follow_exits({"west", "down", "down"});
    get_exit(tree, "@hall", "east").as(visitor).unlock();
    get_exit(tree, "@hall", "east").as(visitor).open();
    follow_exits({"east", "south"});
    CHECK(visitor.parent() == tree.at("@rock-pools"));
    CHECK_FALSE(tree.at("@rock-pools").exit("north"));

    tree.at("@shingle").child_named("herring gull")->destroy();
    CHECK(respawn(tree).spawned == 1);
}

TEST_CASE("locked implies closed, also with a prototype") {
    const Tree tree = build_from_text(R"(
prototypes:
  chest: {kind: container, closed: false}
  safe: {prototype: chest, locked: true}
contents:
  chest: {prototype: chest, locked: true}
  safe: {prototype: safe}
  ajar: {prototype: chest, locked: true, closed: false}
)");
    CHECK(tree.at("@chest").flag("closed"));
    CHECK(tree.at("@safe").flag("closed"));
    CHECK_FALSE(tree.at("@ajar").flag("closed"));
}

TEST_CASE("an explicit reverse exit gets the door state that its twin inherits") {
    const Tree tree = build_from_text(R"(
prototypes:
  key:
  gate: {kind: exit, locked: true, key: key}
rooms:
  yard: {north: {to: "@ward", prototype: gate}}
  ward: {south: {to: "@yard", description: The bars are rusty.}}
)");
    const Exit reverse_exit = tree.at("@ward").exit("south").value();
    CHECK(reverse_exit.flag("closed"));
    CHECK(reverse_exit.flag("locked"));
    CHECK(reverse_exit.get("key") == reverse_exit.twin()->get("key"));
}

TEST_CASE("a direction gets its reverse exit regardless of case or abbreviation") {
    const Tree tree = build_from_text(R"(
rooms:
  hall: {exits: {North: "@tower", e: "@yard"}}
  tower:
  yard: {exits: {W: "@hall"}}
)");
    CHECK(tree.at("@hall").exit("North")->twin()->name() == "south");
    CHECK(tree.at("@hall").exit("e")->twin()->name() == "W");
    CHECK(tree.count(Kind::exit) == 4);
}

TEST_CASE("a mapping tagged !map is a value, and an untagged mapping continues the path") {
    const Tree tree = build_from_text(R"(
contents:
  lamp:
    properties:
      prices: !map {oil: 2, seller: "@lamp", bulk: !map {}}
      size: {height: 3}
)");
    const Node lamp = tree.at("@lamp");
    CHECK(lamp.get("prices") ==
          Value(Value::Map{{"oil", 2}, {"seller", lamp.link()}, {"bulk", Value::Map{}}}));
    CHECK(lamp.get("size/height") == Value(3));
}

TEST_CASE("a misplaced !map tag is an error with a location") {
    CHECK(collect_errors("properties: {a: !map [1]}") ==
          Lines{"1:17: the tag !map requires a mapping, as in !map {a: 1}"});
    CHECK(collect_errors("properties: {a: !map {b: null}}") ==
          Lines{R"(1:26: "b" must be a value, got null)"});
    CHECK(collect_errors("properties: !map {a: 1}") ==
          Lines{"1:13: a group of properties must be a mapping without the tag !map"});
}

TEST_CASE("a single detail needs no enclosing list") {
    const Tree tree = build_from_text("contents: {lamp: {details: [wick, Black.]}}");
    CHECK(tree.at("@lamp").get("details") == Value(Value::List(1, Value::List{"wick", "Black."})));
}

TEST_CASE("commas that YAML parses differently than intended are errors") {
    CHECK(collect_errors(R"(rooms:
  hall:
    tags: indoors, quiet
    keywords: hall, room
    without_tags: "one, odd tag"
    details:
      - [floor, Swept.]
      - [mural, Faded, but fine.]
)") == Lines{R"(3:11: "tags" must be a list in brackets, as in [a, b])",
             R"(4:15: "keywords" must be a list in brackets, as in [a, b])",
             "8:9: a detail must be [keywords, text]; put several keywords in brackets, "
             "and a number or a text with a comma in quotes"});
}

TEST_CASE("a plain item with a prototype's name gets a warning") {
    const TemporaryDirectory directory;
    const BuiltWorld world = build_world(directory.write_file("purse.yaml", R"(prototypes: {coin: }
contents: [coin, "@coin", button, {item: coin}, {prototype: coin}]
)"));
    REQUIRE(world.warnings.size() == 2);
    CHECK(world.warnings[0].column == 12);
    CHECK(world.warnings[1].text ==
          R"(this is a plain item, not an instance of the prototype "coin"; )"
          R"(write {prototype: "coin"} or {item: "coin"})");
}

TEST_CASE("timers that are due together fire in the order of the source") {
    Tree tree = build_from_text(R"(
rooms:
  tower:
    contents:
      - {item: clock, timers: {whirr: {handler: note, delay: 1s}, bong: {handler: note, delay: 1s}}}
  yard:
    timers: {echo: {handler: note, delay: 1s}}
)");
    Lines fired_timer_names;
    tree.define_timer_handler(
        "note", [&](const Node&, const Timer& timer) { fired_timer_names.push_back(timer.name); });
    tree.advance(std::chrono::seconds(1));
    CHECK(fired_timer_names == Lines{"whirr", "bong", "echo"});
}
