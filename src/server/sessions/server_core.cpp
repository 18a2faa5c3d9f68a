#include "server/sessions/server_core.hpp"

#include <fmt/format.h>

#include <exception>
#include <utility>

namespace worldtree::net {
namespace {

/// After this many lines, the event loop processes socket and disk events.
constexpr std::size_t max_lines_per_pass = 64;

constexpr std::string_view paused_notice =
    "The server cannot save just now, so the game is paused. Nothing that you have seen is lost.";

std::string format_greeting(const Tree& tree) {
    const std::optional<Value> title = tree.root().get("title");
    return title && title->is_text() ? fmt::format("Welcome to {}.", title->as_text()) : "Welcome.";
}

}  // namespace

ServerCore::ServerCore(Game& game, Scripts& scripts, Store& store, const ServerSettings& settings,
                       Runtime& runtime)
    : limits_(settings.limits),
      runtime_(runtime),
      accounts_(store),
      connection_limiter_(settings),
      output_queue_(sessions_, limits_, runtime),
      committer_(game.tree(), store, runtime,
                 {std::bind_front(&ServerCore::on_batch_committed, this),
                  std::bind_front(&ServerCore::on_commit_failed, this)}),
      clock_(game, runtime),
      status_reporter_(game, store, output_queue_),
      players_(game, accounts_, output_queue_, runtime, settings.start),
      passwords_(sessions_, settings, runtime, std::bind_front(&ServerCore::finish_reply, this)),
      login_flow_(accounts_, players_, passwords_, output_queue_, runtime, limits_),
      reloader_(game, scripts, settings.source),
      verbs_(game, accounts_, players_, login_flow_, reloader_, output_queue_, runtime),
      greeting_(format_greeting(game.tree())) {
    game.set_ending_scope(EndingScope::player);
    for (const std::string& diagnostic : reloader_.load_scripts()) {
        runtime.write_log(diagnostic);
    }
    clock_.discard_lag();
}

// Transport events

void ServerCore::on_opened(std::shared_ptr<Connection> connection) {
    const SessionId id = ++last_session_id_;
    ClientSession& session =
        sessions_.try_emplace(id, id, connection, limits_, runtime_.now()).first->second;
    sessions_by_connection_.emplace(connection.get(), &session);
    if (state_ != ServerState::running) {
        return output_queue_.close_session(session);
    }
    output_queue_.add_text(session, greeting_, Message::Type::heading);
    if (save_error_) {
        output_queue_.add_error(session, std::string(paused_notice));
    }
    login_flow_.start_login(session);
    finish_reply(session);
}

void ServerCore::on_line_received(Connection& connection, std::string_view line) {
    if (line.size() > limits_.line_bytes) {
        return on_line_too_long(connection);
    }
    ClientSession& session = *sessions_by_connection_.at(&connection);
    session.input_queue.push(std::string(line));
    enqueue_session(session);
}

void ServerCore::on_line_too_long(Connection& connection) {
    ClientSession& session = *sessions_by_connection_.at(&connection);
    session.input_queue.push(std::nullopt);
    enqueue_session(session);
}

void ServerCore::on_capability_changed(Connection& connection) {
    ClientSession& session = *sessions_by_connection_.at(&connection);
    session.room.reset();
    session.vitals.reset();
    session.status_due_at = {};
}

void ServerCore::on_input_ended(Connection& connection) {
    ClientSession& session = *sessions_by_connection_.at(&connection);
    session.has_input_ended = true;
    enqueue_session(session);
}

void ServerCore::on_closed(Connection& connection) {
    ClientSession& session = *sessions_by_connection_.at(&connection);
    session.state = ClientSession::State::closed;
    if (session.is_queued) {
        std::erase(ready_sessions_, &session);
    }
    if (session.is_playing()) {
        end_session(session);
        schedule_processing();
    }
    sessions_by_connection_.erase(&connection);
    sessions_.erase(sessions_.find(session.id));
}

// Command scheduling

void ServerCore::run_tick() {
    committer_.retry_if_due();
    if (state_ != ServerState::running) {
        return;
    }
    if (!is_slice_posted_) {
        advance_clock();
    }
    const Time now = runtime_.now();
    passwords_.run_tick();
    for (auto& [id, session] : sessions_) {
        if (!session.is_playing() && session.is_open() &&
            now - session.opened_at >= limits_.login_time) {
            output_queue_.add_error(session, "You took too long to log in.");
            output_queue_.flush_immediately(session);
            output_queue_.close_session(session);
        }
        if (now >= session.status_due_at && can_run_commands()) {
            update_status(session, now);
        }
        enqueue_session(session);
    }
    must_save_ = must_save_ || now - saved_at_ >= idle_save_interval;
    commit_batch();
}

void ServerCore::enqueue_session(ClientSession& session) {
    const bool has_work = session.input_queue.empty()
                              ? session.has_input_ended
                              : session.input_queue.is_within_rate_limit(runtime_.now());
    if (has_work && !session.is_queued && session.state == ClientSession::State::ready) {
        session.is_queued = true;
        ready_sessions_.push_back(&session);
        schedule_processing();
    }
}

void ServerCore::schedule_processing() {
    if (!std::exchange(is_processing_scheduled_, true)) {
        runtime_.post_task([this] { process_queue(); });
    }
}

void ServerCore::process_queue() {
    const Time deadline = runtime_.now() + ClockScheduler::slice_duration;
    for (std::size_t remaining_count = std::min(ready_sessions_.size(), max_lines_per_pass);
         remaining_count > 0 && can_run_commands(); --remaining_count) {
        ClientSession* const session = ready_sessions_.front();
        ready_sessions_.pop_front();
        session->is_queued = false;
        if (session->state == ClientSession::State::ready) {
            process_session(*session);
        }
        if (runtime_.now() >= deadline) {
            break;  // Slow commands must not delay the replies to earlier ones, or a stop.
        }
    }
    is_processing_scheduled_ = false;
    commit_batch();
    if (!ready_sessions_.empty() && can_run_commands()) {
        schedule_processing();
    }
    post_next_slice();
}

void ServerCore::process_session(ClientSession& session) {
    if (session.input_queue.empty()) {
        return end_session(session);
    }
    session.active_at = runtime_.now();
    run_and_log_errors("command", [&] { run_line(session, session.input_queue.pop()); });
    session.input_queue.record_command(session.active_at, runtime_.now());
    finish_reply(session);
}

void ServerCore::run_line(ClientSession& session, const InputQueue::QueuedLine& line) {
    if (!line) {
        output_queue_.add_error(
            session,
            fmt::format("That line was ignored: it is longer than {} bytes.", limits_.line_bytes));
    } else if (session.line_handler) {
        const bool is_secret =
            std::exchange(session.prompt, {std::string(command_prompt)}).is_secret;
        std::exchange(session.line_handler, {})(is_secret ? *line : normalize_input_line(*line));
    } else if (session.is_playing()) {
        ++pending_command_count_;
        players_.run_command(session, normalize_input_line(*line));
        verbs_.finish_line(session);
    } else {
        login_flow_.start_login(session);
    }
}

void ServerCore::finish_reply(ClientSession& session) {
    update_status(session, runtime_.now());
    output_queue_.add_prompt(session);
    if (session.is_open() && !session.is_playing()) {
        output_queue_.flush_immediately(session);
    } else {
        schedule_processing();
    }
    enqueue_session(session);
}

void ServerCore::update_status(ClientSession& session, Time now) {
    run_and_log_errors("status update", [&] { status_reporter_.update_status(session, now); });
}

void ServerCore::end_session(ClientSession& session) {
    must_save_ = must_save_ || session.is_playing();
    run_and_log_errors("logout", [&] { players_.disconnect_session(session, {}); });
}

void ServerCore::run_and_log_errors(std::string_view activity, const Task& work) {
    try {
        work();
    } catch (const std::exception& error) {
        runtime_.write_log(fmt::format("{} failed: {}", activity, error.what()));
    }
}

bool ServerCore::can_run_commands() const {
    return state_ == ServerState::running && !save_error_ && !output_queue_.is_full() &&
           pending_command_count_ + in_flight_command_count_ < limits_.backlog;
}

void ServerCore::advance_clock() {
    const bool has_unanswered_commands = !ready_sessions_.empty() || committer_.is_busy();
    // Time that elapses during a backlog is recovered afterwards.
    if (!can_run_commands() || (has_unanswered_commands && clock_.should_yield())) {
        return;
    }
    run_and_log_errors("timer", [&] {
        clock_.run_slice();
        players_.collect_output();
    });
    post_next_slice();
}

void ServerCore::post_next_slice() {
    if (clock_.is_behind() && !std::exchange(is_slice_posted_, true)) {
        runtime_.post_task([this] {
            is_slice_posted_ = false;
            if (state_ == ServerState::running) {
                commit_batch();  // The output of the previous slice.
                advance_clock();
            }
        });
    }
}

// Saving

void ServerCore::commit_batch() {
    if (committer_.is_busy() || !(output_queue_.has_new_output() || must_save_)) {
        return;
    }
    const Time now = runtime_.now();
    const std::uint64_t batch =
        output_queue_.seal_batch([&](ClientSession& session) { update_status(session, now); });
    must_save_ = false;
    saved_at_ = now;
    const std::size_t command_count = std::exchange(pending_command_count_, 0);
    if (committer_.start_commit()) {
        in_flight_batch_ = batch;
        in_flight_command_count_ = command_count;
        return;
    }
    output_queue_.release_batch(batch);
    if (state_ == ServerState::stopping) {
        state_ = ServerState::stopped;
    }
}

void ServerCore::on_batch_committed() {
    if (std::exchange(save_error_, std::nullopt)) {
        runtime_.write_log("save succeeded; resuming the game");
        broadcast_notice("The server can save again, and the game goes on.");
        clock_.discard_lag();
    }
    in_flight_command_count_ = 0;
    must_save_ = must_save_ || state_ == ServerState::stopping;
    const std::uint64_t batch = in_flight_batch_;
    commit_batch();  // First, so that the next write overlaps with sending this batch.
    output_queue_.release_batch(batch);
    if (!ready_sessions_.empty()) {
        schedule_processing();
    }
    post_next_slice();
}

void ServerCore::on_commit_failed(const std::string& reason, bool is_permanent) {
    if (is_permanent) {
        runtime_.write_log(fmt::format("cannot save; stopping the server: {}", reason));
    } else if (reason != save_error_) {
        runtime_.write_log(fmt::format("cannot save; pausing the game and retrying: {}", reason));
    }
    if (!std::exchange(save_error_, reason) && !is_permanent) {
        broadcast_notice(paused_notice);
    }
    if (is_permanent || state_ == ServerState::stopping) {
        broadcast_notice("The server is stopping.");
        for (auto& [id, session] : sessions_) {
            session.state = ClientSession::State::closed;
            session.connection->close();
        }
        state_ = ServerState::stopped;
    }
}

/// Bypasses pending output, so `text` must reveal no world state.
void ServerCore::broadcast_notice(std::string_view text) {
    const Delivery delivery{.paragraphs = {{std::string(text), Message::Type::refusal}}};
    for (const auto& [id, session] : sessions_) {
        session.connection->send(delivery);
    }
}

void ServerCore::stop() {
    if (state_ != ServerState::running) {
        return;
    }
    state_ = ServerState::stopping;
    run_and_log_errors("character parking", [&] { players_.park_all_characters(); });
    for (auto& [id, session] : sessions_) {
        players_.disconnect_session(session, "The server has saved the game, and is stopping.");
    }
    must_save_ = true;
    committer_.retry_now();
    commit_batch();
}

}  // namespace worldtree::net
