// Everything that uses Beast is in this one file, because Beast is slow to compile.

#include <fmt/format.h>

#include <array>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <iterator>
#include <utility>

#include "net/transport/channel.hpp"
#include "net/transport/listeners.hpp"
#include "net/web/messages.hpp"
#include "net/web/origins.hpp"
#include "net/web/responses.hpp"
#include "net/web/socket_stream.hpp"
#include "server/sessions/line_buffer.hpp"
#include "worldtree/text.hpp"

namespace worldtree::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using Request = http::request<http::empty_body>;

constexpr std::uint32_t max_header_bytes = 16U << 10U;
/// An overlong line is only rejected. Exceeding the limit by this much closes the connection.
constexpr std::size_t max_excess_message_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_logged_rejections = 10;

std::string make_connection_limit_response() {
    return make_error_response("503 Service Unavailable", connection_limit_message);
}

/// The last `X-Forwarded-For` address, or empty. Earlier ones come from the client, untrusted.
std::string get_forwarded_address(const Request& request) {
    const auto [begin, end] = request.equal_range("X-Forwarded-For");
    return begin == end ? std::string() : parse_forwarded_address(std::prev(end)->value());
}

/// Each message from the client is a line.
class WebChannel final : public Channel {
public:
    WebChannel(const SocketStream& stream, TransportHost& host, const ServerLimits& limits)
        : Channel(stream.get_socket(), host),
          stream_(stream),
          line_(limits.line_bytes),
          ping_timer_(stream.get_executor()),
          ping_interval_(limits.ping_interval) {
        stream_.auto_fragment(false);
        stream_.read_message_max(limits.line_bytes + max_excess_message_bytes);
        stream_.control_callback([this](auto... /*frame*/) { is_awaiting_pong_ = false; });
    }

    void accept(const Request& request) {
        stream_.async_accept(request, [this, self = shared_from_this()](const SocketError& error) {
            if (!error) {
                schedule_ping();
                open();
            }
        });
    }

    void resume_reading() override {
        is_awaiting_pong_ = false;  // The pong may be among the unread input.
        Channel::resume_reading();
    }

    [[nodiscard]] ClientCapability get_capability() const override { return ClientCapability::map; }

private:
    /// Beast's own idle timer is unusable here: it runs only from the start of a read, and cannot
    /// send pings without a timeout while reading is paused.
    void schedule_ping() {
        ping_timer_.expires_after(ping_interval_);
        ping_timer_.async_wait([this, weak = weak_from_this()](const SocketError& error) {
            if (const auto self = weak.lock(); self && !error && is_open()) {
                send_ping();
            }
        });
    }

    void send_ping() {
        if (std::exchange(is_awaiting_pong_, true) && !is_reading_paused()) {
            return abort();
        }
        if (!std::exchange(is_writing_ping_, true)) {
            stream_.async_ping({}, [this, self = shared_from_this()](const SocketError&) {
                is_writing_ping_ = false;
            });
        }
        schedule_ping();
    }

    void encode(const Delivery& delivery) override {
        colour_mode_ = delivery.colour_mode.value_or(colour_mode_);
        append_message(get_output_buffer(), delivery, colour_mode_);
    }

    void decode(std::string_view bytes) override {
        is_awaiting_pong_ = false;
        if (!line_.append(bytes)) {
            get_host().on_line_too_long(*this);
        }
        if (stream_.is_message_done()) {
            if (!line_.is_too_long()) {
                get_host().on_line_received(*this, line_.get_text());
            }
            line_.clear();
        }
    }

    void read_some(std::span<char> buffer, Socket::IoHandler handler) override {
        stream_.async_read_some(asio::buffer(buffer.data(), buffer.size()), std::move(handler));
    }

    void write_some(std::string_view bytes, Socket::IoHandler handler) override {
        stream_.async_write(asio::buffer(bytes), std::move(handler));
    }

    void shutdown_output() override {
        if (stream_.is_open()) {
            stream_.async_close(websocket::close_code::normal,
                                [self = shared_from_this()](const SocketError&) {});
        }
    }

    websocket::stream<SocketStream, false> stream_;
    LineBuffer line_;
    ColourMode colour_mode_ = ColourMode::automatic;
    asio::steady_timer ping_timer_;
    std::chrono::milliseconds ping_interval_;
    bool is_writing_ping_ = false;
    bool is_awaiting_pong_ = false;  ///< Nothing has been read since the last ping.
};

/// State shared by all HTTP sessions on one port.
struct WebListenerState {
    TransportHost& host;
    const ServerSettings& settings;
    OriginPolicy origins;
    std::size_t rejection_count = 0;
};

/// One HTTP request, which gets a response or is upgraded to a WebSocket. It calls the `Socket`
/// directly, since each of Beast's asynchronous operations takes seconds to compile.
class HttpSession : public std::enable_shared_from_this<HttpSession> {
public:
    HttpSession(SocketStream stream, std::shared_ptr<WebListenerState> state)
        : stream_(std::move(stream)), state_(std::move(state)) {
        parser_.header_limit(max_header_bytes);
    }

    /// Reads the request, and then discards input until the client closes the connection.
    void start_read() {
        socket_.read_some(read_buffer_,
                          [self = shared_from_this()](SocketError error, std::size_t size) {
                              if (self->response_.empty()) {
                                  self->parse_request(error, size);
                              } else if (!error) {
                                  self->start_read();
                              }
                          });
    }

private:
    void parse_request(SocketError error, std::size_t byte_count) {
        if (!error) {
            input_.append(read_buffer_.data(), byte_count);
            input_.erase(0, parser_.put(asio::const_buffer(input_.data(), input_.size()), error));
        }
        if (parser_.is_header_done() && !error) {
            handle_request(parser_.get());
        } else if (!error || error == http::error::need_more) {
            start_read();
        } else if (error == http::error::header_limit) {
            send_response(make_error_response("431 Request Header Fields Too Large",
                                              "The request's headers exceed 16 KiB."));
        } else if (parser_.got_some()) {
            send_response(make_error_response("400 Bad Request", "This port expects HTTP."));
        }
    }

    void handle_request(const Request& request) {
        const std::string_view host = request[http::field::host];
        const std::string_view origin = request[http::field::origin];
        const std::string_view target = request.target();
        const std::string_view path = target.substr(0, target.find('?'));
        if (!websocket::is_upgrade(request)) {
            if (state_->origins.can_serve(host)) {
                send_response(make_file_response(request.method_string(), path));
            } else {
                reject_origin(fmt::format("http://{}", host));
            }
        } else if (!state_->origins.is_allowed(origin, host)) {
            reject_origin(origin);
        } else if (admit_forwarded(request)) {
            std::make_shared<WebChannel>(stream_, state_->host, state_->settings.limits)
                ->accept(request);
        } else {
            send_response(make_connection_limit_response());
        }
    }

    /// False if the request is from the proxy, for a client with too many connections.
    bool admit_forwarded(const Request& request) {
        const bool is_proxy = socket_.get_peer() == state_->settings.proxy;
        const std::string client = is_proxy ? get_forwarded_address(request) : std::string();
        return client.empty() || socket_.set_forwarded_peer(client, state_->host);
    }

    void reject_origin(std::string_view origin) {
        const std::string reason = fmt::format("origin {} is not in --origins", in_quotes(origin));
        if (++state_->rejection_count <= max_logged_rejections) {
            state_->host.write_log(fmt::format("{}: rejected: {}", socket_.get_peer(), reason));
        }
        send_response(make_error_response("403 Forbidden", fmt::format("Rejected: {}.", reason)));
    }

    void send_response(std::string response) {
        response_ = std::move(response);
        write_remaining(response_);
    }

    void write_remaining(std::string_view bytes) {
        if (bytes.empty()) {
            socket_.shutdown_output();
            return start_read();
        }
        socket_.write_some(bytes,
                           [self = shared_from_this(), bytes](SocketError error, std::size_t size) {
                               if (!error) {
                                   self->write_remaining(bytes.substr(size));
                               }
                           });
    }

    SocketStream stream_;
    Socket& socket_ = *stream_.get_socket();
    std::shared_ptr<WebListenerState> state_;
    std::array<char, 4096> read_buffer_{};
    std::string input_;  ///< Received, and not yet consumed by `parser_`.
    http::request_parser<http::empty_body> parser_;
    std::string response_;
};

}  // namespace

std::unique_ptr<Acceptor> listen_web(asio::io_context& io, TransportHost& host,
                                     const ServerSettings& settings, std::uint16_t port) {
    const TransportSecurity security =
        settings.certificate ? TransportSecurity::tls : TransportSecurity::plain;
    const auto state = std::make_shared<WebListenerState>(
        WebListenerState{host, settings, OriginPolicy(settings.origins, security)});
    const auto start_session = [&io, state](std::shared_ptr<Socket> socket) {
        std::make_shared<HttpSession>(SocketStream(io.get_executor(), std::move(socket)), state)
            ->start_read();
    };
    return listen_on_port(io, host, settings,
                          {port, security, make_connection_limit_response(), start_session});
}

}  // namespace worldtree::net
