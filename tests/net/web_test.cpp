// The HTTP and WebSocket listener, tested with a raw client.

#include <fmt/format.h>

#include "net/recording_host.hpp"
#include "net/web/messages.hpp"
#include "net/web/origins.hpp"
#include "net/websocket_frames.hpp"

namespace worldtree::test {
namespace {

using namespace std::string_literals;
using net::TransportSecurity;

struct WebSocketFixture {
    explicit WebSocketFixture(TransportSecurity security = TransportSecurity::plain)
        : client(host, start_listener(host, security), security) {
        const std::string_view scheme = security == TransportSecurity::tls ? "https" : "http";
        REQUIRE(contains_text(request_upgrade(client, fmt::format("{}://localhost:1", scheme)),
                              " 101 "));
    }

    static std::uint16_t start_listener(RecordingHost& host, TransportSecurity security) {
        if (security == TransportSecurity::tls) {
            host.create_certificate();
        }
        return host.listen_web();
    }

    RecordingHost host;
    LoopbackClient client;
};

std::string fetch_response(const std::string& request_start,
                           const std::string& host_header = "localhost") {
    RecordingHost host;
    LoopbackClient client(host, host.listen_web());
    client.send(request_start + " HTTP/1.1\r\nHost: " + host_header + "\r\n\r\n");
    return client.read_to_end();
}

}  // namespace

TEST_CASE("the page is served under a strict policy, and nothing else is") {
    const std::string page = fetch_response("GET /?from=news");
    CHECK(page.starts_with("HTTP/1.1 200 OK\r\nContent-Type: text/html"));
    CHECK(contains_text(page, "Content-Security-Policy: default-src 'none'; script-src 'self';"));
    CHECK(page.ends_with("</html>\n"));
    CHECK(fetch_response("HEAD /") == page.substr(0, page.find("<!doctype")));
    CHECK(contains_text(fetch_response("GET /main.mjs"), "Content-Type: text/javascript"));

    CHECK(fetch_response("GET /../CMakeLists.txt").starts_with("HTTP/1.1 404"));
    CHECK(fetch_response("POST /").starts_with("HTTP/1.1 405"));
    CHECK(fetch_response("look\r\n").starts_with("HTTP/1.1 400"));
    CHECK(fetch_response("GET /" + std::string(20'000, 'a')).starts_with("HTTP/1.1 431"));
    CHECK(contains_text(fetch_response("GET /", "mud.test:4001"),
                        R"("http://mud.test:4001" is not in --origins)"));
}

TEST_CASE("an incomplete request times out") {
    RecordingHost host;
    host.settings.limits.login_time = std::chrono::seconds(1);
    LoopbackClient client(host, host.listen_web());
    client.send("GET / HTTP/1.1\r\n");
    CHECK(client.read_to_end().empty());
    host.run_until([&] { return host.get_admitted_count() == 0; });
}

TEST_CASE("a WebSocket request from another origin is rejected") {
    RecordingHost host;
    LoopbackClient client(host, host.listen_web());
    CHECK(request_upgrade(client, "http://other.test").starts_with("HTTP/1.1 403"));
    CHECK(host.connections.empty());
    CHECK(contains_text(host.log_lines.at(0), "http://other.test"));
}

TEST_CASE("the peer is the last forwarded address, and only if the proxy sent it") {
    const auto [proxy, headers, peer] = GENERATE(table<std::string, std::string, std::string>({
        {"127.0.0.1", "X-Forwarded-For: 192.0.2.66, 192.0.2.1\r\n", "192.0.2.1"},
        {"127.0.0.1", "X-Forwarded-For: 192.0.2.66\r\nx-forwarded-for: ::ffff:192.0.2.1\r\n",
         "192.0.2.1"},
        {"127.0.0.1", "X-Forwarded-For: 192.0.2.66:1, 192.0.2.1:50123\r\n", "192.0.2.1"},
        {"127.0.0.1", "X-Forwarded-For: [2001:DB8::1]:50123\r\n", "2001:db8::1"},
        {"127.0.0.1", "X-Forwarded-For: \"[2001:db8::1]\"\r\n", "2001:db8::1"},
        {"127.0.0.1", "X-Forwarded-For: 2001:db8::1:50123\r\n", "2001:db8::1"},
        {"127.0.0.1", "X-Forwarded-For: [::ffff:192.0.2.1]:50123\r\n", "192.0.2.1"},
        {"127.0.0.1", "X-Forwarded-For: [\r\n", "127.0.0.1"},
        {"127.0.0.1", "X-Forwarded-For: unknown\r\n", "127.0.0.1"},
        {"127.0.0.1", "", "127.0.0.1"},
        {"192.0.2.9", "X-Forwarded-For: 192.0.2.1\r\n", "127.0.0.1"},
        {"", "X-Forwarded-For: 192.0.2.1\r\n", "127.0.0.1"},
    }));
    RecordingHost host;
    host.settings.proxy = proxy;
    host.settings.limits.connections = 1;
    LoopbackClient client(host, host.listen_web());
    REQUIRE(contains_text(request_upgrade(client, "http://localhost:1", headers), " 101 "));
    CHECK(host.wait_for_connection(1).get_peer_address() == peer);
    CHECK(host.get_admitted_count() == 1);
}

TEST_CASE("a browser behind the proxy is rejected if its forwarded address is blocked") {
    RecordingHost host;
    host.settings.proxy = "127.0.0.1";
    host.blocked_address = "192.0.2.1";
    LoopbackClient client(host, host.listen_web());
    CHECK(contains_text(
        request_upgrade(client, "http://localhost:1", "X-Forwarded-For: 192.0.2.1\r\n"), " 503 "));
    CHECK(host.connections.empty());
}

TEST_CASE("only the server's own origin and the listed origins are allowed") {
    const net::OriginPolicy default_origins({}, TransportSecurity::plain);
    CHECK(default_origins.is_allowed("http://127.0.0.1:4001", "127.0.0.1:4001"));
    CHECK(default_origins.is_allowed("http://[::1]:4001", "[::1]:4001"));
    CHECK(default_origins.is_allowed("http://localhost", "LOCALHOST:80"));
    CHECK(default_origins.is_allowed("", "mud.test"));
    CHECK_FALSE(default_origins.is_allowed("null", "localhost:4001"));
    CHECK_FALSE(default_origins.is_allowed("http://localhost:3000", "localhost:4001"));
    CHECK_FALSE(default_origins.is_allowed("https://localhost:4001", "localhost:4001"));
    for (const std::string name : {"rebound.test", "127.0.0.1.test", "localhost.test"}) {
        CHECK_FALSE(default_origins.is_allowed("http://" + name + ":4001", name + ":4001"));
    }

    const net::OriginPolicy tls_origins({}, TransportSecurity::tls);
    CHECK(tls_origins.is_allowed("https://mud.test:4001", "mud.test:4001"));
    CHECK_FALSE(tls_origins.is_allowed("https://other.test:4001", "mud.test:4001"));

    const net::OriginPolicy proxy_origins({"https://Play.test:443/"}, TransportSecurity::plain);
    CHECK(proxy_origins.is_allowed("https://play.test", "backend:4001"));
    CHECK(proxy_origins.can_serve("backend:4001"));
    CHECK_FALSE(proxy_origins.is_allowed("http://play.test", "play.test"));
    CHECK_FALSE(proxy_origins.is_allowed("https://play.test.other.test", "127.0.0.1:4001"));

    for (const char* invalid_origin : {"play.test", "*", "https://", "https://play.test/game"}) {
        CHECK_THROWS_CODE(net::OriginPolicy({invalid_origin}, TransportSecurity::plain),
                          invalid_argument, "origin must be a scheme and a host");
    }
}

TEST_CASE("a browser sends lines, receives JSON, and receives a close frame") {
    WebSocketFixture fixture(GENERATE(TransportSecurity::plain, TransportSecurity::tls));
    fixture.client.send(make_frame(text_frame, "look") + make_frame(text_frame, "") +
                        make_frame(first_fragment, "say ") + make_frame(ping_frame, "there?") +
                        make_frame(last_fragment, "hello"));
    CHECK(read_payload(fixture.client) == "there?");
    fixture.host.run_until_events(3);

    net::Connection& connection = fixture.host.wait_for_connection(1);
    connection.send({.paragraphs = {{"<b>\x1b\r\n{bold}{red}\"", Message::Type::heading}},
                     .room = net::RoomInfo{.number = 1,
                                           .name = "Foyer",
                                           .area = "Opera",
                                           .exits = {{"north", 2, true}},
                                           .map = {{.number = 3, .x = -1}}},
                     .vitals = net::Vitals{{"hp", 7, 20}, {"gold", 0.5}},
                     .prompt = net::Prompt{"Password: ", true}});
    connection.close();
    CHECK(read_payload(fixture.client) ==
          R"({"paragraphs":[{"type":"heading","spans":[{"text":"<b>\\x1b\n"},)"
          R"({"text":"\"","colour":"red","bold":true}]}],)"
          R"("room":{"num":1,"name":"Foyer","area":"Opera",)"
          R"("exits":[{"name":"north","to":2,"closed":true}],)"
          R"("map":[{"num":3,"x":-1,"y":0,"exits":[]}]},)"
          R"("vitals":[{"name":"hp","value":7,"max":20},{"name":"gold","value":0.5}],)"
          R"("prompt":{"text":"Password: ","secret":true}})"
          "\n");
    CHECK(read_payload(fixture.client) == "\x03\xe8");
    fixture.client.send(make_frame(close_frame, "\x03\xe8"));
    fixture.client.read_to_end();
    CHECK(fixture.host.events == Lines{"look", "", "say hello", "(closed)"});
}

TEST_CASE("hard-wrapped prose is reflowed for the browser, and a table is not") {
    const std::string first_line =
        "You are in the southern end of the temple hall in the Temple of Midgaard,";
    const std::string text = first_line + "\nwhich has been constructed from giant marble blocks.";
    std::string json;
    net::append_message(json, {.paragraphs = {{text}, {text, Message::Type::preformatted}}});
    CHECK(contains_text(json, R"({"type":"prose","spans":[{"text":")" + first_line + " which"));
    CHECK(contains_text(json,
                        R"({"type":"preformatted","spans":[{"text":")" + first_line + "\\nwhich"));
}

TEST_CASE("a message past the limit is rejected, and the next is read") {
    WebSocketFixture fixture;
    const std::string max_length_line(fixture.host.settings.limits.line_bytes, 'a');
    fixture.client.send(make_frame(text_frame, std::string(60'000, 'a')) +
                        make_frame(text_frame, max_length_line));
    fixture.host.run_until_events(2);
    CHECK(fixture.host.events == Lines{"(too long)", max_length_line});
}

TEST_CASE("a browser that disconnects or violates the protocol is reported closed") {
    WebSocketFixture fixture;
    const std::string one_gigabyte = "\x81\xff\0\0\0\0\x40\0\0\0\0\0\0\0"s;
    fixture.client.send(GENERATE_COPY(make_frame(close_frame, ""), make_frame(text_frame, "\xff"),
                                      "\x81\x01!"s, one_gigabyte));
    fixture.client.read_to_end();
    fixture.host.run_until([&] { return fixture.host.get_admitted_count() == 0; });
    CHECK(fixture.host.events == Lines{"(closed)"});
}

}  // namespace worldtree::test
