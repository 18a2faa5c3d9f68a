#include "core/stats/hero_fixture.hpp"

namespace worldtree::test {
namespace {

Boost make_rage_boost(Stacking stacking = Stacking::refresh) {
    return {.id = "rage",
            .duration = 10s,
            .modifiers = {make_attack_modifier(Op::inc, 3)},
            .stacking = stacking};
}

Boost make_poison_boost() {
    return {.id = "poison",
            .duration = 10s,
            .stacking = Stacking::stack,
            .periodic = Effect{.property = "attack", .op = Op::dec, .value = 1},
            .period = 2s};
}

Duration get_remaining_time(const Node& node) { return node.boosts().at(0).remaining; }

TEST_CASE("a boost applies until its last millisecond, and is then removed") {
    HeroFixture fixture;
    fixture.hero.set("defense", 50);
    fixture.hero.grant_boost(
        {.id = "berserker-rage",
         .duration = 10s,
         .modifiers = {make_attack_modifier(Op::inc_p, 50), {"defense", Op::dec_p, 30}}});
    CHECK(fixture.hero.explain_stat("attack").steps.at(0).source == "boost:berserker-rage");
    CHECK(fixture.hero.timers().empty());

    fixture.tree.advance(9999ms);
    CHECK(get_attack(fixture.hero) == 150);
    CHECK(fixture.hero.stat("defense") == 35);

    fixture.tree.advance(1ms);
    CHECK(get_attack(fixture.hero) == 100);
    CHECK(fixture.hero.boosts().empty());
}

TEST_CASE("granting an active boost follows its stacking policy, up to its maximum") {
    HeroFixture fixture;
    const auto grant_and_advance = [&](const Boost& boost) {
        fixture.hero.grant_boost(boost);
        fixture.tree.advance(4s);
        return get_remaining_time(fixture.hero);
    };

    SECTION("refresh") {
        CHECK(grant_and_advance(make_rage_boost()) == 6s);
        CHECK(grant_and_advance(make_rage_boost()) == 6s);
        CHECK(get_attack(fixture.hero) == 103);
    }
    SECTION("extend") {
        Boost boost = make_rage_boost(Stacking::extend);
        boost.max_duration = 20s;
        CHECK(grant_and_advance(boost) == 6s);
        CHECK(grant_and_advance(boost) == 12s);
        CHECK(grant_and_advance(boost) == 16s);
        CHECK(get_attack(fixture.hero) == 103);
    }
    SECTION("stack") {
        Boost boost = make_rage_boost(Stacking::stack);
        boost.max_stacks = 3;
        for (const int expected : {103, 106, 109, 109}) {
            CHECK(grant_and_advance(boost) == 6s);
            CHECK(get_attack(fixture.hero) == expected);
        }
        CHECK(fixture.hero.boosts().at(0).stacks == 3);
    }
}

TEST_CASE("stacks scale additions and percentages in proportion, and factors by power") {
    const auto get_attack_with_three_stacks = [](Op op, const Value& value) {
        const HeroFixture fixture;
        Boost boost = make_rage_boost(Stacking::stack);
        boost.modifiers = {make_attack_modifier(op, value)};
        for (int stack = 0; stack < 3; ++stack) {
            fixture.hero.grant_boost(boost);
        }
        return get_attack(fixture.hero);
    };
    CHECK(get_attack_with_three_stacks(Op::dec, 5) == 85);
    CHECK(get_attack_with_three_stacks(Op::inc_p, 25) == 175);
    CHECK(get_attack_with_three_stacks(Op::mul, 2) == 800);
    CHECK(get_attack_with_three_stacks(Op::div, 2) == 12.5);
    CHECK(get_attack_with_three_stacks(Op::set, 7) == 7);
}

TEST_CASE("an active boost can be extended, shortened and cancelled") {
    const HeroFixture fixture;
    Boost boost = make_rage_boost();
    boost.max_duration = 15s;
    CHECK_FALSE(fixture.hero.extend_boost("rage", 1s));
    fixture.hero.grant_boost(boost);

    CHECK(fixture.hero.extend_boost("rage", Duration::max()));
    CHECK(get_remaining_time(fixture.hero) == 15s);
    CHECK(fixture.hero.extend_boost("rage", -14s));
    CHECK(get_remaining_time(fixture.hero) == 1s);

    SECTION("shortened to zero") { fixture.hero.extend_boost("rage", Duration::min()); }
    SECTION("cancelled") { fixture.hero.cancel_boost("rage"); }
    CHECK(fixture.hero.boosts().empty());
    CHECK(get_attack(fixture.hero) == 100);
}

TEST_CASE("listeners are notified when a boost expires, but not when it is cancelled") {
    HeroFixture fixture;
    std::vector<std::string> events;
    const Subscription subscription = fixture.hero.listen([&](const std::vector<Change>& changes) {
        for (const Change& change : changes) {
            if (change.type == Change::Type::event) {
                events.push_back(change.name + " " + change.value.as_text());
            }
        }
    });
    fixture.hero.grant_boost(make_rage_boost());
    fixture.hero.grant_boost(make_poison_boost());

    fixture.hero.cancel_boost("poison");
    fixture.tree.advance(1min);

    CHECK(events == std::vector<std::string>{"boost_expired rage"});
    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("a periodic effect applies once per period, including at expiry") {
    HeroFixture fixture;
    fixture.hero.grant_boost(make_poison_boost());
    fixture.tree.advance(3s);
    CHECK(get_stored(fixture.hero, "attack") == 99);

    SECTION("once") {
        fixture.tree.advance(1h);
        CHECK(get_stored(fixture.hero, "attack") == 95);
    }
    SECTION("a second stack doubles the effect and keeps the tick phase") {
        fixture.hero.grant_boost(make_poison_boost());
        fixture.tree.advance(1s);
        CHECK(get_stored(fixture.hero, "attack") == 97);
        fixture.tree.advance(1h);
        CHECK(get_stored(fixture.hero, "attack") == 89);
    }
    SECTION("across a restart") {
        Tree tree = save_and_reload(fixture.tree);
        tree.advance(1h);
        CHECK(get_stored(tree.at("@hero"), "attack") == 95);
    }
}

TEST_CASE("a failed periodic effect is reported, and the boost still expires") {
    HeroFixture fixture;
    fixture.hero.grant_boost(make_poison_boost());
    fixture.hero.erase("attack");

    const std::vector<TimerFailure> failures = fixture.tree.advance(1h);

    REQUIRE(failures.size() == 5);
    CHECK(failures[0].message.ends_with("the property \"attack\" does not exist"));
    CHECK(fixture.hero.boosts().empty());
}

TEST_CASE("a boost saved and loaded 100 times applies once, and then expires") {
    HeroFixture fixture;
    fixture.hero.set("attack", 10);
    fixture.hero.grant_boost(make_rage_boost());
    const TemporaryDirectory directory;
    Store::create(directory / "world.db").save(fixture.tree);

    for (int restart = 0; restart < 100; ++restart) {
        Store store = Store::open(directory / "world.db");
        Tree tree = store.load();
        REQUIRE(get_attack(tree.at("@hero")) == 13);
        tree.advance(100ms);
        store.save(tree);
    }
    CHECK(get_attack(Store::read(directory / "world.db").at("@hero")) == 10);
}

TEST_CASE("a boost is saved with its stacks, its remaining time and an id of maximum length") {
    HeroFixture fixture;
    Boost boost = make_poison_boost();
    boost.id = std::string(limits::word_bytes, 'x');
    boost.modifiers = {make_attack_modifier(Op::mul, 0.1, Reach::contents)};
    fixture.hero.grant_boost(boost);
    fixture.hero.grant_boost(boost);
    fixture.tree.advance(1s);

    const ActiveBoost loaded_boost = save_and_reload(fixture.tree).at("@hero").boosts().at(0);

    CHECK(loaded_boost.boost == boost);
    CHECK(loaded_boost.stacks == 2);
    CHECK(loaded_boost.remaining == 9s);
}

TEST_CASE("a double yield for 10 of 100 seconds earns 110, in one step or in many") {
    const Duration step = GENERATE(100'000ms, 4'000ms, 125ms);
    HeroFixture fixture;
    fixture.hero.grant_boost({.id = "rush", .duration = 10s, .modifiers = {{"yield", Op::mul, 2}}});
    double total_yield = 0;
    while (fixture.tree.now() < 100s) {
        fixture.tree.advance(step, [&](std::chrono::duration<double> interval) {
            total_yield += fixture.hero.stat("yield", 1).as_number() * interval.count();
        });
    }
    CHECK(total_yield == 110);
}

TEST_CASE("a boost is paused while its node is parked, and a clone has an independent boost") {
    HeroFixture fixture;
    fixture.hero.grant_boost(make_rage_boost());
    fixture.tree.advance(4s);
    const Actor copy = fixture.hero.clone(fixture.room);
    fixture.hero.park();

    fixture.tree.advance(6s);
    CHECK(get_attack(copy) == 100);
    CHECK(get_attack(fixture.hero) == 103);
    CHECK(get_remaining_time(fixture.hero) == 6s);
}

TEST_CASE("an invalid boost is rejected, and the active boost is unchanged") {
    const HeroFixture fixture;
    fixture.hero.grant_boost(make_rage_boost());
    const auto grant_boost = [&](const Boost& boost) { fixture.hero.grant_boost(boost); };

    CHECK_THROWS_CODE(grant_boost({.duration = 1s}), invalid_argument, "the boost id is empty");
    CHECK_THROWS_CODE(grant_boost({.id = "rage"}), invalid_argument,
                      "\"rage\": its duration must be");
    CHECK_THROWS_CODE(grant_boost({.id = "rage", .duration = 2s, .max_duration = 1s}),
                      invalid_argument, "max_duration (1000 ms) is less than duration (2000 ms)");
    CHECK_THROWS_CODE(grant_boost({.id = "rage", .duration = 1s, .max_stacks = 0}),
                      invalid_argument, "at least one stack");
    CHECK_THROWS_CODE(
        grant_boost({.id = "rage", .duration = 1s, .periodic = make_poison_boost().periodic}),
        invalid_argument, "needs a period");
    CHECK_THROWS_CODE(
        grant_boost({.id = "rage", .duration = 1s, .periodic = Effect{"hp"}, .period = 1s}),
        invalid_argument, "has no value");
    CHECK(get_remaining_time(fixture.hero) == 10s);
    CHECK(get_attack(fixture.hero) == 103);
}

TEST_CASE("a collectible scales with its level, while its condition holds") {
    HeroFixture fixture;
    const Prototype card_prototype = fixture.tree.define_prototype("card");
    card_prototype.set_collectible({.id = "power",
                                    .modifiers = {make_attack_modifier(Op::inc, 10, Reach::holder),
                                                  make_attack_modifier(Op::mul, 2, Reach::holder)},
                                    .active_while = {{"slotted", Compare::eq, true}}});
    card_prototype.set("slotted", true);
    const Node card = fixture.hero.spawn(card_prototype);
    const auto get_skip_reason = [&] {
        return fixture.hero.explain_stat("attack").steps.at(0).skipped;
    };
    CHECK(get_attack(fixture.hero) == 100);
    CHECK(get_skip_reason() == "its level is not positive");

    card.set("level", 1);
    CHECK(get_attack(fixture.hero) == 220);
    card.apply({.property = "level", .value = 2});
    CHECK(get_attack(fixture.hero) == 1040);
    CHECK(get_attack(save_and_reload(fixture.tree).at("@hero")) == 1040);
    CHECK(fixture.hero.explain_stat("attack").steps.at(0).source == "collectible:power");

    card_prototype.set("slotted", false);
    CHECK(get_attack(fixture.hero) == 100);
    CHECK(get_skip_reason() == "the condition slotted = true is false");
}

TEST_CASE("a collectible scales by any curve whose value is stored in its level property") {
    const HeroFixture fixture;
    const Collectible card{
        .id = "card", .level_property = "power", .modifiers = {make_attack_modifier(Op::inc, 1)}};
    fixture.hero.set_collectible(card);
    fixture.hero.set("power", 2.25);
    CHECK(get_attack(fixture.hero) == 102.25);
    CHECK(fixture.hero.collectibles() == std::vector{card});

    fixture.hero.reset_modifiers("collectible:card");
    CHECK(get_attack(fixture.hero) == 100);
}

}  // namespace
}  // namespace worldtree::test
