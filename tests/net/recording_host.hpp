#pragma once

// Real listeners on loopback, with a host that records events. All run on the test's thread.

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "net/transport/listeners.hpp"
#include "support/support.hpp"

struct ssl_st;

namespace worldtree::test {

inline bool contains_text(std::string_view text, std::string_view fragment) {
    return text.find(fragment) != std::string_view::npos;
}

inline net::Delivery make_text_delivery(std::string text) {
    return {.paragraphs = {{std::move(text)}}};
}

class RecordingHost final : public net::TransportHost {
public:
    RecordingHost();
    ~RecordingHost() override;

    ServerSettings settings;
    std::string blocked_address;  ///< An address that is not admitted.
    /// Each line received, and `(too long)`, `(ended)` and `(closed)` as they happen.
    Lines events;
    Lines log_lines;
    std::vector<std::shared_ptr<net::Connection>> connections;

    /// Creates a self-signed certificate, and sets it in `settings`.
    void create_certificate();
    /// Both return the port number.
    std::uint16_t listen_telnet(net::TransportSecurity security, std::uint16_t port = 0);
    std::uint16_t listen_web();

    /// Runs the listeners until `predicate` is true. Fails the test after a minute.
    void run_until(const std::function<bool()>& predicate);
    void run_until_events(std::size_t count);
    /// Waits until `count` connections are open, and returns connection number `count`.
    net::Connection& wait_for_connection(std::size_t count);
    [[nodiscard]] std::size_t get_admitted_count() const;

private:
    net::AdmissionToken admit_connection(std::string_view peer) override;
    void on_opened(std::shared_ptr<net::Connection> connection) override;
    void on_line_received(net::Connection& connection, std::string_view line) override;
    void on_line_too_long(net::Connection& connection) override;
    void on_capability_changed(net::Connection& /*connection*/) override {}
    void on_input_ended(net::Connection& connection) override;
    void on_closed(net::Connection& connection) override;
    void write_log(std::string_view line) override;

    TemporaryDirectory directory_;
    net::AdmissionToken admission_token_ = std::make_shared<int>();
    std::unique_ptr<boost::asio::io_context> io_;
    std::vector<std::unique_ptr<net::Acceptor>> acceptors_;
};

/// A client that runs the host's event loop while it waits.
class LoopbackClient {
public:
    LoopbackClient(RecordingHost& host, std::uint16_t port,
                   net::TransportSecurity security = net::TransportSecurity::plain);
    LoopbackClient(const LoopbackClient&) = delete;
    LoopbackClient& operator=(const LoopbackClient&) = delete;
    ~LoopbackClient();

    void send(std::string_view bytes);
    void shutdown_write();
    /// Reads up to and including `delimiter`.
    std::string read_until(std::string_view delimiter);
    std::string read(std::size_t size);
    /// Reads until the server closes the connection.
    std::string read_to_end();

private:
    void read_available();

    RecordingHost& host_;
    int socket_;
    ssl_st* tls_ = nullptr;
    std::string input_buffer_;
    bool is_at_eof_ = false;
};

}  // namespace worldtree::test
