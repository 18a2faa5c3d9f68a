#include "lua/bindings/script_verb_registry.hpp"

#include <algorithm>
#include <utility>

#include "game/engine/rule_registry.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/text.hpp"

namespace worldtree::lua {
namespace {

/// The words that the patterns can start with. Throws for one that might match any line.
std::vector<std::string> list_first_words(const std::string& name,
                                          const std::vector<std::string>& patterns) {
    Grammar grammar;
    for (const std::string& pattern : patterns) {
        if (pattern.find_first_of("[(") == pattern.find_first_not_of(" \t\r\n")) {
            throw_invalid_argument("a builder's pattern must start with a word, got {}",
                                   in_quotes(pattern));
        }
        grammar.add(name, pattern);
    }
    return grammar.first_words();
}

/// Whether `word` starts a command although no pattern starts with it.
bool is_parser_word(const std::string& word) {
    return parse_direction(word) || word == "again" || word == "g" || word == "oops";
}

}  // namespace

void ScriptVerbRegistry::record_object_verbs(const OwnedScripts& scripts) {
    for (const auto& [owner, loaded] : scripts) {
        for (const Verb& verb : loaded.program->declarations.verbs) {
            // An owner that is not a node is a prototype, which game objects may inherit from.
            const std::optional<Node> node = host_->get_game().tree().find(owner);
            if (!node || is_game_object(node->kind())) {
                object_verb_names_.insert(verb.name);
            }
        }
    }
}

void ScriptVerbRegistry::add_pattern(const std::string& name, const std::string& pattern,
                                     const std::optional<Link>& author) {
    reserve_verb(name, {pattern}, author);
    host_->get_game().understand(name, pattern);
}

std::optional<Link> ScriptVerbRegistry::find_author(const std::string& name) const {
    const auto iterator = entries_.find(name);
    return iterator != entries_.end() ? iterator->second.author : std::nullopt;
}

void ScriptVerbRegistry::clear() {
    Game& game = host_->get_game();
    for (const auto& [name, entry] : std::exchange(entries_, {})) {
        if (entry.original) {
            game.add_verb(*entry.original);
        } else if (const auto verb = game.find_verb(name); verb && verb->kind != VerbKind::host) {
            game.remove_verb(name);
        }
    }
    first_word_authors_.clear();
}

const ScriptVerbRegistry::ScriptVerbEntry& ScriptVerbRegistry::reserve_verb(
    const std::string& name, const std::vector<std::string>& patterns,
    const std::optional<Link>& author) {
    const Game& game = host_->get_game();
    if (author) {
        const auto existing_entry = entries_.find(name);
        if (existing_entry != entries_.end() ? existing_entry->second.author != author
                                             : game.find_verb(name).has_value()) {
            throw_invalid_argument(
                "the verb {} is the game's or another builder's; hook it, or use another name",
                in_quotes(name));
        }
        const std::vector<std::string> reserved_words = game.grammar().first_words();
        for (const std::string& word : list_first_words(name, patterns)) {
            const auto owner = first_word_authors_.find(word);
            if (owner != first_word_authors_.end()
                    ? owner->second != *author
                    : std::ranges::binary_search(reserved_words, word) || is_parser_word(word)) {
                throw_invalid_argument(
                    "the first word {} is reserved by the game or another builder",
                    in_quotes(word));
            }
            first_word_authors_.emplace(word, *author);
        }
    }
    return entries_.try_emplace(name, ScriptVerbEntry{game.find_verb(name), author}).first->second;
}

void ScriptVerbRegistry::add_verb(const Verb& declared_verb, const std::optional<Link>& author) {
    Game& game = host_->get_game();
    Verb verb = game.find_verb(declared_verb.name).value_or(declared_verb);
    if (verb.kind == VerbKind::host) {
        throw_invalid_argument("the verb {} is reserved by the host program",
                               in_quotes(declared_verb.name));
    }
    const ScriptVerbEntry& entry = reserve_verb(declared_verb.name, declared_verb.grammar, author);
    for (const std::string& pattern : declared_verb.grammar) {
        if (std::ranges::count(verb.grammar, pattern) == 0) {
            verb.grammar.push_back(pattern);
        }
    }
    verb.help = declared_verb.help.empty() ? verb.help : declared_verb.help;
    verb.perform = [this, entry](Action& action) { perform_verb(action, entry); };
    verb.available = [this, entry, name = declared_verb.name](const Node& actor) {
        return (entry.original && detail::is_available(*entry.original, actor)) ||
               is_verb_available(actor, name, entry.author);
    };
    game.add_verb(std::move(verb));
}

bool ScriptVerbRegistry::is_verb_available(const Node& actor, const std::string& name,
                                           const std::optional<Link>& author) const {
    const auto is_provider = [&](const LoadedScript& loaded) {
        return loaded.script.author == author &&
               std::ranges::count(loaded.program->declarations.verbs, name, &Verb::name) > 0;
    };
    const auto declares_verb = [&](const Node& node) {
        try {
            return std::ranges::any_of(host_->load_active_scripts(node), is_provider);
        } catch (const Error&) {
            // Already reported at load time, and the command may be for another verb.
            return false;
        }
    };
    // The root declares most verbs, so testing it first usually avoids a search of the scope.
    return declares_verb(host_->get_game().tree().root()) ||
           has_matching_provider(actor, name, declares_verb);
}

bool ScriptVerbRegistry::has_matching_provider(const Node& actor, const std::string& name,
                                               const NodePredicate& predicate) const {
    return object_verb_names_.contains(name) ? has_match_in_scope(actor, predicate)
                                             : has_match_in_ancestry(actor, predicate);
}

void ScriptVerbRegistry::perform_verb(Action& action, const ScriptVerbEntry& entry) const {
    std::optional<Callee> callee;
    const auto select_callee = [&](const Node& node) {
        callee = host_->find_callee(node, "verb." + action.verb());
        return callee && callee->loaded.script.author == entry.author;
    };
    const auto select_noun_callee = [&](const auto& node) { return node && select_callee(*node); };
    const Node& actor = action.get_engine_actor();
    const std::optional<Verb>& original = entry.original;
    if (select_noun_callee(action.get_engine_noun()) ||
        select_noun_callee(action.get_engine_second()) ||
        (actor.exists() && has_matching_provider(actor, action.verb(), select_callee))) {
        host_->call_function(callee.value(), action);
    } else if (original && original->perform && actor.exists() &&
               detail::is_available(*original, actor)) {
        original->perform(action);
    } else {
        action.refuse("game.no_effect");
    }
}

}  // namespace worldtree::lua
