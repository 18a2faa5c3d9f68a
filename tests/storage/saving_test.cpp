// The state that a save preserves, and the rows that it writes.

#include <random>

#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

using namespace std::chrono_literals;

/// Runs `check` on the world as loaded after a save of its changes, and after a first save.
void check_after_restart(SavedWorldFixture& fixture, const std::function<void(Tree&)>& check) {
    fixture.save();
    fixture.close();
    const std::filesystem::path full_save_file = fixture.directory / "whole.db";
    Store::create(full_save_file).save(fixture.tree);
    for (const std::filesystem::path& file : {fixture.file, full_save_file}) {
        Store::verify(file);
        Tree tree = Store::open(file).load();
        CHECK(dump_tree(tree) == dump_tree(fixture.tree));
        check(tree);
    }
}

Node find_counterpart(const Tree& tree, const Node& node) { return tree.find(node.uuid()).value(); }

const Modifier full_modifier{.stat = "stats/attack",
                             .op = Op::mul,
                             .value = 1.1,
                             .reach = Reach::wearer,
                             .compartments = {"held"},
                             .target = {.tags = {"brave"}},
                             .conditions = {{"level", Compare::ge, 2}},
                             .limits = {1, 9.5, "floor", "ceiling"}};

/// Applies a random change, of the kinds that reassign slots and rows.
void apply_random_change(PopulatedWorldFixture& fixture, std::mt19937& rng) {
    const auto pick_random = [&](const auto& candidates) {
        return candidates[rng() % candidates.size()];
    };
    const NodeList nodes = fixture.room.descendants();
    const Node node = nodes.empty() ? fixture.room.add<Item>("seed") : pick_random(nodes);
    const std::string name = "n" + std::to_string(rng() % 4);
    const std::vector<std::function<void()>> changes{
        [&] { node.add<Item>(name).set_data(name, 1); },
        [&] { fixture.room.spawn(pick_random(fixture.tree.prototypes())); },
        [&] { node.set(name, rng()); },
        [&] { node.set_label(name); },
        [&] { node.start_timer({.handler = name, .delay = 5ms}); },
        [&] { node.move_to(nodes.empty() ? node : pick_random(nodes), name); },
        [&] { node.clone(fixture.room); },
        [&] { node.destroy(); },
        [&] { node.park(); },
        [&] {
            fixture.tree.parked().empty() ? void()
                                          : pick_random(fixture.tree.parked()).move_to(node);
        },
        [&] { fixture.tree.define_prototype(name, fixture.sword).set_data(name, 2); },
        [&] { fixture.tree.find_prototype(name).value_or(fixture.weapon).destroy(); },
        [&] { fixture.tree.undo_steps() > 1 && fixture.tree.undo(); },
    };
    capture_outcome(pick_random(changes));  // A rejected change must leave nothing to save.
}

}  // namespace

TEST_CASE("names and values of every type survive a restart") {
    SavedWorldFixture fixture;
    const std::string special_text("a\0\"b\\\n\x7f é😀", 14);
    const std::vector<Property> values{
        {"a/flag", false},
        {"big", INT64_MAX},
        {"empty", ""},
        {"link", fixture.lamp.link()},
        {"list", Value::List{1, 1.0, Value::List{fixture.hero.link()}}},
        {"real", 0.1 + 0.2},
        {"the \"odd\" é", special_text},
        {"whole real", 3.0}};
    for (const Property& property : values) {
        fixture.tree.root().set(property.path, property.value);
    }
    fixture.tree.root().rename("All");
    fixture.lamp.rename(special_text);
    fixture.chest.rename("007");
    fixture.lamp.set_label("lamp");
    fixture.lamp.add_tag("lit");

    check_after_restart(fixture, [&](Tree& tree) {
        CHECK(tree.root().uuid() == fixture.tree.root().uuid());
        CHECK(tree.root().properties() == values);
        CHECK(tree.root().get("whole real")->is_real());
        CHECK(tree.at("@lamp").name() == special_text);
        CHECK(tree.query("tag lit").size() == 1);
    });
}

TEST_CASE("gaps in the ids survive a restart, however wide") {
    SavedWorldFixture fixture;
    const Container sack = fixture.room.add<Container>("sack");
    fixture.tree.reserve(70'100);
    for (int index = 0; index < 70'000; ++index) {
        sack.add<Item>("");
    }
    for (ChildId id = 1; id < 69'999; ++id) {
        sack.child(id)->destroy();
    }

    check_after_restart(fixture, [&](Tree& tree) {
        CHECK(find_counterpart(tree, sack).child(69'999));
        CHECK(find_counterpart(tree, sack).add<Item>("new").address().ids().back() == 1);
    });
}

TEST_CASE("a chain 10,000 deep survives a restart, with each parent in a later row") {
    PopulatedWorldFixture fixture;
    Node subtree_root = fixture.lamp;
    for (int depth = 0; depth < 10'000; ++depth) {
        const Node box = fixture.room.add<Container>("box");
        subtree_root.move_to(box);
        subtree_root = box;
    }
    Store::create(fixture.file).save(fixture.tree);

    CHECK((find_counterpart(Store::read(fixture.file), fixture.lamp).address() ==
           fixture.lamp.address()));
}

TEST_CASE("prototypes, overrides and masks survive a restart") {
    SavedWorldFixture fixture;
    fixture.weapon.set("damage", 5);
    fixture.weapon.set("weight", 3);
    fixture.weapon.add_tag("sharp");
    fixture.sword.set_instance_name("iron sword");
    fixture.tree.define_prototype("rack", Kind::container).set_contents({{fixture.sword, 2, "on"}});
    fixture.sword.rename("iron-sword");
    fixture.blade.set("damage", 8);
    fixture.blade.erase("weight");
    fixture.blade.remove_tag("sharp");

    check_after_restart(fixture, [&](Tree& tree) {
        CHECK(find_counterpart(tree, fixture.blade).overrides() == fixture.blade.overrides());
        CHECK(find_counterpart(tree, fixture.blade).integer("damage") == 8);
        CHECK(tree.find_prototype("iron-sword")->integer("damage") == 5);
        const Node rack = find_counterpart(tree, fixture.room).spawn(*tree.find_prototype("rack"));
        CHECK(rack.child(1)->name() == "iron sword");
        CHECK(rack.child(1)->compartment() == "on");
        CHECK(rack.child(1)->integer("damage") == 5);
    });
}

TEST_CASE("contents that have become unspawnable still survive a restart") {
    SavedWorldFixture fixture;
    const Prototype bag = fixture.tree.define_prototype("bag");
    fixture.weapon.set_contents({{bag}});
    bag.set_prototype(fixture.weapon);

    check_after_restart(fixture, [&](Tree& tree) {
        CHECK_THROWS_CODE(find_counterpart(tree, fixture.room).spawn(*tree.find_prototype("bag")),
                          cycle, "itself");
    });
}

TEST_CASE("guards, exposures, aliases and data survive a restart") {
    SavedWorldFixture fixture;
    fixture.sword.set_guard("secret",
                            {"read", "stats", "actor has tag smith", "No.", true, "blur"});
    fixture.hero.expose(fixture.chest, Access::control);
    fixture.hero.conceal(fixture.lamp);
    fixture.room.set_alias("light", fixture.lamp);
    fixture.area.set_data("notes", Value::List{"a", 2.0});

    check_after_restart(fixture, [&](Tree& tree) {
        CHECK(tree.find_prototype("sword")->guards() == fixture.sword.guards());
        CHECK(find_counterpart(tree, fixture.hero).exposures() == fixture.hero.exposures());
        CHECK(find_counterpart(tree, fixture.hero).find("@light") ==
              find_counterpart(tree, fixture.lamp));
        CHECK(find_counterpart(tree, fixture.area).all_data() == fixture.area.all_data());
    });
}

TEST_CASE("modifiers, collectibles and boosts survive a restart") {
    SavedWorldFixture fixture;
    const Boost rage{
        .id = std::string(255, 'r'),
        .duration = 60s,
        .modifiers = {{.stat = "speed", .value = 3, .target = {.id = "hero"}}},
        .stacking = Stacking::stack,
        .max_duration = 90s,
        .max_stacks = 5,
        .periodic =
            Effect{"hp", Op::dec, 1, "max_hp", true, true, {{"hp", Compare::gt, 0}}, {.min = 0}},
        .period = 50s};
    fixture.hero.set_label("hero");
    fixture.sword.set_modifiers("edge", {full_modifier});
    fixture.blade.set_modifiers("edge", {});
    fixture.lamp.set_collectible({"glow", "rank", {full_modifier}, {{"lit", Compare::ne, false}}});
    fixture.hero.grant_boost(rage);
    fixture.hero.grant_boost(rage);
    fixture.tree.advance(20s);

    check_after_restart(fixture, [&](Tree& tree) {
        CHECK(tree.find_prototype("sword")->modifiers() == fixture.sword.modifiers());
        CHECK(find_counterpart(tree, fixture.blade).modifiers() == fixture.blade.modifiers());
        CHECK(find_counterpart(tree, fixture.lamp).collectibles() == fixture.lamp.collectibles());
        const ActiveBoost active_boost = tree.at("@hero").boosts().at(0);
        CHECK(active_boost.boost == rage);
        CHECK(active_boost.remaining == 40s);
        CHECK(tree.at("@hero").stat("speed") == Value(6));
    });
}

TEST_CASE("the clock, timers and random numbers continue unchanged after a restart") {
    SavedWorldFixture fixture;
    fixture.tree.seed_random(UINT64_MAX);
    fixture.lamp.start_timer({.handler = "ring", .delay = 60s, .period = 60s, .data = "lamp"});
    fixture.chest.start_timer({.handler = "ring", .delay = 60s, .name = "creak"});
    fixture.blade.start_timer({.handler = "ring", .delay = 50s});
    fixture.tree.advance(10s);
    fixture.hero.park();
    fixture.tree.advance(30s);

    std::vector<std::int64_t> random_numbers;
    check_after_restart(fixture, [&](Tree& tree) {
        CHECK(tree.now() == 40s);
        CHECK(find_counterpart(tree, fixture.lamp).timers() == fixture.lamp.timers());
        CHECK(find_counterpart(tree, fixture.blade).is_parked());
        CHECK(find_counterpart(tree, fixture.blade).timers().at(0).delay == 40s);
        // With no handler defined, each firing is reported.
        std::vector<std::pair<std::string, Duration>> firings;
        for (const TimerFailure& firing : tree.advance(100s)) {
            firings.emplace_back(firing.timer, firing.time);
        }
        CHECK(firings == decltype(firings){{"ring", 60s}, {"creak", 60s}, {"ring", 120s}});
        random_numbers.push_back(tree.random(0, INT64_MAX));
    });
    CHECK(random_numbers == std::vector<std::int64_t>(2, fixture.tree.random(0, INT64_MAX)));
}

TEST_CASE("a held coin that is put in a chest is listed only there after a restart") {
    SavedWorldFixture fixture;
    const Item coin = fixture.hero.add<Item>("coin", "held");
    fixture.save();
    coin.move_to(fixture.chest);

    check_after_restart(fixture, [&](Tree& tree) {
        CHECK(find_counterpart(tree, fixture.chest).child_named("coin"));
        CHECK_FALSE(find_counterpart(tree, fixture.hero).child_named("coin"));
    });
}

TEST_CASE("a link to a destroyed node does not resolve to its slot's new node after a restart") {
    SavedWorldFixture fixture;
    const Item pear = fixture.room.add<Item>("pear");
    pear.start_timer({.handler = "rot", .delay = 1s});
    fixture.hero.set("lunch", pear.link());
    fixture.save();
    pear.destroy();
    fixture.room.add<Item>("plum");

    const SaveSummary summary = fixture.save();

    CHECK(summary.written == 1);
    CHECK(summary.deleted == 1);
    check_after_restart(fixture, [&](Tree& tree) {
        CHECK_FALSE(find_counterpart(tree, fixture.hero).follow("lunch"));
        CHECK(tree.advance(2s).empty());
    });
}

TEST_CASE("a transaction that fails leaves memory and disk with the old parent and value") {
    SavedWorldFixture fixture;
    fixture.hero.set("gold", 10);
    fixture.save();

    CHECK_THROWS_CODE(fixture.tree.transact([&] {
        fixture.lamp.move_to(fixture.hero);
        fixture.hero.set("gold", 0);
        fixture.save();
    }),
                      in_transaction, "inside a transaction");

    CHECK(fixture.save().written == 0);
    check_after_restart(fixture, [&](Tree& tree) {
        CHECK(find_counterpart(tree, fixture.lamp).parent()->name() == "chest");
        CHECK(find_counterpart(tree, fixture.hero).integer("gold") == 10);
    });
}

TEST_CASE("a store's first save writes everything, and later ones only what changed") {
    PopulatedWorldFixture fixture;
    Store store = Store::create(fixture.file);
    CHECK(store.save(fixture.tree).written == 11);
    CHECK(store.save(fixture.tree).written == 0);

    fixture.chest.move_to(fixture.hero);
    fixture.chest.set("closed", true);
    fixture.room.add<Item>("spark").destroy();
    CHECK(store.save(fixture.tree).written == 1);

    fixture.hero.destroy();
    CHECK(store.save(fixture.tree).deleted == 4);
}

TEST_CASE("a store saves only its own tree, which may have other stores and be destroyed first") {
    SavedWorldFixture fixture;
    Store second_store = Store::create(fixture.directory / "second.db");
    second_store.save(fixture.tree);
    fixture.hero.set("hp", 1);
    CHECK(fixture.save().written == 1);
    CHECK(second_store.save(fixture.tree).written == 1);

    CHECK_THROWS_CODE(second_store.save(Tree()), conflict, "would replace another world");
    CHECK(second_store.load().size() == fixture.tree.size());
    CHECK_THROWS_CODE(second_store.save(fixture.tree), conflict, "second.db");
    fixture.close();
    CHECK_THROWS_CODE(Store::open(fixture.file).save(Tree()), conflict,
                      "would replace another world");
    CHECK(fixture.is_on_disk());
}

TEST_CASE("after any changes and undoing, the saved state equals the tree's") {
    std::mt19937 rng(7);
    SavedWorldFixture fixture;
    fixture.tree.set_undo_limit(GENERATE(0U, 5U));

    for (int iteration = 0; iteration < 40; ++iteration) {
        for (int change = 0; change < 10; ++change) {
            apply_random_change(fixture, rng);
        }
        fixture.save();
        REQUIRE(fixture.is_on_disk());
    }
}

TEST_CASE("the file stops growing while the node count is stable, across restarts") {
    std::mt19937 rng(3);
    SavedWorldFixture fixture;
    fixture.room.set_label("cellar");
    fixture.save();
    fixture.close();

    std::vector<std::uintmax_t> sizes;
    for (int restart = 0; restart < 12; ++restart) {
        {
            Store store = Store::open(fixture.file);
            const Tree tree = store.load();
            const Node cellar = tree.at("@cellar");
            for (int iteration = 0; iteration < 2; ++iteration) {
                while (cellar.child_count() < 200) {
                    const Item note = cellar.add<Item>("note");
                    note.set("text", std::string(rng() % 400, 'x'));
                    note.set_data("author", "ann");
                }
                store.save(tree);
                for (const Node node : cellar.children()) {
                    if (rng() % 2 == 0) {
                        node.destroy();
                    }
                }
            }
            store.save(tree);
        }
        sizes.push_back(std::filesystem::file_size(fixture.file));
    }
    CHECK(sizes.back() <= sizes.at(3) * 5 / 4);
}

TEST_CASE("the file can be queried with plain SQL") {
    SavedWorldFixture fixture;
    fixture.lamp.set("stats/glow", 2.5);
    fixture.lamp.add_tag("lit");
    fixture.hero.park();
    fixture.save();

    CHECK(run_sql(fixture.file,
                  "SELECT name, properties ->> 'stats/glow', address FROM nodes "
                  "JOIN node_addresses ON node = id WHERE id IN (1, 7, 11)") ==
          "|NULL|:\nlamp|2.5|:0:0:0:0:0:0\n|NULL|NULL");
    CHECK(run_sql(fixture.file, "SELECT * FROM node_properties") == "7|stats/glow|2.5");
    CHECK(run_sql(fixture.file, "SELECT * FROM node_tags") == "7|lit");
}

}  // namespace worldtree::test
