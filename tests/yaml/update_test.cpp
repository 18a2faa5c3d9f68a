#include <fmt/format.h>

#include "worldtree/generator.hpp"
#include "yaml/sources.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

/// A built world, and its source as the author edits it.
struct UpdateFixture {
    std::string text = R"(
prototypes:
  mug: {weight: 1, tags: clay}
rooms:
  bar:
    description: Smoky.
    north: {to: "@yard", closed: true}
    contents:
      - {actor: hero, label: hero}
      - {item: lamp, label: lamp, weight: 2}
      - {item: coin, weight: 1}
      - {item: coin, weight: 2}
      - {prototype: mug, label: mug}
      - {actor: cat, contents: [collar]}
  yard:
    contents: [bucket]
)";
    TemporaryDirectory directory;
    Tree tree = build_from_text(text);
    Node bar = tree.at("@bar");
    Node yard = tree.at("@yard");
    Node hero = tree.at("@hero");
    Node lamp = tree.at("@lamp");

    void edit_source(std::string_view old_text, std::string_view new_text) {
        text = replace_first(text, old_text, new_text);
    }

    void remove_yard_from_source() {
        edit_source("    north: {to: \"@yard\", closed: true}\n", "");
        edit_source("  yard:\n    contents: [bucket]\n", "");
    }

    Lines run_update(const UpdateOptions& options = {}) {
        Lines plan;
        const UpdateReport report =
            update_world(tree, directory.write_file("inn.yaml", text), options);
        for (const auto& [type, subject, detail] : report.steps) {
            plan.push_back(fmt::format("{} {}{}{}", to_string(type), subject,
                                       detail.empty() ? "" : ": ", detail));
        }
        return plan;
    }
};

}  // namespace

TEST_CASE("an update applies a changed map and remaps its links") {
    UpdateFixture fixture;
    fixture.edit_source("label: lamp,", R"(label: lamp, properties: {uses: !map {a: "@yard"}},)");
    fixture.run_update();
    CHECK(fixture.lamp.get("uses") == Value(Value::Map{{"a", fixture.yard.link()}}));
    CHECK(fixture.run_update().empty());

    fixture.edit_source("!map {a:", "!map {b:");
    fixture.run_update();
    CHECK(fixture.lamp.get("uses") == Value(Value::Map{{"b", fixture.yard.link()}}));
}

TEST_CASE("an unedited source changes nothing, regardless of run-time changes") {
    UpdateFixture fixture;
    fixture.lamp.move_to(fixture.hero);
    fixture.bar.exit("north")->open();
    fixture.bar.child_named("coin")->destroy();
    fixture.yard.add<Item>("litter");
    int commit_count = 0;
    const Subscription subscription = fixture.tree.listen([&](const auto&) { ++commit_count; });

    CHECK(fixture.run_update().empty());
    CHECK(commit_count == 0);
}

TEST_CASE("the author's changes and the players' are both kept, in one commit") {
    UpdateFixture fixture;
    fixture.lamp.move_to(fixture.hero);
    fixture.lamp.set("light", true);
    fixture.edit_source("item: lamp, label: lamp, weight: 2",
                        "item: brass lamp, label: lamp, tags: old");
    fixture.edit_source("  yard:\n", "  cellar: {up: '@bar'}\n  yard:\n");
    int commit_count = 0;
    const Subscription subscription = fixture.tree.listen([&](const auto&) { ++commit_count; });

    CHECK(fixture.run_update() ==
          Lines{R"(add exit "down" in "bar")", R"(add room "cellar" (@cellar))",
                R"(add exit "up" in "cellar")",
                R"(change item "brass lamp" (@lamp): name: "brass lamp")",
                R"(change item "brass lamp" (@lamp): property "weight": none)",
                R"(change item "brass lamp" (@lamp): tag "old": true)"});
    CHECK(commit_count == 1);
    CHECK(fixture.tree.at("@lamp") == fixture.lamp);
    CHECK(fixture.lamp.parent() == fixture.hero);
    CHECK(fixture.lamp.properties() == std::vector<Property>{{"light", true}});
    CHECK(fixture.bar.exit("down")->twin() == fixture.tree.at("@cellar").exit("up"));
    CHECK(fixture.run_update().empty());
}

TEST_CASE("an updated unplayed world equals a fresh build, also after the edit is reverted") {
    UpdateFixture fixture;
    const std::string original_text = fixture.text;
    fixture.edit_source(
        "mug: {weight: 1, tags: clay}",
        "mug: {prototype: pot, contents: ale, name: pint}\n  ale:\n  pot: {tags: clay}");
    fixture.edit_source(
        "label: mug}",
        "label: mug, contents: [], without_tags: clay, without: x, data: {a: 1},"
        " guards: {take: {rule: actor has tag a}}, modifiers: {m: {stat: s, inc: 1}},"
        " collectibles: {c: }, timers: {t: {delay: 1s}},"
        " boosts: {b: {duration: 1s}}, exposes: {'@yard': sight},"
        " aliases: {home: '@bar'}, in: shelf}");
    fixture.text +=
        "area: Town\nrespawn: {every: 1m}\nparked: [{actor: ghost, contents: [chain]}]\n";

    fixture.run_update();
    CHECK(find_difference(fixture.tree, build_from_text(fixture.text)) == "");
    fixture.text = original_text;
    fixture.run_update();
    CHECK(find_difference(fixture.tree, build_from_text(original_text)) == "");
    CHECK(fixture.tree.at("@bar") == fixture.bar);
}

TEST_CASE("a conflict keeps the world's value until it is resolved") {
    UpdateFixture fixture;
    fixture.lamp.set("weight", 3);
    fixture.edit_source("label: lamp, weight: 2", "label: lamp, weight: 4");
    const Lines expected_plan{
        R"(conflict item "lamp" (@lamp): property "weight": 4 in the source, but 3 in the world)"};

    CHECK(fixture.run_update() == expected_plan);
    CHECK(fixture.run_update() == expected_plan);
    CHECK(fixture.lamp.integer("weight") == 3);

    const Prefer prefer = GENERATE(Prefer::source, Prefer::world);
    fixture.run_update({.prefer = prefer});
    CHECK(fixture.lamp.integer("weight") == (prefer == Prefer::source ? 4 : 3));
    CHECK(fixture.run_update().empty());
}

TEST_CASE("a dry run gives the plan and changes nothing") {
    UpdateFixture fixture;
    const std::string original_text = fixture.text;
    fixture.remove_yard_from_source();
    fixture.edit_source("Smoky", "Aired");
    const Lines plan = fixture.run_update({.dry_run = true});

    CHECK(find_difference(fixture.tree, build_from_text(original_text)) == "");
    CHECK(plan.size() == 5);
    CHECK(fixture.run_update() == plan);
    CHECK_FALSE(fixture.yard.exists());
}

TEST_CASE("a source with an error changes nothing") {
    UpdateFixture fixture;
    fixture.edit_source("Smoky", "Aired");
    fixture.edit_source("@yard", "@yrad");

    CHECK_THROWS_CODE(fixture.run_update(), syntax, "did you mean \"@yard\"");
    CHECK(fixture.bar.text("description") == "Smoky.");
}

TEST_CASE("an occupied room is retained intact until the player has left") {
    UpdateFixture fixture;
    const Node player = GENERATE(true, false) ? fixture.hero : fixture.bar.add<Actor>("hero");
    player.move_to(fixture.yard);
    fixture.remove_yard_from_source();
    const Lines plan = fixture.run_update({.prefer = GENERATE(Prefer::neither, Prefer::source)});

    CHECK(plan.front().starts_with(
        R"(conflict room "yard" (@yard): removed from the source, but actor "hero")"));
    CHECK(fixture.yard.child_count() == 3);
    player.go(fixture.yard.exit("south").value());
    fixture.run_update();
    CHECK_FALSE(fixture.yard.exists());
}

TEST_CASE("a node that a player holds is never destroyed, and neither is its prototype") {
    UpdateFixture fixture;
    const Node mug = fixture.tree.at("@mug");
    mug.move_to(fixture.hero.add<Container>("bag"));
    fixture.edit_source("      - {prototype: mug, label: mug}\n", "");
    fixture.edit_source("  mug: {weight: 1, tags: clay}\n", "");

    CHECK(fixture.run_update({.prefer = Prefer::source}) ==
          Lines{R"(conflict item "mug" (@mug): removed from the source, but actor "hero" (@hero) )"
                "contains it",
                R"(conflict prototype "mug": removed from the source, but it is still in use)"});
    CHECK(mug.integer("weight") == 1);
}

TEST_CASE("an actor's initial contents are retained once that actor has been played") {
    UpdateFixture fixture;
    const Node cat = fixture.bar.child_named("cat").value();
    const bool is_played = GENERATE(true, false);
    if (is_played) {
        cat.move_to(fixture.yard);
    }
    fixture.edit_source("contents: [collar]", "contents: []");
    fixture.run_update({.prefer = Prefer::source});

    CHECK(cat.child_count() == (is_played ? 1 : 0));
}

TEST_CASE("a node that players destroyed is not recreated") {
    UpdateFixture fixture;
    fixture.lamp.destroy();
    fixture.yard.destroy();
    fixture.edit_source("label: lamp, weight: 2", "label: lamp, weight: 4");
    fixture.edit_source("[bucket]", "[bucket, mop]");

    CHECK(fixture.run_update() ==
          Lines{R"(conflict item "mop" in "yard": added in the source, but its parent is missing)",
                R"(conflict item "lamp" (@lamp): changed in the source, but destroyed in play)"});
    CHECK_FALSE(fixture.tree.find("@lamp"));
    fixture.run_update({.prefer = Prefer::source});
    CHECK(fixture.tree.at("@lamp").integer("weight") == 4);
    CHECK(fixture.tree.at("@yard").child_count() == 3);
    CHECK(fixture.bar.exit("north")->twin() == fixture.tree.at("@yard").exit("south"));
}

TEST_CASE("an addition to a room that players destroyed can be discarded permanently") {
    UpdateFixture fixture;
    fixture.yard.destroy();
    fixture.edit_source("[bucket]", "[bucket, mop]");

    CHECK(fixture.run_update({.prefer = Prefer::world}).empty());
    CHECK(fixture.run_update().empty());
}

TEST_CASE("rooms with equal names are matched by their contents") {
    UpdateFixture fixture;
    fixture.text = "rooms: [{name: Maze, contents: [skull]}, {name: Maze, contents: [gem]}]";
    fixture.run_update({.allow_removals = true});
    const Node second_room = fixture.tree.root().descendants()[5];
    fixture.edit_source("{name: Maze, contents: [skull]}, ", "");
    fixture.run_update();

    CHECK(second_room.children()[0].name() == "gem");
}

TEST_CASE("an area that is added to an exported source moves nothing else") {
    const TemporaryDirectory directory;
    export_world(build_from_text("rooms: [Hall]"), directory.get_path());
    Tree tree = build_world(directory.get_path()).tree;
    const Node hall = tree.at(":0:0:0:0");
    directory.write_file("annex.yaml", "areas: [Annex]");
    const UpdateReport report = update_world(tree, directory.get_path());

    CHECK(report.steps.size() == report.count(UpdateStep::Type::add));
    CHECK(hall.address().text() == ":0:0:0:0");
}

TEST_CASE("nodes without labels are matched by their parent and name in the source") {
    UpdateFixture fixture;
    const NodeList coins = fixture.bar.children({.name = "coin"});
    const Node bucket = fixture.yard.child_named("bucket").value();
    bucket.move_to(fixture.hero);
    fixture.edit_source("      - {item: coin, weight: 1}\n", "");
    fixture.edit_source("[bucket]", "[{item: bucket, label: pail}]");
    fixture.run_update();

    CHECK_FALSE(coins[0].exists());
    CHECK(coins[1].integer("weight") == 2);
    CHECK(fixture.tree.at("@pail") == bucket);
    CHECK(fixture.yard.child_count() == 1);
}

TEST_CASE("a labelled node follows the author's move, out of a removed room") {
    UpdateFixture fixture;
    fixture.text = "rooms: {yard: {contents: [{item: lamp, label: lamp}]}}";
    fixture.run_update();

    CHECK(fixture.lamp.parent() == fixture.yard);
    CHECK_FALSE(fixture.bar.exists());
    CHECK(fixture.tree.prototype_count() == 0);
}

TEST_CASE("a change of kind replaces the node or prototype") {
    UpdateFixture fixture;
    fixture.edit_source("item: lamp", "container: lamp");
    fixture.edit_source("mug: {", "mug: {kind: container, ");
    fixture.run_update();

    CHECK_FALSE(fixture.lamp.exists());
    CHECK(fixture.tree.at("@lamp").is<Container>());
    CHECK(fixture.tree.at("@mug").is<Container>());
    CHECK(fixture.tree.prototype_count() == 1);
    CHECK(fixture.run_update().empty());
}

TEST_CASE("a world that had no source can be updated from its export") {
    Tree tree = generate_random_world({.min_nodes = 500, .max_nodes = 500});
    const TemporaryDirectory directory;
    export_world(tree, directory.get_path());
    const UpdateReport first_report = update_world(tree, directory.get_path());
    CHECK_FALSE(first_report.had_source);
    CHECK(first_report.steps.empty());

    directory.write_file("more.yaml", "contents: [{item: gift, label: gift, parent: '@start'}]");
    CHECK(update_world(tree, directory.get_path()).steps.size() == 1);
    CHECK(tree.at("@gift").parent() == tree.at("@start"));
}

TEST_CASE("a damaged merge base is rejected") {
    UpdateFixture fixture;
    fixture.tree.root().set_data("last_build", Value::List{"nonsense"});
    CHECK_THROWS_CODE(fixture.run_update(), file_damaged, "last_build");
}

TEST_CASE("the plan names the nodes that the same update adds") {
    UpdateFixture fixture;
    fixture.edit_source("label: lamp,", "label: lamp, key: '@crypt',");
    fixture.text += "  crypt:\n";

    CHECK(fixture.run_update() ==
          Lines{R"x(add room "crypt" (@crypt))x",
                R"x(change item "lamp" (@lamp): property "key": room "crypt" (@crypt))x"});
}

TEST_CASE("edits that depend on each other apply in any order") {
    UpdateFixture fixture;
    fixture.edit_source("  mug:", "  cup:\n  pot: {prototype: cup}\n  mug:");
    fixture.run_update();
    fixture.edit_source("  cup:\n  pot: {prototype: cup}", "  cup: {prototype: pot}\n  pot:");
    fixture.edit_source("item: lamp, label: lamp", "item: lamp");
    fixture.edit_source("label: hero}", "label: hero, contents: {lamp: {container: lantern}}}");

    CHECK(fixture.run_update() == Lines{R"x(add container "lantern" (@lamp))x",
                                        R"(change prototype "pot": prototype: none)",
                                        R"(change item "lamp" in "bar": label: none)",
                                        R"(change prototype "cup": prototype: prototype "pot")"});
    CHECK(fixture.tree.at("@lamp").parent() == fixture.hero);
    CHECK(fixture.run_update().empty());
}

TEST_CASE("an update does not destroy what a removed node owns") {
    UpdateFixture fixture;
    fixture.tree.define_relation("interior", {.owning = true});
    fixture.edit_source("label: lamp, weight: 2}",
                        "label: lamp, properties: {interior: \"@yard\"}}");
    fixture.run_update();
    fixture.hero.move_to(fixture.yard);
    fixture.edit_source("      - {item: lamp, label: lamp, properties: {interior: \"@yard\"}}\n",
                        "");
    fixture.run_update();

    CHECK_FALSE(fixture.lamp.exists());
    CHECK((fixture.yard.exists() && fixture.hero.exists()));
}

TEST_CASE("successive updates of a real field do not conflict") {
    struct Mass {
        double weight = 0;
    };
    UpdateFixture fixture;
    fixture.tree.define_component<Mass>("", field("weight", &Mass::weight));
    fixture.edit_source("lamp, weight: 2", "lamp, weight: 3");
    fixture.run_update();
    fixture.edit_source("lamp, weight: 3", "lamp, weight: 4");
    fixture.run_update();
    CHECK(fixture.lamp.get_component<Mass>()->weight == 4);
}

TEST_CASE("an update neither skips nor repeats a migration") {
    UpdateFixture fixture;
    fixture.text = "data: {data_version: 1}" + fixture.text;
    CHECK_THROWS_CODE(fixture.run_update(), conflict, "run the game's migrations first");
    run_migrations(fixture.tree, {{1}, {2}});
    fixture.run_update({.prefer = Prefer::source});
    CHECK(get_data_version(fixture.tree) == 2);
}
