// The Asio `Runtime`: one thread for the game, one for the sockets, and one for each worker.

#include "worldtree/net/server.hpp"

#include <fmt/format.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>
#include <future>

#include "net/runtime/cross_thread_host.hpp"
#include "net/transport/listeners.hpp"
#include "net/transport/socket.hpp"
#include "server/sessions/server_core.hpp"
#include "worldtree/game/log_deduplicator.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace {

namespace asio = boost::asio;

/// The time that clients have to receive their remaining output once the world is saved.
constexpr std::chrono::milliseconds shutdown_drain_timeout{500};

bool is_signal_ignored(int signal_number) {
    struct sigaction action{};
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-union-access): the POSIX interface.
    return sigaction(signal_number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void validate_setting(bool is_valid, std::string_view requirement, const auto& value) {
    if (!is_valid) {
        throw Error(ErrorCode::invalid_argument, fmt::format("{}, got {}", requirement, value));
    }
}

ServerSettings validate_settings(ServerSettings settings) {
    const ServerLimits& limits = settings.limits;
    for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::size_t>>{
             {"line_bytes", limits.line_bytes},
             {"command_burst", limits.command_burst},
             {"connections", limits.connections},
             {"connections_per_address", limits.connections_per_address},
             {"unsent_bytes", limits.unsent_bytes},
             {"backlog", limits.backlog}}) {
        validate_setting(value > 0, fmt::format("ServerLimits::{} must be at least 1", name),
                         value);
    }
    validate_setting(limits.login_time.count() > 0, "ServerLimits::login_time must be at least 1 s",
                     fmt::format("{} s", limits.login_time.count()));
    validate_setting(limits.ping_interval.count() > 0,
                     "ServerLimits::ping_interval must be positive", limits.ping_interval.count());
    if (settings.endpoints.tls && !settings.certificate) {
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("TLS port {} requires a certificate", *settings.endpoints.tls));
    }
    if (!settings.proxy.empty()) {
        std::string proxy = net::normalize_ip_address(settings.proxy);
        validate_setting(!proxy.empty(), "proxy must be an IP address, such as 127.0.0.1",
                         in_quotes(settings.proxy));
        settings.proxy = std::move(proxy);
    }
    static_cast<void>(hash_password("cost validation", settings.password_cost));
    return settings;
}

}  // namespace

class Server::EventLoop final : public net::Runtime {
public:
    EventLoop(Game& game, Scripts& scripts, Store& store, ServerSettings settings, Log log)
        : settings_(validate_settings(std::move(settings))),
          log_(log ? std::move(log) : Log([](std::string_view) {})),
          core_(game, scripts, store, settings_, *this) {
        Endpoints& ports = settings_.endpoints;
        for (const auto& [port, security] :
             {std::pair(&ports.telnet, net::TransportSecurity::plain),
              std::pair(&ports.tls, net::TransportSecurity::tls)}) {
            if (*port) {
                *port = register_acceptor(net::listen_telnet(socket_context_, transport_host_,
                                                             settings_, **port, security));
            }
        }
        if (ports.web) {
            ports.web = start_web_listener(*ports.web);
        }
    }

    [[nodiscard]] const Endpoints& get_endpoints() const { return settings_.endpoints; }

    void stop_on_signals() {
        signals_.add(SIGTERM);
        signals_.add(SIGINT);
        if (!is_signal_ignored(SIGHUP)) {  // `nohup` ignores it.
            signals_.add(SIGHUP);
        }
        signals_.async_wait([this](boost::system::error_code, int) { stop(); });
    }

    void run() {
        std::future<void> transport_thread =
            std::async(std::launch::async, [this] { run_socket_loop(); });
        try {
            run_tick();
            game_context_.run();
        } catch (...) {
            socket_context_.stop();
            throw;
        }
        socket_context_.stop();
        log_.flush_counts();
        transport_thread.get();
        if (const std::optional<std::string>& save_error = core_.get_save_error()) {
            throw Error(ErrorCode::io, "stopped with unsaved, unreported changes: " + *save_error);
        }
    }

    void stop() {
        asio::post(socket_context_, [this] { acceptors_.clear(); });
        post_task([this] { core_.stop(); });
    }

    [[nodiscard]] net::Time now() const override { return std::chrono::steady_clock::now(); }

    void post_task(net::Task task) override { asio::post(game_context_, std::move(task)); }

    void run_on_worker(Worker worker, std::function<net::Task()> work) override {
        asio::post(worker == Worker::disk ? disk_pool_ : password_pool_,
                   [this, work = std::move(work)] { post_task(work()); });
    }

    void write_log(std::string_view line) override { log_.write_line(printable(line)); }

private:
    void run_socket_loop() try {
        const auto work_guard = asio::make_work_guard(socket_context_);
        socket_context_.run();
    } catch (...) {
        stop();
        throw;
    }

    std::uint16_t register_acceptor(std::unique_ptr<net::Acceptor> acceptor) {
        return acceptors_.emplace_back(std::move(acceptor))->get_port();
    }

    std::uint16_t start_web_listener(std::uint16_t port) try {
        return register_acceptor(
            net::listen_web(socket_context_, transport_host_, settings_, port));
    } catch (const Error& error) {
        if (error.code() != ErrorCode::in_use || !settings_.endpoints.may_move_web || port == 0) {
            throw;
        }
        write_log(fmt::format("web port {} is in use; selecting a free port", port));
        return start_web_listener(0);
    }

    void run_tick() {
        log_.flush_if_due(now());
        core_.run_tick();
        if (!core_.has_stopped()) {
            shutdown_deadline_ = now() + shutdown_drain_timeout;
        } else if (core_.get_session_count() == 0 || now() >= shutdown_deadline_) {
            return game_context_.stop();
        }
        timer_.expires_after(net::ServerCore::tick_interval);
        timer_.async_wait([this](boost::system::error_code) { run_tick(); });
    }

    ServerSettings settings_;
    LogDeduplicator log_;
    asio::io_context socket_context_{1};  // Must outlive every owner of a connection.
    asio::io_context game_context_{1};
    net::ServerCore core_;
    net::CrossThreadHost transport_host_{
        core_, [this](net::Task task) { post_task(std::move(task)); },
        [this](net::Task task) { asio::post(socket_context_, std::move(task)); }};
    std::vector<std::unique_ptr<net::Acceptor>> acceptors_;
    asio::steady_timer timer_{game_context_};
    asio::signal_set signals_{socket_context_};  // Handles signals even while a script runs.
    net::Time shutdown_deadline_;
    // Declared last, so that they are joined before the members that they use are destroyed.
    asio::thread_pool disk_pool_{1};
    asio::thread_pool password_pool_{1};
};

Server::Server(Game& game, Scripts& scripts, Store& store, ServerSettings settings, Log log)
    : loop_(
          std::make_unique<EventLoop>(game, scripts, store, std::move(settings), std::move(log))) {}

Server::~Server() = default;

const Endpoints& Server::endpoints() const { return loop_->get_endpoints(); }

void Server::stop_on_signals() { loop_->stop_on_signals(); }

void Server::write_log(std::string_view line) { loop_->write_log(line); }

void Server::run() { loop_->run(); }

void Server::stop() { loop_->stop(); }

}  // namespace worldtree
