#include "server/sessions/session_verbs.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <sstream>

namespace worldtree::net {

SessionVerbs::SessionVerbs(Game& game, Accounts& accounts, PlayerManager& players,
                           LoginFlow& login_flow, Reloader& reloader, OutputQueue& output_queue,
                           Runtime& runtime)
    : game_(game),
      accounts_(accounts),
      players_(players),
      login_flow_(login_flow),
      reloader_(reloader),
      output_queue_(output_queue),
      runtime_(runtime) {
    add_commands(game, *this);
    register_verb({.name = "quit",
                   .grammar = {"quit|logout"},
                   .help = "Leaves the game. Your character keeps its place and all that it has."},
                  Role::player, &SessionVerbs::handle_quit);
    register_verb({.name = "password",
                   .grammar = {"password", "password [text]"},
                   .help = "Changes your password. An admin resets another's with PASSWORD NAME."},
                  Role::player, &SessionVerbs::handle_password);
    // The `@` prefix lets a game define its own `colour` verb.
    register_verb({.name = "@colour",
                   .grammar = {"colour|color|@colour|@color", "colour|color|@colour|@color [text]"},
                   .help = "COLOUR OFF, ON or AUTO sets whether your text has colours and styles."},
                  Role::player, &SessionVerbs::handle_colour);
    register_verb({.name = "grant",
                   .grammar = {"grant", "grant [text]"},
                   .help = "GRANT NAME ROLE makes an account a player, a builder or an admin."},
                  Role::admin, &SessionVerbs::handle_grant);
    register_verb(
        {.name = "reload",
         .grammar = {"reload", "reload [text]"},
         .help = "Merges the edited world files into the world, and loads its scripts again. "
                 "RELOAD --prefer source or --prefer world settles conflicts."},
        Role::admin, &SessionVerbs::handle_reload);
}

void SessionVerbs::finish_line(ClientSession& session) {
    if (std::exchange(have_scripts_changed_, false)) {
        send_report(session, reloader_.load_scripts());
    }
    for (const auto& [handler, text] : std::exchange(deferred_requests_, {})) {
        if (session.is_playing() && !session.line_handler) {
            (this->*handler)(session, text);
        }
    }
}

void SessionVerbs::register_verb(Verb verb, Role role, Handler handler) {
    verb.kind = VerbKind::host;
    verb.available = [this, role](const Node& actor) { return get_role(actor) >= role; };
    verb.perform = [this, handler](Action& action) {
        deferred_requests_.emplace_back(handler, action.text());
    };
    game_.add_verb(std::move(verb));
}

void SessionVerbs::handle_quit(ClientSession& session, const std::string& /*text*/) {
    players_.disconnect_session(session, "Goodbye.");
}

void SessionVerbs::handle_password(ClientSession& session, const std::string& name) {
    const std::optional<Account> current_account = accounts_.find(session.account);
    const std::optional<Account> target_account = accounts_.find(name);
    if (name.empty() || target_account == current_account) {
        login_flow_.change_password(session);
    } else if (!current_account || current_account->role != Role::admin) {
        output_queue_.add_error(session,
                                "Type PASSWORD by itself, and you will be asked for the rest.");
    } else if (!target_account) {
        output_queue_.add_error(session, "There is no account of that name.");
    } else {
        login_flow_.reset_password(session, target_account->name);
    }
}

void SessionVerbs::handle_colour(ClientSession& session, const std::string& text) {
    Account account = accounts_.find(session.account).value();
    if (!text.empty()) {
        const std::optional<ColourMode> mode =
            parse_colour_mode(boost::to_lower_copy(text, std::locale::classic()));
        if (!mode) {
            return output_queue_.add_error(
                session, "Type COLOUR OFF, COLOUR ON, or COLOUR AUTO to suit your client.");
        }
        account.colour_mode = *mode;
        accounts_.put(account);
        output_queue_.get_open_delivery(session).colour_mode = mode;
    }
    output_queue_.add_text(session, fmt::format("Colour is {}.", to_string(account.colour_mode)));
}

void SessionVerbs::handle_grant(ClientSession& session, const std::string& text) {
    std::string name;
    std::string role_name;
    std::string extra_argument;
    std::istringstream(text) >> name >> role_name >> extra_argument;
    const std::optional<Role> role = parse_role(role_name);
    const std::optional<Account> account = accounts_.find(name);
    if (!role || !extra_argument.empty()) {
        return output_queue_.add_error(
            session, "Type GRANT NAME ROLE, where the role is player, builder or admin.");
    }
    if (!account) {
        return output_queue_.add_error(session, "There is no account of that name.");
    }
    if (account->name == session.account) {
        return output_queue_.add_error(session, "Only another admin can change your role.");
    }

    players_.set_role(*account, *role);
    runtime_.write_log(fmt::format("{}: {} gave {} the role {}", session.peer, session.account,
                                   account->name, role_name));
    output_queue_.add_text(session,
                           fmt::format("{} now has the role {}.", account->name, role_name));
    if (ClientSession* const owner = players_.find_session(account->character)) {
        output_queue_.add_text(
            *owner, fmt::format("{} has given you the role {}.", session.account, role_name));
    }
}

void SessionVerbs::handle_reload(ClientSession& session, const std::string& text) {
    runtime_.write_log(fmt::format("{}: {} requested a reload", session.peer, session.account));
    send_report(session, reloader_.reload(text));
    players_.collect_output();
}

void SessionVerbs::send_report(ClientSession& session, const std::vector<std::string>& lines) {
    for (const std::string& line : lines) {
        runtime_.write_log(line);
        output_queue_.add_text(session, as_plain_text(line), Message::Type::preformatted);
    }
}

}  // namespace worldtree::net
