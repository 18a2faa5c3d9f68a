#include <cmath>

#include "core/stats/hero_fixture.hpp"

namespace worldtree::test {
namespace {

/// Returns the result of an effect on `initial_value`, and checks that reverting restores it.
Value apply_and_revert(const Value& initial_value, Op op, const Value& value,
                       const Limits& limits = {}) {
    const HeroFixture fixture;
    fixture.hero.set("health", initial_value);
    fixture.hero.set("floor", 10);
    fixture.hero.set("ceiling", 120);
    fixture.hero.set("zero", 0);
    Receipt receipt =
        fixture.hero.apply({.property = "health", .op = op, .value = value, .limits = limits});
    Value result = get_stored(fixture.hero, "health");
    receipt.revert();
    CHECK(get_stored(fixture.hero, "health") == initial_value);
    CHECK(get_stored(fixture.hero, "health").type() == initial_value.type());
    return result;
}

/// Returns the outcome of applying `effect` to a hero, and checks that no property changed.
CallOutcome capture_effect_error(const Effect& effect) {
    const HeroFixture fixture;
    fixture.hero.set("gold", max_integer);
    fixture.hero.set("mana", 1e308);
    fixture.hero.set("status", "calm");
    const std::vector<Property> old_properties = fixture.hero.properties();
    CallOutcome result = capture_outcome([&] { fixture.hero.apply(effect); });
    CHECK(fixture.hero.properties() == old_properties);
    return result;
}

TEST_CASE("each operation changes the stored value, and can be reverted") {
    CHECK(apply_and_revert(100, Op::inc, 25) == 125);
    CHECK(apply_and_revert(100, Op::dec, 25) == 75);
    CHECK(apply_and_revert(100, Op::mul, 2) == 200);
    CHECK(apply_and_revert(100, Op::div, 2) == 50);
    CHECK(apply_and_revert(100, Op::inc_p, 50) == 150);
    CHECK(apply_and_revert(100, Op::dec_p, 25) == 75);
    CHECK(apply_and_revert(100, Op::set, 25) == 25);
    CHECK(apply_and_revert(100, parse_op("set_n"), 25) == 25);
    CHECK(apply_and_revert(100, Op::mul, 0) == 0);
    CHECK(apply_and_revert(100, Op::dec_p, 100) == 0);
}

TEST_CASE("a percentage rounds the change half up") {
    CHECK(apply_and_revert(100, Op::inc_p, 33) == 133);
    CHECK(apply_and_revert(10, Op::inc_p, 14) == 11);
    CHECK(apply_and_revert(10, Op::inc_p, 15) == 12);
    CHECK(apply_and_revert(10, Op::dec_p, 15) == 8);
    CHECK(apply_and_revert(-10, Op::inc_p, 15) == -11);
    CHECK(apply_and_revert(-10, Op::inc_p, 16) == -12);
    CHECK(apply_and_revert(20, Op::inc_p, 2.5) == 21);
    CHECK(apply_and_revert(10.25, Op::inc_p, 10) == 11.25);
    CHECK(apply_and_revert(0, Op::inc_p, 100) == 0);
    CHECK(apply_and_revert(4'000'000'000'000'000'001, Op::inc_p, 100) == 8'000'000'000'000'000'002);
}

TEST_CASE("integers stay integers where the result is exact") {
    CHECK(apply_and_revert(100, Op::div, 4).is_integer());
    CHECK(apply_and_revert(100, Op::mul, 1.5).is_integer());
    CHECK(apply_and_revert(100, Op::inc, 2.0).is_integer());
    CHECK(apply_and_revert(100, Op::inc, 50, {.max = 120.0}).is_integer());
    CHECK(apply_and_revert(100, Op::div, 8) == 12.5);
    CHECK(apply_and_revert(100.0, Op::inc, 1).is_real());
    CHECK(apply_and_revert(max_integer - 1, Op::inc, 1) == max_integer);
    CHECK(apply_and_revert(max_integer, Op::div, 7) == max_integer / 7);
}

TEST_CASE("arithmetic accepts numeric text, and set stores its value as given") {
    CHECK(apply_and_revert(100, Op::inc, "25") == 125);
    CHECK(apply_and_revert("100", Op::mul, "1.5") == 150);
    CHECK(apply_and_revert(100, Op::dec, 150, {.min = "0"}) == 0);
    CHECK(apply_and_revert("calm", Op::set, "123") == "123");
    CHECK(apply_and_revert("calm", Op::set, 123) == 123);
    CHECK(apply_and_revert("calm", Op::set, true) == true);
}

TEST_CASE("an effect on a nested path leaves sibling paths unchanged") {
    const HeroFixture fixture;
    fixture.hero.set("stats/combat/attack", 50);
    fixture.hero.set("stats/combat/defense", 30);

    fixture.hero.apply({.property = "stats/combat/attack", .op = Op::inc, .value = 25});

    CHECK(get_stored(fixture.hero, "stats/combat/attack") == 75);
    CHECK(get_stored(fixture.hero, "stats/combat/defense") == 30);
}

TEST_CASE("an effect reads and writes the property or its base, in all four combinations") {
    Op op = Op::inc;
    const auto get_current_and_base = [&](bool read_base, bool write_base) -> Value {
        const HeroFixture fixture;
        fixture.hero.set("strength", 50);
        fixture.hero.set("base_strength", 100);
        fixture.hero.apply({.property = "strength",
                            .op = op,
                            .value = op == Op::inc ? 25 : 10,
                            .base_property = "base_strength",
                            .read_base = read_base,
                            .write_base = write_base});
        return Value::List{get_stored(fixture.hero, "strength"),
                           get_stored(fixture.hero, "base_strength")};
    };

    CHECK(get_current_and_base(false, false) == Value::List{75, 100});
    CHECK(get_current_and_base(true, false) == Value::List{125, 100});
    CHECK(get_current_and_base(false, true) == Value::List{50, 75});
    CHECK(get_current_and_base(true, true) == Value::List{50, 125});

    op = Op::inc_p;
    CHECK(get_current_and_base(false, false) == Value::List{55, 100});
    CHECK(get_current_and_base(true, false) == Value::List{60, 100});
    CHECK(get_current_and_base(false, true) == Value::List{50, 55});
    CHECK(get_current_and_base(true, true) == Value::List{50, 110});
}

TEST_CASE("an effect adds a percentage of the base to the current value") {
    const HeroFixture fixture;
    fixture.hero.set("health", 30);
    fixture.hero.set("max_health", 100);
    Effect potion_effect{.property = "health", .op = Op::inc_p, .value = 50, .read_base = true};

    SECTION("with a base property") {
        potion_effect.base_property = "max_health";
        CHECK(fixture.hero.apply(potion_effect).after() == 80);
    }
    SECTION("without one, the property is its own base") {
        CHECK(fixture.hero.apply(potion_effect).after() == 45);
    }
}

TEST_CASE("limits apply in the order min, max, min property, max property") {
    CHECK(apply_and_revert(100, Op::dec, 150, {.min = 0}) == 0);
    CHECK(apply_and_revert(100, Op::inc, 100, {.max = 150}) == 150);
    CHECK(apply_and_revert(50, Op::dec, 100, {.min_property = "floor"}) == 10);
    CHECK(apply_and_revert(50, Op::inc, 80, {.max_property = "ceiling"}) == 120);
    CHECK(apply_and_revert(50, Op::set, 200, {.min = 0, .max = 150, .max_property = "ceiling"}) ==
          120);
    CHECK(apply_and_revert(50, Op::inc, 1, {.max = 5, .min_property = "floor"}) == 10);
    CHECK(apply_and_revert(50, Op::inc, 1, {.min_property = "ceiling", .max_property = "floor"}) ==
          10);
}

TEST_CASE("a limit property equal to 0 clamps") {
    CHECK(apply_and_revert(50, Op::dec, 100, {.min_property = "zero"}) == 0);
    CHECK(apply_and_revert(-50, Op::inc, 100, {.max_property = "zero"}) == 0);
}

TEST_CASE("an effect applies only if all its conditions hold") {
    const HeroFixture fixture;
    fixture.hero.set("stats/combat/level", 10);
    fixture.hero.set("health", 60);
    const auto is_applied = [&](const std::vector<Condition>& conditions) {
        Receipt receipt = fixture.hero.apply(
            {.property = "attack", .op = Op::mul, .value = 2, .conditions = conditions});
        const bool was_applied = receipt.state() == EffectState::applied;
        CHECK(get_stored(fixture.hero, "attack") == (was_applied ? 200 : 100));
        receipt.revert();
        return was_applied;
    };
    const auto compare_with_5_10_15 = [&](Compare comparison) {
        std::string results;
        for (const int value : {5, 10, 15}) {
            results += is_applied({{"stats/combat/level", comparison, value}}) ? 'y' : 'n';
        }
        return results;
    };

    CHECK(compare_with_5_10_15(Compare::eq) == "nyn");
    CHECK(compare_with_5_10_15(Compare::ne) == "yny");
    CHECK(compare_with_5_10_15(Compare::lt) == "nny");
    CHECK(compare_with_5_10_15(Compare::gt) == "ynn");
    CHECK(compare_with_5_10_15(Compare::le) == "nyy");
    CHECK(compare_with_5_10_15(Compare::ge) == "yyn");
    CHECK(is_applied({{"stats/combat/level", Compare::ge, 10}, {"health", Compare::gt, 50}}));
    CHECK_FALSE(is_applied({{"stats/combat/level", Compare::ge, 10}, {"health", Compare::gt, 60}}));
}

TEST_CASE("an effect's conditions and limits read effective stats, and its arithmetic does not") {
    const HeroFixture fixture;
    fixture.hero.set("health", 90);
    fixture.hero.set("max_health", 100);
    fixture.hero.set_modifiers("blessing", {{.stat = "max_health", .value = 20},
                                            {.stat = "health", .value = 1000},
                                            make_attack_modifier(Op::inc, 1)});
    const Effect healing_effect{.property = "health",
                                .value = 25,
                                .conditions = {{"attack", Compare::gt, 100}},
                                .limits = {.max_property = "max_health"}};

    CHECK(fixture.hero.apply(healing_effect).after() == 115);
    CHECK(fixture.hero.apply(healing_effect).after() == 120);
}

TEST_CASE("one effect applies to many nodes, and leaves their prototype unchanged") {
    HeroFixture fixture;
    const Prototype rat = fixture.tree.define_prototype("rat", Kind::actor);
    rat.set("attack", 3);
    const Node first_instance = fixture.room.spawn(rat);
    const Effect attack_effect{.property = "attack", .value = 50};

    fixture.hero.apply(attack_effect);
    first_instance.apply(attack_effect);

    CHECK(get_stored(fixture.hero, "attack") == 150);
    CHECK(get_stored(first_instance, "attack") == 53);
    CHECK(get_stored(fixture.room.spawn(rat), "attack") == 3);
}

TEST_CASE("a custom method computes the new value from the node, within the limits") {
    HeroFixture fixture;
    fixture.hero.set("stats/crit_chance", 100);
    fixture.hero.set("stats/crit_multiplier", 2.555);
    fixture.tree.define_effect_method(
        "critical", [&](const Node& node, const Value& damage) -> Value {
            const bool is_critical =
                fixture.tree.random(1, 100) <= node.integer("stats/crit_chance");
            return is_critical
                       ? std::floor(damage.as_number() * node.number("stats/crit_multiplier"))
                       : damage;
        });
    Effect critical_effect{.property = "attack", .op = Op::method, .value = "critical"};

    CHECK(fixture.hero.apply(critical_effect).after() == 255);
    critical_effect.limits.max = 300;
    CHECK(fixture.hero.apply(critical_effect).after() == 300);
}

TEST_CASE("a failing effect method is rolled back") {
    HeroFixture fixture;
    const Effect curse_effect{.property = "attack", .op = Op::method, .value = "curse"};
    const auto apply_curse = [&](const std::function<Value(const Node&)>& method_body) {
        fixture.tree.define_effect_method("curse", [&](const Node& node, const Value& /*current*/) {
            node.add_tag("cursed");
            return method_body(node);
        });
        CallOutcome result = capture_outcome([&] { fixture.hero.apply(curse_effect); });
        CHECK_FALSE(fixture.hero.has_tag("cursed"));
        CHECK(get_stored(fixture.hero, "attack") == 100);
        return result;
    };

    CHECK(apply_curse([](const Node&) { return Value(); }) ==
          ExpectedError{ErrorCode::type_mismatch, "\"curse\" returned no value"});
    CHECK(apply_curse([](const Node&) { return std::nan(""); }) ==
          ExpectedError{ErrorCode::arithmetic, "finite"});
    CHECK(apply_curse([&](const Node& node) { return node.apply(curse_effect).after(); }) ==
          ExpectedError{ErrorCode::limit, "more than 64 deep"});
    CHECK(apply_curse([](const Node& node) {
              node.destroy();
              return 1;
          }) == ExpectedError{ErrorCode::gone, "gone"});
}

TEST_CASE("an invalid effect throws an error that names the cause, and changes nothing") {
    using enum ErrorCode;
    CHECK(
        capture_effect_error({.property = "atack", .value = 25}) ==
        ExpectedError{not_found,
                      R"(on "atack" of actor "hero" failed: the property "atack" does not exist)"});
    CHECK(capture_effect_error(
              {.property = "attack", .value = 1, .base_property = "bse", .read_base = true}) ==
          ExpectedError{not_found, R"(the property "bse" does not exist)"});
    CHECK(capture_effect_error(
              {.property = "attack", .value = 1, .limits = {.max_property = "cap"}}) ==
          ExpectedError{not_found, R"(the property "cap" does not exist)"});
    CHECK(capture_effect_error(
              {.property = "attack", .value = 1, .conditions = {{"lvl", Compare::eq, 1}}}) ==
          ExpectedError{not_found, "lvl = 1"});
    CHECK(capture_effect_error(
              {.property = "attack", .value = 1, .conditions = {{"attack", Compare::eq, "100"}}}) ==
          ExpectedError{type_mismatch, "attack = \"100\" cannot be tested against 100"});
    CHECK(capture_effect_error({.op = Op::set, .value = 1}) ==
          ExpectedError{invalid_argument, "path is empty"});
    CHECK(capture_effect_error({.property = "attack"}) ==
          ExpectedError{invalid_argument, "inc has no value"});
    CHECK(capture_effect_error({.property = "attack", .op = Op::div, .value = 0}) ==
          ExpectedError{arithmetic, "division by zero"});
    CHECK(capture_effect_error({.property = "status", .value = 1}) ==
          ExpectedError{type_mismatch, "\"calm\" is not a number"});
    CHECK(capture_effect_error({.property = "attack", .value = "inf"}) ==
          ExpectedError{type_mismatch, "\"inf\" is not a number"});
    CHECK(capture_effect_error({.property = "attack", .op = static_cast<Op>(42), .value = 1}) ==
          ExpectedError{invalid_argument, "unknown operation 42"});
    CHECK(capture_effect_error({.property = "attack", .op = Op::method, .value = "smite"}) ==
          ExpectedError{not_found, "method \"smite\" is not defined"});
    CHECK(
        capture_effect_error({.property = "attack", .value = 1, .limits = {.min = 9, .max = 2}}) ==
        ExpectedError{invalid_argument, "min 9 exceeds max 2"});
    CHECK_THROWS_CODE(parse_op("incr"), invalid_argument,
                      "unknown operation \"incr\": use inc, dec");
}

TEST_CASE("an effect that overflows is an error, and changes nothing") {
    const ExpectedError overflow_error{ErrorCode::arithmetic, "overflows a 64-bit integer"};
    CHECK(capture_effect_error({.property = "gold", .op = Op::inc, .value = 1}) == overflow_error);
    CHECK(capture_effect_error({.property = "gold", .op = Op::dec, .value = -1}) == overflow_error);
    CHECK(capture_effect_error({.property = "gold", .op = Op::mul, .value = 2}) == overflow_error);
    CHECK(capture_effect_error({.property = "gold", .op = Op::mul, .value = 1.5}) ==
          overflow_error);
    CHECK(capture_effect_error({.property = "gold", .op = Op::div, .value = 0.5}) ==
          overflow_error);
    CHECK(capture_effect_error({.property = "gold", .op = Op::inc_p, .value = 1}) ==
          overflow_error);
    CHECK(capture_effect_error({.property = "gold", .op = Op::inc_p, .value = 500}) ==
          overflow_error);
    CHECK(capture_effect_error({.property = "mana", .op = Op::mul, .value = 10}) ==
          ExpectedError{ErrorCode::arithmetic, "overflows the range of numbers"});
    CHECK_THROWS_CODE(apply_and_revert(min_integer, Op::div, -1), arithmetic, "overflows");
}

TEST_CASE("an effect is subject to the handle's guards and interceptors") {
    HeroFixture fixture;
    const Actor troll = fixture.room.add<Actor>("troll");
    troll.set("health", 50);
    const Effect damage_effect{.property = "health", .op = Op::dec, .value = 45};

    SECTION("a guard denies it") {
        troll.set_guard("ward",
                        {.action = "write", .rule = "actor has tag slayer", .message = "Warded."});
        CHECK_THROWS_CODE(troll.as(fixture.hero).apply(damage_effect), denied, "Warded.");
        fixture.hero.add_tag("slayer");
        Receipt receipt = troll.as(fixture.hero).apply(damage_effect);
        fixture.hero.remove_tag("slayer");
        CHECK_THROWS_CODE(receipt.revert(), denied, "Warded.");
        CHECK(get_stored(troll, "health") == 5);
    }
    SECTION("an interceptor adjusts it, and the receipt records the adjusted value") {
        fixture.tree.define_interceptor("tough", [](const Interception& write) {
            return std::optional<Value>(std::max<std::int64_t>(write.value.as_integer(), 20));
        });
        troll.set_guard("hide", {.action = "write", .path = "health", .interceptor = "tough"});
        Receipt receipt = troll.apply(damage_effect);
        CHECK(receipt.after() == 20);
        troll.set("health", 25);
        receipt.revert();
        CHECK(get_stored(troll, "health") == 55);
    }
}

}  // namespace
}  // namespace worldtree::test
