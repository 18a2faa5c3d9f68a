// Telnet line editing, liveness queries and terminal types.

#include "net/telnet_fixture.hpp"

namespace worldtree::test {
namespace {

constexpr const char* iac_interrupt = "\xff\xf4";
constexpr const char* iac_are_you_there = "\xff\xf6";
constexpr const char* iac_erase_character = "\xff\xf7";
constexpr const char* iac_erase_line = "\xff\xf8";

std::string format_type_reply(const std::string& type) {
    return make_subnegotiation(terminal_type, '\0' + type);
}

std::string send_red_text(TelnetFixture& fixture, std::optional<ColourMode> mode = {}) {
    return fixture.send({.paragraphs = {{"{#ff0000}hot"}}, .colour_mode = mode});
}

}  // namespace

TEST_CASE("Ctrl-U, Ctrl-C, EL and IP erase the line so far") {
    const std::string erase_sequence =
        GENERATE_COPY(as<std::string>(), "\x15", "\x03", iac_erase_line, iac_interrupt);
    CHECK(collect_events("north\r\njunk" + erase_sequence + "look\r\n") == Lines{"north", "look"});
    CHECK(collect_events(std::string(40, 'a') + erase_sequence + "look\r\n") ==
          Lines{"(too long)", "look"});
}

TEST_CASE("EC erases a character and Ctrl-W a word") {
    const std::string erase_sequence = iac_erase_character;
    CHECK(collect_events(erase_sequence + "loo\u00e9" + erase_sequence + "k\r\n") == Lines{"look"});
    CHECK(collect_events("take junk  \x17lamp\r\n\x17junk\x17look\r\n") ==
          Lines{"take lamp", "look"});
}

TEST_CASE("AYT is answered, and leaves the line intact") {
    TelnetFixture fixture;
    fixture.send(make_prompt_delivery("> "));
    CHECK(fixture.receive(std::string("lo") + iac_are_you_there + "ok\r\n") == "\r\n[Yes]\r\n");
    CHECK(fixture.events == Lines{"look"});
}

TEST_CASE("GMCP Core.Ping is answered however long the player is idle") {
    TelnetFixture fixture;
    CHECK(fixture.receive(make_subnegotiation(gmcp, "Core.Ping")).empty());
    fixture.receive(make_do(gmcp));
    for (int count = 0; count < 100; ++count) {
        REQUIRE(fixture.receive(make_subnegotiation(gmcp, "Core.Ping")) ==
                make_subnegotiation(gmcp, "Core.Ping"));
    }
    CHECK(fixture.receive(make_subnegotiation(gmcp, "core.ping 120")) ==
          make_subnegotiation(gmcp, "Core.Ping"));
    CHECK(fixture
              .receive(make_subnegotiation(gmcp, "Core.Pingpong") +
                       make_subnegotiation(charset, "Core.Ping"))
              .empty());
}

TEST_CASE("replies to a client that does not read are bounded") {
    TelnetFixture fixture;
    fixture.receive(make_do(gmcp));
    for (int count = 0; count < 10'000; ++count) {
        fixture.telnet.receive(iac_are_you_there + make_subnegotiation(gmcp, "Core.Ping"));
    }
    CHECK(fixture.output.size() < 66'000);
}

TEST_CASE("the MTTS reply selects the colour depth") {
    const auto [reply, expected] = GENERATE(table<std::string, std::string>({
        {"MTTS 68", "hot\r\n"},
        {"MTTS 77", "hot\r\n"},
        {"MTTS 4", "hot\r\n"},
        {"MTTS 5", "\x1b[91mhot\x1b[0m\r\n"},
        {"MTTS 13", "\x1b[38;5;196mhot\x1b[0m\r\n"},
        {"MTTS junk", "\x1b[38;5;196mhot\x1b[0m\r\n"},
    }));
    const std::string request = make_subnegotiation(terminal_type, "\x01");
    TelnetFixture fixture;
    CHECK(fixture.receive(make_will(terminal_type)) == request);
    CHECK(fixture.receive(format_type_reply("MUDLET")) == request);
    CHECK(fixture.receive(format_type_reply("ANSI-256COLOR")) == request);
    CHECK(fixture.receive(format_type_reply(reply)).empty());
    CHECK(send_red_text(fixture) == expected);
}

TEST_CASE("terminal-type requests end when the client repeats itself") {
    TelnetFixture fixture;
    fixture.receive(make_will(terminal_type) + format_type_reply("xterm"));
    CHECK(fixture.receive(format_type_reply("xterm")).empty());
}

TEST_CASE("a colour mode overrides the terminal type until it is changed") {
    TelnetFixture fixture;
    CHECK(send_red_text(fixture, ColourMode::off) == "hot\r\n");
    CHECK(fixture.send({.paragraphs = {{"Foyer", Message::Type::heading}}}) == "Foyer\r\n");
    fixture.receive(make_will(terminal_type) + format_type_reply("MTTS 77"));
    CHECK(send_red_text(fixture, ColourMode::on) == "\x1b[38;5;196mhot\x1b[0m\r\n");
    CHECK(send_red_text(fixture, ColourMode::automatic) == "hot\r\n");
}

}  // namespace worldtree::test
