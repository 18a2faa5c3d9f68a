#pragma once

#include <boost/core/noncopyable.hpp>
#include <boost/system/error_code.hpp>
#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "net/transport/listeners.hpp"

namespace worldtree::net {

using SocketError = boost::system::error_code;

/// A client's socket, plain or TLS. The virtual interface avoids compiling every protocol twice.
/// One read and one write may be pending at a time; neither completes synchronously.
class Socket : boost::noncopyable {
public:
    using IoHandler = std::function<void(const SocketError& error, std::size_t bytes)>;

    virtual ~Socket() = default;

    /// Whether `error` means only that the client has closed its sending side.
    static bool is_end_of_input(const SocketError& error);

    virtual void read_some(std::span<char> buffer, IoHandler handler) = 0;
    virtual void write_some(std::string_view bytes, IoHandler handler) = 0;
    /// Schedules `task` on the event loop, and never calls it synchronously.
    virtual void post_task(std::function<void()> task) = 0;

    /// Closes after `timeout`, replacing any earlier one. A new socket has a handshake timeout.
    virtual void set_close_timeout(std::chrono::seconds timeout) = 0;
    virtual void cancel_close_timeout() = 0;
    /// Closes the sending side. Continue reading until the client closes too: closing with unread
    /// input resets the connection, which can discard the last output.
    virtual void shutdown_output() = 0;
    /// Pending and later reads and writes fail.
    virtual void close() = 0;

    [[nodiscard]] virtual const std::string& get_peer() const = 0;
    /// Sets the peer to `client_address`, from a proxy, and counts the connection under it.
    /// Returns false if `host` does not admit that address.
    [[nodiscard]] virtual bool set_forwarded_peer(std::string client_address,
                                                  TransportHost& host) = 0;
};

/// `text` in the form that `get_peer` returns. Empty if it is not an IP address.
std::string normalize_ip_address(const std::string& text);

inline constexpr std::string_view connection_limit_message =
    "There are too many connections. Try again later.";

/// The configuration of one listening port.
struct PortService {
    std::uint16_t port;
    TransportSecurity security;
    std::string rejection_response;  ///< Sent to a client that the host does not admit.
    /// Called with each socket, after the TLS handshake if there is one.
    std::function<void(std::shared_ptr<Socket>)> on_accepted;
};

/// Throws as `listen_telnet` does.
std::unique_ptr<Acceptor> listen_on_port(boost::asio::io_context& io, TransportHost& host,
                                         const ServerSettings& settings, PortService service);

}  // namespace worldtree::net
