#include <map>

#include "core/stats/hero_fixture.hpp"

namespace worldtree::test {
namespace {

using FiringLog = std::vector<std::string>;

/// Defines the handler `ring`, which appends the timer's name and the time in seconds to `log`.
void define_ring_handler(Tree& tree, FiringLog& log) {
    tree.define_timer_handler("ring", [&](const Node& /*node*/, const Timer& timer) {
        log.push_back(timer.name + " at " + std::to_string(tree.now() / 1s));
    });
}

struct ClockFixture : HeroFixture {
    FiringLog log;

    ClockFixture() { define_ring_handler(tree, log); }
};

TEST_CASE("a timer fires once, with its node and data, and is then removed") {
    HeroFixture fixture;
    fixture.tree.define_timer_handler(
        "pay", [](const Node& node, const Timer& timer) { node.set("gold", timer.data); });
    fixture.hero.start_timer({.handler = "pay", .delay = 5s, .data = 30});

    fixture.tree.advance(4999ms);
    CHECK_FALSE(fixture.hero.has("gold"));
    CHECK(fixture.hero.timers() == std::vector<Timer>{{"pay", 1ms, std::nullopt, 30, "pay"}});

    fixture.tree.advance(1ms);
    CHECK(get_stored(fixture.hero, "gold") == 30);
    CHECK(fixture.hero.timers().empty());
}

TEST_CASE("timers fire in order of due time and then start order, for any step size") {
    const Duration step = GENERATE(9'000ms, 1'500ms, 9ms);
    ClockFixture fixture;
    fixture.room.start_timer({.handler = "ring", .delay = 6s, .name = "z"});
    fixture.hero.start_timer({.handler = "ring", .delay = 3s, .period = 3s, .name = "beat"});
    fixture.area.start_timer({.handler = "ring", .delay = 6s, .name = "a"});
    fixture.hero.start_timer({.handler = "ring", .delay = 1s, .name = "early"});

    while (fixture.tree.now() < 9s) {
        fixture.tree.advance(step);
    }

    CHECK(fixture.log ==
          FiringLog{"early at 1", "beat at 3", "z at 6", "beat at 6", "a at 6", "beat at 9"});
}

TEST_CASE("a timer is replaced or cancelled by name") {
    ClockFixture fixture;
    fixture.hero.start_timer({.handler = "ring", .delay = 1s});
    fixture.hero.start_timer({.handler = "ring", .delay = 2s});
    fixture.hero.start_timer({.handler = "ring", .delay = 3s, .name = "other"});
    fixture.hero.cancel_timer("other");
    fixture.hero.cancel_timer("unknown");

    fixture.tree.advance(1min);
    CHECK(fixture.log == FiringLog{"ring at 2"});
}

TEST_CASE("a handler may start timers, stop its own, and destroy nodes whose timers are due") {
    ClockFixture fixture;
    fixture.tree.define_timer_handler("explode", [&](const Node& node, const Timer& timer) {
        node.cancel_timer(timer.name);
        node.start_timer({.handler = "ring", .delay = 2s, .name = "echo"});
        fixture.hero.destroy();
    });
    fixture.room.start_timer({.handler = "explode", .delay = 1s, .period = 1s});
    fixture.hero.start_timer({.handler = "ring", .delay = 1s});

    CHECK(fixture.tree.advance(1min).empty());
    CHECK(fixture.log == FiringLog{"echo at 3"});
}

TEST_CASE("a firing that fails is rolled back, reported and consumed") {
    ClockFixture fixture;
    fixture.tree.define_timer_handler("fizzle", [](const Node& node, const Timer& /*timer*/) {
        node.set("attack", 0);
        throw std::runtime_error("damp powder");
    });
    fixture.hero.start_timer({.handler = "fizzle", .delay = 1s});
    fixture.hero.start_timer({.handler = "forgotten", .delay = 2s, .period = 1min});
    fixture.hero.start_timer({.handler = "ring", .delay = 3s});

    const std::vector<TimerFailure> failures = fixture.tree.advance(10s);

    REQUIRE(failures.size() == 2);
    CHECK(failures[0].node == fixture.hero.uuid());
    CHECK(failures[0].timer == "fizzle");
    CHECK(failures[0].time == 1s);
    CHECK(failures[0].message == "damp powder");
    CHECK(failures[1].message == "the timer handler \"forgotten\" is not defined");
    CHECK(get_stored(fixture.hero, "attack") == 100);
    CHECK(fixture.log == FiringLog{"ring at 3"});
    CHECK(fixture.hero.timers().at(0).delay == 52s);
}

TEST_CASE("elapsed intervals sum to the duration, and a throwing callback stops the clock") {
    ClockFixture fixture;
    fixture.hero.start_timer({.handler = "ring", .delay = 3s});
    std::vector<Duration> intervals;
    fixture.tree.advance(10s, [&](Duration interval) { intervals.push_back(interval); });
    CHECK(intervals == std::vector<Duration>{3s, 7s});

    CHECK_THROWS_CODE(
        fixture.tree.advance(5s, [&](Duration) { fixture.hero.apply({"gold", Op::inc, 1}); }),
        not_found, "gold");
    CHECK(fixture.tree.now() == 10s);
    fixture.tree.advance(1s);
    CHECK(fixture.tree.now() == 11s);
}

TEST_CASE("a rollback restores the clock and timers, and reverts their changes") {
    HeroFixture fixture;
    fixture.tree.define_timer_handler("vanish",
                                      [](const Node& node, const Timer&) { node.destroy(); });
    fixture.hero.start_timer({.handler = "vanish", .delay = 5s});

    run_and_roll_back(fixture.tree, [&] {
        fixture.room.start_timer({.handler = "vanish", .delay = 1min});
        fixture.tree.advance(10s);
        CHECK_FALSE(fixture.hero.exists());
    });

    CHECK(fixture.tree.now() == 0s);
    CHECK(fixture.room.timers().empty());
    fixture.tree.advance(5s);
    CHECK_FALSE(fixture.hero.exists());
}

TEST_CASE("parking pauses timers, also across a restart") {
    ClockFixture fixture;
    fixture.hero.add<Item>("watch").start_timer({.handler = "ring", .delay = 10s});
    fixture.tree.advance(4s);
    fixture.hero.park();
    fixture.tree.advance(96s);

    Tree tree = save_and_reload(fixture.tree);
    define_ring_handler(tree, fixture.log);
    tree.at("@hero").move_to(tree.at(":0:0:0:0"));
    tree.advance(1h);

    CHECK(fixture.log == FiringLog{"ring at 106"});
}

TEST_CASE("a repeating timer with 20 s left at a restart fires once each at 20, 80 and 140 s") {
    ClockFixture fixture;
    fixture.hero.start_timer({.handler = "ring", .delay = 60s, .period = 60s});
    fixture.tree.advance(40s);

    Tree tree = save_and_reload(fixture.tree);
    const Duration restart_time = tree.now();
    std::vector<Duration> firing_times;
    tree.define_timer_handler("ring", [&](const Node&, const Timer&) {
        firing_times.push_back(tree.now() - restart_time);
    });
    tree.advance(150s);

    CHECK(restart_time == 40s);
    CHECK(firing_times == std::vector<Duration>{20s, 80s, 140s});
}

TEST_CASE("a destroyed node's timer is not loaded, and other timers fire") {
    ClockFixture fixture;
    const Item bomb = fixture.room.add<Item>("bomb");
    bomb.start_timer({.handler = "ring", .delay = 1s, .name = "fuse"});
    fixture.hero.start_timer({.handler = "ring", .delay = 2s});
    const TemporaryDirectory directory;
    Store store = Store::create(directory / "world.db");
    store.save(fixture.tree);

    bomb.destroy();
    store.save(fixture.tree);
    Tree tree = Store::read(directory / "world.db");
    define_ring_handler(tree, fixture.log);

    CHECK(tree.advance(1min).empty());
    CHECK(fixture.log == FiringLog{"ring at 2"});
}

TEST_CASE("invalid timers and clock advances are rejected") {
    HeroFixture fixture;
    const auto start_timer = [&](const Timer& timer) { fixture.hero.start_timer(timer); };
    CHECK_THROWS_CODE(start_timer({.handler = "ring"}), invalid_argument, "at least 1 ms");
    CHECK_THROWS_CODE(start_timer({.handler = "ring", .delay = 1s, .period = 0s}), invalid_argument,
                      "1 ms");
    CHECK_THROWS_CODE(start_timer({.delay = 1s}), invalid_argument, "handler is empty");
    CHECK_THROWS_CODE(start_timer({.handler = "boost:end", .delay = 1s}), invalid_argument,
                      "boosts");
    CHECK_THROWS_CODE(fixture.tree.advance(-1ms), invalid_argument, "non-negative, got -1 ms");
    CHECK_THROWS_CODE(fixture.tree.advance(Duration::max()), limit, "exceeds the clock's maximum");
    CHECK_THROWS_CODE(fixture.tree.advance(1s, [&](Duration) { fixture.tree.advance(1s); }),
                      conflict, "while it is advancing");
    CHECK(fixture.tree.now() == 0s);
}

TEST_CASE("a timer due after the maximum time never fires") {
    ClockFixture fixture;
    fixture.tree.advance(1s);
    fixture.hero.start_timer({.handler = "ring", .delay = Duration::max()});
    fixture.hero.start_timer(
        {.handler = "ring", .delay = 1s, .period = Duration::max(), .name = "once"});

    fixture.tree.advance(Duration::max() - 2s);
    CHECK(fixture.log == FiringLog{"once at 2"});
}

TEST_CASE("a seed generates the published SplitMix64 sequence") {
    Tree tree;
    tree.seed_random(0);
    const auto generate_number = [&] {
        return static_cast<std::uint64_t>(tree.random(min_integer, max_integer)) ^ (1ULL << 63U);
    };
    CHECK(generate_number() == 0xe220a8397b1dcdafU);
    CHECK(generate_number() == 0x6e789e6aa1b965f4U);
}

TEST_CASE("random integers are approximately uniform over their range") {
    Tree tree;
    tree.seed_random(1);
    std::map<std::int64_t, int> counts;
    for (int sample_index = 0; sample_index < 6000; ++sample_index) {
        ++counts[tree.random(-2, 3)];
    }
    CHECK(counts.size() == 6);
    for (std::int64_t value = -2; value <= 3; ++value) {
        CHECK(std::abs(counts[value] - 1000) < 100);
    }
    CHECK(tree.random(7, 7) == 7);
    CHECK_THROWS_CODE(tree.random(2, 1), invalid_argument, "low (2) must not exceed high (1)");
}

TEST_CASE("random numbers are rolled back and saved with the world") {
    HeroFixture fixture;
    std::int64_t expected = 0;
    run_and_roll_back(fixture.tree, [&] { expected = fixture.tree.random(0, max_integer); });

    CHECK(save_and_reload(fixture.tree).random(0, max_integer) == expected);
    CHECK(fixture.tree.random(0, max_integer) == expected);
    CHECK(fixture.tree.random(0, max_integer) != expected);
}

}  // namespace
}  // namespace worldtree::test
