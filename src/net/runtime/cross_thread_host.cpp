#include "net/runtime/cross_thread_host.hpp"

#include <atomic>
#include <string>
#include <utility>

namespace worldtree::net {
namespace {

/// After this many events, reading is paused until the game thread has processed them.
constexpr std::size_t max_pending_events = 16;

}  // namespace

class CrossThreadHost::ConnectionProxy final
    : public Connection,
      public std::enable_shared_from_this<ConnectionProxy> {
public:
    ConnectionProxy(CrossThreadHost& owner, std::shared_ptr<Connection> connection)
        : owner_(owner),
          peer_(connection->get_peer_address()),
          capability_(connection->get_capability()),
          target_(std::move(connection)) {}

    // Called on the game thread

    void send(Delivery delivery) override {
        const std::size_t byte_count = sizeof(delivery) + delivery.byte_count;
        in_transit_bytes_ += byte_count;
        post_to_transport([this, delivery = std::move(delivery), byte_count]() mutable {
            target_unsent_bytes_ = target_->get_unsent_bytes();
            in_transit_bytes_ -= byte_count;
            target_->send(std::move(delivery));
        });
    }
    void close() override {
        post_to_transport([this] { target_->close(); });
    }
    void abort() override {
        post_to_transport([this] { target_->abort(); });
    }
    void pause_reading() override {
        post_to_transport([this] { set_pause_flag(is_paused_by_host_, true); });
    }
    void resume_reading() override {
        post_to_transport([this] { set_pause_flag(is_paused_by_host_, false); });
    }
    [[nodiscard]] std::size_t get_unsent_bytes() const override {
        return target_unsent_bytes_ + in_transit_bytes_;
    }
    [[nodiscard]] std::string get_peer_address() const override { return peer_; }
    [[nodiscard]] ClientCapability get_capability() const override { return capability_; }
    void set_capability(ClientCapability capability) { capability_ = capability; }

    // Called on the transport thread

    void record_event() {
        if (++event_count_ != max_pending_events) {
            return;
        }
        set_pause_flag(is_waiting_for_game_, true);
        owner_.post_to_game_([this, self = shared_from_this()] {
            post_to_transport([this] {
                event_count_ = 0;
                set_pause_flag(is_waiting_for_game_, false);
            });
        });
    }

    /// Releases the connection on its own thread, regardless of this proxy's lifetime.
    void release_target() { target_.reset(); }

private:
    /// Runs `work` on the transport thread, unless the connection has closed by then.
    template <class Work>
    void post_to_transport(Work work) {
        owner_.post_to_transports_([self = shared_from_this(), work = std::move(work)]() mutable {
            if (self->target_) {
                work();
            }
        });
    }

    void set_pause_flag(bool& flag, bool value) {
        flag = value;
        is_paused_by_host_ || is_waiting_for_game_ ? target_->pause_reading()
                                                   : target_->resume_reading();
    }

    CrossThreadHost& owner_;
    const std::string peer_;
    ClientCapability capability_;
    std::atomic<std::size_t> in_transit_bytes_ = 0;
    std::atomic<std::size_t> target_unsent_bytes_ = 0;  ///< Sampled before the latest delivery.

    // The following members are accessed only on the transport thread.
    std::shared_ptr<Connection> target_;
    std::size_t event_count_ = 0;
    bool is_paused_by_host_ = false;
    bool is_waiting_for_game_ = false;
};

template <class Callback>
void CrossThreadHost::forward_event(Connection& connection, Callback callback) {
    const std::shared_ptr<ConnectionProxy>& proxy = proxies_.at(&connection);
    post_to_game_([proxy, callback = std::move(callback)] { callback(*proxy); });
    proxy->record_event();
}

void CrossThreadHost::on_opened(std::shared_ptr<Connection> connection) {
    Connection& target = *connection;
    proxies_.emplace(&target, std::make_shared<ConnectionProxy>(*this, std::move(connection)));
    forward_event(target,
                  [this](ConnectionProxy& proxy) { host_.on_opened(proxy.shared_from_this()); });
}

void CrossThreadHost::on_line_received(Connection& connection, std::string_view line) {
    forward_event(connection, [this, text = std::string(line)](ConnectionProxy& proxy) {
        host_.on_line_received(proxy, text);
    });
}

void CrossThreadHost::on_line_too_long(Connection& connection) {
    forward_event(connection, [this](ConnectionProxy& proxy) { host_.on_line_too_long(proxy); });
}

void CrossThreadHost::on_capability_changed(Connection& connection) {
    const ClientCapability capability = connection.get_capability();
    forward_event(connection, [this, capability](ConnectionProxy& proxy) {
        proxy.set_capability(capability);
        host_.on_capability_changed(proxy);
    });
}

void CrossThreadHost::on_input_ended(Connection& connection) {
    forward_event(connection, [this](ConnectionProxy& proxy) { host_.on_input_ended(proxy); });
}

void CrossThreadHost::on_closed(Connection& connection) {
    forward_event(connection, [this](ConnectionProxy& proxy) { host_.on_closed(proxy); });
    proxies_.extract(&connection).mapped()->release_target();
}

void CrossThreadHost::write_log(std::string_view line) {
    post_to_game_([this, text = std::string(line)] { host_.write_log(text); });
}

}  // namespace worldtree::net
