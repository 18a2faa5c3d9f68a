#pragma once

// Telnet byte sequences, and a `TelnetProtocol` without a socket.

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "net/recording_host.hpp"
#include "net/telnet/telnet.hpp"

namespace worldtree::test {

inline constexpr int echo = 1;
inline constexpr int terminal_type = 24;
inline constexpr int eor = 25;
inline constexpr int naws = 31;
inline constexpr int charset = 42;
inline constexpr int gmcp = 201;
inline constexpr const char* go_ahead = "\xff\xf9";
inline constexpr const char* end_of_record = "\xff\xef";

inline std::string make_negotiation(char command_byte, int option) {
    return {'\xff', command_byte, static_cast<char>(option)};
}
inline std::string make_will(int option) { return make_negotiation('\xfb', option); }
inline std::string make_wont(int option) { return make_negotiation('\xfc', option); }
inline std::string make_do(int option) { return make_negotiation('\xfd', option); }
inline std::string make_dont(int option) { return make_negotiation('\xfe', option); }
inline std::string make_subnegotiation(int option, const std::string& bytes) {
    return make_negotiation('\xfa', option) + bytes + "\xff\xf0";
}

inline net::Delivery make_prompt_delivery(std::string prompt, bool is_secret = false) {
    return {.prompt = net::Prompt{std::move(prompt), is_secret}};
}

struct TelnetFixture final : net::TelnetProtocol::TelnetHandler {
    std::string output;
    net::TelnetProtocol telnet{*this, output, 32};
    std::string initial_output = std::exchange(output, {});
    Lines events;
    std::optional<net::Delivery> reply;  ///< Sent in response to every line.

    std::string receive(std::string_view bytes) {
        telnet.receive(bytes);
        return std::exchange(output, {});
    }
    std::string send(const net::Delivery& delivery) {
        telnet.send(delivery);
        return std::exchange(output, {});
    }

    void on_line(std::string_view line) override {
        events.emplace_back(line);
        if (reply) {
            telnet.send(*reply);
        }
    }
    void on_overlong_line() override { events.emplace_back("(too long)"); }
    void on_gmcp_changed() override { events.emplace_back("(gmcp)"); }
    void on_protocol_error(std::string_view /*reason*/) override {
        events.emplace_back("(protocol error)");
    }
};

inline Lines collect_events(std::string_view bytes) {
    TelnetFixture fixture;
    fixture.receive(bytes);
    return fixture.events;
}

}  // namespace worldtree::test
