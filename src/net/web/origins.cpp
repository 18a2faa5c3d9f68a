#include "net/web/origins.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "net/transport/socket.hpp"
#include "worldtree/error.hpp"
#include "worldtree/text.hpp"

namespace worldtree::net {
namespace {

/// `origin` as a browser serializes it: lower case, without a path or the scheme's default port.
std::string normalize_origin(std::string_view origin) {
    std::string text(origin.ends_with('/') ? origin.substr(0, origin.size() - 1) : origin);
    boost::to_lower(text, std::locale::classic());
    const std::string_view default_port = text.starts_with("https:") ? ":443" : ":80";
    if (text.ends_with(default_port)) {
        text.resize(text.size() - default_port.size());
    }
    return text;
}

bool is_origin(std::string_view text) {
    return (text.starts_with("http://") || text.starts_with("https://")) &&
           std::ranges::count(text, '/') == 2 && !text.ends_with('/') &&
           text.find_first_of(" *?#@") == std::string_view::npos;
}

/// Whether `host`, which may have a port, is `localhost` or an IP address, and so needs no DNS.
bool is_literal_host(std::string_view host) {
    const bool is_v6 = host.starts_with('[');
    const std::string name(is_v6 ? host.substr(1, host.find(']') - 1)
                                 : host.substr(0, host.find(':')));
    in6_addr address{};
    return normalize_origin(name) == "localhost" ||
           inet_pton(is_v6 ? AF_INET6 : AF_INET, name.c_str(), &address) == 1;
}

}  // namespace

OriginPolicy::OriginPolicy(const std::vector<std::string>& allowed_origins,
                           TransportSecurity security)
    : security_(security) {
    for (const std::string& origin : allowed_origins) {
        if (!is_origin(allowed_origins_.emplace_back(normalize_origin(origin)))) {
            throw Error(ErrorCode::invalid_argument,
                        fmt::format("origin must be a scheme and a host without a path, such as "
                                    "https://play.example.org, got {}",
                                    in_quotes(origin)));
        }
    }
}

bool OriginPolicy::is_allowed(std::string_view origin, std::string_view host) const {
    if (origin.empty()) {
        return true;  // Not a browser, so the client could send any origin.
    }
    const std::string page_origin = normalize_origin(origin);
    const std::string_view scheme = security_ == TransportSecurity::tls ? "https" : "http";
    return std::ranges::count(allowed_origins_, page_origin) > 0 ||
           (is_trusted_host(host) &&
            page_origin == normalize_origin(fmt::format("{}://{}", scheme, host)));
}

/// A proxy may send any `Host`.
bool OriginPolicy::can_serve(std::string_view host) const {
    return is_trusted_host(host) || !allowed_origins_.empty();
}

/// Prevents DNS rebinding, in which an attacker's domain resolves to this address, so that its
/// origin matches `host`. Over TLS the browser has verified `host` against the certificate.
bool OriginPolicy::is_trusted_host(std::string_view host) const {
    return security_ == TransportSecurity::tls || host.empty() || is_literal_host(host);
}

std::string parse_forwarded_address(std::string_view header_value) {
    std::string_view entry = header_value.substr(header_value.find_last_of(", \t") + 1);
    if (entry.size() >= 2 && entry.starts_with('"') && entry.ends_with('"')) {
        entry = entry.substr(1, entry.size() - 2);
    }
    if (entry.starts_with('[')) {
        return normalize_ip_address(std::string(entry.substr(1, entry.find(']') - 1)));
    }
    const std::string address = normalize_ip_address(std::string(entry));
    return address.empty() ? normalize_ip_address(std::string(entry.substr(0, entry.rfind(':'))))
                           : address;
}

}  // namespace worldtree::net
