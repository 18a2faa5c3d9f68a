// Load-tests the server and a minimal echo server with the same driver, on loopback.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>

#include "hosts.hpp"

namespace worldtree::bench {
namespace {

using namespace std::chrono_literals;

struct LoadCommandOptions {
    std::string world_directory;
    std::size_t player_count = 1000;
    int seconds = 20;
    std::string selected_mode;
};

/// Prints one table row and returns the throughput in commands per second.
double print_report(std::string_view title, const std::vector<double>& latencies, int seconds) {
    const auto get_percentile = [&](std::size_t percent) {
        return latencies.at((latencies.size() - 1) * percent / 100);
    };
    const double commands_per_second = static_cast<double>(latencies.size()) / seconds;
    fmt::print("{:28}{:>9.0f} commands/s   p50 {:.2f} ms   p99 {:.2f} ms   worst {:.1f} ms\n",
               title, commands_per_second, get_percentile(50), get_percentile(99),
               get_percentile(100));
    return commands_per_second;
}

void compare_servers(const LoadCommandOptions& options, std::string_view mode_name,
                     std::chrono::milliseconds interval) {
    const std::filesystem::path file = std::filesystem::temp_directory_path() / "load.db";
    std::vector<ClientScript> scripts =
        create_world_file(options.world_directory, file, options.player_count);
    const std::chrono::seconds duration(options.seconds);

    std::vector<double> memory_samples_mb;
    double worldtree_rate = 0;
    {
        const ServerProcess server(std::bind_front(serve_world, file));
        const auto sample_memory = [&] {
            memory_samples_mb.push_back(server.get_resident_megabytes());
        };
        worldtree_rate = print_report(
            fmt::format("{}, worldtree", mode_name),
            run_clients(server.get_port(), scripts, {duration, interval, sample_memory}),
            options.seconds);
    }
    fmt::print("  its memory in MB, at each tenth of the run: {:.1f}\n",
               fmt::join(memory_samples_mb, " "));

    for (ClientScript& script : scripts) {
        script.login_steps.clear();
        for (CommandStep& step : script.loop_steps) {
            step.expected_reply = step.line;
        }
    }
    const ServerProcess server(serve_echo);
    const int seconds = std::min(options.seconds, LoadCommandOptions().seconds);
    const double echo_rate = print_report(
        fmt::format("{}, echo", mode_name),
        run_clients(server.get_port(), scripts, {std::chrono::seconds(seconds), interval}),
        seconds);
    fmt::print("  worldtree has {:.2f} of its throughput\n", worldtree_rate / echo_rate);
}

}  // namespace
}  // namespace worldtree::bench

int main(int argc, char** argv) try {
    using namespace worldtree::bench;
    LoadCommandOptions options;
    CLI::App app("Measures the server's latency, throughput and memory", "tools/bench server");
    app.add_option("--world", options.world_directory, "Directory of a CircleMUD world")
        ->envname("WORLDTREE_CIRCLE_WORLD")
        ->required();
    app.add_option("--players", options.player_count)
        ->capture_default_str()
        ->check(CLI::Range(1, 4000));
    app.add_option("--seconds", options.seconds, "Duration of each run")
        ->capture_default_str()
        ->check(CLI::Range(1, 3600));
    app.add_option("--only", options.selected_mode)->check(CLI::IsMember({"paced", "flat-out"}));
    CLI11_PARSE(app, argc, argv);

    if (rlimit file_limit{}; getrlimit(RLIMIT_NOFILE, &file_limit) == 0) {
        file_limit.rlim_cur = file_limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &file_limit);
    }
    if (options.selected_mode != "flat-out") {
        compare_servers(options, "a command a second", 1s);
    }
    if (options.selected_mode != "paced") {
        compare_servers(options, "flat out", 0s);
    }
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
