#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Server configuration. Part of `worldtree::net`; see docs/hosting.md.
namespace worldtree {

/// Resource limits that prevent one client from degrading service for the others.
struct ServerLimits {
    std::size_t line_bytes = 4096;         ///< A longer line is rejected entirely.
    std::size_t commands_per_second = 20;  ///< Per client; excess is queued. 0 is no limit.
    std::size_t command_burst = 100;       ///< Lines accepted at once after an idle period.
    std::size_t connections = 4096;
    std::size_t connections_per_address = 32;          ///< Loopback and the proxy are exempt.
    std::chrono::seconds login_time{120};              ///< Timeout from connection to login.
    std::size_t unsent_bytes = std::size_t{1} << 20U;  ///< A client with more is disconnected.
    std::size_t backlog = 10'000;  ///< Commands run but not yet saved. Further ones are queued.
    /// New accounts from one address, loopback included, in any hour. 0 is no limit.
    std::size_t registrations_per_hour = 20;
    /// Between WebSocket pings; must be positive. A client that sends nothing for an interval after
    /// a ping is disconnected. The default is below the typical 60 s idle timeout of a proxy.
    std::chrono::milliseconds ping_interval{50'000};
};

/// Argon2id cost parameters for new passwords. A stored hash keeps its original parameters.
struct PasswordCost {
    std::size_t memory_kib = std::size_t{64} << 10U;  ///< At least 8.
    std::size_t passes = 2;
};

/// PEM files.
struct Certificate {
    std::filesystem::path chain;
    std::filesystem::path key;
};

/// The address and ports that a server listens on. Port 0 selects any free port.
struct Endpoints {
    std::string address = "127.0.0.1";
    std::optional<std::uint16_t> telnet = 4000;
    std::optional<std::uint16_t> web = 4001;  ///< HTTPS if there is a certificate.
    std::optional<std::uint16_t> tls{};       ///< Telnet over TLS, which needs a certificate.
    bool may_move_web = false;                ///< Fall back to a free port if `web` is in use.
};

struct ServerSettings {
    Endpoints endpoints{};
    std::optional<Certificate> certificate{};
    /// Origins besides the server's own that may open a WebSocket, as `https://play.example.org`.
    std::vector<std::string> origins{};
    /// The IP address of a reverse proxy. It is exempt from per-address limits, and a browser that
    /// connects through it is identified by the last address in `X-Forwarded-For`.
    std::string proxy{};
    ServerLimits limits{};
    PasswordCost password_cost{};
    std::string start{};  ///< The starting room of characters. If empty, the world's own.
    std::filesystem::path source{};  ///< The world files that an admin's `reload` merges.
};

}  // namespace worldtree
