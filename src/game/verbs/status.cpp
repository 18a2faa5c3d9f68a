// The verbs stats, score and help.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "game/messages/characters.hpp"
#include "game/messages/guarded_read.hpp"
#include "game/verbs/actions.hpp"
#include "worldtree/markup.hpp"

namespace worldtree::verbs {
namespace {

constexpr std::string_view stat_prefix = "stats/";

using TableRows = std::vector<std::pair<std::string, std::string>>;

void send_table(const VerbContext& context, std::string_view key, const TableRows& rows) {
    std::size_t width = 0;
    for (const auto& [name, value] : rows) {
        width = std::max(width, get_display_width(name));
    }
    std::string table;
    for (const auto& [name, value] : rows) {
        table +=
            fmt::format("{}  {}  {}", table.empty() ? "" : "\n", pad_to_width(name, width), value);
    }
    context.game.tell(context.actor, key, {{"table", std::move(table)}},
                      Message::Type::preformatted);
}

std::string to_display_name(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return name;
}

std::string format_stat_value(const Value& value) {
    if (value.is_real()) {
        std::string digits = fmt::format("{:.2f}", value.as_number());
        digits.erase(digits.find_last_not_of('0') + 1);
        return digits.ends_with('.') ? digits.substr(0, digits.size() - 1) : digits;
    }
    return value.is_text() ? value.as_text() : to_string(value);
}

/// "1 turn", "5 turns".
std::string format_count(std::int64_t count, std::string_view unit) {
    return fmt::format("{} {}{}", count, unit, count == 1 ? "" : "s");
}

/// The stat paths that `actor` stores, and those that only modifiers define.
std::set<std::string> collect_stat_paths(const Node& actor) {
    std::set<std::string> paths;
    const auto add_modifier_paths = [&](const std::vector<Modifier>& modifiers) {
        for (const Modifier& modifier : modifiers) {
            paths.insert(modifier.stat);
        }
    };
    const auto add_owner_paths = [&](const Node& owner) {
        for (const ModifierSource& source : collect_modifier_sources(owner)) {
            add_modifier_paths(source.modifiers);
        }
        for (const ActiveBoost& active_boost : owner.boosts()) {
            add_modifier_paths(active_boost.boost.modifiers);
        }
        for (const Collectible& collectible : owner.collectibles()) {
            add_modifier_paths(collectible.modifiers);
        }
    };
    for (Property& property : actor.properties()) {
        paths.insert(std::move(property.path));
    }
    for (const Node object : actor.children()) {
        add_owner_paths(object);
    }
    for (std::optional<Node> ancestor = actor; ancestor; ancestor = ancestor->parent()) {
        add_owner_paths(*ancestor);
    }
    std::erase_if(paths, [](const std::string& path) { return !path.starts_with(stat_prefix); });
    return paths;
}

/// Formats `pattern` as a usage line: `put SOMETHING in/into SOMETHING`.
std::string format_usage(std::string_view pattern) {
    std::string text;
    for (std::size_t offset = 0; offset < pattern.size(); ++offset) {
        if (pattern[offset] != '[') {
            text += pattern[offset] == '|' ? '/' : pattern[offset];
            continue;
        }
        const std::size_t end = std::min(pattern.find(']', offset), pattern.size());
        const std::string_view slot = pattern.substr(offset + 1, end - offset - 1);
        if (slot.find("thing") != std::string_view::npos || slot.starts_with("second")) {
            text += slot.ends_with(":actor") ? "SOMEONE" : "SOMETHING";
        } else {
            for (const char character : slot) {
                text += static_cast<char>(std::toupper(static_cast<unsigned char>(character)));
            }
        }
        offset = end;
    }
    return as_plain_text(text);
}

bool starts_with_word(const Verb& verb, const std::string& word) {
    return std::ranges::any_of(verb.grammar, [&](const std::string& pattern) {
        const std::string choices = "|" + fold_text(pattern.substr(0, pattern.find(' '))) + "|";
        return choices.find("|" + word + "|") != std::string::npos;
    });
}

/// Shows help for the verb that the action's text names, or else for all that start with it.
void show_verb_help(const VerbContext& context, std::vector<Verb> verbs) {
    const std::string topic =
        fold_text(to_display_name(language::strip_control_characters(context.action.text())));
    const auto is_named = [&](const Verb& verb) {
        return fold_text(to_display_name(verb.name)) == topic;
    };
    const bool is_verb_name = std::ranges::any_of(verbs, is_named);
    std::erase_if(verbs, [&](const Verb& verb) {
        return is_verb_name ? !is_named(verb) : !starts_with_word(verb, topic);
    });
    context.require_condition(!verbs.empty(), "help.unknown");
    for (const Verb& verb : verbs) {
        std::string usage;
        for (const std::string& pattern : verb.grammar) {
            usage += "\n  " + format_usage(pattern);
        }
        const std::string help = verb.help.empty() ? to_display_name(verb.name) : verb.help;
        context.game.tell(context.actor, "help.verb", {{"help", help}, {"forms", usage}},
                          Message::Type::preformatted);
    }
}

}  // namespace

void perform_stats(const VerbContext& context) {
    const Node self = context.get_viewer();
    TableRows rows;
    const auto add_row = [&](const std::string& path, const std::string& name) {
        const auto value = detail::read_unless_guarded([&] { return self.stat(path); });
        if (!value || value->is_link() || value->is_list() || value->is_map()) {
            return;
        }
        const std::optional<Value> base = detail::find_readable_property(self, path);
        rows.emplace_back(to_display_name(name), format_stat_value(*value));
        if (base && base != value) {
            rows.back().second += " (" + format_stat_value(*base) + ")";
        }
    };
    for (const char* path : {"level", "experience", "gold"}) {
        add_row(path, path);
    }
    for (const std::string& path : collect_stat_paths(context.actor)) {
        add_row(path, path.substr(stat_prefix.size()));
    }
    if (rows.empty()) {
        context.send_message("stats.none");
    } else {
        send_table(context, "stats.table", rows);
    }
    for (const ActiveBoost& active_boost : context.actor.boosts()) {
        const auto remaining = std::chrono::ceil<std::chrono::seconds>(active_boost.remaining);
        context.send_message("stats.boost", {{"boost", to_display_name(active_boost.boost.id)},
                                             {"time", format_count(remaining.count(), "second")}});
    }
}

void perform_score(const VerbContext& context) {
    const std::optional<Value> max_score = context.game.tree().root().get("max_score");
    const std::optional<Value> turns = context.actor.get("turns");
    const std::string key = max_score ? "score.out_of" : "score.so_far";
    context.send_message(
        turns ? key + "_in_turns" : key,
        {{"score", format_stat_value(context.actor.get("score").value_or(0))},
         {"max_score", max_score ? format_stat_value(*max_score) : ""},
         {"turns", format_count(turns && turns->is_integer() ? turns->as_integer() : 0, "turn")}});
}

void perform_help(const VerbContext& context) {
    std::vector<Verb> verbs = context.game.verbs();
    std::erase_if(verbs, [&](const Verb& verb) {
        return verb.grammar.empty() || (verb.available && !verb.available(context.actor));
    });
    if (!context.action.text().empty()) {
        return show_verb_help(context, std::move(verbs));
    }
    if (std::string game_help = read_text(context.game.tree().root(), "help"); !game_help.empty()) {
        context.send_message("help.game", {{"help", std::move(game_help)}});
    }
    std::string names;
    for (const Verb& verb : verbs) {
        names += (names.empty() ? "" : ", ") + to_display_name(verb.name);
    }
    context.send_message("help.basics");
    context.send_message("help.verbs", {{"verbs", std::move(names)}});
}

}  // namespace worldtree::verbs
