// WebSocket pings. The tests wait for frames, and assert nothing about elapsed time.

#include "net/websocket_frames.hpp"

namespace worldtree::test {
namespace {

struct PingFixture {
    PingFixture() : client(host, start_listener(host)) {
        REQUIRE(contains_text(request_upgrade(client, "http://localhost:1"), " 101 "));
    }

    static std::uint16_t start_listener(RecordingHost& host) {
        host.settings.limits.ping_interval = std::chrono::milliseconds(20);
        return host.listen_web();
    }

    const std::string empty_ping{ping_frame, '\0'};
    RecordingHost host;
    LoopbackClient client;
};

}  // namespace

TEST_CASE_METHOD(PingFixture, "pings continue after reading is paused and resumed during a read") {
    net::Connection& connection = host.wait_for_connection(1);
    connection.pause_reading();
    connection.resume_reading();
    CHECK(client.read(2) == empty_ping);
}

TEST_CASE_METHOD(PingFixture,
                 "a client is pinged and stays connected while its reading is paused") {
    host.wait_for_connection(1).pause_reading();
    for (int count = 0; count < 4; ++count) {
        CHECK(client.read(2) == empty_ping);
    }
    CHECK(host.events.empty());
}

TEST_CASE_METHOD(PingFixture, "a client that does not answer a ping is disconnected") {
    CHECK(client.read_to_end() == empty_ping);
    host.run_until_events(1);
    CHECK(host.events == Lines{"(closed)"});
}

}  // namespace worldtree::test
