#pragma once

// The client's side of the WebSocket protocol.

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "net/recording_host.hpp"

namespace worldtree::test {

inline constexpr char text_frame = '\x81';
inline constexpr char first_fragment = '\x01';
inline constexpr char last_fragment = '\x80';
inline constexpr char close_frame = '\x88';
inline constexpr char ping_frame = '\x89';

/// The mask is zero, which leaves the payload as it is.
inline std::string make_frame(char first_byte, const std::string& payload) {
    const std::size_t size = payload.size();
    const std::string length =
        size < 126 ? std::string{static_cast<char>(0x80 + size)}
                   : std::string{'\xfe', static_cast<char>(size >> 8U), static_cast<char>(size)};
    return first_byte + length + std::string(4, '\0') + payload;
}

inline std::string read_payload(LoopbackClient& client) {
    const auto read_byte = [&] {
        return std::size_t{static_cast<unsigned char>(client.read(1)[0])};
    };
    read_byte();
    std::size_t size = read_byte();
    if (size == 126) {
        size = read_byte() * 256;
        size += read_byte();
    }
    return client.read(size);
}

/// Returns the response's status line and headers.
inline std::string request_upgrade(LoopbackClient& client, std::string_view origin,
                                   std::string_view extra_headers = {}) {
    client.send(fmt::format(
        "GET /socket HTTP/1.1\r\nHost: localhost:1\r\nOrigin: {}\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n{}\r\n",
        origin, extra_headers));
    return client.read_until("\r\n\r\n");
}

}  // namespace worldtree::test
