#pragma once

#include <boost/core/noncopyable.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/game/game.hpp"
#include "worldtree/net/colour_mode.hpp"

// The interface between the server and its transports. Each side assumes single-threaded calls,
// which `CrossThreadHost` ensures. Calls are not reentrant: a transport reports a failed `send`
// later, through `on_closed`.
namespace worldtree::net {

/// Text with colour markup. It may contain line breaks, and any control character in world data.
struct Paragraph {
    std::string text;
    Message::Type type = Message::Type::prose;

    friend bool operator==(const Paragraph&, const Paragraph&) = default;
};

inline constexpr std::string_view command_prompt = "> ";

struct Prompt {
    std::string text;        ///< `Name: `, `Password: `, `> `.
    bool is_secret = false;  ///< The next line must not be echoed, or stored in a history.

    friend bool operator==(const Prompt&, const Prompt&) = default;
};

struct RoomExit {
    std::string name;            ///< Unabbreviated: `north`, `up`, `portal`.
    int destination_number = 0;  ///< 0 if the destination is unknown.
    bool is_closed = false;

    friend bool operator==(const RoomExit&, const RoomExit&) = default;
};

/// A room on the player's level. It has no name: a client receives that when the player enters.
struct NearbyRoom {
    int number = 0;
    int x = 0;  ///< Cells east of the player. No two rooms have the same coordinates.
    int y = 0;  ///< Cells south of the player.
    std::vector<RoomExit> exits{};

    friend bool operator==(const NearbyRoom&, const NearbyRoom&) = default;
};

/// The player's current room. Its text has no markup.
struct RoomInfo {
    int number = 0;  ///< Positive, and constant for the room's lifetime.
    std::string name{};
    std::string area{};
    std::string environment{};  ///< May be empty.
    std::vector<RoomExit> exits{};
    /// The rooms within `map_radius`, this one first. Requires `ClientCapability::map`.
    std::vector<NearbyRoom> map{};

    friend bool operator==(const RoomInfo&, const RoomInfo&) = default;
};

inline constexpr int map_radius = 3;

struct Vital {
    std::string name;  ///< One word, such as `hp` or `gold`. In GMCP its maximum is `maxhp`.
    double value = 0;
    std::optional<double> max{};

    friend bool operator==(const Vital&, const Vital&) = default;
};
using Vitals = std::vector<Vital>;

/// The data of one write. `room` and `vitals` are set only when they have changed.
struct Delivery {
    std::vector<Paragraph> paragraphs{};
    std::optional<RoomInfo> room{};
    std::optional<Vitals> vitals{};
    std::optional<Prompt> prompt{};  ///< Sent last.
    std::size_t byte_count = 0;      ///< Memory of `paragraphs`, as `OutputQueue` counts it.
    /// How many of the client's lines had been processed when `prompt` was issued.
    std::uint64_t line_count = 0;
    std::optional<ColourMode> colour_mode{};  ///< Applies to this delivery and all later ones.
};

/// What a client can display. Each level includes the preceding ones.
enum class ClientCapability : std::uint8_t { text, status, map };

/// The connection to one client.
class Connection : boost::noncopyable {
public:
    virtual ~Connection() = default;

    /// Never blocks. Does nothing once the connection is closing or closed.
    virtual void send(Delivery delivery) = 0;
    /// Closes once all output is sent, or after a timeout of a few seconds.
    virtual void close() = 0;
    /// Closes immediately, and discards unsent output.
    virtual void abort() = 0;

    /// Starts no further read. Lines from a read in progress (a few KiB) may still be reported.
    virtual void pause_reading() = 0;
    virtual void resume_reading() = 0;

    /// Returns the number of bytes passed to `send` and not yet written to the socket.
    [[nodiscard]] virtual std::size_t get_unsent_bytes() const = 0;
    /// Returns the IP address, without the port.
    [[nodiscard]] virtual std::string get_peer_address() const = 0;
    [[nodiscard]] virtual ClientCapability get_capability() const = 0;
};

/// Counts as one connection until it is released. It may outlive the `TransportHost`.
using AdmissionToken = std::shared_ptr<const void>;

/// Receives the events of a transport.
class TransportHost : boost::noncopyable {
public:
    virtual ~TransportHost() = default;

    /// Call it for each accepted socket, before any handshake, and keep the token while the socket
    /// is open. Returns null at a connection limit: notify the client, if that is cheap, and close.
    /// Until `on_opened`, the transport enforces `ServerLimits::login_time`.
    [[nodiscard]] virtual AdmissionToken admit_connection(std::string_view peer) = 0;
    /// The client is ready for text. The host retains `connection` until `on_closed`.
    virtual void on_opened(std::shared_ptr<Connection> connection) = 0;
    /// `line` is raw, without its terminator. The host handles control characters and bad UTF-8.
    virtual void on_line_received(Connection& connection, std::string_view line) = 0;
    /// Replaces `on_line_received`, once for each line longer than `ServerLimits::line_bytes`.
    virtual void on_line_too_long(Connection& connection) = 0;
    /// The result of `get_capability` has changed, so the room and vitals must be resent.
    virtual void on_capability_changed(Connection& connection) = 0;
    /// The client has half-closed the connection, as `nc -N` does. The host processes the queued
    /// lines, and then calls `close`.
    virtual void on_input_ended(Connection& connection) = 0;
    /// The last call, made once for each `on_opened`, whichever side closed the connection.
    virtual void on_closed(Connection& connection) = 0;
    /// Writes `line` to the server's log.
    virtual void write_log(std::string_view line) = 0;
};

}  // namespace worldtree::net
