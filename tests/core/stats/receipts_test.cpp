#include <algorithm>
#include <array>
#include <random>

#include "core/stats/hero_fixture.hpp"

namespace worldtree::test {
namespace {

Receipt change_attack(const Node& node, Op op, const Value& value, const Limits& limits = {}) {
    return node.apply({.property = "attack", .op = op, .value = value, .limits = limits});
}

TEST_CASE("a receipt reports its state and the old and new values") {
    const HeroFixture fixture;
    Receipt receipt = change_attack(fixture.hero, Op::inc, 25);
    CHECK(receipt.state() == EffectState::applied);
    CHECK(receipt.before() == 100);
    CHECK(receipt.after() == 125);

    receipt.revert();
    CHECK(receipt.state() == EffectState::reverted);
}

TEST_CASE("reverting several effects restores the original values") {
    const HeroFixture fixture;
    fixture.hero.set("stats/atk", 41);
    fixture.hero.set("stats/def", 33);
    fixture.hero.set("stats/spd", 20);
    const std::vector<Property> old_properties = fixture.hero.properties();

    std::array receipts{fixture.hero.apply({"stats/atk", Op::inc, 25}),
                        fixture.hero.apply({"stats/spd", Op::dec, 5}),
                        fixture.hero.apply({"stats/atk", Op::inc_p, 50}),
                        fixture.hero.apply({"stats/def", Op::dec_p, 30})};
    CHECK(get_stored(fixture.hero, "stats/atk") == 99);
    CHECK(get_stored(fixture.hero, "stats/def") == 23);
    CHECK(get_stored(fixture.hero, "stats/spd") == 15);

    std::ranges::for_each(receipts, &Receipt::revert);
    CHECK(fixture.hero.properties() == old_properties);
}

TEST_CASE("reverting undoes the actual change, not the requested change") {
    const HeroFixture fixture;
    fixture.hero.set("attack", 90);
    Receipt clamped_receipt = change_attack(fixture.hero, Op::inc, 20, {.max = 100});

    SECTION("restores the old value if there was no later write") {
        clamped_receipt.revert();
        CHECK(get_stored(fixture.hero, "attack") == 90);
    }
    SECTION("subtracts the difference after a later write") {
        fixture.hero.set("attack", 60);
        clamped_receipt.revert();
        CHECK(get_stored(fixture.hero, "attack") == 50);
    }
    SECTION("subtracts the difference from numeric text") {
        fixture.hero.set("attack", "60");
        clamped_receipt.revert();
        CHECK(get_stored(fixture.hero, "attack") == 50);
    }
}

TEST_CASE("effects on an integer, reverted in any order, never drift") {
    const HeroFixture fixture;
    std::mt19937 rng(7);
    constexpr std::array operations{Op::inc, Op::dec, Op::mul, Op::inc_p, Op::dec_p};
    for (int round = 0; round < 300; ++round) {
        std::vector<Receipt> receipts;
        while (receipts.size() < 8) {
            receipts.push_back(change_attack(fixture.hero, operations.at(rng() % operations.size()),
                                             rng() % 60, {.min = -500, .max = 5000}));
        }
        std::ranges::shuffle(receipts, rng);
        std::ranges::for_each(receipts, &Receipt::revert);
        REQUIRE(fixture.hero.integer("attack") == 100);
    }
}

TEST_CASE("effects with fractional results, reverted in reverse order, restore the exact value") {
    const HeroFixture fixture;
    std::array receipts{change_attack(fixture.hero, Op::div, 3),
                        change_attack(fixture.hero, Op::mul, 1.1),
                        change_attack(fixture.hero, Op::inc, 1e17)};
    std::for_each(receipts.rbegin(), receipts.rend(), [](Receipt& receipt) { receipt.revert(); });
    CHECK(fixture.hero.integer("attack") == 100);
}

TEST_CASE("reverting the effect that produced a fraction restores an integer") {
    const HeroFixture fixture;
    Receipt division_receipt = change_attack(fixture.hero, Op::div, 8);
    change_attack(fixture.hero, Op::inc, 10);
    division_receipt.revert();
    CHECK(fixture.hero.integer("attack") == 110);
}

TEST_CASE("a change whose difference overflows an integer can be reverted") {
    const HeroFixture fixture;
    fixture.hero.set("attack", max_integer);
    Receipt negation_receipt = change_attack(fixture.hero, Op::mul, -1);

    change_attack(fixture.hero, Op::dec, 1);
    negation_receipt.revert();
    CHECK(get_stored(fixture.hero, "attack") == max_integer - 1);
}

TEST_CASE("a revert that would overflow is rejected") {
    const HeroFixture fixture;
    Receipt decrement_receipt = change_attack(fixture.hero, Op::dec, 1);
    fixture.hero.set("attack", max_integer);

    CHECK_THROWS_CODE(decrement_receipt.revert(), arithmetic, "overflows");
    CHECK(decrement_receipt.applied());
    CHECK(get_stored(fixture.hero, "attack") == max_integer);
}

TEST_CASE("a set reverts to the previous value, unless it has been overwritten") {
    const HeroFixture fixture;
    Receipt first_receipt = change_attack(fixture.hero, Op::set, 1);
    Receipt second_receipt = change_attack(fixture.hero, Op::set, 2);

    CHECK_THROWS_CODE(first_receipt.revert(), conflict, "a later write replaced its value");
    CHECK(get_stored(fixture.hero, "attack") == 2);

    second_receipt.revert();
    first_receipt.revert();
    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("a change cannot be subtracted from a non-numeric value") {
    HeroFixture fixture;
    fixture.tree.define_effect_method(
        "count", [](const Node&, const Value& text) { return Value(text.as_text().size()); });
    fixture.hero.set("attack", "mighty");
    Receipt method_receipt = change_attack(fixture.hero, Op::method, "count");
    Receipt increment_receipt = change_attack(fixture.hero, Op::inc, 1);

    CHECK_THROWS_CODE(method_receipt.revert(), conflict, "a later write replaced its value");
    fixture.hero.erase("attack");
    CHECK_THROWS_CODE(increment_receipt.revert(), conflict, "a later write replaced its value");
}

TEST_CASE("reverting leaves no new property and no override of the prototype") {
    HeroFixture fixture;
    const Prototype rat = fixture.tree.define_prototype("rat", Kind::actor);
    rat.set("attack", 3);
    rat.set("tail", true);
    const Node instance = fixture.room.spawn(rat);
    instance.erase("tail");
    const Overrides old_properties = instance.overrides();

    std::array receipts{change_attack(instance, Op::inc, 1),
                        instance.apply({"mood", Op::set, "tame"}),
                        instance.apply({"tail", Op::set, false})};
    CHECK(get_stored(instance, "mood") == "tame");
    CHECK(receipts[1].before().is_none());

    std::ranges::for_each(receipts, &Receipt::revert);
    CHECK(instance.overrides() == old_properties);
}

TEST_CASE("an effect is reverted even once its conditions are false") {
    const HeroFixture fixture;
    Receipt receipt = fixture.hero.apply(
        {.property = "attack", .value = 5, .conditions = {{"attack", Compare::le, 100}}});
    receipt.revert();
    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("an effect is reverted at most once") {
    const HeroFixture fixture;
    Receipt receipt = change_attack(fixture.hero, Op::inc, 5);
    Receipt moved_receipt = std::move(receipt);

    moved_receipt.revert();
    moved_receipt.revert();
    receipt.revert();  // NOLINT(bugprone-use-after-move)

    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("reverting an effect that did not apply changes nothing") {
    const HeroFixture fixture;
    Receipt receipt = fixture.hero.apply(
        {.property = "attack", .value = 5, .conditions = {{"attack", Compare::lt, 0}}});

    receipt.revert();

    CHECK(receipt.state() == EffectState::conditions_not_met);
    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("a rollback restores the state of a receipt") {
    HeroFixture fixture;
    std::optional<Receipt> rolled_back_receipt;
    run_and_roll_back(fixture.tree,
                      [&] { rolled_back_receipt = change_attack(fixture.hero, Op::inc, 5); });
    CHECK(rolled_back_receipt->state() == EffectState::reverted);

    Receipt committed_receipt = change_attack(fixture.hero, Op::inc, 7);
    run_and_roll_back(fixture.tree, [&] { committed_receipt.revert(); });
    CHECK(committed_receipt.applied());

    rolled_back_receipt->revert();
    committed_receipt.revert();
    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("applying and reverting are one undo step each") {
    HeroFixture fixture;
    fixture.tree.set_undo_limit(10);
    Receipt receipt = change_attack(fixture.hero, Op::inc, 5);
    receipt.revert();

    fixture.tree.undo();
    CHECK(receipt.applied());
    CHECK(get_stored(fixture.hero, "attack") == 105);

    fixture.tree.undo();
    CHECK(receipt.state() == EffectState::reverted);
    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("a listener that reverts the same receipt again changes nothing") {
    HeroFixture fixture;
    Receipt receipt = change_attack(fixture.hero, Op::inc, 5);
    const Subscription subscription =
        fixture.tree.listen([&](const auto& /*changes*/) { receipt.revert(); });
    receipt.revert();
    CHECK(get_stored(fixture.hero, "attack") == 100);
}

TEST_CASE("reverting an effect on a destroyed node throws") {
    const HeroFixture fixture;
    Receipt receipt = change_attack(fixture.hero, Op::inc, 5);
    fixture.hero.destroy();
    const Actor slot_reusing_actor = fixture.room.add<Actor>("heir");
    slot_reusing_actor.set("attack", 105);

    CHECK_THROWS_CODE(receipt.revert(), gone, "gone");
    CHECK(get_stored(slot_reusing_actor, "attack") == 105);
}

}  // namespace
}  // namespace worldtree::test
