#include "net/transport/socket.hpp"

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <optional>
#include <utility>

#include "worldtree/error.hpp"
#include "worldtree/text.hpp"

namespace worldtree::net {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;
using asio::ip::tcp;
// A concrete executor type avoids the cost of Asio's type-erased one in every operation.
using Executor = asio::io_context::executor_type;
using TcpSocket = asio::basic_stream_socket<tcp, Executor>;

constexpr std::chrono::seconds max_handshake_timeout{15};
constexpr std::chrono::milliseconds accept_retry_delay{100};

class AsioSocket final : public Socket, public std::enable_shared_from_this<AsioSocket> {
public:
    AsioSocket(TcpSocket socket, std::string peer, AdmissionToken admission)
        : socket_(std::move(socket)),
          deadline_(socket_.get_executor()),
          peer_(std::move(peer)),
          admission_(std::move(admission)) {
        SocketError ignored;  // These fail only after a disconnect, which the first read detects.
        socket_.set_option(tcp::no_delay(true), ignored);
        socket_.set_option(tcp::socket::keep_alive(true), ignored);
    }

    void start_handshake(ssl::context& context, std::function<void(const SocketError&)> handler) {
        tls_ = std::make_unique<ssl::stream<TcpSocket&>>(socket_, context);
        tls_->async_handshake(ssl::stream_base::server, std::move(handler));
    }

    void read_some(std::span<char> buffer, IoHandler handler) override {
        const asio::mutable_buffer asio_buffer(buffer.data(), buffer.size());
        if (uses_tls()) {
            tls_->async_read_some(asio_buffer, std::move(handler));
        } else {
            socket_.async_read_some(asio_buffer, std::move(handler));
        }
    }

    void write_some(std::string_view bytes, IoHandler handler) override {
        if (uses_tls()) {
            tls_->async_write_some(asio::buffer(bytes), std::move(handler));
        } else {
            socket_.async_write_some(asio::buffer(bytes), std::move(handler));
        }
    }

    void post_task(std::function<void()> task) override {
        asio::post(socket_.get_executor(), std::move(task));
    }

    void set_close_timeout(std::chrono::seconds timeout) override {
        deadline_.expires_after(timeout);
        deadline_.async_wait([weak = weak_from_this()](const SocketError& /*cancelled*/) {
            // A timer that was rescheduled just as it expired is not reported as cancelled.
            const auto self = weak.lock();
            if (self && self->deadline_.expiry() <= Clock::now()) {
                self->close();
            }
        });
    }

    void cancel_close_timeout() override { deadline_.expires_at(Clock::time_point::max()); }

    void shutdown_output() override {
        if (uses_tls()) {
            tls_->async_shutdown([self = shared_from_this()](const SocketError& /*failure*/) {});
        } else {
            SocketError ignored;
            socket_.shutdown(tcp::socket::shutdown_send, ignored);
        }
    }

    void close() override {
        SocketError ignored;
        socket_.close(ignored);
    }

    [[nodiscard]] const std::string& get_peer() const override { return peer_; }

    bool set_forwarded_peer(std::string client, TransportHost& host) override {
        peer_ = std::move(client);
        admission_.reset();  // Released first, or the connection would count twice.
        admission_ = host.admit_connection(peer_);
        return admission_ != nullptr;
    }

private:
    using Clock = std::chrono::steady_clock;

    /// False after closing, since the TLS stream would still return buffered data.
    [[nodiscard]] bool uses_tls() const { return tls_ && socket_.is_open(); }

    TcpSocket socket_;
    std::unique_ptr<ssl::stream<TcpSocket&>> tls_;
    asio::steady_timer deadline_;
    std::string peer_;
    AdmissionToken admission_;
};

ssl::context make_tls_context(const std::optional<Certificate>& certificate) {
    if (!certificate) {
        throw Error(ErrorCode::invalid_argument, "TLS requires ServerSettings::certificate");
    }
    ssl::context context(ssl::context::tls_server);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    SSL_CTX_set_options(context.native_handle(), SSL_OP_NO_RENEGOTIATION);
    // OpenSSL would otherwise wait for a passphrase at the terminal.
    context.set_password_callback([](auto... /*details*/) { return std::string(); });

    SocketError error;
    const auto throw_if_invalid = [&](const std::filesystem::path& file,
                                      std::string_view expected_contents) {
        if (error) {
            throw Error(ErrorCode::invalid_argument,
                        fmt::format("{}: expected a readable PEM file with {}: {}",
                                    printable(file.string()), expected_contents, error.message()));
        }
    };
    context.use_certificate_chain_file(certificate->chain, error);
    throw_if_invalid(certificate->chain, "a certificate");
    context.use_private_key_file(certificate->key, ssl::context::pem, error);
    if (!error && SSL_CTX_check_private_key(context.native_handle()) != 1) {
        error.assign(static_cast<int>(ERR_get_error()), asio::error::get_ssl_category());
    }
    throw_if_invalid(certificate->key, "the certificate's key, without a passphrase");
    return context;
}

tcp::endpoint parse_endpoint(const std::string& address, std::uint16_t port) {
    SocketError error;
    const auto parsed = asio::ip::make_address(address, error);
    if (error) {
        throw Error(
            ErrorCode::invalid_argument,
            "listen address must be an IP address, such as 127.0.0.1, got " + in_quotes(address));
    }
    return {parsed, port};
}

/// A socket that listens on `::` reports IPv4 clients in an IPv6 form.
std::string format_ip_address(const asio::ip::address& address) {
    return address.is_v6() && address.to_v6().is_v4_mapped()
               ? asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string()
               : address.to_string();
}

class AcceptLoop : public std::enable_shared_from_this<AcceptLoop> {
public:
    AcceptLoop(asio::io_context& io, TransportHost& host, const ServerSettings& settings,
               PortService service)
        : acceptor_(io),
          retry_timer_(io),
          host_(host),
          handshake_timeout_(std::min(settings.limits.login_time, max_handshake_timeout)),
          service_(std::move(service)) {
        if (service_.security == TransportSecurity::tls) {
            tls_.emplace(make_tls_context(settings.certificate));
        }
        const tcp::endpoint endpoint = parse_endpoint(settings.endpoints.address, service_.port);
        try {
            acceptor_ = {io, endpoint};
        } catch (const boost::system::system_error& error) {
            throw Error(
                error.code() == asio::error::address_in_use ? ErrorCode::in_use : ErrorCode::io,
                fmt::format("cannot listen on {}, port {}: {}", settings.endpoints.address,
                            service_.port, error.code().message()));
        }
    }

    [[nodiscard]] std::uint16_t get_port() const { return acceptor_.local_endpoint().port(); }

    void accept_next() {
        auto on_accepted = [self = shared_from_this()](const SocketError& error, TcpSocket socket) {
            if (!self->acceptor_.is_open()) {
                return;
            }
            if (error) {
                return self->schedule_accept_retry(error);
            }
            const std::string peer = format_ip_address(self->peer_endpoint_.address());
            self->is_failing_ = false;
            self->accept_next();
            self->handle_accepted(std::move(socket), peer);
        };
        acceptor_.async_accept(peer_endpoint_, std::move(on_accepted));
    }

    void close() {
        SocketError ignored;
        acceptor_.close(ignored);
    }

private:
    /// Without a free file descriptor, an immediate retry would be a busy loop.
    void schedule_accept_retry(const SocketError& error) {
        if (!std::exchange(is_failing_, true)) {
            host_.write_log(
                fmt::format("accept failed on port {}: {}", get_port(), error.message()));
        }
        retry_timer_.expires_after(accept_retry_delay);
        retry_timer_.async_wait(
            [self = shared_from_this()](const SocketError& /*cancelled*/) { self->accept_next(); });
    }

    void handle_accepted(TcpSocket accepted, const std::string& peer) {
        AdmissionToken admission = host_.admit_connection(peer);
        if (!admission) {
            if (!tls_) {
                SocketError ignored;  // Cannot block: a new socket's send buffer is empty.
                accepted.write_some(asio::buffer(service_.rejection_response), ignored);
            }
            return;
        }
        auto socket = std::make_shared<AsioSocket>(std::move(accepted), peer, std::move(admission));
        socket->set_close_timeout(handshake_timeout_);
        if (!tls_) {
            return service_.on_accepted(std::move(socket));
        }
        socket->start_handshake(*tls_, [self = shared_from_this(), socket](SocketError error) {
            if (!error && self->acceptor_.is_open()) {
                self->service_.on_accepted(socket);
            }
        });
    }

    asio::basic_socket_acceptor<tcp, Executor> acceptor_;
    tcp::endpoint peer_endpoint_;
    asio::steady_timer retry_timer_;
    std::optional<ssl::context> tls_;
    TransportHost& host_;
    std::chrono::seconds handshake_timeout_;
    PortService service_;
    bool is_failing_ = false;
};

/// Closes its `AcceptLoop`, which stays alive until its pending operations complete.
class PortAcceptor final : public Acceptor {
public:
    explicit PortAcceptor(std::shared_ptr<AcceptLoop> accept_loop)
        : accept_loop_(std::move(accept_loop)) {
        accept_loop_->accept_next();
    }
    ~PortAcceptor() override { accept_loop_->close(); }

    [[nodiscard]] std::uint16_t get_port() const override { return accept_loop_->get_port(); }

private:
    std::shared_ptr<AcceptLoop> accept_loop_;
};

}  // namespace

bool Socket::is_end_of_input(const SocketError& error) {
    return error && (error == asio::error::eof || error == ssl::error::stream_truncated);
}

std::string normalize_ip_address(const std::string& text) {
    SocketError error;
    const asio::ip::address address = asio::ip::make_address(text, error);
    return error ? std::string() : format_ip_address(address);
}

std::unique_ptr<Acceptor> listen_on_port(asio::io_context& io, TransportHost& host,
                                         const ServerSettings& settings, PortService service) {
    return std::make_unique<PortAcceptor>(
        std::make_shared<AcceptLoop>(io, host, settings, std::move(service)));
}

}  // namespace worldtree::net
