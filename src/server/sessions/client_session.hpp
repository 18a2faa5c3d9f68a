#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/sessions/connection.hpp"
#include "server/sessions/input_queue.hpp"

namespace worldtree::net {

/// Output that is buffered until a commit.
struct PendingDelivery {
    std::uint64_t batch = 0;  ///< `delivery` is sent once this batch is committed.
    Delivery delivery{};
};

/// Never reused, so the id of a destroyed session identifies no other.
using SessionId = std::uint64_t;

/// The server's state for one connection. Fields are grouped by the class that maintains them.
struct ClientSession {
    enum class State : std::uint8_t {
        ready,
        awaiting_password_job,  ///< Further lines are queued until the job completes.
        closing,                ///< Only the pending output is still sent.
        closed,
    };

    ClientSession(SessionId session_id, std::shared_ptr<Connection> client,
                  const ServerLimits& limits, Time now)
        : id(session_id),
          connection(std::move(client)),
          input_queue(*connection, limits),
          opened_at(now) {}

    [[nodiscard]] bool is_open() const { return state < State::closing; }
    [[nodiscard]] bool is_playing() const { return character.has_value(); }

    SessionId id;
    std::shared_ptr<Connection> connection;
    std::string peer = connection->get_peer_address();
    State state = State::ready;

    // `ServerCore`
    InputQueue input_queue;
    Time opened_at;
    Time active_at = opened_at;
    bool is_queued = false;
    bool has_input_ended = false;

    // `LoginFlow`
    Prompt prompt{std::string(command_prompt)};
    /// Handles the next line. If empty, that line is a game command.
    std::function<void(std::string_view line)> line_handler;

    // `PlayerManager`
    std::string account;
    std::optional<Node> character;  ///< A script or a builder may have destroyed it.
    Uuid character_uuid;

    // `StatusReporter`: the values last sent to the client.
    std::optional<RoomInfo> room;
    std::optional<Vitals> vitals;
    Time status_due_at;

    // `OutputQueue`
    std::deque<PendingDelivery> pending_deliveries;
    std::size_t pending_bytes = 0;
};

/// `ServerCore` owns the sessions, and destroys each when its connection closes. Work that may
/// outlive a connection stores a `SessionId`.
using SessionMap = std::unordered_map<SessionId, ClientSession>;

inline ClientSession* find_session(SessionMap& sessions, SessionId id) {
    const auto entry = sessions.find(id);
    return entry == sessions.end() ? nullptr : &entry->second;
}

}  // namespace worldtree::net
