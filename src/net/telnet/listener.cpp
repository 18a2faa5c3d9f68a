#include <fmt/format.h>

#include <utility>

#include "net/telnet/telnet.hpp"
#include "net/transport/channel.hpp"
#include "net/transport/listeners.hpp"

namespace worldtree::net {
namespace {

class TelnetChannel final : public Channel, private TelnetProtocol::TelnetHandler {
public:
    TelnetChannel(std::shared_ptr<Socket> socket, TransportHost& host, const ServerLimits& limits)
        : Channel(std::move(socket), host),
          telnet_(*this, get_output_buffer(), limits.line_bytes) {}

    void close() override {
        if (is_open()) {
            telnet_.restore_terminal();
        }
        Channel::close();
    }

    [[nodiscard]] ClientCapability get_capability() const override {
        return telnet_.has_gmcp() ? ClientCapability::status : ClientCapability::text;
    }

private:
    void encode(const Delivery& delivery) override { telnet_.send(delivery); }
    void decode(std::string_view bytes) override { telnet_.receive(bytes); }

    void read_some(std::span<char> buffer, Socket::IoHandler handler) override {
        get_socket().read_some(buffer, std::move(handler));
    }
    void write_some(std::string_view bytes, Socket::IoHandler handler) override {
        get_socket().write_some(bytes, std::move(handler));
    }
    void shutdown_output() override { get_socket().shutdown_output(); }

    // The host may have closed the connection because of an earlier line of the same read.
    void on_line(std::string_view line) override {
        if (is_open()) {
            get_host().on_line_received(*this, line);
        }
    }
    void on_overlong_line() override {
        if (is_open()) {
            get_host().on_line_too_long(*this);
        }
    }
    void on_gmcp_changed() override {
        if (is_open()) {
            get_host().on_capability_changed(*this);
        }
    }
    void on_protocol_error(std::string_view reason) override {
        get_host().write_log(fmt::format("{}: protocol error: {}", get_peer_address(), reason));
        send({.paragraphs = {{fmt::format("Closing the connection: {}.", reason)}}});
        close();
    }

    TelnetProtocol telnet_;
};

}  // namespace

std::unique_ptr<Acceptor> listen_telnet(boost::asio::io_context& io, TransportHost& host,
                                        const ServerSettings& settings, std::uint16_t port,
                                        TransportSecurity security) {
    const auto start_channel = [&host, &settings](std::shared_ptr<Socket> socket) {
        std::make_shared<TelnetChannel>(std::move(socket), host, settings.limits)->open();
    };
    const std::string rejection_response = fmt::format("{}\r\n", connection_limit_message);
    return listen_on_port(io, host, settings, {port, security, rejection_response, start_channel});
}

}  // namespace worldtree::net
