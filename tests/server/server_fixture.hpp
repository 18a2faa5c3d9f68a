#pragma once

// The server without sockets or threads. The test controls the clock, and when disk writes and
// password jobs complete.

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/sessions/server_core.hpp"
#include "storage/faulty_disk.hpp"
#include "support/support.hpp"

#if __has_include(<catch2/matchers/catch_matchers_predicate.hpp>)
#include <catch2/matchers/catch_matchers_predicate.hpp>
#endif

namespace worldtree::test {

using namespace std::chrono_literals;

/// A square with a lamp and a bell, and a tavern to the north.
inline constexpr std::string_view default_world_source = R"(
start: "@square"
rooms:
  square:
    name: Square
    north: "@tavern"
    contents:
      - {item: lamp, label: lamp}
      - item: bell
        script: |
          function instead.push(action) self:start_timer("ring", 60) end
          function timer.ring() self:tell_around("The bell rings.") end
  tavern:
    name: Tavern
    contents: [tankard]
)";

inline constexpr std::string_view default_password = "open sesame";

/// The output sent to a client, one line per paragraph. `==` compares the whole text.
struct CapturedOutput {
    std::string text;

    [[nodiscard]] bool empty() const { return text.empty(); }
    [[nodiscard]] bool contains(std::string_view substring) const {
        return text.find(substring) != std::string::npos;
    }
    friend bool operator==(const CapturedOutput& output, std::string_view expected) {
        return output.text == expected;
    }
    friend std::ostream& operator<<(std::ostream& out, const CapturedOutput& output) {
        return out << '"' << output.text << '"';
    }
};

/// Matches output that contains `substring`: `CHECK_THAT(ann.take_output(), has_text("lamp"))`.
inline auto has_text(const std::string& substring) {
    return Catch::Matchers::Predicate<CapturedOutput>(
        [substring](const CapturedOutput& output) { return output.contains(substring); },
        "contains \"" + substring + '"');
}

class ServerFixture;

class FakeClient final : public net::Connection {
public:
    FakeClient(ServerFixture& server, std::string peer) : server_(server), peer_(std::move(peer)) {}

    /// Sends `line`, and runs the server until it is idle.
    void send_line(std::string_view line);
    /// Returns the output received since the last call.
    CapturedOutput take_output() { return std::exchange(output_, {}); }
    /// Discards earlier output, sends `line`, and returns the reply.
    CapturedOutput get_reply(std::string_view line);
    void disconnect();

    net::Prompt prompt;
    std::optional<net::RoomInfo> room;
    std::optional<net::Vitals> vitals;
    net::ClientCapability capability = net::ClientCapability::text;
    bool is_stalled = false;  ///< If set, its output counts as unsent.
    bool is_paused = false;
    bool is_closed = false;

private:
    void send(net::Delivery delivery) override;
    void close() override { abort(); }
    void abort() override;
    void pause_reading() override { is_paused = true; }
    void resume_reading() override { is_paused = false; }
    [[nodiscard]] std::size_t get_unsent_bytes() const override {
        return is_stalled ? output_.text.size() : 0;
    }
    [[nodiscard]] std::string get_peer_address() const override { return peer_; }
    [[nodiscard]] net::ClientCapability get_capability() const override { return capability; }

    ServerFixture& server_;
    std::string peer_;
    CapturedOutput output_;
};

class ServerFixture final : public net::Runtime {
public:
    /// Builds `source` into a database file. The server starts on first use.
    explicit ServerFixture(std::string_view source = default_world_source);
    ~ServerFixture() override;

    ServerSettings settings{.password_cost = {.memory_kib = 8, .passes = 1}};
    FaultyDisk disk;
    bool is_disk_blocked = false;     ///< No write completes while it is set.
    bool is_hashing_blocked = false;  ///< No password job completes while it is set.
    CapturedOutput log_output;
    /// Receives script output. With `advance_time`, it simulates a slow script.
    std::function<void(std::string_view line)> on_print;

    FakeClient& connect_client(std::string peer = "127.0.0.1");
    /// Registers or logs in, and discards the resulting output.
    FakeClient& log_in(std::string_view name);
    /// Adds an account to the file, before the server starts.
    void add_account(std::string_view name, Role role);

    /// Runs tasks and unblocked jobs until none remain.
    void run_until_idle();
    /// Runs one posted task, or else finishes one write or hash. False if nothing is ready.
    bool run_next_task();
    /// Moves real time forward, without a tick.
    void advance_time(net::Time::duration duration) { now_ += duration; }
    /// Runs a tick every `step` until `duration` has elapsed.
    void run_ticks(Duration duration, Duration step = net::ServerCore::tick_interval);
    /// Completes the pending write, but no later one.
    void finish_write();
    /// Fails disk operations after `operation_count` of them, until `disk.clear_fault`.
    void inject_disk_full(int operation_count);
    /// Destroys the server without saving, and its clients.
    void simulate_crash();
    /// Shuts the server down gracefully.
    void stop();

    [[nodiscard]] net::ServerCore& get_core();
    [[nodiscard]] Tree& get_tree();
    [[nodiscard]] Node get_character(std::string_view name);
    [[nodiscard]] std::filesystem::path get_database_path() const {
        return directory_ / "world.db";
    }
    [[nodiscard]] Tree read_saved_tree() const { return Store::read(get_database_path()); }
    void rewrite_source(std::string_view source) const;

    [[nodiscard]] net::Time now() const override { return now_; }
    void post_task(net::Task task) override { tasks_.push_back(std::move(task)); }

private:
    struct ServerInstance;
    using WorkQueue = std::deque<std::function<net::Task()>>;

    void run_on_worker(Worker worker, std::function<net::Task()> job) override;
    void write_log(std::string_view line) override;
    ServerInstance& get_instance();
    void run_next_job(WorkQueue& queue);

    TemporaryDirectory directory_;
    net::Time now_{1h};
    std::vector<std::shared_ptr<FakeClient>> clients_;
    std::unique_ptr<ServerInstance> instance_;
    std::deque<net::Task> tasks_;
    WorkQueue write_jobs_;
    WorkQueue hash_jobs_;
};

}  // namespace worldtree::test
