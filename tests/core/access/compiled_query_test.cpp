// `Tree::compile_query` and `Tree::define_index`.

#include <random>

#include "core/access/access_fixture.hpp"
#include "core/tree/component_fixture.hpp"

namespace worldtree::test {
namespace {

static_assert(std::ranges::forward_range<const Query>);

struct CreatureFixture : AccessFixture {
    Prototype creature = tree.define_prototype("creature", Kind::actor);
    Node goblin = spawn_creature("goblin", room, 5);
    Node orc = spawn_creature("orc", room, 10);
    Node troll = spawn_creature("troll", hall, 1);
    Query wounded = tree.compile_query("stats/hp < stats/max_hp");

    CreatureFixture() { creature.set("stats/max_hp", 10); }
    [[nodiscard]] Node spawn_creature(std::string_view name, const Node& parent, int hp) const {
        const Node instance = parent.spawn(creature);
        instance.rename(name);
        instance.set("stats/hp", hp);
        return instance;
    }
};

ObjectNames collect_names(const Query& query) {
    ObjectNames names;
    query.for_each([&](const Node& node) { names.push_back(node.name()); });
    CHECK(get_names(query.list_nodes()) == names);
    return names;
}

/// Applies random changes to a world whose `level` is indexed.
struct RandomIndexFixture : AccessFixture {
    Prototype base = tree.define_prototype("base");
    Prototype derived = tree.define_prototype("derived", base);
    std::mt19937 generator;

    std::size_t pick_index(std::size_t count) { return generator() % count; }
    Value pick_value() {
        const std::vector<Value> values{1,
                                        1.0,
                                        2,
                                        2.5,
                                        3,
                                        true,
                                        "a",
                                        "b",
                                        hall.link(),
                                        room.link(),
                                        Value::List{1, 1, "a"},
                                        Value::List{hall.link(), Value::List{2}}};
        return values[pick_index(values.size())];
    }

    void apply_random_change() {
        const NodeList items = tree.query("kind = item");
        const Node parent = pick_index(2) == 0 ? room : hall;
        if (items.size() < 4) {
            parent.spawn(pick_index(2) == 0 ? base : derived);
            return;
        }
        const Node item = items[pick_index(items.size())];
        const std::array<Object, 4> objects{item, item, base, derived};
        const Object object = objects[pick_index(objects.size())];
        const std::vector<std::function<void()>> changes{
            [&] { object.set("level", pick_value()); },
            [&] { object.set("level", pick_value()); },
            [&] { object.erase("level"); },
            [&] { object.reset("level"); },
            [&] { item.set_prototype(pick_index(2) == 0 ? base : derived); },
            [&] { item.add<Item>("part").set("level", pick_value()); },
            [&] { item.clone(parent); },
            [&] { item.move_to(parent); },
            [&] { item.park(); },
            [&] { item.destroy(); }};
        changes[pick_index(changes.size())]();
    }
};

}  // namespace

TEST_CASE_METHOD(CreatureFixture, "a compiled query evaluates its rule on the current state") {
    CHECK(wounded.get_count() == 2);
    CHECK(collect_names(wounded) == ObjectNames{"goblin", "troll"});
    CHECK(wounded.matches(goblin));
    CHECK_FALSE(wounded.matches(orc));

    hall.set_modifiers("shrine", {{.stat = "stats/hp", .value = 20, .reach = Reach::contents}});
    creature.set("stats/max_hp", 11);
    goblin.destroy();
    CHECK(collect_names(wounded) == ObjectNames{"orc"});
    CHECK_FALSE(wounded.matches(goblin));

    const Tree moved_tree = std::move(tree);
    CHECK(wounded.get_count() == 1);
}

TEST_CASE_METHOD(CreatureFixture, "a compiled query resolves its names on each use") {
    const Query query = tree.compile_query("in @lair and is beast and tag angry and rage > 1");
    CHECK_THROWS_CODE(query.get_count(), not_found, "there is no node @lair");
    hall.set_label("lair");
    CHECK_THROWS_CODE(query.matches(troll), not_found, R"(there is no prototype "beast")");
    creature.rename("beast");
    CHECK(query.get_count() == 0);

    creature.add_tag("angry");
    creature.set("rage", 2);
    CHECK(collect_names(query) == ObjectNames{"troll"});
    hall.set_label("");
    room.set_label("lair");
    CHECK(collect_names(query) == ObjectNames{"goblin", "orc"});
    creature.rename("creature");
    CHECK_THROWS_CODE(query.list_nodes(), not_found, R"(there is no prototype "beast")");
}

TEST_CASE_METHOD(CreatureFixture, "the body of a loop may change the tree and run the same query") {
    for (int index = 0; index < 50; ++index) {
        static_cast<void>(spawn_creature("rat", hall, 1));
    }
    std::optional<Query> query = wounded;
    ObjectNames visited_names;
    for (const Node node : *query) {
        visited_names.push_back(node.name());
        for (const Node other : wounded) {
            if (other.name() == "rat") {
                other.destroy();
            }
        }
        static_cast<void>(spawn_creature("imp", room, 1));  // Reuses the slot of a rat.
        node.destroy();
        query.reset();
    }
    CHECK(visited_names == ObjectNames{"goblin", "troll"});
    CHECK(collect_names(wounded) == ObjectNames{"imp", "imp"});
}

TEST_CASE_METHOD(CreatureFixture, "a stat method may run the query that derives its stat") {
    const Query query = tree.compile_query("kind = actor and stats/hp > 9");
    bool is_nested = false;
    tree.define_stat_method("count", [&](const Value& /*current*/) -> Value {
        if (std::exchange(is_nested, true)) {
            return 0;
        }
        return 10 * query.get_count();
    });
    troll.set_modifiers("pack", {{.stat = "stats/hp", .op = Op::method, .value = "count"}});

    CHECK(get_names(query.list_nodes()) == ObjectNames{"orc", "troll"});
}

TEST_CASE_METHOD(CreatureFixture, "a compiled query can include parked nodes and prototypes") {
    creature.set("stats/hp", 0);
    const Prototype boss = tree.define_prototype("boss", creature);
    static_cast<void>(spawn_creature("flea", troll, 1));
    orc.set("stats/hp", 9);
    goblin.park();
    troll.park();
    room.set_modifiers("shrine", {{.stat = "stats/hp", .value = 0, .reach = Reach::contents}});
    const std::string rule = "stats/hp < stats/max_hp";
    const Query with_parked = tree.compile_query(rule, {.include_parked = true});
    const Query with_prototypes = tree.compile_query(rule, {.include_prototypes = true});

    CHECK(collect_names(with_parked) == (tree.parked()[0] == goblin
                                             ? ObjectNames{"orc", "goblin", "troll", "flea"}
                                             : ObjectNames{"orc", "troll", "flea", "goblin"}));
    CHECK(with_parked.list_prototypes().empty());
    CHECK(with_parked.matches(goblin));
    CHECK_FALSE(with_parked.matches(boss));

    CHECK(collect_names(with_prototypes) == ObjectNames{"orc"});
    CHECK(with_prototypes.list_prototypes() == std::vector{boss, creature});
    CHECK(with_prototypes.get_count() == 3);
    CHECK(with_prototypes.matches(boss));
    CHECK_FALSE(with_prototypes.matches(goblin));
}

TEST_CASE_METHOD(CreatureFixture, "a compiled query has the viewpoint of its subtree") {
    const Query in_hall = tree.compile_query("true", {.subtree = hall});
    CHECK(collect_names(in_hall) == ObjectNames{"troll"});
    CHECK_FALSE(in_hall.matches(hall));
    CHECK_FALSE(in_hall.matches(goblin));

    tree.define_index("stats/hp");
    const Query visible = tree.compile_query("stats/hp < 11", {.subtree = room.as(hero)});
    goblin.set("hidden", true);
    CHECK(collect_names(visible) == ObjectNames{"orc"});
    CHECK((*visible.begin()).is_restricted());
    CHECK_FALSE(visible.matches(goblin));
    orc.set_guard("secret", {.action = "read", .path = "stats", .rule = "false"});
    CHECK(visible.get_count() == 0);
    CHECK_FALSE(visible.matches(orc));

    hero.move_to(hall);
    CHECK_THROWS_CODE(visible.get_count(), out_of_scope, "");
    hall.destroy();
    CHECK_THROWS_CODE(in_hall.get_count(), gone, "");
}

TEST_CASE_METHOD(CreatureFixture, "invalid arguments of a compiled query are rejected") {
    const Tree other_tree;
    CHECK_THROWS_CODE(tree.compile_query("hp <"), syntax, "column 5");
    CHECK_THROWS_CODE(tree.compile_query("true", {.subtree = other_tree.root()}), invalid_argument,
                      "another tree");
    CHECK_THROWS_CODE(wounded.matches(other_tree.root()), invalid_argument, "another tree");
    CHECK_THROWS_CODE(tree.compile_query("true", {.subtree = room, .include_parked = true}),
                      invalid_argument, "include_parked");
    CHECK_THROWS_CODE(
        tree.compile_query("true", {.subtree = room.as(hero), .include_prototypes = true}), denied,
        "include_prototypes");
    CHECK_THROWS_CODE(tree.define_index("stats//hp"), invalid_argument, "stats//hp");
}

TEST_CASE_METHOD(CreatureFixture, "an index limits the nodes that a query tests") {
    // Each node that is tested derives `luck` once, and counts as a cache miss.
    creature.set_modifiers("charm", {{.stat = "luck", .value = 1}});
    for (int hp = 100; hp < 400; ++hp) {
        static_cast<void>(spawn_creature("rat", hall, hp));
    }
    tree.define_index("stats/hp");
    const std::uint64_t initial_miss_count = tree.stat_cache_misses();

    CHECK(tree.query("luck > 0 and stats/hp >= 200 and stats/hp < 203").size() == 3);
    CHECK(tree.compile_query("luck > 0 and stats/hp in (5, 300)").get_count() == 2);
    CHECK(tree.stat_cache_misses() - initial_miss_count == 5);
}

TEST_CASE_METHOD(CreatureFixture, "an index is not used for a derived stat") {
    tree.define_index("stats/hp");
    tree.define_index("light");
    const Query query = tree.compile_query("stats/hp = 21 or light = 3");
    CHECK(query.get_count() == 0);

    hall.set_modifiers("shrine", {{.stat = "stats/hp", .value = 20, .reach = Reach::contents}});
    orc.set("lit", 3);
    orc.set("switched_on", true);
    CHECK(collect_names(query) == ObjectNames{"orc", "troll"});
    CHECK(get_names(tree.query("light = 3")) == ObjectNames{"orc"});
}

TEST_CASE_METHOD(ComponentFixture, "a query and an index see the writes of for_each") {
    const Query query = tree.compile_query("stats/hp = 7 and stats/hp < stats/max_hp");
    add_creature("goblin", 5);
    add_creature("orc", 4);
    heal_all(tree);
    if (GENERATE(false, true)) {
        tree.define_index("stats/hp");
    }
    tree.set_undo_limit(5);
    heal_all(tree);
    CHECK(collect_names(query) == ObjectNames{"goblin"});
    heal_all(tree);
    CHECK(collect_names(query) == ObjectNames{"orc"});
    tree.undo();
    CHECK(collect_names(query) == ObjectNames{"goblin"});
}

TEST_CASE_METHOD(RandomIndexFixture, "an index equals a scan through changes, rollback and undo") {
    generator.seed(GENERATE(1U, 2U, 3U));
    tree.set_undo_limit(5);
    hall.set_label("hall");
    std::vector<std::pair<Query, Query>> queries;
    for (const std::string rule :
         {"level = 1", "level > 1", "2 >= level", "level > 1 and level <= 2.5 and level < 3",
          "level < 'b'", "level in (3, a)", "level contains 1", "level contains @hall",
          "level = @hall or level = true or kind = actor and is @hall or is derived"}) {
        const std::string with_match = "label = hall or " + rule;
        queries.emplace_back(tree.compile_query(with_match),
                             tree.compile_query("not not (" + with_match + ")"));
    }

    for (int step = 0; step < 300; ++step) {
        const std::size_t choice = pick_index(8);
        if (choice == 0) {
            CHECK_THROWS_AS(tree.transact([&] {
                apply_random_change();
                apply_random_change();
                throw std::range_error("rollback");
            }),
                            std::range_error);
        } else if (choice == 1 && step > 20) {
            tree.undo();
        } else {
            apply_random_change();
        }
        if (step == 10) {
            tree.define_index("level");
        }
        for (const auto& [indexed, scanned] : queries) {
            INFO("step " << step);
            REQUIRE(indexed.list_nodes().to_vector() == scanned.list_nodes().to_vector());
        }
    }
}

}  // namespace worldtree::test
