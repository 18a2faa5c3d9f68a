#include "core/stats/hero_fixture.hpp"

namespace worldtree::test {
namespace {

/// Two rooms under a realm-wide modifier. The hero is in one, a guard with a sword in the other.
struct StatCacheFixture : HeroFixture {
    Room attic = area.add<Room>("Attic");
    Actor guard = attic.add<Actor>("guard");
    Item sword = add_gear(guard, "sword", make_attack_modifier(Op::inc, 5, Reach::wearer), "worn");

    StatCacheFixture() {
        realm.set_modifiers("war", {make_attack_modifier(Op::mul, 2, Reach::contents)});
        REQUIRE(count_cache_misses(attic) == 2);
        REQUIRE(count_cache_misses(room) == 1);
    }

    /// Reads the attack of each descendant of `subtree_root`, and returns the cache miss count.
    [[nodiscard]] std::uint64_t count_cache_misses(const Node& subtree_root) const {
        const std::uint64_t initial_miss_count = tree.stat_cache_misses();
        for (const Node node : subtree_root.descendants()) {
            get_attack(node);
        }
        return tree.stat_cache_misses() - initial_miss_count;
    }
};

TEST_CASE("a stat is computed once, until one of its dependencies changes") {
    const StatCacheFixture fixture;
    fixture.hero.set("gold", 5);
    fixture.hero.add_tag("rich");
    fixture.hero.rename("heroine");
    CHECK(fixture.count_cache_misses(fixture.room) == 0);

    fixture.hero.set("attack", 7);
    CHECK(fixture.count_cache_misses(fixture.room) == 1);
    CHECK(get_attack(fixture.hero) == 14);
}

TEST_CASE("changes in one room do not invalidate cached stats in other rooms") {
    StatCacheFixture fixture;
    const Prototype ring = fixture.tree.define_prototype("ring");
    ring.set_modifiers("gem", {make_attack_modifier(Op::inc, 1, Reach::wearer)});
    fixture.tree.set_undo_limit(1);

    fixture.room.set_modifiers("curse", {make_attack_modifier(Op::dec, 10, Reach::contents)});
    const Node worn_ring = fixture.hero.spawn(ring, "worn");
    ring.set_modifiers("gem", {make_attack_modifier(Op::inc, 2, Reach::wearer)});
    fixture.hero.set_collectible({.id = "card", .modifiers = {make_attack_modifier(Op::inc, 3)}});
    fixture.hero.set("level", 2);
    fixture.hero.grant_boost(
        {.id = "rage", .duration = 1s, .modifiers = {make_attack_modifier(Op::mul, 9)}});
    fixture.tree.advance(2s);
    run_and_roll_back(fixture.tree, [&] { fixture.room.destroy(); });
    worn_ring.destroy();
    fixture.tree.undo();
    fixture.hero.clone(fixture.room).park();

    CHECK(get_attack(fixture.hero) == 196);
    CHECK(fixture.count_cache_misses(fixture.attic) == 0);
}

TEST_CASE("a move between rooms with the same modifiers keeps the moved subtree's cache") {
    const StatCacheFixture fixture;
    fixture.guard.move_to(fixture.room);
    CHECK(fixture.count_cache_misses(fixture.room) == 0);
}

TEST_CASE("toggling a realm-wide modifier recomputes only the stats that are then read") {
    const StatCacheFixture fixture;
    const std::uint64_t initial_miss_count = fixture.tree.stat_cache_misses();

    fixture.realm.set_modifiers("war", {});

    CHECK(get_attack(fixture.guard) == 5);
    CHECK(fixture.tree.stat_cache_misses() == initial_miss_count + 1);
}

TEST_CASE("a new node does not inherit the cached stat of the slot that it reuses") {
    const StatCacheFixture fixture;
    fixture.guard.destroy();
    const Actor new_actor = fixture.attic.add<Actor>("recruit");
    CHECK(get_attack(new_actor) == 0);
    CHECK(get_attack(new_actor.add<Actor>("page")) == 0);
}

}  // namespace
}  // namespace worldtree::test
