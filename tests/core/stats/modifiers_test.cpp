#include <algorithm>
#include <array>
#include <random>

#include "core/stats/hero_fixture.hpp"

namespace worldtree::test {
namespace {

/// Returns the stat that `modifiers` derive from `base`.
Value derive_attack(const Value& base, const std::vector<Modifier>& modifiers) {
    const HeroFixture fixture;
    fixture.hero.set("attack", base);
    fixture.hero.set_modifiers("all", modifiers);
    return get_attack(fixture.hero);
}

/// Formats each step of `report` as a line, such as "inc 5 blade on sword".
std::vector<std::string> format_steps(const StatReport& report) {
    std::vector<std::string> lines;
    for (const StatStep& step : report.steps) {
        const std::array<std::string_view, 3> roles{to_string(step.op), "min", "max"};
        lines.push_back(
            std::string(roles.at(static_cast<std::size_t>(step.role))) + " " +
            to_string(step.value) +
            (step.carrier ? " " + step.source + " on " + step.carrier->name() : step.source) +
            (step.skipped.empty() ? "" : ": " + step.skipped));
    }
    return lines;
}

TEST_CASE("a modifier changes the stat and never the stored value") {
    const HeroFixture fixture;
    add_gear(fixture.hero, "sword", make_attack_modifier(Op::inc, 5, Reach::wearer), "worn");

    CHECK(get_attack(fixture.hero) == 105);
    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("additions precede multiplications, and percentages are unrounded factors") {
    CHECK(derive_attack(10, {make_attack_modifier(Op::mul, 2), make_attack_modifier(Op::inc, 5),
                             make_attack_modifier(Op::dec, "1")}) == 28);
    CHECK(derive_attack(10, {make_attack_modifier(Op::inc_p, 25)}) == 12.5);
    CHECK(derive_attack(100, {make_attack_modifier(Op::inc_p, 50),
                              make_attack_modifier(Op::inc_p, 50)}) == 225);
    CHECK(derive_attack(10, {make_attack_modifier(Op::dec_p, 25)}) == 7.5);
    CHECK(derive_attack(49, {make_attack_modifier(Op::div, 49)}) == 1);
}

TEST_CASE("an integer base yields an integer if the result is integral") {
    CHECK(derive_attack(10, {make_attack_modifier(Op::mul, 1.5)}).is_integer());
    CHECK(derive_attack(10, {make_attack_modifier(Op::inc, 0.5), make_attack_modifier(Op::mul, 2)})
              .is_integer());
    CHECK(derive_attack(10.0, {make_attack_modifier(Op::inc, 1)}).is_real());
    CHECK(derive_attack(max_integer - 1, {make_attack_modifier(Op::inc, 1)}) == max_integer);
}

TEST_CASE("an integer stat can overflow, and a real stat can exceed the integer range") {
    CHECK_THROWS_CODE(derive_attack(max_integer, {make_attack_modifier(Op::inc, 1)}), arithmetic,
                      "the stat attack cannot be derived: 9223372036854775807 + 1 overflows");
    CHECK_THROWS_CODE(derive_attack(1e308, {make_attack_modifier(Op::mul, 10)}), arithmetic,
                      "overflows");

    const Modifier large_multiplier = make_attack_modifier(Op::mul, std::int64_t{1} << 40U);
    CHECK(derive_attack(1.0, {large_multiplier, large_multiplier}) == 0x1p80);
    CHECK(derive_attack(1, {large_multiplier, large_multiplier,
                            make_attack_modifier(Op::mul, 1.5)}) == 0x1.8p80);
}

TEST_CASE("the largest set applies first, then methods in order of name, then limits") {
    HeroFixture fixture;
    fixture.tree.define_stat_method("double",
                                    [](const Value& current) { return current.as_integer() * 2; });
    fixture.tree.define_stat_method("more",
                                    [](const Value& current) { return current.as_integer() + 1; });
    const Node& hero = fixture.hero;

    hero.set_modifiers("a",
                       {make_attack_modifier(Op::set, 7), make_attack_modifier(Op::set, 20),
                        make_attack_modifier(Op::set, 9.5), make_attack_modifier(Op::inc, 1000)});
    CHECK(get_attack(hero) == 20);
    hero.set_modifiers("b", {make_attack_modifier(Op::method, "more"),
                             make_attack_modifier(Op::method, "double")});
    CHECK(get_attack(hero) == 41);
    hero.set_modifiers("c", {{.stat = "attack", .value = 0, .limits = {.max = 30}}});
    CHECK(get_attack(hero) == 30);
    hero.set("floor", 35);
    hero.set_modifiers("d", {{.stat = "attack", .value = 0, .limits = {.min_property = "floor"}}});
    CHECK(get_attack(hero) == 35);
}

TEST_CASE("a stat can be set to text or to a boolean") {
    CHECK(derive_attack("calm", {make_attack_modifier(Op::set, "enraged"),
                                 make_attack_modifier(Op::inc, 1)}) == "enraged");
    CHECK(derive_attack(false, {make_attack_modifier(Op::set, true),
                                make_attack_modifier(Op::set, false)}) == true);
    CHECK(derive_attack(true, {make_attack_modifier(Op::dec, 1)}) == 0);
}

TEST_CASE("modifiers start from 0 or a given base where nothing is stored") {
    const HeroFixture fixture;
    CHECK_FALSE(fixture.hero.stat("luck"));
    CHECK(fixture.hero.stat("luck", 1) == 1);

    fixture.hero.set_modifiers("clover", {{.stat = "luck", .value = 2}});
    CHECK(fixture.hero.stat("luck") == 2);
    CHECK(fixture.hero.stat("luck", 1) == 3);
    CHECK(fixture.hero.stat("attack", 1) == 100);
}

TEST_CASE("each reach affects only its own set of nodes") {
    const HeroFixture fixture;
    const Container bag = fixture.hero.add<Container>("bag");
    const Item coin = bag.add<Item>("purse").add<Item>("coin");
    const auto list_affected_names = [&](Reach reach) {
        bag.set_modifiers("charm", {{.stat = "luck", .value = 1, .reach = reach}});
        std::string names;
        for (const Node node : fixture.area.descendants()) {
            names += node.stat("luck") ? node.name() + ";" : "";
        }
        return names;
    };

    CHECK(list_affected_names(Reach::self) == "bag;");
    CHECK(list_affected_names(Reach::holder) == "hero;");
    CHECK(list_affected_names(Reach::contents) == "purse;coin;");
    CHECK(list_affected_names(Reach::wearer).empty());
    bag.move_to(fixture.hero, "worn.back");
    CHECK(list_affected_names(Reach::wearer) == "hero;");
    CHECK_FALSE(coin.stat("luck"));
}

TEST_CASE("a wearer modifier applies in worn compartments, or only in those it lists") {
    const HeroFixture fixture;
    Modifier modifier = make_attack_modifier(Op::inc, 5, Reach::wearer);
    const auto is_active_in = [&](std::string_view compartment) {
        const Item gear = add_gear(fixture.hero, "gear", modifier, compartment);
        const bool is_active = get_attack(fixture.hero) == 105;
        gear.destroy();
        return is_active;
    };
    CHECK((is_active_in("worn") && is_active_in("worn.head")));
    CHECK_FALSE((is_active_in("held") || is_active_in("inside") || is_active_in("wornout")));

    modifier.compartments = {"held.weapon", "worn.belt"};
    CHECK((is_active_in("held.weapon") && is_active_in("worn.belt")));
    CHECK_FALSE((is_active_in("held") || is_active_in("worn")));
}

TEST_CASE("a worn item's modifier applies until removal, destruction or rollback") {
    HeroFixture fixture;
    const Item ring =
        add_gear(fixture.room, "ring", make_attack_modifier(Op::inc, 5, Reach::wearer));
    CHECK(get_attack(fixture.hero) == 100);
    run_and_roll_back(fixture.tree, [&] {
        ring.move_to(fixture.hero, "worn");
        CHECK(get_attack(fixture.hero) == 105);
    });
    CHECK(get_attack(fixture.hero) == 100);

    ring.move_to(fixture.hero, "worn");
    CHECK(get_attack(fixture.hero) == 105);
    SECTION("moved to the inventory") { ring.move_to(fixture.hero); }
    SECTION("dropped") { ring.move_to(fixture.room); }
    SECTION("destroyed") { ring.destroy(); }
    SECTION("parked") { ring.park(); }
    CHECK(get_attack(fixture.hero) == 100);
}

TEST_CASE("room and realm modifiers apply while the node is inside them") {
    const HeroFixture fixture;
    const Room crypt = fixture.area.add<Room>("Crypt");
    crypt.set_modifiers("curse", {make_attack_modifier(Op::dec, 30, Reach::contents)});

    fixture.hero.move_to(crypt);
    CHECK(get_attack(fixture.hero) == 70);
    fixture.realm.set_modifiers("war", {make_attack_modifier(Op::mul, 2, Reach::contents)});
    CHECK(get_attack(fixture.hero) == 140);
    fixture.hero.park();
    CHECK(get_attack(fixture.hero) == 100);
    fixture.hero.move_to(fixture.room);
    CHECK(get_attack(fixture.hero) == 200);
    fixture.realm.set_modifiers("war", {});
    CHECK(get_attack(fixture.hero) == 100);
}

TEST_CASE("a contents modifier reaches the end of a chain 10,000 deep") {
    const HeroFixture fixture;
    Node innermost = fixture.hero;
    for (int depth = 0; depth < 10'000; ++depth) {
        innermost = innermost.add<Item>("box");
    }
    fixture.room.set_modifiers("aura", {make_attack_modifier(Op::inc, 1, Reach::contents)});
    CHECK(get_attack(innermost) == 1);
}

TEST_CASE("unequipping gear in the order it was equipped restores the base") {
    const HeroFixture fixture;
    const Item ring =
        add_gear(fixture.hero, "ring", make_attack_modifier(Op::inc, 10, Reach::wearer), "worn");
    const Item belt =
        add_gear(fixture.hero, "belt", make_attack_modifier(Op::mul, 2, Reach::wearer), "worn");
    CHECK(get_attack(fixture.hero) == 220);
    ring.move_to(fixture.room);
    CHECK(get_attack(fixture.hero) == 200);
    belt.move_to(fixture.room);
    CHECK(get_attack(fixture.hero) == 100);
}

TEST_CASE("equipping and unequipping in random orders gives bit-identical results") {
    const HeroFixture fixture;
    std::mt19937 rng(3);
    constexpr std::array operations{Op::inc, Op::dec, Op::mul, Op::div, Op::inc_p, Op::dec_p};
    std::vector<Item> gear;
    while (gear.size() < 18) {
        const double value = 0.3 + static_cast<double>(rng() % 1000) / 331;
        const Op op = operations.at(gear.size() % operations.size());
        gear.push_back(
            add_gear(fixture.room, "gear", make_attack_modifier(op, value, Reach::wearer)));
    }
    const auto move_all = [&](const Node& parent, std::string_view compartment) {
        std::ranges::shuffle(gear, rng);
        Value last_attack;
        for (const Item& item : gear) {
            item.move_to(parent, compartment);
            last_attack = get_attack(fixture.hero);
        }
        return last_attack;
    };

    const Value equipped_attack = move_all(fixture.hero, "worn");
    CHECK(equipped_attack != 100);
    for (int round = 0; round < 30; ++round) {
        REQUIRE(move_all(fixture.room, inside).as_integer() == 100);
        REQUIRE(move_all(fixture.hero, "worn") == equipped_attack);
    }
}

TEST_CASE("a modifier of an item worn across a restart applies once") {
    const HeroFixture fixture;
    fixture.hero.set("attack", 10);
    add_gear(fixture.hero, "vest", make_attack_modifier(Op::inc, 2, Reach::wearer), "worn")
        .set_label("vest");
    CHECK(get_attack(fixture.hero) == 12);

    const Tree tree = save_and_reload(fixture.tree);
    const Node hero = tree.at("@hero");
    CHECK(get_attack(hero) == 12);
    tree.at("@vest").move_to(hero);
    CHECK(get_attack(hero) == 10);
    tree.at("@vest").move_to(hero, "worn");
    CHECK(get_attack(hero) == 12);
}

TEST_CASE("instances inherit a prototype's modifiers, source by source") {
    HeroFixture fixture;
    const Prototype weapon = fixture.tree.define_prototype("weapon");
    weapon.set_modifiers("edge", {make_attack_modifier(Op::inc, 1, Reach::holder)});
    const Prototype sword = fixture.tree.define_prototype("sword", weapon);
    sword.set_modifiers("rune", {make_attack_modifier(Op::inc, 10, Reach::holder)});
    const Node instance = fixture.hero.spawn(sword);
    CHECK(get_attack(fixture.hero) == 111);

    weapon.set_modifiers("edge", {make_attack_modifier(Op::inc, 2, Reach::holder)});
    CHECK(get_attack(fixture.hero) == 112);
    instance.set_modifiers("edge", {make_attack_modifier(Op::inc, 5, Reach::holder)});
    CHECK(get_attack(fixture.hero) == 115);
    instance.set_modifiers("edge", {});
    CHECK(get_attack(fixture.hero) == 110);
    CHECK(get_attack(save_and_reload(fixture.tree).at("@hero")) == 110);
    instance.reset_modifiers("edge");
    CHECK(get_attack(fixture.hero) == 112);
    instance.set_prototype(weapon);
    CHECK(get_attack(fixture.hero) == 102);
}

TEST_CASE("a target restricts a modifier to a label, or to tags that match once") {
    const HeroFixture fixture;
    const Actor orc = fixture.room.add<Actor>("orc");
    fixture.room.set_modifiers(
        "aura",
        {{.stat = "attack", .value = 1, .reach = Reach::contents, .target = {.id = "hero"}},
         {.stat = "attack", .value = 2, .reach = Reach::contents, .target = {.id = "@hero"}},
         {.stat = "attack",
          .value = 10,
          .reach = Reach::contents,
          .target = {.tags = {"big", "evil"}}}});
    CHECK(get_attack(fixture.hero) == 103);
    CHECK_FALSE(orc.stat("attack"));

    orc.add_tag("big");
    orc.add_tag("evil");
    CHECK(get_attack(orc) == 10);

    const Room copy = fixture.room.clone(fixture.area);
    CHECK(get_attack(copy.child_named("hero").value()) == 103);
}

TEST_CASE("a modifier's conditions and limits read the affected node's stored values") {
    const HeroFixture fixture;
    fixture.hero.set("level", 9);
    fixture.hero.set("cap", 120);
    fixture.hero.set_modifiers("potion",
                               {{.stat = "level", .value = 5}, {.stat = "cap", .value = 500}});
    const Item axe =
        add_gear(fixture.hero, "axe",
                 {.stat = "attack",
                  .value = 50,
                  .reach = Reach::holder,
                  .conditions = {{"level", Compare::ge, 10}, {"attack", Compare::eq, 100}},
                  .limits = {.max_property = "cap"}});
    axe.set("level", 99);
    CHECK(get_attack(fixture.hero) == 100);

    fixture.hero.set("level", 10);
    CHECK(get_attack(fixture.hero) == 120);
    fixture.hero.set("cap", 0);
    CHECK(get_attack(fixture.hero) == 0);
}

TEST_CASE("an invalid modifier is rejected with its cause, and its source is unchanged") {
    const HeroFixture fixture;
    fixture.hero.set_modifiers("gear", {make_attack_modifier(Op::inc, 1)});
    const auto set_gear_modifiers = [&](const Modifier& invalid_modifier) {
        fixture.hero.set_modifiers("gear", {make_attack_modifier(Op::mul, 9), invalid_modifier});
    };

    CHECK_THROWS_CODE(set_gear_modifiers(make_attack_modifier(static_cast<Op>(42), 1)),
                      invalid_argument, "unknown operation");
    CHECK_THROWS_CODE(set_gear_modifiers(make_attack_modifier(Op::inc, Value())), invalid_argument,
                      "inc has no value");
    CHECK_THROWS_CODE(set_gear_modifiers(make_attack_modifier(Op::div, 0)), arithmetic,
                      "\"attack\": division by zero");
    CHECK_THROWS_CODE(set_gear_modifiers(make_attack_modifier(Op::inc, "lots")), type_mismatch,
                      "\"lots\" is not a number");
    CHECK_THROWS_CODE(set_gear_modifiers(make_attack_modifier(Op::dec, min_integer)), arithmetic,
                      "overflows");
    CHECK_THROWS_CODE(set_gear_modifiers(make_attack_modifier(Op::set, fixture.hero.link())),
                      type_mismatch, "a link or a list");
    CHECK_THROWS_CODE(set_gear_modifiers({.stat = "a//b", .value = 1}), invalid_argument,
                      "empty segment");
    CHECK_THROWS_CODE(
        set_gear_modifiers({.stat = "attack", .value = 1, .limits = {.min = 2, .max = 1}}),
        invalid_argument, "min 2 exceeds max 1");
    CHECK_THROWS_CODE(set_gear_modifiers({.stat = "attack", .value = 1, .compartments = {"worn"}}),
                      invalid_argument, "only the reaches holder and wearer");
    CHECK_THROWS_CODE(
        set_gear_modifiers(
            {.stat = "attack", .value = 1, .conditions = {{"alive", Compare::lt, true}}}),
        invalid_argument, "has an unsupported comparison");
    CHECK_THROWS_CODE(fixture.hero.set_modifiers("boost:rage", {}), invalid_argument,
                      "grant_boost");
    CHECK(get_attack(fixture.hero) == 101);
}

TEST_CASE("a stat method must be defined by the time the stat is read, and change nothing") {
    HeroFixture fixture;
    fixture.hero.set_modifiers("hex", {make_attack_modifier(Op::method, "hex")});
    CHECK_THROWS_CODE(get_attack(fixture.hero), not_found,
                      "the stat method \"hex\" is not defined");

    fixture.tree.define_stat_method("hex", [](const Value& /*current*/) { return 13; });
    CHECK(get_attack(fixture.hero) == 13);

    fixture.tree.define_stat_method("hex", [&](const Value& current) {
        fixture.hero.destroy();
        return current;
    });
    CHECK_THROWS_CODE(get_attack(fixture.hero), conflict, "must not change the tree");

    fixture.tree.define_stat_method(
        "hex", [&](const Value& /*current*/) { return get_attack(fixture.hero); });
    CHECK_THROWS_CODE(get_attack(fixture.hero), limit, "more than 64 deep");
}

TEST_CASE("an explanation lists the base, applied modifiers, limits and skipped modifiers") {
    const HeroFixture fixture;
    add_gear(fixture.hero, "sword", make_attack_modifier(Op::inc, 5, Reach::wearer), "worn");
    add_gear(fixture.hero, "ring", make_attack_modifier(Op::inc, 9, Reach::wearer));
    fixture.realm.set_modifiers(
        "war",
        {{.stat = "attack",
          .op = Op::inc_p,
          .value = 100,
          .reach = Reach::contents,
          .limits = {.max = 150, .min_property = "floor"}},
         {.stat = "attack", .value = 1, .reach = Reach::contents, .target = {.tags = {"orc"}}}});
    fixture.hero.set_modifiers(
        "rage", {{.stat = "attack", .value = 2, .conditions = {{"attack", Compare::lt, 50}}},
                 {.stat = "attack", .value = 3, .conditions = {{"level", Compare::gt, 1}}}});

    const StatReport report = fixture.hero.explain_stat("attack");

    CHECK(report.base == 100);
    CHECK(report.value == 150);
    CHECK(format_steps(report) ==
          std::vector<std::string>{
              "inc 5 sword on sword",
              "inc_p 100 war on Midgard",
              "max 150 war on Midgard",
              "inc 2 rage on hero: the condition attack < 50 is false",
              "inc 3 rage on hero: the condition level > 1 cannot be tested",
              "inc 9 ring on ring: it is not being worn",
              "min nothing war on Midgard: floor is not a number",
              "inc 1 war on Midgard: it is only for the tag orc",
          });
}

TEST_CASE("an explanation shows that a set overrides smaller sets and all arithmetic") {
    const HeroFixture fixture;
    fixture.hero.set_modifiers("spell",
                               {make_attack_modifier(Op::set, 1), make_attack_modifier(Op::set, 2),
                                make_attack_modifier(Op::inc, 3)});

    CHECK(format_steps(fixture.hero.explain_stat("attack")) ==
          std::vector<std::string>{"set 2 spell on hero", "inc 3 spell on hero: a set overrides it",
                                   "set 1 spell on hero: a larger set overrides it"});
}

TEST_CASE("a viewer's explanation does not name invisible carriers") {
    const HeroFixture fixture;
    const Actor spy = fixture.room.add<Actor>("spy");
    add_gear(fixture.hero, "sword", make_attack_modifier(Op::inc, 5, Reach::wearer), "worn");
    add_gear(fixture.hero, "charm", make_attack_modifier(Op::inc, 7, Reach::holder));
    add_gear(fixture.hero, "ring", make_attack_modifier(Op::inc, 9, Reach::wearer));

    CHECK(format_steps(fixture.hero.as(spy).explain_stat("attack")) ==
          std::vector<std::string>{"inc 5 sword on sword", "inc 7"});
}

}  // namespace
}  // namespace worldtree::test
