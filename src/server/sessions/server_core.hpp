#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "server/sessions/clock_scheduler.hpp"
#include "server/sessions/committer.hpp"
#include "server/sessions/session_verbs.hpp"
#include "server/sessions/status_reporter.hpp"

namespace worldtree::net {

/// The server logic, without I/O. It runs clients' lines round-robin, advances the clock, and sends
/// output once its batch is committed. While one batch is being written, the next accumulates.
///
/// All its arguments must outlive it, and the runtime must run none of its tasks afterwards.
class ServerCore final : public TransportHost {
public:
    static constexpr std::chrono::milliseconds tick_interval{50};
    /// The maximum time that changes without output, such as the clock's, remain unsaved.
    static constexpr std::chrono::seconds idle_save_interval{10};

    ServerCore(Game& game, Scripts& scripts, Store& store, const ServerSettings& settings,
               Runtime& runtime);

    /// Call it every `tick_interval`.
    void run_tick();
    /// Stops running commands, parks all characters, saves, and closes the connections.
    void stop();
    /// Whether `stop` has completed, or saving has failed permanently.
    [[nodiscard]] bool has_stopped() const { return state_ == ServerState::stopped; }
    /// Returns the error message of the latest save attempt, if that failed.
    [[nodiscard]] const std::optional<std::string>& get_save_error() const { return save_error_; }
    [[nodiscard]] std::size_t get_session_count() const { return sessions_.size(); }

    /// Shares no state with the other methods, so it may be called on the transport thread.
    [[nodiscard]] AdmissionToken admit_connection(std::string_view peer) override {
        return connection_limiter_.admit_connection(peer);
    }
    void on_opened(std::shared_ptr<Connection> connection) override;
    void on_line_received(Connection& connection, std::string_view line) override;
    void on_line_too_long(Connection& connection) override;
    void on_capability_changed(Connection& connection) override;
    void on_input_ended(Connection& connection) override;
    void on_closed(Connection& connection) override;
    void write_log(std::string_view line) override { runtime_.write_log(line); }

private:
    enum class ServerState : std::uint8_t { running, stopping, stopped };

    void enqueue_session(ClientSession& session);
    void schedule_processing();
    void process_queue();
    void process_session(ClientSession& session);
    void run_line(ClientSession& session, const InputQueue::QueuedLine& line);
    void finish_reply(ClientSession& session);
    void update_status(ClientSession& session, Time now);
    void end_session(ClientSession& session);
    /// Logs exceptions that the game does not report itself, so that they do not stop the server.
    void run_and_log_errors(std::string_view activity, const Task& work);
    [[nodiscard]] bool can_run_commands() const;
    void advance_clock();
    /// Continues an interrupted time slice, after the pending events.
    void post_next_slice();

    void commit_batch();
    void on_batch_committed();
    void on_commit_failed(const std::string& reason, bool is_permanent);
    void broadcast_notice(std::string_view text);

    SessionMap sessions_;
    const ServerLimits& limits_;
    Runtime& runtime_;
    Accounts accounts_;
    ConnectionLimiter connection_limiter_;
    OutputQueue output_queue_;
    Committer committer_;
    ClockScheduler clock_;
    StatusReporter status_reporter_;
    PlayerManager players_;
    PasswordService passwords_;
    LoginFlow login_flow_;
    Reloader reloader_;
    SessionVerbs verbs_;
    std::string greeting_;

    SessionId last_session_id_ = 0;
    std::unordered_map<const Connection*, ClientSession*> sessions_by_connection_;
    std::deque<ClientSession*> ready_sessions_;  // Round-robin order.
    ServerState state_ = ServerState::running;
    bool is_processing_scheduled_ = false;
    bool is_slice_posted_ = false;

    bool must_save_ = true;  // Forces a commit even if no output is pending.
    Time saved_at_;
    std::uint64_t in_flight_batch_ = 0;
    std::size_t pending_command_count_ = 0;
    std::size_t in_flight_command_count_ = 0;
    std::optional<std::string> save_error_;
};

}  // namespace worldtree::net
