#pragma once

#include <string>
#include <utility>
#include <vector>

#include "server/sessions/login_flow.hpp"
#include "server/sessions/reloader.hpp"

namespace worldtree::net {

/// Registers the server's verbs, and implements those for sessions, accounts and scripts: `quit`,
/// `password`, `colour`, `grant` and `reload`. Only player input can run them, not a script.
class SessionVerbs final : public ServerContext {
public:
    SessionVerbs(Game& game, Accounts& accounts, PlayerManager& players, LoginFlow& login_flow,
                 Reloader& reloader, OutputQueue& output_queue, Runtime& runtime);

    /// Call it after each command line. Runs the work that is deferred while a command executes.
    void finish_line(ClientSession& session);

    [[nodiscard]] Role get_role(const Node& node) const override { return players_.get_role(node); }
    [[nodiscard]] bool is_character(const Node& node) const override {
        return players_.is_character(node);
    }
    [[nodiscard]] std::vector<OnlinePlayer> list_online_players() const override {
        return players_.list_online_players();
    }
    void install_script(const Node& node, const Script& script) override {
        reloader_.get_scripts().install(node, script);
    }
    void mark_scripts_changed() override { have_scripts_changed_ = true; }

private:
    using Handler = void (SessionVerbs::*)(ClientSession& session, const std::string& text);

    void register_verb(Verb verb, Role role, Handler handler);
    void handle_quit(ClientSession& session, const std::string& text);
    void handle_password(ClientSession& session, const std::string& name);
    void handle_colour(ClientSession& session, const std::string& text);
    void handle_grant(ClientSession& session, const std::string& text);
    void handle_reload(ClientSession& session, const std::string& text);
    void send_report(ClientSession& session, const std::vector<std::string>& lines);

    Game& game_;
    Accounts& accounts_;
    PlayerManager& players_;
    LoginFlow& login_flow_;
    Reloader& reloader_;
    OutputQueue& output_queue_;
    Runtime& runtime_;
    std::vector<std::pair<Handler, std::string>> deferred_requests_;
    bool have_scripts_changed_ = false;
};

}  // namespace worldtree::net
