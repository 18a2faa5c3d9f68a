#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include "server/sessions/connection.hpp"
#include "server/sessions/runtime.hpp"

namespace worldtree::net {

/// Marshals calls, in order, between the game thread and the transport thread, so that system
/// calls, encoding and TLS do not delay the game. It passes `host` a proxy for each connection.
/// Only `admit_connection` is called on `host` from the transport thread.
class CrossThreadHost final : public TransportHost {
public:
    /// Posts a task to one of the two threads. It is called from the other.
    using PostFunction = std::function<void(Task)>;

    CrossThreadHost(TransportHost& host, PostFunction post_to_game, PostFunction post_to_transports)
        : host_(host),
          post_to_game_(std::move(post_to_game)),
          post_to_transports_(std::move(post_to_transports)) {}

    [[nodiscard]] AdmissionToken admit_connection(std::string_view peer) override {
        return host_.admit_connection(peer);
    }
    void on_opened(std::shared_ptr<Connection> connection) override;
    void on_line_received(Connection& connection, std::string_view line) override;
    void on_line_too_long(Connection& connection) override;
    void on_capability_changed(Connection& connection) override;
    void on_input_ended(Connection& connection) override;
    void on_closed(Connection& connection) override;
    void write_log(std::string_view line) override;

private:
    class ConnectionProxy;

    /// Invokes `callback` on the game thread, with the proxy of `connection`.
    template <class Callback>
    void forward_event(Connection& connection, Callback callback);

    TransportHost& host_;
    PostFunction post_to_game_;
    PostFunction post_to_transports_;
    std::unordered_map<const Connection*, std::shared_ptr<ConnectionProxy>> proxies_;
};

}  // namespace worldtree::net
