#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "driver.hpp"

namespace worldtree::bench {

/// Imports a CircleMUD world into `file`, with `player_count` accounts and characters in random
/// rooms. Returns a script per player, half of whose commands change the world.
std::vector<ClientScript> create_world_file(const std::filesystem::path& world_directory,
                                            const std::filesystem::path& file,
                                            std::size_t player_count);

/// Called with the port when the server starts listening.
using PortCallback = std::function<void(std::uint16_t port)>;

/// Equivalent to `worldtree serve --rate 0`. Runs until SIGTERM.
void serve_world(const std::filesystem::path& file, const PortCallback& on_listening);
/// Runs a single-threaded echo server.
void serve_echo(const PortCallback& on_listening);

/// A server in a child process, which the destructor terminates.
class ServerProcess {
public:
    explicit ServerProcess(const std::function<void(const PortCallback&)>& run_server);
    ServerProcess(const ServerProcess&) = delete;
    ServerProcess& operator=(const ServerProcess&) = delete;
    ~ServerProcess();

    [[nodiscard]] std::uint16_t get_port() const { return port_; }
    [[nodiscard]] double get_resident_megabytes() const;

private:
    pid_t process_id_ = 0;
    std::uint16_t port_ = 0;
};

}  // namespace worldtree::bench
