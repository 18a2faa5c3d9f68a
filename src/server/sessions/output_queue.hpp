#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "server/sessions/client_session.hpp"
#include "server/sessions/runtime.hpp"

namespace worldtree::net {

/// Buffers output until all preceding changes are saved. Each client's output stays in order.
class OutputQueue {
public:
    OutputQueue(SessionMap& sessions, const ServerLimits& limits, Runtime& runtime)
        : sessions_(sessions), limits_(limits), runtime_(runtime) {}

    /// Returns the delivery under construction for `session`, which must be open.
    Delivery& get_open_delivery(ClientSession& session);
    void add_text(ClientSession& session, std::string text,
                  Message::Type type = Message::Type::prose);
    void add_error(ClientSession& session, std::string text) {
        add_text(session, std::move(text), Message::Type::refusal);
    }
    /// Ends the open delivery with the prompt of `session`.
    void add_prompt(ClientSession& session);
    /// Sends output that reveals no world state without a commit, unless earlier output is pending.
    void flush_immediately(ClientSession& session);
    /// Closes the connection of `session` after its pending output is sent.
    void close_session(ClientSession& session);

    /// Whether output was added since the last `seal_batch`.
    [[nodiscard]] bool has_new_output() const { return has_new_output_ && !pending_ids_.empty(); }
    /// Whether any session's pending output has reached `ServerLimits::unsent_bytes`.
    [[nodiscard]] bool is_full() const { return is_full_; }

    /// Ends the current batch and returns its number. `finalize_output` may append to each session
    /// whose output has no prompt; the prompt is added afterwards.
    std::uint64_t seal_batch(const std::function<void(ClientSession&)>& finalize_output);
    /// Sends the output of all batches up to and including `batch`.
    void release_batch(std::uint64_t batch);

private:
    void send_pending(ClientSession& session, std::uint64_t batch);

    SessionMap& sessions_;
    const ServerLimits& limits_;
    Runtime& runtime_;
    std::vector<SessionId> pending_ids_;  // `release_batch` removes those of destroyed sessions.
    std::uint64_t current_batch_ = 1;
    bool has_new_output_ = false;
    bool is_full_ = false;
};

}  // namespace worldtree::net
