// The command that hosts a world: serve.

#include <fmt/chrono.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <limits>
#include <sstream>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/signals.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/json_output.hpp"
#include "worldtree/net/accounts.hpp"
#include "worldtree/net/server.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

struct LimitOption {
    std::string_view name;
    std::size_t ServerLimits::* limit;
    std::size_t min = 1;
};

constexpr std::array<LimitOption, 8> limit_options{{
    {"--max-line", &ServerLimits::line_bytes},
    {"--rate", &ServerLimits::commands_per_second, 0},
    {"--burst", &ServerLimits::command_burst},
    {"--max-connections", &ServerLimits::connections},
    {"--max-per-address", &ServerLimits::connections_per_address},
    {"--max-registrations", &ServerLimits::registrations_per_hour, 0},
    {"--max-unsent", &ServerLimits::unsent_bytes},
    {"--max-backlog", &ServerLimits::backlog},
}};

constexpr std::uint64_t max_limit_value = INT_MAX;

/// Returns the port in the option `name`, nothing for `off`, or `base + offset` by default.
std::optional<std::uint16_t> read_port_option(const CommandArguments& arguments,
                                              std::string_view name, unsigned base,
                                              unsigned offset) {
    constexpr unsigned max_port = std::numeric_limits<std::uint16_t>::max();
    if (arguments.find_text(name) == "off") {
        return std::nullopt;
    }
    const unsigned default_port = base == 0 || base + offset > max_port ? 0 : base + offset;
    return static_cast<std::uint16_t>(
        arguments.find_integer(name, 0, max_port).value_or(default_port));
}

void read_endpoints(const CommandArguments& arguments, ServerSettings& settings) {
    if (arguments.has_value("--cert") != arguments.has_value("--key") ||
        (arguments.has_value("--tls-port") && !arguments.has_value("--cert"))) {
        throw UsageError("TLS requires both --cert and --key");
    }
    Endpoints& endpoints = settings.endpoints;
    const unsigned default_port = endpoints.telnet.value_or(0);
    endpoints.address = arguments.find_text("--listen").value_or(endpoints.address);
    endpoints.telnet = read_port_option(arguments, "--port", default_port, 0);
    const unsigned base = endpoints.telnet.value_or(default_port);
    endpoints.web = read_port_option(arguments, "--web-port", base, 1);
    endpoints.may_move_web = !arguments.has_value("--web-port");
    if (arguments.has_value("--cert")) {
        settings.certificate = {arguments.get_text("--cert"), arguments.get_text("--key")};
        endpoints.tls = read_port_option(arguments, "--tls-port", base, 2);
        if (!arguments.has_value("--port")) {
            endpoints.telnet.reset();  // It would send passwords in plaintext.
        }
    }
    if (!endpoints.telnet && !endpoints.web && !endpoints.tls) {
        throw UsageError("--port, --web-port and --tls-port are all off; at least one is required");
    }
    settings.proxy = arguments.find_text("--proxy").value_or("");
    std::istringstream origins(arguments.find_text("--origins").value_or(""));
    for (std::string origin; std::getline(origins >> std::ws, origin, ',');) {
        settings.origins.push_back(origin);
    }
}

ServerSettings read_settings(const CommandArguments& arguments) {
    ServerSettings settings{.start = arguments.find_text("--start").value_or(""),
                            .source = arguments.find_text("--source").value_or("")};
    read_endpoints(arguments, settings);
    for (const auto& [name, limit, min] : limit_options) {
        std::size_t& value = settings.limits.*limit;
        value = arguments.find_integer(name, min, max_limit_value).value_or(value);
    }
    if (const auto seconds = arguments.find_integer("--login-time", 1, max_limit_value)) {
        settings.limits.login_time = std::chrono::seconds(*seconds);
    }
    PasswordCost& cost = settings.password_cost;
    cost.memory_kib =
        arguments.find_integer("--hash-memory", 8, max_limit_value).value_or(cost.memory_kib);
    cost.passes = arguments.find_integer("--hash-passes", 1, max_limit_value).value_or(cost.passes);
    if (std::error_code error; !settings.source.empty() && !exists(settings.source, error)) {
        throw_error(ErrorCode::file_missing, "--source {} does not exist",
                    settings.source.string());
    }
    return settings;
}

/// Drops a line if standard error would block, so that logging never blocks the game.
class NonBlockingLog {
public:
    void operator()(std::string_view line) {
        const std::string dropped_notice =
            dropped_count_ == 0 ? "" : "(" + format_count(dropped_count_, "line") + " dropped) ";
        const std::string text = fmt::format("{:%FT%TZ} {}{}\n", fmt::gmtime(std::time(nullptr)),
                                             dropped_notice, line.substr(0, max_log_line_bytes));
        pollfd output{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
        const bool is_written =
            poll(&output, 1, 0) == 1 && write(output.fd, text.data(), text.size()) > 0;
        dropped_count_ = is_written ? 0 : dropped_count_ + 1;
    }

private:
    static constexpr std::size_t max_log_line_bytes = PIPE_BUF - 96;  // One write never blocks.
    std::size_t dropped_count_ = 0;
};

/// Ignores SIGPIPE, so that a closed log does not terminate the process, and raises the open file
/// limit to its maximum.
void prepare_process() {
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

void print_endpoints(const Endpoints& endpoints, const CommandArguments& arguments) {
    const auto& [address, telnet, web, tls, may_move_web] = endpoints;
    if (arguments.has_value("--json")) {
        const auto to_port_value = [](const auto& port) { return port ? Value(*port) : Value(); };
        return print_json([&](JsonWriter& json) {
            json.add_text("address", endpoints.address)
                .add_value("telnet", to_port_value(endpoints.telnet))
                .add_value("web", to_port_value(endpoints.web))
                .add_value("tls", to_port_value(endpoints.tls));
        });
    }
    const std::string host = address.find(':') == std::string::npos ? address : '[' + address + ']';
    print_line("Serving {}", printable(arguments.get_text("FILE")));
    if (telnet) {
        print_line("  telnet   {}:{}", host, *telnet);
    }
    if (tls) {
        print_line("  TLS      {}:{}", host, *tls);
    }
    if (web) {
        print_line("  browser  {}://{}:{}/", arguments.has_value("--cert") ? "https" : "http", host,
                   *web);
    }
}

}  // namespace

void run_serve(const CommandArguments& arguments) {
    const ServerSettings settings = read_settings(arguments);
    prepare_process();
    Store store = Store::open(arguments.get_text("FILE"));
    Tree tree = load_world(store);

    NonBlockingLog log;
    Game game(tree, Pace::real_time);
    // A script's top level may print before the server exists.
    Server::Log print_sink = [&](std::string_view line) { log(printable(line)); };
    Scripts scripts(game, {.print = [&](std::string_view line) { print_sink(line); }});
    Server server(game, scripts, store, settings, std::ref(log));
    print_sink = std::bind_front(&Server::write_log, &server);
    server.stop_on_signals();
    if (get_stop_signal()) {
        server.stop();  // The signal arrived while the world was loading.
    }
    print_endpoints(server.endpoints(), arguments);
    flush_output();
    if (std::ranges::count(Accounts(store).all(), Role::admin, &Account::role) == 0) {
        log("no admin account exists; stop the server and run \"worldtree account\" to add one");
    }
    server.run();
    log("saved and stopped");
}

}  // namespace worldtree::cli
