#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/sessions/connection.hpp"
#include "server/sessions/runtime.hpp"
#include "worldtree/net/settings.hpp"

// The limits that are counted per client address.
namespace worldtree::net {

/// Whether `peer` may be shared by many players. The connection limit and the delay after a wrong
/// password do not apply to such an address.
[[nodiscard]] bool is_shared_address(std::string_view peer, const ServerSettings& settings);

/// Returns the key under which every per-address limit counts `peer`: an IPv4 address itself, or
/// the /64 network of an IPv6 address, since one subscriber controls a whole /64.
[[nodiscard]] std::string get_address_key(std::string_view peer);

/// Limits the number of connections, in total and per address.
class ConnectionLimiter {
public:
    explicit ConnectionLimiter(const ServerSettings& settings) : settings_(settings) {}

    /// Returns null if a connection from `peer` would exceed a limit.
    [[nodiscard]] AdmissionToken admit_connection(std::string_view peer);

private:
    struct ConnectionCounts {
        std::size_t total = 0;
        std::map<std::string, std::size_t, std::less<>> count_by_address;
    };

    const ServerSettings& settings_;
    std::shared_ptr<ConnectionCounts> counts_ = std::make_shared<ConnectionCounts>();
};

/// Counts new accounts by address, over a sliding window of one hour.
class RegistrationLimiter {
public:
    /// A `max_per_hour` of 0 is no limit.
    explicit RegistrationLimiter(std::size_t max_per_hour) : max_per_hour_(max_per_hour) {}

    /// Whether `peer` is below its limit. `now` must never decrease between calls.
    [[nodiscard]] bool can_register(std::string_view peer, Time now);
    void record_registration(std::string_view peer, Time now);
    [[nodiscard]] std::size_t get_max_per_hour() const { return max_per_hour_; }

private:
    struct Registration {
        Time time;
        std::string address_key;
    };

    std::size_t max_per_hour_;
    std::deque<Registration> registrations_;  // Oldest first.
    std::unordered_map<std::string, std::size_t> count_by_address_;
};

}  // namespace worldtree::net
