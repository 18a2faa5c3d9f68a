#include "server/sessions/login_flow.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

namespace worldtree::net {

LoginFlow::LoginFlow(Accounts& accounts, PlayerManager& players, PasswordService& passwords,
                     OutputQueue& output_queue, Runtime& runtime, const ServerLimits& limits)
    : accounts_(accounts),
      players_(players),
      passwords_(passwords),
      output_queue_(output_queue),
      runtime_(runtime),
      registration_limiter_(limits.registrations_per_hour) {}

void LoginFlow::start_login(ClientSession& session) {
    // Neither the client's terminal type nor the account's preference is known yet.
    output_queue_.get_open_delivery(session).colour_mode = ColourMode::off;
    prompt_for_name(session);
}

void LoginFlow::change_password(ClientSession& session) {
    const auto on_verified = [this, &session](const Account& account) {
        reset_password(session, account.name);
    };
    verify_password(session, session.account, "Old password: ", on_verified);
}

void LoginFlow::reset_password(ClientSession& session, const std::string& name) {
    const auto hash_and_store = [this, &session, name](std::string_view password) {
        request_hash(session, password, [this, &session, name](const std::string& hash) {
            store_password(session, name, hash);
        });
    };
    prompt_for_new_password(session, name, "New password: ", hash_and_store);
}

void LoginFlow::prompt_for_name(ClientSession& session, bool may_be_password) {
    session.prompt = {"Name: "};
    session.line_handler = [this, &session, may_be_password](std::string_view line) {
        handle_name(session, line, may_be_password);
    };
}

void LoginFlow::handle_name(ClientSession& session, std::string_view line, bool may_be_password) {
    std::string name = boost::trim_copy(std::string(line), std::locale::classic());
    if (name.empty()) {
        return prompt_for_name(session);
    }
    // An existing account logs in even if its name is no longer valid for a new one.
    if (!accounts_.find(name)) {
        try {
            name = account_name(name);
        } catch (const Error& error) {
            return reject_input(session, fmt::format("Sorry: {}.", error.what()));
        }
    }
    if (const std::optional<Account> account = accounts_.find(name)) {
        return verify_password(session, account->name, "Password: ",
                               std::bind_front(&LoginFlow::enter_world, this, std::ref(session)));
    }
    if (check_registration(session, name)) {
        output_queue_.add_text(session, (may_be_password ? "That name" : name) + " is new here.");
        confirm_registration(session, name);
    }
}

/// The prompt is secret because a player who mistyped the name answers it with a password.
void LoginFlow::confirm_registration(ClientSession& session, const std::string& name) {
    const auto handle_answer = [this, &session, name](std::string_view line) {
        std::string answer = boost::trim_copy(std::string(line), std::locale::classic());
        boost::to_lower(answer, std::locale::classic());
        if (answer == "n" || answer == "no") {
            return prompt_for_name(session);
        }
        if (answer != "y" && answer != "yes") {
            output_queue_.add_error(session,
                                    "Type y to create the account, or n to give another name.");
            return confirm_registration(session, name);
        }
        output_queue_.add_text(session,
                               fmt::format("Choose a password of at least {} characters, or leave "
                                           "it empty to give another name.",
                                           limits::min_password_characters));
        prompt_for_new_password(
            session, name, "Password: ",
            std::bind_front(&LoginFlow::start_registration, this, std::ref(session), name));
    };
    set_secret_prompt(session, "Create this account? (y/n): ", handle_answer);
}

/// Counts the registration before hashing, so that parallel connections cannot exceed the limit.
void LoginFlow::start_registration(ClientSession& session, const std::string& name,
                                   std::string_view password) {
    if (!check_registration(session, name)) {
        return;
    }
    registration_limiter_.record_registration(session.peer, runtime_.now());
    if (!registration_limiter_.can_register(session.peer, runtime_.now())) {
        runtime_.write_log(
            fmt::format("{}: reached the limit of {} new accounts an hour (--max-registrations)",
                        session.peer, registration_limiter_.get_max_per_hour()));
    }
    request_hash(session, password, [this, &session, name](const std::string& hash) {
        if (check_name(session, name)) {
            enter_world(session, {.name = name, .password_hash = hash});
        }
    });
}

bool LoginFlow::check_registration(ClientSession& session, const std::string& name) {
    if (!registration_limiter_.can_register(session.peer, runtime_.now())) {
        reject_input(session,
                     "There is no account of that name, and too many have been created from your "
                     "address in the last hour. Try again later.");
        return false;
    }
    return check_name(session, name);
}

bool LoginFlow::check_name(ClientSession& session, const std::string& name) {
    const Verdict verdict = accounts_.check_name_available(name);
    if (!verdict) {
        reject_input(session, fmt::format("Sorry: {}.", verdict.reason));
    }
    return static_cast<bool>(verdict);
}

void LoginFlow::enter_world(ClientSession& session, const Account& account) {
    output_queue_.get_open_delivery(session).colour_mode = account.colour_mode;
    try {
        players_.enter_world(session, account);
    } catch (const Error& error) {
        runtime_.write_log(fmt::format("login of {} failed: {}", account.name, error.what()));
        players_.disconnect_session(session,
                                    "The game cannot let you in. Please tell whoever runs it.");
    }
}

void LoginFlow::store_password(ClientSession& session, const std::string& name,
                               const std::string& hash) {
    if (name != session.account && accounts_.find(session.account).value().role != Role::admin) {
        return reject_input(session, "You are no longer an admin.");
    }
    Account account = accounts_.find(name).value();
    account.password_hash = hash;
    accounts_.put(account);
    runtime_.write_log(
        fmt::format("{}: {} set the password of {}", session.peer, session.account, name));
    output_queue_.add_text(session, fmt::format("The password of {} is changed.", name));
    // The old password may have been compromised, so end the session that used it.
    if (ClientSession* const owner = players_.find_session(account.character);
        owner != nullptr && owner != &session) {
        players_.disconnect_session(*owner,
                                    "An admin has reset your password. Log in with the new one.");
    }
}

void LoginFlow::verify_password(ClientSession& session, const std::string& name,
                                const std::string& prompt_text,
                                const VerificationCallback& on_verified) {
    const auto handle_result = [=, this, &session](const std::string& checked_hash, bool is_match) {
        const Account account = accounts_.find(name).value();
        if (is_match && account.password_hash == checked_hash) {
            return on_verified(account);
        }
        runtime_.write_log(fmt::format("{}: wrong password for {}", session.peer, account.name));
        send_retry_hint(session, "Wrong password.");
        verify_password(session, name, prompt_text, on_verified);
    };
    set_secret_prompt(session, prompt_text, [=, this, &session](std::string_view password) {
        const Account account = accounts_.find(name).value();
        passwords_.verify_async(session, account, password,
                                std::bind_front(handle_result, account.password_hash));
    });
}

void LoginFlow::prompt_for_new_password(ClientSession& session, const std::string& name,
                                        const std::string& prompt_text,
                                        const LineHandler& on_accepted) {
    const auto retry_prompt = [=, this, &session](std::string_view reason) {
        send_retry_hint(session, reason);
        prompt_for_new_password(session, name, prompt_text, on_accepted);
    };
    set_secret_prompt(session, prompt_text, [=, this, &session](std::string_view password) {
        if (const Verdict verdict = check_password(password, name); !verdict) {
            return retry_prompt(fmt::format("Sorry: {}.", verdict.reason));
        }
        const auto confirm_password = [=,
                                       first_entry = std::string(password)](std::string_view line) {
            line == first_entry ? on_accepted(line) : retry_prompt("The passwords do not match.");
        };
        set_secret_prompt(session, "Repeat password: ", confirm_password);
    });
}

void LoginFlow::request_hash(ClientSession& session, std::string_view password,
                             HashCallback on_hashed) {
    auto handle_hash = [this, &session, on_hashed = std::move(on_hashed)](const std::string& hash) {
        hash.empty() ? reject_input(session, "The password could not be stored. Try again later.")
                     : on_hashed(hash);
    };
    passwords_.hash_async(session, password, std::move(handle_hash));
}

void LoginFlow::set_secret_prompt(ClientSession& session, std::string prompt_text,
                                  LineHandler handler) {
    session.prompt = {.text = std::move(prompt_text), .is_secret = true};
    session.line_handler = [this, &session, handler = std::move(handler)](std::string_view line) {
        if (!line.empty()) {
            handler(line);
        } else if (session.is_playing()) {
            reject_input(session, "The password is unchanged.");
        } else {
            prompt_for_name(session);
        }
    };
}

void LoginFlow::send_retry_hint(ClientSession& session, std::string_view reason) {
    const char* const alternative = session.is_playing() ? "cancel" : "give another name";
    output_queue_.add_error(
        session, fmt::format("{} Try again, or leave it empty to {}.", reason, alternative));
}

void LoginFlow::reject_input(ClientSession& session, std::string reason) {
    output_queue_.add_error(session, std::move(reason));
    if (!session.is_playing()) {
        prompt_for_name(session, true);
    }
}

}  // namespace worldtree::net
