// Telnet's sockets, plain and TLS.

#include <sys/resource.h>

#include "net/recording_host.hpp"

namespace worldtree::test {
namespace {

using net::TransportSecurity;

/// A client on a new port, which has read the server's offers.
struct TelnetConnectionFixture {
    explicit TelnetConnectionFixture(TransportSecurity security)
        : port((host.create_certificate(), host.listen_telnet(security))),
          client(host, port, security) {
        client.read_until("\xff\xfd\x18");
    }

    RecordingHost host;
    std::uint16_t port;
    LoopbackClient client;
    net::Connection& connection = host.wait_for_connection(1);
};

/// Sends until the kernel's send buffer is full, and returns the number of bytes sent.
std::size_t fill_send_buffer(RecordingHost& host, net::Connection& connection) {
    const net::Delivery delivery = make_text_delivery(std::string(65'534, 'x'));
    std::size_t sent_bytes = 0;
    host.run_until([&, poll_count = 0]() mutable {
        if (++poll_count % 16 == 0) {
            connection.send(delivery);
            sent_bytes += 65'536;
        }
        return connection.get_unsent_bytes() > 500'000;
    });
    return sent_bytes;
}

}  // namespace

TEST_CASE("a client that has ended its input still receives its replies") {
    TelnetConnectionFixture fixture(GENERATE(TransportSecurity::plain, TransportSecurity::tls));
    CHECK(fixture.connection.get_peer_address() == "127.0.0.1");
    fixture.client.send("look\r\nwave\r\n");
    fixture.client.shutdown_write();
    fixture.host.run_until_events(3);
    fixture.connection.send(make_text_delivery("You wave."));
    fixture.connection.close();
    CHECK(fixture.host.events.size() == 3);

    CHECK(fixture.client.read_to_end() == "You wave.\r\n");
    fixture.host.run_until([&] { return fixture.host.get_admitted_count() == 0; });
    CHECK(fixture.host.events == Lines{"look", "wave", "(ended)", "(closed)"});
}

TEST_CASE("closing delivers everything, even with input unread") {
    TelnetConnectionFixture fixture(GENERATE(TransportSecurity::plain, TransportSecurity::tls));
    fixture.connection.pause_reading();
    fixture.client.send(std::string(20'000, 'y'));
    fixture.connection.send(make_text_delivery(std::string(100'000, 'x')));
    fixture.connection.close();
    fixture.connection.send(make_text_delivery("Too late."));
    CHECK(fixture.client.read_to_end().size() == 100'002);
}

TEST_CASE("a stalled client delays no other client, and loses no output if it resumes") {
    const TransportSecurity security = GENERATE(TransportSecurity::plain, TransportSecurity::tls);
    TelnetConnectionFixture stalled_fixture(security);
    const std::size_t sent_bytes =
        fill_send_buffer(stalled_fixture.host, stalled_fixture.connection);

    LoopbackClient other_client(stalled_fixture.host, stalled_fixture.port, security);
    stalled_fixture.host.wait_for_connection(2).send(make_text_delivery("Hello."));
    other_client.read_until("Hello.");

    SECTION("it resumes reading") {
        CHECK(stalled_fixture.client.read(sent_bytes).ends_with("x\r\n"));
        stalled_fixture.host.run_until(
            [&] { return stalled_fixture.connection.get_unsent_bytes() == 0; });
    }
    SECTION("it is dropped") {
        stalled_fixture.connection.abort();
        stalled_fixture.connection.abort();
        stalled_fixture.host.run_until(
            [&] { return stalled_fixture.host.get_admitted_count() == 1; });
        CHECK(stalled_fixture.host.events == Lines{"(closed)"});
    }
}

TEST_CASE("closing times out on a stalled client") {
    TelnetConnectionFixture fixture(TransportSecurity::plain);
    fill_send_buffer(fixture.host, fixture.connection);
    fixture.connection.close();
    fixture.host.run_until([&] { return fixture.host.get_admitted_count() == 0; });
    CHECK(fixture.host.events == Lines{"(closed)"});
}

TEST_CASE("a paused connection is not read until it is resumed") {
    TelnetConnectionFixture fixture(TransportSecurity::plain);
    fixture.connection.pause_reading();
    fixture.client.send("under way\n");
    fixture.host.run_until_events(1);
    fixture.client.send("waiting\n");
    LoopbackClient other_client(fixture.host, fixture.port);
    other_client.send("other\n");
    fixture.host.run_until_events(2);
    fixture.connection.resume_reading();
    fixture.host.run_until_events(3);
    CHECK(fixture.host.events == Lines{"under way", "other", "waiting"});
}

TEST_CASE("a client that is not admitted receives the reason") {
    TelnetConnectionFixture fixture(TransportSecurity::plain);
    fixture.host.settings.limits.connections = 1;
    CHECK(contains_text(LoopbackClient(fixture.host, fixture.port).read_to_end(),
                        "too many connections"));
    CHECK(fixture.host.connections.size() == 1);
}

TEST_CASE("the TLS port drops clients that do not complete the handshake") {
    RecordingHost host;
    host.create_certificate();
    host.settings.limits.login_time = std::chrono::seconds(1);
    const std::uint16_t port = host.listen_telnet(TransportSecurity::tls);
    LoopbackClient idle_client(host, port);
    LoopbackClient plaintext_client(host, port);
    plaintext_client.send("Ann\r\npassword\r\n");
    plaintext_client.read_to_end();
    idle_client.read_to_end();
    host.run_until([&] { return host.get_admitted_count() == 0; });
    CHECK(host.connections.empty());
    CHECK(host.events.empty());
}

TEST_CASE("accepting resumes after the process has exhausted its file descriptors") {
    TelnetConnectionFixture fixture(TransportSecurity::plain);
    LoopbackClient late_client(fixture.host, fixture.port);
    rlimit original_limit{};
    getrlimit(RLIMIT_NOFILE, &original_limit);
    const rlimit zero_limit{.rlim_cur = 0, .rlim_max = original_limit.rlim_max};
    setrlimit(RLIMIT_NOFILE, &zero_limit);
    fixture.host.run_until([&] { return !fixture.host.log_lines.empty(); });
    setrlimit(RLIMIT_NOFILE, &original_limit);

    late_client.send("look\n");
    fixture.host.run_until_events(1);
    CHECK(contains_text(fixture.host.log_lines.at(0), "Too many open files"));
    CHECK(fixture.host.log_lines.size() == 1);
}

TEST_CASE("the error for a port that cannot be opened names the cause") {
    RecordingHost host;
    const std::uint16_t used_port = host.listen_telnet(TransportSecurity::plain);
    CHECK_THROWS_CODE(host.listen_telnet(TransportSecurity::plain, used_port), in_use,
                      std::to_string(used_port));
    CHECK_THROWS_CODE(host.listen_telnet(TransportSecurity::tls), invalid_argument,
                      "requires ServerSettings::certificate");

    RecordingHost other_host;
    other_host.create_certificate();
    host.create_certificate();
    host.settings.certificate->key = other_host.settings.certificate->key;
    CHECK_THROWS_CODE(host.listen_telnet(TransportSecurity::tls), invalid_argument,
                      "the certificate's key");
    host.settings.certificate->chain = "missing.pem";
    CHECK_THROWS_CODE(host.listen_web(), invalid_argument, "missing.pem");

    host.settings.endpoints.address = "everywhere";
    CHECK_THROWS_CODE(host.listen_telnet(TransportSecurity::plain), invalid_argument,
                      "must be an IP address");
}

}  // namespace worldtree::test
