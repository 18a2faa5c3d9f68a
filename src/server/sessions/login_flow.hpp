#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "server/sessions/address_limits.hpp"
#include "server/sessions/password_service.hpp"
#include "server/sessions/player_manager.hpp"

namespace worldtree::net {

/// The prompt sequences for logging in and for changing a password. Each step sets the session's
/// prompt and the handler of the next line.
///
/// A rejected password is followed by another secret prompt, since the next line is likely to be a
/// password too. An empty line at a secret prompt cancels the sequence.
class LoginFlow {
public:
    LoginFlow(Accounts& accounts, PlayerManager& players, PasswordService& passwords,
              OutputQueue& output_queue, Runtime& runtime, const ServerLimits& limits);

    void start_login(ClientSession& session);
    /// Verifies the old password first.
    void change_password(ClientSession& session);
    /// Prompts for a new password of the account `name`. For another account it requires an admin.
    void reset_password(ClientSession& session, const std::string& name);

private:
    using LineHandler = std::function<void(std::string_view line)>;
    using HashCallback = std::function<void(const std::string& hash)>;
    using VerificationCallback = std::function<void(const Account&)>;

    /// After a rejected name, `may_be_password` is true: a client may have pipelined its password,
    /// so no reply echoes the line.
    void prompt_for_name(ClientSession& session, bool may_be_password = false);
    void handle_name(ClientSession& session, std::string_view line, bool may_be_password);
    void confirm_registration(ClientSession& session, const std::string& name);
    void start_registration(ClientSession& session, const std::string& name,
                            std::string_view password);
    /// Rejects the line and returns false if `name` or the session's address cannot register now.
    bool check_registration(ClientSession& session, const std::string& name);
    /// Rejects the line and returns false if `name` is in use, or confusable with one that is.
    bool check_name(ClientSession& session, const std::string& name);
    void enter_world(ClientSession& session, const Account& account);
    void store_password(ClientSession& session, const std::string& name, const std::string& hash);

    /// These two repeat their prompt until they succeed or are cancelled.
    void verify_password(ClientSession& session, const std::string& name,
                         const std::string& prompt_text, const VerificationCallback& on_verified);
    void prompt_for_new_password(ClientSession& session, const std::string& name,
                                 const std::string& prompt_text, const LineHandler& on_accepted);
    void request_hash(ClientSession& session, std::string_view password, HashCallback on_hashed);

    void set_secret_prompt(ClientSession& session, std::string prompt_text, LineHandler handler);
    /// Sends `reason`, and how to retry or cancel. The caller repeats its prompt.
    void send_retry_hint(ClientSession& session, std::string_view reason);
    /// Sends `reason`, and returns to the game or to the name prompt.
    void reject_input(ClientSession& session, std::string reason);

    Accounts& accounts_;
    PlayerManager& players_;
    PasswordService& passwords_;
    OutputQueue& output_queue_;
    Runtime& runtime_;
    RegistrationLimiter registration_limiter_;
};

}  // namespace worldtree::net
