#include "server/sessions/address_limits.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <chrono>

namespace worldtree::net {

bool is_shared_address(std::string_view peer, const ServerSettings& settings) {
    return peer.starts_with("127.") || peer == "::1" || peer == settings.proxy;
}

std::string get_address_key(std::string_view peer) {
    constexpr std::size_t prefix_bytes = 8;
    const std::string unscoped_address(peer.substr(0, peer.find('%')));
    std::array<unsigned char, sizeof(in6_addr)> address{};
    if (inet_pton(AF_INET6, unscoped_address.c_str(), address.data()) != 1) {
        return std::string(peer);
    }
    std::fill(address.begin() + prefix_bytes, address.end(), 0);
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(AF_INET6, address.data(), text.data(), text.size());
    return std::string(text.data()) + "/64";
}

AdmissionToken ConnectionLimiter::admit_connection(std::string_view peer) {
    const ServerLimits& limits = settings_.limits;
    if (counts_->total >= limits.connections) {
        return nullptr;
    }
    const auto entry = counts_->count_by_address.try_emplace(get_address_key(peer)).first;
    if (entry->second >= limits.connections_per_address && !is_shared_address(peer, settings_)) {
        return nullptr;
    }
    ++entry->second;
    ++counts_->total;
    return {counts_.get(), [counts = counts_, entry](const void*) {
                --counts->total;
                if (--entry->second == 0) {
                    counts->count_by_address.erase(entry);
                }
            }};
}

bool RegistrationLimiter::can_register(std::string_view peer, Time now) {
    while (!registrations_.empty() && now - registrations_.front().time >= std::chrono::hours(1)) {
        const std::string& key = registrations_.front().address_key;
        if (--count_by_address_.at(key) == 0) {
            count_by_address_.erase(key);
        }
        registrations_.pop_front();
    }
    const auto entry = count_by_address_.find(get_address_key(peer));
    return entry == count_by_address_.end() || entry->second < max_per_hour_;
}

void RegistrationLimiter::record_registration(std::string_view peer, Time now) {
    if (max_per_hour_ != 0) {
        registrations_.push_back({now, get_address_key(peer)});
        ++count_by_address_[registrations_.back().address_key];
    }
}

}  // namespace worldtree::net
