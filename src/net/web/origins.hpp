#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "net/transport/listeners.hpp"

namespace worldtree::net {

/// Decides which origins may connect. A browser lets any site open a WebSocket to any reachable
/// address, and identifies that site in the `Origin` header.
class OriginPolicy {
public:
    /// Throws if an element of `allowed_origins` is not a valid origin.
    OriginPolicy(const std::vector<std::string>& allowed_origins, TransportSecurity security);

    /// Whether a request with these `Origin` and `Host` headers may open the WebSocket.
    [[nodiscard]] bool is_allowed(std::string_view origin, std::string_view host) const;
    /// False if the WebSocket of a page served for `host` would always be rejected.
    [[nodiscard]] bool can_serve(std::string_view host) const;

private:
    [[nodiscard]] bool is_trusted_host(std::string_view host) const;

    std::vector<std::string> allowed_origins_;
    TransportSecurity security_;
};

/// Returns the last entry of an `X-Forwarded-For` value, formatted as `get_peer_address` does,
/// without a port or brackets. Empty if that entry is not an IP address.
[[nodiscard]] std::string parse_forwarded_address(std::string_view header_value);

}  // namespace worldtree::net
