#include "server/sessions/password_service.hpp"

#include <algorithm>

#include "server/sessions/address_limits.hpp"

namespace worldtree::net {

void PasswordService::verify_async(ClientSession& session, const Account& account,
                                   std::string_view password,
                                   std::function<void(bool)> on_complete) {
    const std::string address_key = get_address_key(session.peer);
    // Failures from other addresses must not lock out the account's owner.
    const auto last_login = last_login_addresses_.find(account.name);
    const bool is_last_login_address =
        last_login != last_login_addresses_.end() && last_login->second == address_key;
    std::vector<std::string> throttle_keys{(is_last_login_address ? "owner " : "account ") +
                                           account.name};
    if (!is_shared_address(session.peer, settings_)) {
        throttle_keys.push_back("address " + address_key);
    }

    auto complete_job = [this, id = session.id, throttle_keys, address_key, name = account.name,
                         on_complete = std::move(on_complete)](bool is_match) {
        if (is_match) {
            failures_.erase(throttle_keys.front());
            last_login_addresses_.insert_or_assign(name, address_key);
        } else {
            record_failure(throttle_keys);
        }
        if (is_session_open(id)) {
            on_complete(is_match);
        }
    };
    auto verify_password = [complete_job, password = std::string(password),
                            hash = account.password_hash]() -> Task {
        return std::bind_front(complete_job, password_matches(password, hash));
    };
    enqueue_job({session.id, throttle_keys, std::move(verify_password)});
}

void PasswordService::hash_async(ClientSession& session, std::string_view password,
                                 std::function<void(const std::string&)> on_complete) {
    auto complete_job = [this, id = session.id,
                         on_complete = std::move(on_complete)](const std::string& hash) {
        if (is_session_open(id)) {
            on_complete(hash);
        }
    };
    auto compute_hash = [this, complete_job, password = std::string(password)]() -> Task {
        try {
            return std::bind_front(complete_job, hash_password(password, settings_.password_cost));
        } catch (const Error& error) {
            return [this, complete_job, error] {
                runtime_.write_log(error.what());
                complete_job({});
            };
        }
    };
    enqueue_job({session.id, {}, std::move(compute_hash)});
}

void PasswordService::run_tick() {
    const Time now = runtime_.now();
    std::erase_if(failures_, [&](const auto& entry) {
        return now - entry.second.last_failure_time > failure_retention;
    });
    jobs_.remove_if([&](const PasswordJob& job) { return !is_session_open(job.session_id); });
    start_next_job();
}

void PasswordService::enqueue_job(PasswordJob job) {
    sessions_.at(job.session_id).state = ClientSession::State::awaiting_password_job;
    jobs_.push_back(std::move(job));
    start_next_job();
}

void PasswordService::start_next_job() {
    if (is_job_running_) {
        return;
    }
    const auto next_job = std::ranges::find_if(jobs_, [&](const PasswordJob& job) {
        return is_session_open(job.session_id) && !is_throttled(job);
    });
    if (next_job == jobs_.end()) {
        return;
    }
    is_job_running_ = true;
    auto run_job = [this, job = std::move(*next_job)]() -> Task {
        return [this, id = job.session_id, complete_job = job.work()] {
            ClientSession* const session = find_session(sessions_, id);
            if (is_session_open(id)) {
                session->state = ClientSession::State::ready;
            }
            complete_job();
            is_job_running_ = false;
            if (session != nullptr) {
                on_resumed_(*session);
            }
            start_next_job();
        };
    };
    runtime_.run_on_worker(Runtime::Worker::passwords, std::move(run_job));
    jobs_.erase(next_job);
}

bool PasswordService::is_session_open(SessionId id) const {
    const ClientSession* const session = find_session(sessions_, id);
    return session != nullptr && session->is_open();
}

bool PasswordService::is_throttled(const PasswordJob& job) const {
    return std::ranges::any_of(job.throttle_keys, [&](const std::string& throttle_key) {
        const auto entry = failures_.find(throttle_key);
        return entry != failures_.end() &&
               runtime_.now() < entry->second.last_failure_time + entry->second.delay;
    });
}

void PasswordService::record_failure(const std::vector<std::string>& throttle_keys) {
    for (const std::string& throttle_key : throttle_keys) {
        FailureRecord& record = failures_[throttle_key];
        record.delay =
            std::clamp<std::chrono::milliseconds>(record.delay * 2, min_delay, max_delay);
        record.last_failure_time = runtime_.now();
    }
}

}  // namespace worldtree::net
