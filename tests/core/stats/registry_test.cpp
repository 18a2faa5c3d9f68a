#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "support/support.hpp"

namespace worldtree::test {
namespace {

Modifier make_yield_modifier(Op op, Value value, Target target = Target::all()) {
    return {.stat = "yield", .op = op, .value = std::move(value), .target = std::move(target)};
}

/// Resolves `base` in a registry that has `modifiers` under one source.
double resolve_yield(double base, const std::vector<Modifier>& modifiers) {
    ModifierRegistry registry;
    registry.set("all", modifiers);
    return registry.resolve({.stat = "yield", .base = base});
}

TEST_CASE("an upgrade doubles a yield whose base is 1 by default") {
    ModifierRegistry registry;
    CHECK(registry.resolve({.stat = "yield"}) == 1);

    registry.set("upgrade:better-tools", {make_yield_modifier(parse_op("mult"), 2)});
    CHECK(registry.resolve({.stat = "yield"}) == 2);
    CHECK(registry.resolve({.stat = "speed"}) == 1);
}

TEST_CASE("modifiers for all, for the id and for each tag are combined") {
    ModifierRegistry registry;
    registry.set("all", {make_yield_modifier(Op::inc, 1)});
    registry.set("farm", {make_yield_modifier(Op::mul, 3, Target::with_id("farm"))});
    registry.set("buildings", {make_yield_modifier(Op::inc, 10, Target::with_tag("building"))});
    registry.set("food", {make_yield_modifier(Op::mul, 2, Target::with_tag("food"))});

    CHECK(registry.resolve({.stat = "yield", .id = "farm", .tags = {"building", "food"}}) == 72);
    CHECK(registry.resolve({.stat = "yield", .id = "mine", .tags = {"building"}}) == 12);
    CHECK(registry.resolve({.stat = "yield", .id = "food", .tags = {"farm"}}) == 2);
    CHECK(registry.resolve({.stat = "yield", .id = "farm", .base = 9}) == 30);
}

TEST_CASE("a registry counts a modifier once, however many of its tags match") {
    ModifierRegistry registry;
    registry.set("rain", {make_yield_modifier(Op::inc, 5, {.tags = {"food", "outdoors", "food"}})});

    CHECK(registry.resolve({.stat = "yield", .tags = {"outdoors"}}) == 6);
    CHECK(registry.resolve({.stat = "yield", .tags = {"outdoors", "food", "outdoors"}}) == 6);
}

TEST_CASE("a source is replaced or removed as a unit") {
    ModifierRegistry registry;
    registry.set("other", {make_yield_modifier(Op::inc, 1)});
    registry.set("card", {make_yield_modifier(Op::mul, 0), make_yield_modifier(Op::inc, 7)});

    SECTION("replaced") {
        registry.set("card", {make_yield_modifier(Op::mul, 5)});
        CHECK(registry.resolve({.stat = "yield"}) == 10);
        CHECK(registry.source_count() == 2);
    }
    SECTION("by an empty list") {
        registry.set("card", {});
        CHECK(registry.resolve({.stat = "yield"}) == 2);
        CHECK(registry.source_count() == 1);
    }
    SECTION("by remove, which may be repeated") {
        registry.remove("card");
        registry.remove("card");
        CHECK(registry.resolve({.stat = "yield"}) == 2);
    }
    SECTION("by clear") {
        registry.clear();
        CHECK(registry.resolve({.stat = "yield"}) == 1);
        CHECK(registry.source_count() == 0);
    }
}

TEST_CASE("a registry uses the same formula as a tree") {
    CHECK(resolve_yield(10, {make_yield_modifier(Op::mul, 2), make_yield_modifier(Op::dec, 4),
                             make_yield_modifier(Op::inc, "1")}) == 14);
    CHECK(resolve_yield(10, {make_yield_modifier(Op::inc_p, 25),
                             make_yield_modifier(Op::dec_p, 50)}) == 6.25);
    CHECK(resolve_yield(49, {make_yield_modifier(Op::div, 49)}) == 1);
    CHECK(resolve_yield(10, {make_yield_modifier(Op::set, -3), make_yield_modifier(Op::set, -7),
                             make_yield_modifier(Op::inc, 1)}) == -3);
    CHECK(resolve_yield(10, {{.stat = "yield", .value = 90, .limits = {.max = 50}}}) == 50);
    CHECK(resolve_yield(10, {{.stat = "yield", .value = -90, .limits = {.min = 0}}}) == 0);
}

TEST_CASE("a registry rejects an invalid list atomically, and keeps the source unchanged") {
    ModifierRegistry registry;
    registry.set("card", {make_yield_modifier(Op::inc, 1)});
    const auto set_card_modifiers = [&](const Modifier& invalid_modifier) {
        registry.set("card", {make_yield_modifier(Op::mul, 9), invalid_modifier});
    };

    CHECK_THROWS_CODE(set_card_modifiers(make_yield_modifier(Op::div, 0)), arithmetic,
                      "\"yield\": division by zero");
    CHECK_THROWS_CODE(set_card_modifiers(make_yield_modifier(Op::set, "lots")), type_mismatch,
                      "\"lots\" is not a number");
    CHECK_THROWS_CODE(set_card_modifiers(make_yield_modifier(Op::inc, std::nan(""))), arithmetic,
                      "finite");
    CHECK_THROWS_CODE(set_card_modifiers(make_yield_modifier(static_cast<Op>(42), 1)),
                      invalid_argument, "unknown operation");
    CHECK_THROWS_CODE(set_card_modifiers(make_yield_modifier(Op::method, "round")),
                      invalid_argument, "need a node");
    CHECK_THROWS_CODE(
        set_card_modifiers({.stat = "yield", .value = 1, .limits = {.min = 2, .max = 1}}),
        invalid_argument, "min 2 exceeds max 1");
    CHECK(registry.resolve({.stat = "yield"}) == 2);
}

TEST_CASE("a result that is not finite is an error, until its cause is removed") {
    ModifierRegistry registry;
    registry.set("one", {make_yield_modifier(Op::mul, 1e200)});
    registry.set("two", {make_yield_modifier(Op::mul, 1e200)});
    CHECK_THROWS_CODE(registry.resolve({.stat = "yield"}), arithmetic, "\"yield\" is not finite");

    registry.remove("two");
    CHECK(registry.resolve({.stat = "yield"}) == 1e200);
}

TEST_CASE("a registry's result is bit-identical for any order of updates") {
    std::mt19937 rng(11);
    const std::array targets{
        Target::all(),         Target::with_id("farm"),    Target::with_tag("a"),
        Target::with_tag("b"), Target{.tags = {"a", "b"}}, Target{.tags = {"c", "a"}}};
    const auto generate_modifier = [&] {
        constexpr std::array operations{Op::inc, Op::dec, Op::mul, Op::div, Op::inc_p};
        const Op op = operations.at(rng() % operations.size());
        const double value = 0.7 + static_cast<double>(rng() % 40) / 61;
        return make_yield_modifier(op, value, targets.at(rng() % targets.size()));
    };
    std::vector<ModifierSource> sources;
    while (sources.size() < 120) {
        sources.push_back(
            {std::to_string(sources.size()), {generate_modifier(), generate_modifier()}});
    }
    StatQuery query{.stat = "yield", .id = "farm", .tags = {"a", "b", "c"}, .base = 0.1};
    ModifierRegistry new_registry;
    for (const auto& [source, modifiers] : sources) {
        new_registry.set(source, modifiers);
    }
    const double expected = new_registry.resolve(query);

    ModifierRegistry reused_registry;
    for (int round = 0; round < 20; ++round) {
        std::ranges::shuffle(sources, rng);
        std::ranges::shuffle(query.tags, rng);
        for (const auto& [source, modifiers] : sources) {
            reused_registry.set(source, {generate_modifier()});
            reused_registry.set("passing",
                                {generate_modifier(), make_yield_modifier(Op::inc, 1e18)});
            reused_registry.set(source, modifiers);
        }
        reused_registry.remove("passing");
        REQUIRE(reused_registry.resolve(query) == expected);

        for (const ModifierSource& entry : sources) {
            reused_registry.remove(entry.source);
        }
        REQUIRE(reused_registry.resolve(query) == query.base);
    }
}

}  // namespace
}  // namespace worldtree::test
