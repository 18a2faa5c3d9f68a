#include <fmt/format.h>

#include <algorithm>

#include "server/commands/commands.hpp"
#include "worldtree/game/typed_text.hpp"
#include "worldtree/markup.hpp"

namespace worldtree::net {
namespace {

std::string format_idle_time(std::chrono::seconds idle_time) {
    const auto minutes = std::chrono::floor<std::chrono::minutes>(idle_time).count();
    return minutes == 0 ? "" : fmt::format("idle {} min", minutes);
}

/// Uses the account name for a player, to prevent impersonation.
std::string get_speaker_name(const Action& action, const std::vector<OnlinePlayer>& players) {
    const auto match = std::ranges::find_if(
        players, [&](const OnlinePlayer& player) { return player.character == action.actor(); });
    return match != players.end() ? as_plain_text(match->name)
                                  : name_of(action.actor(), Article::definite);
}

void run_who(const Action& action, const ServerContext& server) {
    const std::vector<OnlinePlayer> players = server.list_online_players();
    std::size_t width = 0;
    for (const OnlinePlayer& player : players) {
        width = std::max(width, get_display_width(player.name));
    }
    std::string table;
    for (const OnlinePlayer& player : players) {
        table += fmt::format("\n  {}  {:7}  {}", as_plain_text(pad_to_width(player.name, width)),
                             player.role == Role::player ? "" : to_string(player.role),
                             format_idle_time(player.idle_time));
        table.erase(table.find_last_not_of(' ') + 1);
    }
    action.game().tell(action.actor(), "who.list",
                       {{"count", std::to_string(players.size())}, {"table", std::move(table)}},
                       Message::Type::preformatted);
}

/// Only the root may override these templates, or a room's builder could impersonate its visitors.
void send_chat_message(Game& game, const Node& recipient, const std::string& key,
                       const TemplateArguments& arguments) {
    game.tell(recipient, game.tree().root().text("messages/" + key, game.get_catalog().at(key)),
              arguments);
}

void run_tell(Action& action, const ServerContext& server) {
    const std::vector<OnlinePlayer> players = server.list_online_players();
    const std::string text =
        action.noun() ? fmt::format("\"{}\" about {}", action.noun()->node.name(), action.text())
                      : action.text();
    std::string_view message = text;
    std::string_view name = consume_word(message);
    name = name.substr(0, name.find_first_of(",:"));
    const OnlinePlayer* const recipient = find_player(players, name);
    if (recipient == nullptr || message.empty()) {
        return action.refuse(recipient == nullptr ? "tell.nobody" : "tell.nothing",
                             {{"name", as_plain_text(name)}});
    }
    const TemplateArguments arguments{{"speaker", get_speaker_name(action, players)},
                                      {"listener", as_plain_text(recipient->name)},
                                      {"text", as_plain_text(strip_double_quotes(message))}};
    send_chat_message(action.game(), action.actor(), "tell.actor", arguments);
    if (recipient->character != action.actor()) {
        send_chat_message(action.game(), recipient->character, "tell.target", arguments);
    }
}

void run_shout(Action& action, const ServerContext& server) {
    if (!action.allows(action.actor().can("shout"), action.actor())) {
        return;
    }
    const std::vector<OnlinePlayer> players = server.list_online_players();
    const TemplateArguments arguments{{"speaker", get_speaker_name(action, players)},
                                      {"text", as_plain_text(strip_double_quotes(action.text()))}};
    for (const OnlinePlayer& player : players) {
        send_chat_message(action.game(), player.character,
                          player.character == action.actor() ? "shout.actor" : "shout.others",
                          arguments);
    }
}

}  // namespace

std::string_view consume_word(std::string_view& text) {
    const std::size_t begin = get_double_quote_size(text);
    const std::size_t quote_index =
        begin > 0 ? find_double_quote(text, begin) : std::string_view::npos;
    const bool is_quoted = quote_index != std::string_view::npos;
    const std::string_view word =
        is_quoted ? text.substr(begin, quote_index - begin) : text.substr(0, text.find(' '));
    const std::size_t end =
        is_quoted ? quote_index + get_double_quote_size(text.substr(quote_index)) : word.size();
    text.remove_prefix(std::min(text.find_first_not_of(' ', end), text.size()));
    return word;
}

const OnlinePlayer* find_player(std::span<const OnlinePlayer> players, std::string_view name) {
    const std::string folded_name = fold_text(name);
    const auto match = std::ranges::find_if(
        players, [&](const OnlinePlayer& player) { return fold_text(player.name) == folded_name; });
    return match != players.end() ? &*match : nullptr;
}

void add_chat_commands(Game& game, const ServerContext& server) {
    for (const auto& [key, text] : MessageCatalog{
             {"who.list", "Players online: [count][table]"},
             {"tell.actor", "You tell [listener], \"[text]\""},
             {"tell.target", "{cyan}[Speaker] tells you, \"[text]\"{reset}"},
             {"tell.nobody", "Nobody called \"[name]\" is playing. WHO lists those who are."},
             {"tell.nothing", "Type what you want to tell [name] after the name."},
             {"shout.actor", "You shout, \"[text]\""},
             {"shout.others", "{yellow}[Speaker] shouts, \"[text]\"{reset}"},
         }) {
        game.reword(key, text);
    }
    game.add_verb({.name = "who",
                   .grammar = {"who"},
                   .perform = [&](Action& action) { run_who(action, server); },
                   .help = "List the players who are online.",
                   .kind = VerbKind::out_of_world});
    // As a host verb, it triggers no hook and no script can perform it. The second pattern prevents
    // `tell Bob about it` from being parsed as conversation with a creature.
    game.add_verb({.name = "tell",
                   .grammar = {"tell [text]", "tell [thing:player] about [text]"},
                   .perform = [&](Action& action) { run_tell(action, server); },
                   .help = "TELL NAME WORDS speaks to one player, wherever they are.",
                   .kind = VerbKind::host});
    game.add_verb({.name = "shout",
                   .grammar = {"shout [text]"},
                   .perform = [&](Action& action) { run_shout(action, server); },
                   .help = "Speak to every player."});
}

}  // namespace worldtree::net
