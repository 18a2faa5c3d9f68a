// The limits that isolate clients from each other.

#include "server/server_fixture.hpp"
#include "worldtree/markup.hpp"

namespace worldtree::test {
namespace {

std::ptrdiff_t count_output_lines(const CapturedOutput& output) {
    return std::ranges::count(output.text, '\n');
}

}  // namespace

TEST_CASE("a line longer than line_bytes is rejected entirely") {
    ServerFixture server;
    server.settings.limits.line_bytes = 20;
    FakeClient& ann = server.log_in("Ann");
    CHECK(ann.get_reply("take lamp            ").text ==
          "That line was ignored: it is longer than 20 bytes.\n");
    CHECK_THAT(ann.get_reply("take lamp           "), has_text("You take the lamp."));
}

TEST_CASE("commands beyond command_burst are rate-limited, and delay no other client") {
    ServerFixture server;
    server.settings.limits.commands_per_second = 2;
    server.settings.limits.command_burst = 5;
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ann = server.log_in("Ann");
    server.run_ticks(10s, 1s);

    for (int index = 0; index < 30; ++index) {
        ann.send_line("wait");
    }
    CHECK(count_output_lines(ann.take_output()) == 5);
    CHECK(ann.is_paused);
    CHECK_THAT(bob.get_reply("wait"), has_text("Time passes."));
    server.run_ticks(3s);
    CHECK(count_output_lines(ann.take_output()) == 6);
    server.run_ticks(10s);
    CHECK(count_output_lines(ann.take_output()) == 19);
    CHECK_FALSE(ann.is_paused);
}

TEST_CASE("with no rate limit, clients are still served round-robin") {
    ServerFixture server;
    server.settings.limits.commands_per_second = 0;
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ann = server.log_in("Ann");
    bob.take_output();
    for (int index = 0; index < 200; ++index) {
        server.get_core().on_line_received(ann, "emote shouts");
    }
    bob.send_line("wait");

    const CapturedOutput output = bob.take_output();
    CHECK(output.text.starts_with("Ann shouts\nTime passes.\n"));
    CHECK(count_output_lines(output) == 201);
}

TEST_CASE("connections are limited in total, and per address except on loopback") {
    ServerFixture server;
    server.settings.limits.connections = 4;
    server.settings.limits.connections_per_address = 1;
    net::ServerCore& core = server.get_core();

    std::vector tokens{core.admit_connection("192.0.2.1")};
    CHECK_FALSE(core.admit_connection("192.0.2.1"));
    for (const char* peer : {"192.0.2.2", "127.0.0.1", "127.0.0.1"}) {
        CHECK(tokens.emplace_back(core.admit_connection(peer)));
    }
    CHECK_FALSE(core.admit_connection("192.0.2.3"));
    tokens.front().reset();
    CHECK(core.admit_connection("192.0.2.1"));
}

TEST_CASE("the proxy address is exempt from per-address limits") {
    ServerFixture server;
    server.settings.proxy = "192.0.2.9";
    server.settings.limits.connections_per_address = 1;
    server.add_account("Ann", Role::player);
    server.add_account("Bob", Role::player);

    const net::AdmissionToken first_token = server.get_core().admit_connection("192.0.2.9");
    CHECK(server.get_core().admit_connection("192.0.2.9"));
    for (const char* name : {"Ann", "Bob"}) {
        FakeClient& client = server.connect_client("192.0.2.9");
        client.send_line(name);
        CHECK_THAT(client.get_reply("guess"), has_text("Wrong password."));
    }
}

TEST_CASE("a login times out regardless of activity, and a logged-in session does not") {
    ServerFixture server;
    server.settings.limits.login_time = 10s;
    FakeClient& ann = server.log_in("Ann");
    FakeClient& idle_client = server.connect_client();
    FakeClient& retrying_client = server.connect_client();
    for (int index = 0; index < 20; ++index) {
        retrying_client.send_line(index == 0 ? "Ann" : "guess");
    }

    server.run_ticks(9s);
    CHECK_FALSE(idle_client.is_closed);
    server.run_ticks(1s);
    CHECK_THAT(idle_client.take_output(), has_text("You took too long to log in."));
    CHECK(idle_client.is_closed);
    server.run_ticks(10s);
    CHECK(retrying_client.is_closed);
    CHECK_THAT(ann.get_reply("look"), has_text("Square"));
}

TEST_CASE("a client that exceeds unsent_bytes is disconnected, and the others continue") {
    ServerFixture server;
    server.settings.limits.unsent_bytes = 1000;
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ann = server.log_in("Ann");
    bob.is_stalled = true;
    const std::string say_command = "say " + std::string(600, 'a');

    CHECK_THAT(ann.get_reply(say_command), has_text("You say"));
    CHECK_THAT(ann.get_reply(say_command), has_text("You say"));
    CHECK_FALSE(bob.is_closed);
    CHECK_THAT(ann.get_reply(say_command), has_text("Bob has left the game."));
    CHECK(bob.is_closed);
    CHECK_THAT(server.log_output, has_text("more than 1000 bytes of output unsent"));
}

TEST_CASE("a client that half-closes its connection receives its replies before it is closed") {
    ServerFixture server;
    FakeClient& client = server.connect_client();
    for (const char* line : {"Ann", "y", "swordfish", "swordfish", "take lamp"}) {
        server.get_core().on_line_received(client, line);
    }
    server.get_core().on_input_ended(client);
    server.run_until_idle();
    CHECK_THAT(client.take_output(), has_text("You take the lamp."));
    CHECK(client.is_closed);
}

TEST_CASE("connections that close during a disk failure are released") {
    ServerFixture server;
    FakeClient& ann = server.log_in("Ann");
    server.inject_disk_full(0);
    ann.send_line("take lamp");

    auto transient_client = std::make_shared<FakeClient>(server, "192.0.2.1");
    server.get_core().on_opened(transient_client);
    transient_client->send_line("Bob");
    transient_client->disconnect();
    ann.disconnect();
    CHECK(transient_client.use_count() == 1);
    server.disk.clear_fault();
}

TEST_CASE("player input is sent to other players as plain text") {
    const auto [input, expected] = GENERATE(table<std::string, std::string>({
        {"\x1b[2J\x07\xc2\x9b"
         "31m",
         "[2J31m"},
        {"{red}stop{/}", "{red}stop{/}"},
        {"[the actor] <b>&amp;", "[the actor] <b>&amp;"},
        {"\xff\xfb\x01!", "\uFFFD\uFFFD!"},
        {"caf\u00e9\b\u00e8\tnoir", "caf\u00e8 noir"},
        {"one junk\x17two", "one two"},
        {"a\rBob says", "aBob says"},
    }));
    ServerFixture server;
    FakeClient& bob = server.log_in("Bob");
    FakeClient& ann = server.log_in("Ann");
    bob.take_output();
    ann.send_line("say " + input);
    CHECK(strip_markup(bob.take_output().text) == "Ann says, \"" + expected + "\"\n");
}

}  // namespace worldtree::test
