#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace worldtree::bench {

/// A line to send, and a substring that identifies its reply.
struct CommandStep {
    std::string line;
    std::string expected_reply;
};

/// The commands of one client: `login_steps` once, then `loop_steps` repeatedly.
struct ClientScript {
    std::vector<CommandStep> login_steps;
    std::vector<CommandStep> loop_steps;
};

struct LoadOptions {
    std::chrono::seconds duration;
    /// Time between a client's commands. If zero, the client waits only for the reply.
    std::chrono::milliseconds interval{};
    /// Called ten times at equal intervals, the last time at the end of the run.
    std::function<void()> take_sample = [] {};
};

/// Runs `scripts` against `port` on loopback, with one connection each. Returns the command
/// latencies in milliseconds, in ascending order, measured from the scheduled send time. Throws if
/// a reply times out.
std::vector<double> run_clients(std::uint16_t port, const std::vector<ClientScript>& scripts,
                                const LoadOptions& options);

}  // namespace worldtree::bench
