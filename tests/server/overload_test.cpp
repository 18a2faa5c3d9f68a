// A server whose timers run slower than real time. Each `print` of a script advances the fake
// runtime's clock, so nothing here depends on the speed of the machine.

#include <algorithm>
#include <map>

#include "server/server_fixture.hpp"

namespace worldtree::test {
namespace {

constexpr int creature_count = 15;
/// With `creature_count` calls a second, this is three times the real time.
constexpr Duration script_call_cost = 200ms;

constexpr std::string_view slow_prototype_world = R"(
prototypes:
  sloth:
    kind: actor
    script: every(1, function() self.calls = (self.calls or 0) + 1 print("call") end)
rooms:
  square: {name: Square, contents: [lamp]}
  den: {name: Den, contents: [{prototype: sloth, count: 15}]}
)";

constexpr std::string_view slow_node_world = R"(
rooms:
  square: {name: Square, contents: [lamp]}
  den:
    name: Den
    contents:
      - actor: sloth
        count: 15
        script: every(1, function() self.calls = (self.calls or 0) + 1 print("call") end)
)";

struct OverloadedServerFixture {
    explicit OverloadedServerFixture(std::string_view source) : server(source) {
        server.on_print = [this](std::string_view /*line*/) {
            ++call_count;
            server.advance_time(script_call_cost);
            if (pending_event) {
                server.post_task(std::exchange(pending_event, {}));
            }
        };
    }

    /// Runs the event loop as the real runtime does, with a tick whenever one is due.
    void run_until(const std::function<bool()>& is_done) {
        for (int step_count = 0; !is_done(); ++step_count) {
            require_true(step_count < 100'000, "run_until: the condition never held");
            if (server.now() >= next_tick_time) {
                server.get_core().run_tick();
                next_tick_time = server.now() + net::ServerCore::tick_interval;
            } else if (!server.run_next_task()) {
                server.advance_time(next_tick_time - server.now());
            }
        }
    }

    void run_for(Duration duration) {
        run_until([this, end = server.now() + duration] { return server.now() >= end; });
    }

    /// Each creature's number of calls, mapped to how many creatures have that number.
    std::map<std::int64_t, int> count_creatures_by_calls() {
        std::map<std::int64_t, int> counts;
        for (const Node creature : server.get_tree().at("@den").children()) {
            ++counts[creature.integer("calls")];
        }
        return counts;
    }

    ServerFixture server;
    int call_count = 0;
    net::Task pending_event;  ///< Arrives during the next script call.
    net::Time next_tick_time;
};

}  // namespace

TEST_CASE("an overloaded server answers a command after the script call that is running") {
    OverloadedServerFixture fixture(GENERATE(slow_prototype_world, slow_node_world));
    FakeClient& ann = fixture.server.log_in("Ann");
    fixture.run_for(10s);

    for (int iteration = 0; iteration < 20; ++iteration) {
        const bool is_take = iteration % 2 == 0;
        const int calls_before = fixture.call_count;
        fixture.pending_event = [&] {
            fixture.server.get_core().on_line_received(ann, is_take ? "take lamp" : "drop lamp");
        };
        CapturedOutput reply;
        fixture.run_until([&] { return !(reply = ann.take_output()).empty(); });
        CHECK(reply == (is_take ? "You take the lamp.\n" : "You drop the lamp.\n"));
        CHECK(fixture.call_count == calls_before + 1);
    }
}

TEST_CASE("an overloaded server's clock lags, skips no timer, and its log names the script") {
    const bool has_prototype = GENERATE(true, false);
    OverloadedServerFixture fixture(has_prototype ? slow_prototype_world : slow_node_world);
    fixture.run_until([&] { return fixture.call_count == 10 * creature_count; });

    CHECK(std::chrono::floor<std::chrono::seconds>(fixture.server.get_tree().now()) == 10s);
    CHECK(fixture.count_creatures_by_calls() == std::map<std::int64_t, int>{{10, creature_count}});
    CHECK_THAT(fixture.server.log_output, has_text("the game clock lags"));
    CHECK_THAT(fixture.server.log_output,
               has_text(has_prototype ? "world.yaml:5 took" : "world.yaml:9 took"));
    CHECK(std::ranges::count(fixture.server.log_output.text, '\n') == 1);

    // Once the scripts are fast again, at most `max_lag` is recovered.
    fixture.server.on_print = {};
    fixture.run_for(5s);
    CHECK(fixture.server.get_tree().now() >= 15s);
    CHECK(fixture.server.get_tree().now() <= 15s + net::ClockScheduler::max_lag + 10ms);
}

TEST_CASE("an overloaded server stops after one script call, and resumes where it stopped") {
    OverloadedServerFixture fixture(GENERATE(slow_prototype_world, slow_node_world));
    fixture.run_until([&] { return fixture.call_count == creature_count + 3; });
    fixture.pending_event = [&] { fixture.server.get_core().stop(); };
    fixture.run_until([&] { return fixture.server.get_core().has_stopped(); });
    CHECK(fixture.call_count == creature_count + 4);

    fixture.server.simulate_crash();
    Store::verify(fixture.server.get_database_path());
    CHECK(fixture.count_creatures_by_calls() == std::map<std::int64_t, int>{{1, 11}, {2, 4}});
    fixture.run_until([&] { return fixture.call_count == 2 * creature_count; });
    CHECK(fixture.count_creatures_by_calls() == std::map<std::int64_t, int>{{2, creature_count}});
}

TEST_CASE("a blocked disk write does not stop an overloaded server's timers") {
    OverloadedServerFixture fixture(slow_prototype_world);
    FakeClient& ann = fixture.server.log_in("Ann");
    fixture.server.is_disk_blocked = true;
    ann.send_line("take lamp");
    fixture.run_for(13s);
    CHECK(fixture.call_count >= 2 * creature_count);
}

TEST_CASE("a slow command's reply does not wait for other players' slow commands") {
    OverloadedServerFixture fixture(R"(
rooms:
  square:
    contents:
      - item: lever
        script: function instead.pull(action) print("call") action:tell("Clunk.") end
)");
    std::vector<FakeClient*> players;
    for (const char* name : {"Ann", "Bob", "Cy", "Di", "Ed"}) {
        players.push_back(&fixture.server.log_in(name));
    }
    players.front()->take_output();
    for (FakeClient* player : players) {
        fixture.server.get_core().on_line_received(*player, "pull lever");
    }
    fixture.run_until([&] { return players.front()->take_output().contains("Clunk."); });
    CHECK(fixture.call_count <= 2);
}

}  // namespace worldtree::test
