// The telnet protocol, without a socket.

#include "net/telnet/telnet.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "net/telnet_fixture.hpp"
#include "worldtree/text.hpp"

namespace worldtree::test {
namespace {

using namespace std::string_literals;

/// The server's output and events when `bytes` arrive in chunks that end at `split_offsets`.
std::pair<std::string, Lines> run_split_input(std::string_view bytes,
                                              std::vector<std::size_t> split_offsets) {
    TelnetFixture fixture;
    fixture.reply = {.paragraphs = {{"{red}one{reset} two three four five six"}},
                     .vitals = net::Vitals{{"hp", 3}},
                     .prompt = net::Prompt{"> "}};
    split_offsets.push_back(bytes.size());
    std::string output;
    std::size_t chunk_offset = 0;
    for (const std::size_t offset : split_offsets) {
        output += fixture.receive(bytes.substr(chunk_offset, offset - chunk_offset));
        chunk_offset = offset;
    }
    return {output, fixture.events};
}

std::vector<std::size_t> list_all_offsets(std::string_view bytes) {
    std::vector<std::size_t> split_offsets(bytes.size());
    std::iota(split_offsets.begin(), split_offsets.end(), 0);
    return split_offsets;
}

}  // namespace

TEST_CASE("a negotiation split at every byte gives the same result as unsplit") {
    const std::string bytes =
        make_do(eor) + make_will(naws) + make_subnegotiation(naws, "\0\xff\xff\0\x18"s) +
        make_do(gmcp) +
        make_subnegotiation(
            gmcp, R"(Core.Supports.Set ["Char 1", "Char.Skills 1", "Char.Items 1", "Room 1"])") +
        make_will(terminal_type) + make_do(86) + "Zo\xc3\xab\r\n" + "lo" +
        make_subnegotiation(naws, "\0\x14\0\x18"s) + make_subnegotiation(terminal_type, "\0dumb"s) +
        "ok\r\0"s;
    const auto unsplit_result = run_split_input(bytes, {});

    const std::string suffix =
        make_subnegotiation(gmcp, R"(Char.Vitals {"hp":3})") + "> " + end_of_record;
    CHECK(unsplit_result.first == make_subnegotiation(terminal_type, "\x01") + make_wont(86) +
                                      "\x1b[31mone\x1b[0m two three four five six\r\n" + suffix +
                                      "one two three four\r\nfive six\r\n" + suffix);
    CHECK(unsplit_result.second == Lines{"(gmcp)", "Zo\xc3\xab", "look"});
    for (const std::size_t offset : list_all_offsets(bytes)) {
        CAPTURE(offset);
        CHECK(run_split_input(bytes, {offset}) == unsplit_result);
    }
    CHECK(run_split_input(bytes, list_all_offsets(bytes)) == unsplit_result);
}

TEST_CASE("random telnet gives the same lines however it is split") {
    const std::string alphabet = "\xff\xff\xff\xff\xfa\xfa\xf0\xfb\xfc\xfd\xfe\r\n\0\x01\x18\x1f"s +
                                 "\x19\x24\x27\x46\x56\x5d\b a";
    std::mt19937 rng(1);
    for (int iteration = 0; iteration < 500; ++iteration) {
        std::string bytes(60, ' ');
        std::ranges::generate(bytes, [&] { return alphabet[rng() % alphabet.size()]; });
        CAPTURE(printable(bytes));
        REQUIRE(run_split_input(bytes, list_all_offsets(bytes)) == run_split_input(bytes, {}));
    }
}

TEST_CASE("lines end in CRLF, LF, CR NUL or CR") {
    CHECK(collect_events("a\r\nb\nc\r\0d\re\n\rf\r\n"s) == Lines{"a", "b", "c", "d", "e", "f"});
    CHECK(collect_events("\r\0\r\0\r\n\r\n\r\n\n\n"s) == Lines(7, ""));
    CHECK(collect_events("no ending").empty());
}

TEST_CASE("backspace erases a complete UTF-8 character") {
    CHECK(collect_events("\bcaf\xc3\xa9\x7f\bt\r\n") == Lines{"cat"});
}

TEST_CASE("a line past the limit is rejected immediately, and none of it is run") {
    const std::string max_length_line(32, 'a');
    CHECK(collect_events(max_length_line + "\n") == Lines{max_length_line});
    CHECK(collect_events(max_length_line + "b") == Lines{"(too long)"});
    CHECK(collect_events(std::string(100'000, 'a') + "\b\b\r\nlook\r\n") ==
          Lines{"(too long)", "look"});
}

TEST_CASE("the server negotiates first, and ends prompts with EOR once that is agreed") {
    TelnetFixture fixture;
    CHECK(fixture.initial_output == make_will(eor) + make_will(gmcp) + make_will(charset) +
                                        make_do(naws) + make_do(terminal_type));
    CHECK(fixture.send(make_prompt_delivery("Name: ")) == "Name: "s + go_ahead);
    CHECK(fixture.receive(make_do(eor) + make_do(charset) + "Ann\r\n") ==
          make_subnegotiation(charset, "\x01;UTF-8"));
    CHECK(fixture.send(make_prompt_delivery("> ")) == "> "s + end_of_record);
    CHECK(fixture.send(make_text_delivery("Bob arrives.")) == "\r\nBob arrives.\r\n");
}

TEST_CASE("a password is hidden, whether or not the client answers") {
    const bool should_reply = GENERATE(true, false);
    TelnetFixture fixture;
    CHECK(fixture.receive(make_do(echo)) == make_wont(echo));
    CHECK(fixture.send(make_prompt_delivery("Password: ", true)) ==
          make_will(echo) + "Password: " + go_ahead);
    CHECK(fixture.receive((should_reply ? make_do(echo) : "") + "secret\r\n").empty());
    CHECK(fixture.send(make_prompt_delivery("Again: ", true)) == "\r\nAgain: "s + go_ahead);
    fixture.receive("secret\r\n");

    SECTION("until the next prompt") {
        CHECK(fixture.send(make_prompt_delivery("> ")) ==
              "\r\n" + make_wont(echo) + "> " + go_ahead);
        CHECK(fixture.receive(should_reply ? make_dont(echo) : "").empty());
    }
    SECTION("or until the end") {
        fixture.telnet.restore_terminal();
        CHECK(fixture.output == "\r\n" + make_wont(echo));
    }
}

TEST_CASE("negotiation cannot loop") {
    TelnetFixture fixture;
    CHECK(fixture.receive(make_will(99) + make_do(99) + make_will(gmcp)) ==
          make_dont(99) + make_wont(99) + make_dont(gmcp));
    CHECK(
        fixture.receive(make_wont(99) + make_dont(99) + make_dont(gmcp) + make_dont(gmcp)).empty());
    CHECK(fixture.receive(make_do(gmcp) + make_do(gmcp)) == make_will(gmcp));
    CHECK(fixture.receive(make_dont(gmcp) + make_dont(gmcp)) == make_wont(gmcp));
    CHECK(fixture.events == Lines(2, "(gmcp)"));

    int reply_count = 0;
    while (reply_count < 1000 && !fixture.receive(make_will(99)).empty()) {
        ++reply_count;
    }
    CHECK(reply_count < 100);
}

TEST_CASE("subnegotiations of options that are not enabled are ignored") {
    for (int option = 0; option < 256; ++option) {
        CAPTURE(option);
        for (const std::string& bytes : {""s, "\x01"s, "\0\x02"s}) {
            CHECK(collect_events(make_will(255) + make_subnegotiation(option, bytes) + "look\n") ==
                  Lines{"look"});
        }
    }
}

TEST_CASE("an oversized subnegotiation is a protocol error, and is not parsed as commands") {
    CHECK(collect_events(make_subnegotiation(gmcp, std::string(16'000, '\n')) + "look\n") ==
          Lines{"look"});
    CHECK(collect_events(make_subnegotiation(gmcp, std::string(17'000, '\n')) + "look\n") ==
          Lines{"(protocol error)"});
}

TEST_CASE("an HTTP request to the telnet port is a protocol error") {
    CHECK(collect_events("POST /" + std::string(99, 'x') + " HTTP/1.1\r\n\r\nAnn\n") ==
          Lines{"(protocol error)"});
    CHECK(collect_events("Ann\nGET /lamp\n") == Lines{"Ann", "GET /lamp"});
}

TEST_CASE("text never becomes an escape or a telnet command") {
    TelnetFixture fixture;
    CHECK(
        fixture.send(make_text_delivery("\x1b[2J \xff\xfb\x01 \xc2\x9b \a\rcaf\xc3\xa9 {{red}")) ==
        "\\x1b[2J \\xff\\xfb\\x01 \\x9b \\x07caf\xc3\xa9 {red}\r\n");
    for (int byte = 0; byte < 256; ++byte) {
        const std::string sent_bytes =
            fixture.send(make_text_delivery({'a', static_cast<char>(byte), 'b'}));
        CAPTURE(byte);
        CHECK((byte == '\n' ||
               sent_bytes == printable(sent_bytes.substr(0, sent_bytes.size() - 2)) + "\r\n"));
    }
}

TEST_CASE("prose is wrapped to the window, and tables are not") {
    TelnetFixture fixture;
    const std::string text = "a long line of words that goes on";
    CHECK(fixture.send(make_text_delivery(text + "\nend")) == text + "\r\nend\r\n");
    fixture.receive(make_will(naws) + make_subnegotiation(naws, "\0\x14\0\x18"s));
    CHECK(fixture.send(make_text_delivery(text)) == "a long line of words\r\nthat goes on\r\n");
    CHECK(fixture.send({.paragraphs = {{text, Message::Type::preformatted},
                                       {"Foyer", Message::Type::heading}}}) ==
          text + "\r\n\x1b[1mFoyer\x1b[0m\r\n");
    fixture.receive(make_subnegotiation(naws, "\0\0\0\0"s));
    CHECK(fixture.send(make_text_delivery(text)) == text + "\r\n");
}

TEST_CASE("GMCP sends the room and vitals, if the client enables it") {
    const net::Delivery status{
        .room = net::RoomInfo{.number = 101,
                              .name = "\"Foyer\"\x1b",
                              .area = "Opera",
                              .environment = "Indoors",
                              .exits = {{"south", 102}, {"portal", 103}, {"up", 0}}},
        .vitals = net::Vitals{{"hp", 7.5, 20}, {"gold", 1'000'000}}};
    TelnetFixture fixture;
    CHECK(fixture.send(status).empty());
    fixture.receive(make_do(gmcp));
    CHECK(fixture.send(status) ==
          make_subnegotiation(gmcp,
                              R"(Room.Info {"num":101,"name":"\"Foyer\"\\x1b","area":"Opera",)"
                              R"("environment":"Indoors","exits":{"s":102,"portal":103}})") +
              make_subnegotiation(gmcp, R"(Char.Vitals {"hp":7.5,"maxhp":20,"gold":1000000})"));
}

}  // namespace worldtree::test
