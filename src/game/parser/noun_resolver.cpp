#include "game/parser/noun_resolver.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "game/messages/account_names.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/nodes.hpp"
#include "worldtree/world/property_paths.hpp"

namespace worldtree::parsing {
namespace {

constexpr std::size_t max_offers = 8;

struct NounCandidate {
    Noun noun;
    Referent::Type type = Referent::Type::object;
    VocabularyMatch match{};
    bool is_hidden = false;
};
using NounCandidates = std::vector<NounCandidate>;

MatchQuality get_quality(const NounCandidate& candidate) { return candidate.match.quality; }
bool is_scenery(const NounCandidate& entry) { return entry.type == Referent::Type::scenery; }
bool is_unabbreviated(const NounCandidate& candidate) {
    return candidate.match.quality != MatchQuality::abbreviation;
}

/// Retains the `candidates` for which `get_score` is highest.
void retain_best_scoring(NounCandidates& candidates, const auto& get_score) {
    if (candidates.size() < 2) {
        return;
    }
    NounCandidates best_candidates;
    std::optional<decltype(get_score(candidates.front()))> best_score;
    for (NounCandidate& candidate : candidates) {
        const auto score = get_score(candidate);
        if (!best_score || score > *best_score) {
            best_score = score;
            best_candidates.clear();
        }
        if (score == *best_score) {
            best_candidates.push_back(std::move(candidate));
        }
    }
    candidates = std::move(best_candidates);
}

NounCandidates find_candidates(WordSpan name, ParserScope& scope) {
    NounCandidates candidates;
    for (const auto& [referent, match] : scope.find_matches(name)) {
        candidates.push_back({referent->noun, referent->type, match, referent->is_hidden});
    }
    scope.get_budget().consume_steps(StepBudget::ranking, candidates.size());
    return candidates;
}

/// The first candidate for each distinct full title, and those titles.
std::pair<NounCandidates, NounChoice> deduplicate_by_title(const NounCandidates& candidates) {
    std::pair<NounCandidates, NounChoice> distinct;
    std::unordered_set<std::string> seen_titles;
    for (const NounCandidate& candidate : candidates) {
        std::string title = format_full_title(candidate.noun);
        if (seen_titles.insert(fold_text(strip_markup(title))).second) {
            distinct.first.push_back(candidate);
            distinct.second.titles.push_back(std::move(title));
        }
    }
    return distinct;
}

void retain_chosen(NounCandidates& candidates, const NounChoice& choice) {
    const std::unordered_set<std::string> titles(choice.titles.begin(), choice.titles.end());
    std::erase_if(candidates, [&](const NounCandidate& candidate) {
        return is_scenery(candidate) || !titles.contains(format_full_title(candidate.noun));
    });
}

/// The answers to offer: "the brass key", "the iron key". A full title replaces a title only where
/// two labels would otherwise have the same words.
std::vector<std::string> make_labels(const NounCandidates& distinct, const NounChoice& choice) {
    std::vector<std::string> labels;
    for (std::size_t index = 0; index < std::min(distinct.size(), max_offers); ++index) {
        labels.push_back(format_title(distinct[index].noun));
    }
    for (std::vector<std::string> previous; previous != labels;) {
        previous = labels;
        std::vector<std::string> keys;
        keys.reserve(labels.size());
        for (const std::string& label : labels) {
            keys.push_back(join_words(split_words(strip_markup(label))));
        }
        for (std::size_t index = 0; index < labels.size(); ++index) {
            if (std::ranges::count(keys, keys[index]) > 1) {
                labels[index] = choice.titles[index];
            }
        }
    }
    return labels;
}

/// "the brass key or the iron key", with "another" for the choices that have no label.
std::string format_choices(const Ambiguity& ambiguity) {
    std::vector<std::string> labels = ambiguity.labels;
    if (ambiguity.choice.titles.size() > labels.size()) {
        labels.emplace_back("another");
    }
    return language::join_with_conjunction(labels, "or");
}

NounSelection make_failed_selection(ParseFailure failure) {
    return {.failure = std::move(failure)};
}

/// Whether a visible referent matches `name[index]` together with the preceding words.
bool continues_name(WordSpan name, std::size_t index, ParserScope& scope) {
    if (index == 0) {
        return scope.is_known_word(name.front().text) && !is_preposition(name.front().text);
    }
    return std::ranges::any_of(scope.find_matches(name.first(index)), [&](const NounMatch& match) {
        const Vocabulary& vocabulary = match.referent->vocabulary;
        return !match.referent->is_hidden && vocabulary.contains_word(name[index].text) &&
               !vocabulary.is_abbreviation(name[index].text);
    });
}

/// The reply depends only on visible objects, so it discloses nothing about the others.
ParseFailure make_not_found_failure(const ResolutionContext& context, WordSpan name) {
    if (is_pronoun(name)) {
        const bool is_set = context.pronouns.contains(name[0].text);
        return make_quoting_failure(is_set ? "parser.pronoun_gone" : "parser.pronoun_unset", name);
    }
    ParserScope& scope = context.scope;
    for (std::size_t index = 0; index < name.size(); ++index) {
        const WordSpan word = name.subspan(index, 1);
        if (!language::is_function_word(word[0].text)) {
            const bool is_known = scope.is_known_word(word[0].text) &&
                                  (index > 0 || !scope.find_matches(word).empty());
            if (!is_known && !is_pronoun(word) && !is_self_reference(word)) {
                return make_quoting_failure("parser.not_here", word);
            }
        } else if (word[0].text != "of" && !continues_name(name, index, scope)) {
            return make_quoting_failure("parser.not_understood", word);
        }
    }
    return make_quoting_failure("parser.not_here", name);
}

/// Resolves the words of one slot to nouns.
class NounResolver {
public:
    NounResolver(const ResolutionContext& context, const PatternElement& slot,
                 const std::optional<Noun>& second)
        : context_(context), scope_(context.scope), slot_(slot), second_(second) {}

    NounSelection resolve_slot(WordSpan words) {
        const std::size_t except_index = find_except(words, scope_);
        NounSelection selection = resolve_list(words.first(except_index));
        if (!selection.failure && except_index < words.size()) {
            selection.failure = apply_exclusions(selection.nouns, words.subspan(except_index));
        }
        if (selection.failure) {
            return selection;
        }
        if (selection.nouns.empty()) {
            return make_failed_selection(make_empty_failure(words));
        }
        if (selection.nouns.size() > 1 && slot_.type != PatternElement::Type::objects) {
            return make_failed_selection({{"parser.only_one"}});
        }
        if (selection.mismatch_count > 0 && slot_.is_strict) {
            return make_failed_selection(make_quoting_failure("parser.not_understood", words));
        }
        return selection;
    }

private:
    /// An error in any entry takes precedence over an ambiguity.
    NounSelection resolve_list(WordSpan words) {
        NounSelection combined;
        std::unordered_set<std::string> seen_keys;
        for (const WordSpan entry : split_list(words, scope_)) {
            NounSelection entry_selection = resolve_entry(entry);
            if (entry_selection.failure && !entry_selection.failure->ambiguity) {
                return entry_selection;
            }
            combined.mismatch_count += entry_selection.mismatch_count;
            combined.inexact_count += entry_selection.inexact_count;
            if (!combined.failure) {
                combined.failure = std::move(entry_selection.failure);
            }
            for (Noun& noun : entry_selection.nouns) {
                const std::string key = std::to_string(noun.node.hash()) + ' ' + noun.compartment;
                if (seen_keys.insert(key + ' ' + noun.detail).second) {
                    combined.nouns.push_back(std::move(noun));
                }
            }
        }
        return combined;
    }

    NounSelection resolve_entry(WordSpan words) {
        NounPhrase phrase = parse_noun_phrase(words, scope_);
        if (phrase.name.empty() && !phrase.is_all) {
            return make_failed_selection(make_quoting_failure("parser.vague", words));
        }
        if (slot_.is_strict && phrase.is_all) {
            return make_failed_selection(make_quoting_failure("parser.not_understood", words));
        }
        NounCandidates candidates = collect_candidates(phrase);
        if (const auto answer = context_.input.answers.find(words.front().begin);
            answer != context_.input.answers.end()) {
            retain_chosen(candidates, answer->second);
            phrase.is_all = phrase.is_all || answer->second.selects_all;
        }
        if (candidates.empty()) {
            if (phrase.name.empty()) {
                return {};
            }
            return make_failed_selection(make_not_found_failure(context_, phrase.name));
        }
        retain_best_scoring(candidates, is_unabbreviated);
        if (slot_.type != PatternElement::Type::anything &&
            std::erase_if(candidates, is_scenery) > 0 && candidates.empty()) {
            return make_failed_selection({{"parser.scenery"}});
        }
        apply_preferences(candidates, phrase, words);
        const NounCandidate& best = candidates.front();
        // `take all boxes` does not mean all that is in the only box.
        const bool is_plural_container = slot_.is_strict && best.match.is_plural;
        const int mismatch_count = matches_slot(best.noun) && !is_plural_container ? 0 : 1;
        const int inexact_count = best.match.quality == MatchQuality::noun ? 0 : 1;

        NounSelection selection = select_candidates(std::move(candidates), phrase, words);
        selection.mismatch_count = mismatch_count;
        selection.inexact_count = inexact_count;
        return selection;
    }

    /// Applies the preferences in order of precedence. At least one candidate remains.
    void apply_preferences(NounCandidates& candidates, const NounPhrase& phrase,
                           WordSpan words) const {
        retain_best_scoring(candidates, get_quality);
        if (slot_.prefers_detail && phrase.name.size() == 1) {
            erase_detail_owners(candidates);
        }
        retain_best_scoring(candidates, [](const NounCandidate& entry) { return entry.type; });
        if (phrase.is_possessive) {
            retain_best_scoring(candidates, [&](const NounCandidate& candidate) {
                return candidate.noun.node.is_within(scope_.get_actor());
            });
        }
        if (is_article(words.front().text)) {  // "the sexton" is not the account Sexton.
            retain_best_scoring(candidates, [](const NounCandidate& candidate) {
                return !detail::is_account_character(candidate.noun.node);
            });
        }
        retain_best_scoring(candidates, [&](const NounCandidate& candidate) {
            return std::pair(matches_slot(candidate.noun), !candidate.is_hidden);
        });
    }

    /// Erases each object that matches only by a keyword that one of its details also has.
    static void erase_detail_owners(NounCandidates& candidates) {
        std::unordered_set<Node> owners;
        for (const NounCandidate& candidate : candidates) {
            if (!candidate.noun.detail.empty()) {
                owners.insert(candidate.noun.node);
            }
        }
        std::erase_if(candidates, [&](const NounCandidate& candidate) {
            return candidate.type == Referent::Type::object && !candidate.match.starts_in_name &&
                   !candidate.match.is_plural && owners.contains(candidate.noun.node);
        });
    }

    /// Whether `candidate` is valid for the slot, regardless of preferences.
    [[nodiscard]] bool is_eligible(const NounCandidate& candidate) const {
        if (candidate.is_hidden) {
            return is_one_of(slot_.kind, {"door", "open", "closed", "locked"});
        }
        if (slot_.type != PatternElement::Type::direction) {
            return true;
        }
        const bool is_exit =
            candidate.type == Referent::Type::object && candidate.noun.node.is<Exit>();
        const std::optional<Node> parent = is_exit ? candidate.noun.node.parent() : std::nullopt;
        return parent && scope_.get_actor().is_within(*parent);
    }

    /// All eligible candidates that match `phrase`.
    NounCandidates collect_candidates(const NounPhrase& phrase) {
        const std::vector<Word>& name = phrase.name;
        NounCandidates candidates;
        if (name.empty()) {
            scope_.get_budget().consume_steps(StepBudget::ranking, scope_.get_objects().size());
            for (const Node& object : scope_.get_objects()) {
                if (is_included_in_all(object)) {
                    candidates.push_back({{object}});
                }
            }
        } else if (is_self_reference(name)) {
            candidates.push_back({{scope_.get_actor()}});
        } else if (is_pronoun(name)) {
            candidates = resolve_pronoun(name[0].text);
        } else {
            candidates = find_candidates(name, scope_);
        }
        std::erase_if(candidates, [&](const NounCandidate& entry) { return !is_eligible(entry); });
        return candidates;
    }

    [[nodiscard]] NounCandidates resolve_pronoun(const std::string& pronoun) const {
        NounCandidates candidates;
        const auto binding = context_.pronouns.find(pronoun);
        if (binding == context_.pronouns.end()) {
            return candidates;
        }
        for (const Noun& noun : binding->second) {
            if (const std::optional<Noun> visible_noun = scope_.to_restricted(noun)) {
                const bool is_object = noun.detail.empty() && visible_noun->node.is<GameObject>();
                const auto type = is_object ? Referent::Type::object : Referent::Type::scenery;
                candidates.push_back({*visible_noun, type, {.is_plural = pronoun == "them"}});
            } else if (scope_.is_guessable(noun.node)) {
                candidates.push_back({.noun = noun, .is_hidden = true});
            }
        }
        scope_.get_budget().consume_steps(StepBudget::ranking, candidates.size());
        scope_.get_budget().consume_steps(StepBudget::lookup, binding->second.size());
        return candidates;
    }

    /// Selects from `candidates` by the position, count or quantifier of `phrase`.
    NounSelection select_candidates(NounCandidates candidates, const NounPhrase& phrase,
                                    WordSpan words) {
        if (phrase.position) {
            if (*phrase.position == 0 || *phrase.position > candidates.size()) {
                return make_failed_selection(make_too_few_failure(candidates.size(), words));
            }
            return {{candidates[*phrase.position - 1].noun}};
        }
        retain_best_scoring(candidates, [&](auto& entry) { return !is_second_noun(entry.noun); });
        const auto has_plural = [](const NounCandidate& entry) { return entry.match.is_plural; };
        const bool is_plural = slot_.type == PatternElement::Type::objects &&
                               std::ranges::any_of(candidates, has_plural);
        if (!phrase.count && !phrase.is_all && !is_plural) {
            return select_single_candidate(std::move(candidates), phrase, words);
        }
        const std::size_t count = phrase.count.value_or(candidates.size());
        if (count > candidates.size()) {
            return make_failed_selection(make_too_few_failure(candidates.size(), words));
        }
        NounSelection selection;
        for (const NounCandidate& candidate : std::span(candidates).first(count)) {
            selection.nouns.push_back(candidate.noun);
        }
        return selection;
    }

    NounSelection select_single_candidate(NounCandidates candidates, const NounPhrase& phrase,
                                          WordSpan words) {
        if (candidates.size() == 1) {
            return {{candidates.front().noun}};
        }
        retain_best_scoring(candidates, [&](const NounCandidate& candidate) {
            return std::tuple(candidate.noun.node != scope_.get_actor(), !candidate.match.is_plural,
                              candidate.noun.node.access() >= Access::reach,
                              candidate.match.is_full_name);
        });
        auto [distinct, choice] = deduplicate_by_title(candidates);
        if (distinct.size() == 1 || phrase.is_any || is_scenery(distinct.front())) {
            return {{distinct.front().noun}};
        }
        std::vector<std::string> labels = make_labels(distinct, choice);
        Ambiguity ambiguity{words.front().begin, std::move(choice), std::move(labels)};
        UnformattedMessage question{"parser.which", {{"choices", format_choices(ambiguity)}}};
        return make_failed_selection({std::move(question), std::move(ambiguity)});
    }

    /// `words` start with `except`. Every match is erased from `nouns`, so none is ambiguous.
    std::optional<ParseFailure> apply_exclusions(std::vector<Noun>& nouns, WordSpan words) {
        const std::size_t keyword_count = words.size() > 1 && words[1].text == "for" ? 2 : 1;
        if (words.size() == keyword_count) {
            return make_quoting_failure("parser.vague", words);
        }
        std::unordered_set<Node> included_nodes;
        for (const Noun& noun : nouns) {
            included_nodes.insert(noun.node);
        }
        for (const WordSpan entry : split_list(words.subspan(keyword_count), scope_)) {
            const NounPhrase phrase = parse_noun_phrase(entry, scope_);
            NounCandidates candidates = collect_candidates(phrase);
            if (candidates.empty()) {
                return make_not_found_failure(context_, phrase.name.empty() ? entry : phrase.name);
            }
            std::erase_if(candidates, [&](const NounCandidate& candidate) {
                return candidate.type != Referent::Type::object ||
                       !included_nodes.contains(candidate.noun.node);
            });
            retain_best_scoring(candidates, get_quality);
            for (std::size_t position = 1; position <= candidates.size(); ++position) {
                if (position == phrase.position.value_or(position) &&
                    position <= phrase.count.value_or(position)) {
                    included_nodes.erase(candidates[position - 1].noun.node);
                }
            }
        }
        std::erase_if(nouns, [&](const Noun& noun) { return !included_nodes.contains(noun.node); });
        return std::nullopt;
    }

    [[nodiscard]] bool is_second_noun(const Noun& noun) const {
        return second_ && second_->node == noun.node && second_->compartment == noun.compartment;
    }

    [[nodiscard]] bool matches_slot(const Noun& noun) const {
        if (is_contents_slot_) {
            return !second_ || (noun.node.parent() == second_->node &&
                                is_one_of(second_->compartment, {"", noun.node.compartment()}));
        }
        // Slot kinds apply to entire objects. A compartment or a detail is always named explicitly.
        return !noun.compartment.empty() || !noun.detail.empty() ||
               matches_slot_kind(noun.node, slot_.kind, scope_.get_actor());
    }

    /// `all` excludes the contents of containers, unless the second noun is that container.
    [[nodiscard]] bool is_included_in_all(const Node& object) const {
        const Node& actor = scope_.get_actor();
        if (object == actor || has_trait(object, "scenery") || is_second_noun({object}) ||
            (object.is<Exit>() && slot_.kind.empty()) || !matches_slot({object})) {
            return false;
        }
        if (is_contents_slot_ && second_) {
            return !has_trait(object, "fixed") && !object.is<Actor>() && !object.is<Exit>();
        }
        const std::optional<Node> parent = object.parent();
        return parent && object.access() >= Access::reach && !actor.is_within(object) &&
               (parent == actor || parent == actor.parent() || parent->is<Room>() ||
                (object.compartment() == "on" && !parent->is_within(actor) &&
                 !matches_slot_kind(*parent, "loose", actor)));
    }

    static ParseFailure make_too_few_failure(std::size_t available_count, WordSpan words) {
        const char* const key = available_count == 1 ? "parser.just_one" : "parser.too_few";
        ParseFailure failure = make_quoting_failure(key, words);
        failure.reply.arguments.emplace("count", std::to_string(available_count));
        return failure;
    }

    [[nodiscard]] ParseFailure make_empty_failure(WordSpan words) const {
        if (!is_contents_slot_ || !second_) {
            return make_quoting_failure("parser.nothing", words);
        }
        const std::string& compartment = second_->compartment;
        const auto path =
            make_compartment_path(compartment.empty() ? inside : compartment, "closed");
        const bool is_closed = find_readable_property(second_->node, path).value_or(false).is_on();
        const char* const key = is_closed ? "parser.closed" : "parser.empty";
        return {{key, {{"holder", format_title(*second_)}}}};
    }

    const ResolutionContext& context_;
    ParserScope& scope_;
    const PatternElement& slot_;
    const std::optional<Noun>& second_;
    bool is_contents_slot_ = slot_.kind == "within";
};

/// The titles in `offer` that match `phrase`, one entry of an answer.
std::vector<std::string> resolve_answer_titles(const NounChoice& offer, const NounPhrase& phrase,
                                               ParserScope& scope) {
    std::vector<std::string> titles = offer.titles;
    if (!phrase.name.empty()) {
        NounCandidates candidates = find_candidates(phrase.name, scope);
        retain_chosen(candidates, offer);
        retain_best_scoring(candidates, [&](const NounCandidate& candidate) {
            const bool is_carried =
                phrase.is_possessive && candidate.noun.node.is_within(scope.get_actor());
            return std::pair(is_unabbreviated(candidate),
                             candidate.match.is_full_name || is_carried);
        });
        titles = deduplicate_by_title(candidates).second.titles;
    }
    std::optional<std::size_t> position = phrase.position ? phrase.position : phrase.count;
    if (!position && phrase.is_any) {
        position = 1;
    }
    if (!position) {
        return titles;
    }
    return *position >= 1 && *position <= titles.size() ? std::vector{titles[*position - 1]}
                                                        : std::vector<std::string>();
}

}  // namespace

NounSelection resolve_nouns(const ResolutionContext& context, WordSpan words,
                            const PatternElement& slot, const std::optional<Noun>& second) {
    if (std::optional<ParseFailure> failure = find_unknown_name(context, words)) {
        return make_failed_selection(std::move(*failure));
    }
    return NounResolver(context, slot, second).resolve_slot(words);
}

std::optional<ParseFailure> find_unknown_name(const ResolutionContext& context, WordSpan words) {
    ParserScope& scope = context.scope;
    for (const WordSpan entry : split_list(words.first(find_except(words, scope)), scope)) {
        const std::vector<Word> name = parse_noun_phrase(entry, scope).name;
        if (!name.empty() && !is_pronoun(name) && !is_self_reference(name) &&
            scope.find_matches(name).empty()) {
            return make_not_found_failure(context, name);
        }
    }
    return std::nullopt;
}

std::optional<NounChoice> narrow_choice(const NounChoice& offer, WordSpan words,
                                        ParserScope& scope) {
    const std::vector<WordSpan> entries = split_list(words, scope);
    NounChoice choice{.selects_all = entries.size() > 1};
    for (const WordSpan entry : entries) {
        const NounPhrase phrase = parse_noun_phrase(entry, scope);
        const auto titles = resolve_answer_titles(offer, phrase, scope);
        if (titles.empty()) {
            return std::nullopt;
        }
        choice.titles.insert(choice.titles.end(), titles.begin(), titles.end());
        choice.selects_all = choice.selects_all || phrase.is_all;
    }
    return entries.empty() ? std::nullopt : std::optional(std::move(choice));
}

ParseFailure make_quoting_failure(std::string_view key, WordSpan words) {
    QuotedRange range{.is_one_word = words.size() == 1};
    if (!words.empty()) {
        range.begin = words.front().begin;
        range.size = words.back().end - range.begin;
    }
    return {.reply = {std::string(key)}, .quoted_range = range};
}

UnformattedMessage ParseFailure::make_reply(std::string_view typed_text) const {
    UnformattedMessage message = reply;
    if (quoted_range) {
        const std::string_view words = typed_text.substr(quoted_range->begin, quoted_range->size);
        message.arguments.emplace("words", as_plain_text(words));
    }
    return message;
}

}  // namespace worldtree::parsing
