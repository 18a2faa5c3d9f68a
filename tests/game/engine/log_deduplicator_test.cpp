#include "worldtree/game/log_deduplicator.hpp"

#include <string>
#include <vector>

#include "support/support.hpp"

namespace worldtree::test {
namespace {

struct LogDeduplicatorFixture {
    using LogLines = std::vector<std::string>;

    LogLines lines;
    LogDeduplicator log{[this](std::string_view line) { lines.emplace_back(line); }};
};

TEST_CASE_METHOD(LogDeduplicatorFixture, "repeated log lines become one count in each interval") {
    const LogDeduplicator::TimePoint start_time{std::chrono::hours(1)};
    const auto write_burst = [&](int second) {
        log.flush_if_due(start_time + std::chrono::seconds(second));
        for (int index = 0; index < 1000; ++index) {
            log.write_line("tick");
        }
    };
    for (int second = 0; second < 20; ++second) {
        write_burst(second);
    }
    log.write_line("other");
    log.flush_counts();
    CHECK(lines == LogLines{"tick", "tick", "tick", "tick (repeated 9997 times)", "other",
                            "tick (repeated 10000 times)"});

    log.flush_counts();
    lines.clear();
    log.write_line("tick");
    CHECK(lines == LogLines{"tick"});
}

TEST_CASE_METHOD(LogDeduplicatorFixture, "log lines that name one script line are repeats") {
    for (int index = 1; index <= 6; ++index) {
        log.write_line("rat " + std::to_string(index) + " failed: rat.lua:3: hungry");
    }
    log.write_line("rat 1 failed: rat.lua:4: thirsty");
    log.flush_counts();
    REQUIRE(lines.size() == 5);
    CHECK(lines[3] == "rat 1 failed: rat.lua:4: thirsty");
    CHECK(lines[4] == "rat 6 failed: rat.lua:3: hungry (repeated 3 times)");
}

TEST_CASE_METHOD(LogDeduplicatorFixture, "different log lines from one address are not repeats") {
    const std::string peer = GENERATE("192.0.2.1", "::1", "2001:db8:1:2::3");
    for (int index = 0; index < 10; ++index) {
        log.write_line(peer + ": player " + std::to_string(index) + " logged in");
    }
    CHECK(lines.size() == 10);
}

}  // namespace
}  // namespace worldtree::test
