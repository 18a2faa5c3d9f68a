#include "component_fixture.hpp"
#include "worldtree/store.hpp"

using namespace worldtree;
using namespace worldtree::test;

namespace {

struct Vitals {
    std::int64_t hp = 0;
    std::int64_t mana = 0;
};

struct RealHealth {
    double hp = 0;
    std::int64_t max_hp = 0;
};

/// A saved world with one wounded goblin, reopened by a program that has defined nothing yet.
struct ReopenedComponentFixture {
    ReopenedComponentFixture() {
        ComponentFixture original;
        original.add_creature("goblin").set_label("goblin");
        Store::create(file).save(original.tree);
        store = Store::open(file);
        tree = store->load();
    }

    TemporaryDirectory directory;
    std::filesystem::path file = directory / "world.db";
    std::optional<Store> store;
    Tree tree;
};

}  // namespace

TEST_CASE_METHOD(ComponentFixture, "a component's fields are properties") {
    const Key hp = tree.key("stats/hp");
    const Actor goblin = add_creature("goblin");
    CHECK(goblin.integer("stats/hp") == 5);

    heal_all(tree);
    CHECK(goblin.integer(hp) == 6);
    CHECK(tree.query("stats/hp = 6").size() == 1);
    goblin.set(hp, 2);
    CHECK(goblin.get_component<Health>()->hp == 2);

    goblin.erase("stats/max_hp");
    CHECK_FALSE(goblin.has_component<Health>());
    CHECK(list_visited().empty());
    goblin.set("stats/max_hp", 3);
    CHECK(list_visited() == "goblin");
    goblin.remove_component<Health>();
    CHECK(goblin.properties().empty());
    CHECK_THROWS_CODE(goblin.get_component<Vitals>(), not_found, "Vitals is not defined");
    goblin.destroy();
    CHECK_THROWS_CODE(goblin.get_component<Health>(), gone, "");
}

TEST_CASE_METHOD(ComponentFixture, "fields may be text, links, enums, bools and reals") {
    const Actor goblin = add_creature("goblin");
    goblin.set_component(Profile{"scout", room.link(), Mood::calm, false, 1.5, 2});
    tree.for_each<Profile>(
        [&](Profile& profile) { profile = {"chief", area.link(), Mood::angry, true, 2.5, 0.5F}; });

    CHECK(goblin.text("profile/title") == "chief");
    CHECK(goblin.follow("profile/home") == area);
    CHECK(goblin.get("profile/mood") == Value(1));
    CHECK(goblin.get("profile/is_awake") == Value(true));
    CHECK(goblin.number("profile/speed") == 2.5);
    CHECK(goblin.number("profile/scale") == 0.5);

    CHECK_THROWS_CODE(tree.for_each<Profile>([](Profile& profile) {
        profile.mood = Mood::calm;
        profile.title = "lost";
        profile.speed = std::numeric_limits<double>::infinity();
    }),
                      arithmetic, "profile/speed");
    const Profile profile = goblin.get_component<Profile>().value();
    CHECK((profile.speed == 2.5 && profile.mood == Mood::angry && profile.title == "chief"));
}

TEST_CASE_METHOD(ComponentFixture, "a field rejects another type, naming both") {
    const Actor goblin = add_creature("goblin");
    CHECK_THROWS_CODE(goblin.set("stats/hp", "full"), type_mismatch,
                      "must be an integer, got text");
    CHECK_THROWS_CODE(goblin.set("stats/hp", 2.5), type_mismatch, "stats/hp");
    CHECK_THROWS_CODE(goblin.set("profile/mood", 256), type_mismatch, "from 0 to 255");
    goblin.set("stats/hp", 4.0);
    CHECK(goblin.get("stats/hp")->is_integer());

    Receipt receipt = goblin.apply({.property = "stats/hp", .op = Op::mul, .value = 1.4});
    CHECK(goblin.get_component<Health>()->hp == 6);
    receipt.revert();
    CHECK(goblin.get_component<Health>()->hp == 4);

    goblin.apply({.property = "stats/hp", .value = 100, .limits = {.max = 7.5}});
    CHECK(goblin.integer("stats/hp") == 7);
    goblin.apply({.property = "stats/hp", .value = -100, .limits = {.min = 0.4}});
    CHECK(goblin.integer("stats/hp") == 1);
}

TEST_CASE_METHOD(ComponentFixture, "a field that was never changed follows the prototype") {
    const Prototype rat = tree.define_prototype("rat", Kind::actor);
    const Node instance = room.spawn(tree.define_prototype("giant-rat", rat));
    rat.set_component(Health{1, 4});
    heal_all(tree);
    heal_all(tree);
    instance.set_component(Health{4, 4});
    rat.set_component(Health{2, 9});

    CHECK(instance.overrides().properties == std::vector<Property>{{"stats/hp", 4}});
    CHECK(instance.get_component<Health>()->max_hp == 9);
    CHECK(rat.get_component<Health>()->hp == 2);
    heal_all(tree);
    CHECK(instance.clone(room).get_component<Health>()->hp == 5);
    instance.set_prototype(std::nullopt);
    CHECK_FALSE(instance.has_component<Health>());
    CHECK(instance.integer("stats/hp") == 5);
}

TEST_CASE_METHOD(ComponentFixture, "two components may share a path of the same type") {
    const Actor goblin = add_creature("goblin");
    heal_all(tree);
    tree.define_component<Vitals>("stats", field("hp", &Vitals::hp), field("mana", &Vitals::mana));
    goblin.set("stats/mana", 1);
    heal_all(tree);
    CHECK(goblin.get_component<Vitals>()->hp == 7);
    tree.for_each<Vitals>([](Vitals& vitals) { vitals.hp = 1; });
    CHECK(goblin.get_component<Health>()->hp == 1);
    CHECK_THROWS_CODE(tree.define_component<RealHealth>("stats", field("hp", &RealHealth::hp)),
                      type_mismatch, "stats/hp");
}

TEST_CASE_METHOD(ComponentFixture,
                 "a restricted handle reads and writes a component through guards") {
    const Actor hero = add_creature("hero");
    const Item idol = room.add<Item>("idol");
    idol.set_component(Health{5, 10});
    CHECK(idol.as(hero).get_component<Health>()->hp == 5);

    idol.set_guard("fixed", {.action = "write", .path = "stats/max_hp", .rule = "false"});
    CHECK_THROWS_CODE(idol.as(hero).set_component(Health{1, 1}), denied, "");
    CHECK(idol.integer("stats/hp") == 5);
    idol.set_guard("secret", {.action = "read", .path = "stats/hp", .rule = "false"});
    CHECK_THROWS_CODE(idol.as(hero).get_component<Health>(), denied, "");
    CHECK_THROWS_CODE(list_visited(room.as(hero).children()), invalid_argument, "restricted");
    CHECK_THROWS_CODE(list_visited(NodeFilter{.within = room.as(hero)}), denied, "restricted");
}

TEST_CASE_METHOD(ComponentFixture, "a definition is not undone, nor contradicted by an undo") {
    struct Mass {
        std::int64_t grams = 0;
    };
    tree.set_undo_limit(10);
    room.set("body/grams", "heavy");
    CHECK_THROWS_CODE(tree.define_component<Mass>("body", field("grams", &Mass::grams)),
                      type_mismatch, "Cellar");
    room.set("body/grams", 1);
    room.set("body/grams", 2);
    CHECK_THROWS_CODE(
        tree.transact([&] { tree.define_component<Mass>("body", field("grams", &Mass::grams)); }),
        in_transaction, "");
    tree.define_component<Mass>("body", field("grams", &Mass::grams));

    CHECK(tree.undo());
    CHECK_FALSE(tree.undo());
    CHECK(room.get_component<Mass>()->grams == 1);
}

TEST_CASE_METHOD(ReopenedComponentFixture, "a program without the component enforces its types") {
    CHECK_THROWS_CODE(tree.at("@goblin").set("stats/hp", "full"), type_mismatch, "an integer");
    tree.at("@goblin").set("stats/hp", 8);
    store->save(tree);

    tree = store->load();
    define_health(tree);
    CHECK(store->take_changes(tree).empty());
    heal_all(tree);
    CHECK(store->save(tree).written == 1);
    CHECK(Store::read(file).at("@goblin").integer("stats/hp") == 9);
}

TEST_CASE_METHOD(ReopenedComponentFixture,
                 "a renamed, retyped, added or dropped field is an error or a migration") {
    const auto define_renamed = [&] {
        tree.define_component<Health>("stats", field("life", &Health::hp),
                                      field("max_hp", &Health::max_hp));
    };
    const auto define_retyped = [&] {
        tree.define_component<RealHealth>("stats", field("hp", &RealHealth::hp),
                                          field("max_hp", &RealHealth::max_hp));
    };
    CHECK_THROWS_CODE(define_renamed(), conflict, "saved field \"stats/hp\" is not defined");
    CHECK_THROWS_CODE(define_renamed(), conflict, "lacks the new field \"stats/life\"");
    CHECK_THROWS_CODE(define_retyped(), type_mismatch, "\"stats/hp\" is a number");
    CHECK_THROWS_CODE(tree.define_component<Health>("stats", field("hp", &Health::hp)), conflict,
                      "stats/max_hp");

    SECTION("renamed") {
        run_migrations(tree, {{1, [](const Object& object) {
                                   migrate_property(object, "stats/hp", "stats/life");
                               }}});
        define_renamed();
        CHECK(tree.at("@goblin").get_component<Health>()->hp == 5);
    }
    SECTION("retyped") {
        run_migrations(tree, {{1, [](const Object& object) {
                                   migrate_property(
                                       object, "stats/hp", "stats/hp",
                                       [](const Value& hp) { return Value(hp.as_number()); });
                               }}});
        define_retyped();
        CHECK(tree.at("@goblin").get_component<RealHealth>()->hp == 5);
    }
}

TEST_CASE_METHOD(ReopenedComponentFixture, "after a migration, a component may be split in two") {
    const auto define_part = [&] {
        tree.define_component<Vitals>("stats", field("hp", &Vitals::hp));
    };
    CHECK_THROWS_CODE(define_part(), conflict, "stats/max_hp");
    run_migrations(tree, {{1, [](const Object& object) { object.set("unrelated", 1); }}});
    CHECK_THROWS_CODE(define_part(), conflict, "stats/max_hp");

    run_migrations(tree, {{1}, {2}});
    define_part();
    tree.define_component<Health>("stats", field("max_hp", &Health::max_hp));
    CHECK(tree.at("@goblin").get_component<Vitals>()->hp == 5);
    CHECK(tree.at("@goblin").get_component<Health>()->max_hp == 10);
}

TEST_CASE_METHOD(SingleRoomFixture, "migrations run once, atomically, over every object") {
    const Prototype coin = tree.define_prototype("coin");
    coin.set("worth", 2);
    const Node inheriting = room.spawn(coin);
    const Node parked = room.spawn(coin);
    parked.set("worth", 3);
    parked.park();
    std::vector<Migration> migrations{
        {1, [](const Object& object) {
             migrate_property(object, "worth", "cents",
                              [](const Value& worth) { return Value(worth.as_integer() * 100); });
         }}};
    migrations.push_back({.version = 5, .migrate_node = [](const Node& node) {
                              static_cast<void>(node.text("cents"));
                          }});

    CHECK_THROWS_CODE(run_migrations(tree, migrations), type_mismatch,
                      "version 5 failed at item \"coin\"");
    CHECK((get_data_version(tree) == 0 && parked.integer("worth") == 3));

    migrations.pop_back();
    CHECK(run_migrations(tree, migrations) == 1);
    CHECK(run_migrations(tree, migrations) == 0);
    CHECK(parked.properties() == std::vector<Property>{{"cents", 300}});
    CHECK((inheriting.integer("cents") == 200 && inheriting.overrides().properties.empty()));
    CHECK_THROWS_CODE(run_migrations(tree, {}), file_newer, "is 1");
    CHECK_THROWS_CODE(run_migrations(tree, {{2}, {2}}), invalid_argument, "greater than 2, got 2");
}
