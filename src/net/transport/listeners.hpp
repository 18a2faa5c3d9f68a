#pragma once

#include <boost/core/noncopyable.hpp>
#include <cstdint>
#include <memory>

#include "server/sessions/connection.hpp"
#include "worldtree/net/settings.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming): Boost's name.
}

namespace worldtree::net {

/// Accepts connections until it is destroyed. Accepted connections remain open.
class Acceptor : boost::noncopyable {
public:
    virtual ~Acceptor() = default;

    /// Returns the bound port, which the system assigns if port 0 was requested.
    [[nodiscard]] virtual std::uint16_t get_port() const = 0;
};

enum class TransportSecurity : std::uint8_t { plain, tls };

// Both functions listen on `settings.endpoints.address`. One thread runs `io`. `host` and
// `settings` must be valid while it runs, but may be destroyed before `io`: no destructor may use
// them.
//
// They throw `Error`: `in_use` if `port` is already bound, and another code for an invalid address
// or certificate.

std::unique_ptr<Acceptor> listen_telnet(boost::asio::io_context& io, TransportHost& host,
                                        const ServerSettings& settings, std::uint16_t port,
                                        TransportSecurity security);

/// Serves the browser client and its WebSocket, over TLS if the settings have a certificate.
std::unique_ptr<Acceptor> listen_web(boost::asio::io_context& io, TransportHost& host,
                                     const ServerSettings& settings, std::uint16_t port);

}  // namespace worldtree::net
