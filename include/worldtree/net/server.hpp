#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "worldtree/game/scripts.hpp"
#include "worldtree/net/settings.hpp"
#include "worldtree/store.hpp"

namespace worldtree {

/// Hosts a multiplayer game over telnet and WebSocket. Output is sent only after the changes that
/// precede it are saved. Part of `worldtree::net`; see docs/hosting.md.
class Server {
public:
    /// Receives sanitized log lines, on the thread that calls `run`. It should not block.
    using Log = std::function<void(std::string_view line)>;

    /// Adds the server's verbs, loads `scripts`, starts `game`, and listens. `game` must have the
    /// pace `real_time` and the tree that `store` has loaded or saved. All three must outlive the
    /// server, and `game` must not run commands after the server is destroyed.
    Server(Game& game, Scripts& scripts, Store& store, ServerSettings settings, Log log);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    /// Returns the endpoints, with each port 0 replaced by the port that the system assigned.
    [[nodiscard]] const Endpoints& endpoints() const;

    /// Makes SIGTERM and SIGINT call `stop`, and SIGHUP too unless it is being ignored.
    void stop_on_signals();
    /// Writes `line` to the server's deduplicated log. Call it only on the thread of `run`.
    void write_log(std::string_view line);
    /// Runs the game on this thread until `stop`, and returns once the world is saved. Throws
    /// `Error` if that save fails, or as soon as another program has changed the saved world; the
    /// file then still has every change that was reported to players. Call it once.
    void run();
    /// Requests a shutdown. Thread-safe.
    void stop();

private:
    class EventLoop;
    std::unique_ptr<EventLoop> loop_;
};

}  // namespace worldtree
