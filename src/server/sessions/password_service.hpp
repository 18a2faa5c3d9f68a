#pragma once

#include <functional>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "server/sessions/client_session.hpp"
#include "server/sessions/runtime.hpp"
#include "worldtree/net/accounts.hpp"

namespace worldtree::net {

/// Hashes and verifies passwords on a worker thread, one at a time. Meanwhile the session's state
/// is `awaiting_password_job`; if it closes, its callback is not called.
///
/// After a failure, the next verification for that account or address is delayed, with exponential
/// backoff. The delay precedes the verification, so neither reconnecting nor parallel connections
/// avoid it.
class PasswordService {
public:
    static constexpr std::chrono::milliseconds min_delay{500};
    static constexpr std::chrono::seconds max_delay{30};
    static constexpr std::chrono::minutes failure_retention{15};

    /// `on_resumed` is called after each job, unless its session has been destroyed.
    PasswordService(SessionMap& sessions, const ServerSettings& settings, Runtime& runtime,
                    std::function<void(ClientSession&)> on_resumed)
        : sessions_(sessions),
          settings_(settings),
          runtime_(runtime),
          on_resumed_(std::move(on_resumed)) {}

    void verify_async(ClientSession& session, const Account& account, std::string_view password,
                      std::function<void(bool is_match)> on_complete);
    /// `on_complete` receives an empty string if hashing failed.
    void hash_async(ClientSession& session, std::string_view password,
                    std::function<void(const std::string& hash)> on_complete);

    /// Expires old failures, and starts a job whose delay has elapsed.
    void run_tick();

private:
    struct PasswordJob {
        SessionId session_id;
        std::vector<std::string> throttle_keys;  // The accounts and addresses that can delay it.
        std::function<Task()> work;
    };
    struct FailureRecord {
        std::chrono::milliseconds delay{};
        Time last_failure_time;
    };

    void enqueue_job(PasswordJob job);
    void start_next_job();
    [[nodiscard]] bool is_session_open(SessionId id) const;
    [[nodiscard]] bool is_throttled(const PasswordJob& job) const;
    void record_failure(const std::vector<std::string>& throttle_keys);

    SessionMap& sessions_;
    const ServerSettings& settings_;
    Runtime& runtime_;
    std::function<void(ClientSession&)> on_resumed_;
    std::list<PasswordJob> jobs_;
    bool is_job_running_ = false;
    std::map<std::string, FailureRecord> failures_;
    std::map<std::string, std::string> last_login_addresses_;  // Address keys by account.
};

}  // namespace worldtree::net
