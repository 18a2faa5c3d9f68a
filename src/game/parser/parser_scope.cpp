#include "game/parser/parser_scope.hpp"

#include <algorithm>
#include <ranges>

#include "game/messages/account_names.hpp"
#include "game/parser/guessable_doors.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/game/wording.hpp"
#include "worldtree/nodes.hpp"

namespace worldtree::parsing {
namespace {

std::string make_exit_key(WordSpan name) {
    const std::optional<std::string_view> direction = parse_direction_words(name);
    return direction ? std::string(*direction) : join_words(remove_articles(name));
}

std::string make_exit_key(const std::string& name) {
    const std::optional<Direction> direction = parse_direction(name);
    return direction ? std::string(to_string(*direction)) : make_exit_key(split_words(name));
}

/// Inserts `word` after the article of `title`, unless `title` already contains it.
std::string insert_qualifier(std::string title, const std::string& word) {
    const std::string padded = " " + join_words(split_words(title)) + " ";
    if (padded.find(" " + join_words(split_words(word)) + " ") == std::string::npos) {
        constexpr std::string_view article = "the ";
        title.insert(title.starts_with(article) ? article.size() : 0, word + " ");
    }
    return title;
}

/// The value for `key` in `cache`. Calls `compute_value` on a miss.
const auto& get_cached(auto& cache, const std::string& key, const auto& compute_value) {
    const auto entry = cache.find(key);
    return (entry != cache.end() ? entry : cache.emplace(key, compute_value()).first)->second;
}

}  // namespace

const std::vector<Node>& ParserScope::get_objects() {
    if (!objects_) {
        objects_ = actor_.scope().to_vector();
        std::erase_if(*objects_, [](const Node& node) { return !node.is<GameObject>(); });
        budget_.extend_for_objects(objects_->size());
    }
    return *objects_;
}

const std::vector<Referent>& ParserScope::get_referents() {
    if (!referents_.empty()) {
        budget_.consume_steps(StepBudget::lookup, referents_.size());
        return referents_;
    }
    referents_.reserve(2 * get_objects().size() + 1);
    if (const std::optional<Node> room = actor_.enclosing(Kind::room)) {
        referents_.push_back(
            {{*room}, Referent::Type::scenery, Vocabulary::from_names("room here")});
        if (!actor_.is_in_darkness()) {
            add_details(*room, {});
        }
    }
    for (const Node& object : get_objects()) {
        add_referents(object);
    }
    add_guessable_doors();
    return referents_;
}

const std::vector<NounMatch>& ParserScope::find_matches(WordSpan name) {
    budget_.consume_steps(StepBudget::lookup, name.size());
    return get_cached(match_cache_, join_words(name), [&] {
        std::vector<NounMatch> matches;
        for (const Referent& referent : get_referents()) {
            if (const auto match = referent.vocabulary.match_phrase(name)) {
                matches.push_back({&referent, *match});
            }
        }
        budget_.consume_steps(StepBudget::lookup, matches.size() * name.size());
        std::erase_if(matches, [&](const NounMatch& match) { return is_overridden(match, name); });
        return matches;
    });
}

/// Whether `word` has an exact meaning apart from names: it follows the verb in some pattern, as in
/// `give [number] gold`, or it is the actor's `gold` property.
bool ParserScope::is_reserved_word(const std::string& word) {
    return get_cached(reserved_word_cache_, word, [&] {
        const auto has_word = [&](const VerbPattern& pattern) {
            return std::any_of(pattern.elements.begin() + 1, pattern.elements.end(),
                               [&](const auto& element) { return element.accepts_word(word); });
        };
        return (word == "gold" && engine_actor_.has("gold")) ||
               std::ranges::any_of(patterns_, has_word);
    });
}

bool ParserScope::is_account_name(const std::string& word) {
    if (!account_names_ && tree_ != nullptr) {
        account_names_ = detail::collect_account_names(*tree_);
    }
    return account_names_ && account_names_->contains(word);
}

/// Whether the match is inexact, and a word of `name` has an exact meaning that takes precedence.
bool ParserScope::is_overridden(const NounMatch& noun_match, WordSpan name) {
    const auto& [referent, match] = noun_match;
    if (match.is_full_name) {
        return false;
    }
    const Vocabulary& vocabulary = referent->vocabulary;
    const auto is_reserved_prefix = [&](const Word& word) {
        return vocabulary.is_abbreviation(word.text) && is_reserved_word(word.text);
    };
    if (match.quality == MatchQuality::abbreviation &&
        (referent->is_hidden || std::ranges::any_of(name, is_reserved_prefix))) {
        return true;
    }
    const Node& node = referent->noun.node;
    if (referent->type != Referent::Type::object || !node.is<Actor>()) {
        return false;
    }
    if (name.size() == 1) {
        return (match.quality != MatchQuality::noun || detail::is_account_character(node)) &&
               is_account_name(name.front().text);
    }
    return match.quality == MatchQuality::abbreviation &&
           std::ranges::any_of(name, [&](const Word& word) {
               return vocabulary.is_abbreviation(word.text) && is_account_name(word.text);
           });
}

bool ParserScope::is_known_word(const std::string& word) {
    return get_cached(known_word_cache_, word, [&] {
        return std::ranges::any_of(get_referents(), [&](const Referent& referent) {
            return !referent.is_hidden && referent.vocabulary.contains_word(word);
        });
    });
}

void ParserScope::add_referents(const Node& object) {
    Vocabulary vocabulary = Vocabulary::from_object(object, typed_initials_);
    if (object.is<Exit>() && find_readable_property(object, "closed") &&
        !find_readable_property(object, "door")) {
        // Both sides are one door, so an unnamed side uses the name of its twin.
        if (const std::optional<Exit> twin = to_unrestricted({object}).node.to<Exit>().twin()) {
            vocabulary.add_door_name(*twin);
        }
    }
    for (const std::string& compartment : named_compartments(object)) {
        std::string name = compartment;
        std::ranges::replace(name, '.', ' ');
        referents_.push_back({{object, compartment},
                              Referent::Type::compartment,
                              Vocabulary::from_names(name, vocabulary)});
    }
    add_details(object, vocabulary);
    referents_.push_back({{object}, Referent::Type::object, std::move(vocabulary)});
}

void ParserScope::add_details(const Node& owner, const Vocabulary& owner_vocabulary) {
    const std::optional<Value> details = find_readable_property(owner, "details");
    if (!details || !details->is_list()) {
        return;
    }
    // Of details that match equally well, the last is selected, as in CircleMUD.
    for (const Value& detail : details->as_list() | std::views::reverse) {
        if (detail.is_list() && detail.as_list().size() == 2 && detail.as_list()[1].is_text()) {
            Noun noun{.node = owner, .detail = detail.as_list()[1].as_text()};
            referents_.push_back({std::move(noun), Referent::Type::scenery,
                                  Vocabulary::from_names(detail.as_list()[0], owner_vocabulary)});
        }
    }
}

void ParserScope::add_guessable_doors() {
    const std::optional<Node> room = engine_actor_.enclosing(Kind::room);
    if (!room) {
        return;
    }
    for (const Node exit : room->children({.kind = Kind::exit})) {
        if (is_guessable(exit) && std::ranges::find(get_objects(), exit) == get_objects().end()) {
            referents_.push_back(
                {{exit}, Referent::Type::object, Vocabulary::from_guessable_door(exit), true});
        }
    }
}

bool ParserScope::is_guessable(const Node& engine_node) const {
    return detail::is_guessable_door(engine_node, engine_actor_);
}

std::optional<Node> ParserScope::find_exit(WordSpan name) const {
    const std::string key = make_exit_key(name);
    // The actor's child lists omit open hidden exits, so each exit is tested for visibility.
    const std::optional<Node> parent = engine_actor_.parent();
    const std::optional<Node> room = engine_actor_.enclosing(Kind::room);
    for (const auto& location : {parent, room == parent ? std::nullopt : room}) {
        if (!location) {
            continue;
        }
        for (const Node& exit : location->children({.kind = Kind::exit})) {
            const std::optional<Noun> visible_exit = to_restricted({exit});
            if (visible_exit && make_exit_key(visible_exit->node.name()) == key) {
                return visible_exit->node;
            }
        }
    }
    return std::nullopt;
}

bool ParserScope::is_part_of_name(WordSpan words, std::size_t index) {
    std::size_t next_index = index + 1;
    if (next_index + 1 < words.size() && is_article(words[next_index].text)) {
        ++next_index;
    }
    // Fast path: a sequence of directions such as `n. e. e` does not need the referents.
    if (index == 0 || next_index == words.size() ||
        (index == 1 && parse_direction_words(words.first(1)))) {
        return false;
    }
    return has_word_sequence({words[index - 1].text, words[index].text, words[next_index].text});
}

bool ParserScope::has_word_sequence(std::initializer_list<std::string_view> words) {
    std::string key;
    for (const std::string_view word : words) {
        key.append(word).append(" ");
    }
    return get_cached(word_sequence_cache_, key, [&] {
        return std::ranges::any_of(get_referents(), [&](const Referent& referent) {
            return referent.vocabulary.has_word_sequence(words);
        });
    });
}

std::optional<Noun> ParserScope::to_restricted(const Noun& noun) const {
    if (!noun.node.exists()) {
        return std::nullopt;
    }
    Noun restricted{noun.node.as(engine_actor_), noun.compartment, noun.detail};
    return restricted.node.exists() ? std::optional(std::move(restricted)) : std::nullopt;
}

Noun ParserScope::to_unrestricted(const Noun& noun) const {
    return {engine_actor_.find(noun.node.uuid()).value(), noun.compartment, noun.detail};
}

std::string format_title(const Noun& noun) {
    const std::string title = name_of(noun.node, Article::definite);
    if (!noun.compartment.empty()) {
        return "the " + noun.compartment + " of " + title;
    }
    return noun.node.is<Exit>() ? insert_qualifier(title, noun.node.name()) : title;
}

std::string format_full_title(const Noun& noun) {
    std::string title = format_title(noun);
    for (const auto& adjective : collect_texts(find_readable_property(noun.node, "adjectives"))) {
        title = insert_qualifier(std::move(title), adjective);
    }
    return detail::is_account_character(noun.node) ? title + " (player)" : title;
}

}  // namespace worldtree::parsing
