#include "game/parser/vocabulary.hpp"

#include <algorithm>

#include "game/messages/account_names.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/game/wording.hpp"
#include "worldtree/markup.hpp"

namespace worldtree::parsing {
namespace {

/// With a lower minimum, "key" would match "keyboard".
constexpr std::size_t min_abbreviation_length = 4;
constexpr std::size_t initial_entry_capacity = 8;

std::vector<Word> split_name(std::string_view name) {
    const bool has_markup = name.find('{') != std::string_view::npos;
    std::vector<Word> words = split_words(has_markup ? strip_markup(name) : name);
    return std::ranges::any_of(words, is_article, &Word::text) ? remove_articles(words)
                                                               : std::move(words);
}

bool is_connective(std::string_view word) {
    return is_preposition(word) || is_separator(word) || is_except_keyword(word);
}

bool is_compound_separator(char byte) {
    return byte == '-' || byte == '_' || byte == '/' || byte == '\'';
}

bool is_regular_plural(std::string_view word, std::string_view singular) {
    return word.starts_with(singular) && is_one_of(word.substr(singular.size()), {"s", "es"});
}

/// Inflection is slow, and does not change the initials of a `name` of ASCII letters and spaces.
bool may_match_plural(const Node& object, std::string_view name, std::uint64_t typed_initials) {
    bool is_word_start = true;
    for (const char byte : name) {
        const auto lowercase = static_cast<char>(byte | ('a' - 'A'));
        const bool is_typed =
            is_word_start && (get_initial_bit({&lowercase, 1}) & typed_initials) != 0;
        is_word_start = byte == ' ';
        if (is_typed || !(is_word_start || is_ascii_lowercase(lowercase))) {
            return true;
        }
    }
    return is_word_start || object.kind() == Kind::exit ||
           find_readable_property(object, "plural_name");
}

}  // namespace

std::vector<std::string> collect_texts(const std::optional<Value>& value) {
    std::vector<std::string> texts;
    if (value) {
        for (const Value& item : value->is_list() ? value->as_list() : std::span(&*value, 1)) {
            if (item.is_text() || item.is_integer()) {
                texts.push_back(item.is_text() ? item.as_text() : to_string(item));
            }
        }
    }
    return texts;
}

Vocabulary Vocabulary::from_object(const Node& object, std::uint64_t typed_initials) {
    Vocabulary vocabulary;
    vocabulary.entries_.reserve(initial_entry_capacity);
    const std::string name = object.name();
    vocabulary.name_ = split_name(name);
    vocabulary.add_name(vocabulary.name_);
    vocabulary.add_texts(find_readable_property(object, "adjectives"), WordRole::adjective);
    if (object.kind() == Kind::exit) {
        vocabulary.add_exit(object);
    }
    vocabulary.add_texts(find_readable_property(object, "keywords"), WordRole::noun);
    if (detail::is_account_character(object)) {
        vocabulary.add_word("player", WordRole::adjective);
    }
    if (may_match_plural(object, name, typed_initials)) {
        vocabulary.add_words(plural_of(object), WordRole::plural);
    }
    return vocabulary;
}

Vocabulary Vocabulary::from_names(const Value& names, const Vocabulary& owner) {
    Vocabulary vocabulary;
    vocabulary.entries_.reserve(initial_entry_capacity + owner.entries_.size());
    vocabulary.add_texts(names, WordRole::noun);
    for (const std::string_view connective : {"of", "in", "on"}) {
        vocabulary.add_word(connective, WordRole::connective);
    }
    for (const VocabularyEntry& entry : owner.entries_) {
        vocabulary.add_word(entry.word, WordRole::owner);
    }
    return vocabulary;
}

Vocabulary Vocabulary::from_guessable_door(const Node& exit) {
    Value::List names;
    for (const char* path : {"keywords", "door"}) {
        for (const std::string& name : collect_texts(exit.get(path))) {
            names.emplace_back(name);
        }
    }
    if (names.empty()) {
        names.emplace_back(exit.name());
    }
    return from_names(names, from_object(exit));
}

void Vocabulary::add_door_name(const Node& exit) {
    for (const std::string& door : collect_texts(find_readable_property(exit, "door"))) {
        add_name(split_name(door));
    }
}

/// A duplicate `word` retains its first role. Also adds the parts of "two-handed" and "king's".
void Vocabulary::add_word(std::string_view word, WordRole role) {
    const auto add_entry = [&](std::string_view text, WordRole text_role) {
        if (!text.empty() &&
            std::ranges::find(entries_, text, &VocabularyEntry::word) == entries_.end()) {
            entries_.push_back({std::string(text), text_role});
        }
    };
    add_entry(word, role);
    if (word.size() > 1 && word.starts_with('.')) {  // ".38"
        add_entry(word.substr(1), role);
    }
    if (std::ranges::none_of(word, is_compound_separator)) {
        return;
    }
    const WordRole modifier_role = std::min(role, WordRole::adjective);
    if (word.ends_with("'s")) {
        word.remove_suffix(2);
        add_entry(std::string(word) + 's', modifier_role);
        add_entry(word, modifier_role);
        return;
    }
    for (const auto* end = std::ranges::find_if(word, is_compound_separator); end != word.end();
         end = std::ranges::find_if(word, is_compound_separator)) {
        add_entry({word.begin(), end}, modifier_role);
        word = {end + 1, word.end()};
    }
    add_entry(word, role);
}

void Vocabulary::add_words(std::string_view text, WordRole role) {
    const std::vector<Word> words = split_name(text);
    for (const Word& word : words) {
        add_word(word.text,
                 words.size() > 1 && is_connective(word.text) ? WordRole::connective : role);
    }
}

void Vocabulary::add_texts(const std::optional<Value>& texts, WordRole role) {
    for (const std::string& text : collect_texts(texts)) {
        add_words(text, role);
    }
}

/// The nouns are those in "brass KEY to the cellar", "LOAF of BREAD" and "SALT and PEPPER". The
/// head before a postmodifier is one too: "SWORD +1".
void Vocabulary::add_name(WordSpan name) {
    bool is_in_modifier = false;
    for (std::size_t index = 0; index < name.size(); ++index) {
        const std::string& word = name[index].text;
        const bool is_last = index + 1 == name.size();
        if (index > 0 && is_connective(word)) {
            is_in_modifier = is_in_modifier || (is_preposition(word) && word != "of");
            add_word(word, WordRole::connective);
        } else {
            const std::string_view word_after_next =
                index + 2 < name.size() ? name[index + 2].text : std::string_view();
            const bool is_head =
                is_last || is_connective(name[index + 1].text) ||
                language::is_postmodifier(word, name[index + 1].text, word_after_next);
            add_word(word, is_head && !is_in_modifier ? WordRole::noun : WordRole::adjective);
        }
    }
}

void Vocabulary::add_exit(const Node& exit) {
    if (const auto direction = parse_direction(parse_direction_words(name_).value_or(""))) {
        add_word(to_string(*direction), WordRole::noun);
        add_word(abbreviation(*direction), WordRole::noun);
    }
    add_door_name(exit);
    if (find_readable_property(exit, "closed")) {
        add_word("door", WordRole::noun);
    } else {
        add_word("way", WordRole::adjective);  // Its title is "the way north".
    }
    add_word("exit", WordRole::noun);
    add_word("to", WordRole::connective);
}

std::optional<Vocabulary::WordUsage> Vocabulary::find_usage(std::string_view word) const {
    std::optional<WordUsage> usage;
    for (const VocabularyEntry& entry : entries_) {
        if (entry.word == word) {
            return WordUsage{entry.role};
        }
        if (entry.role == WordRole::noun && entry.word.size() > 2 &&
            is_regular_plural(word, entry.word)) {
            usage = WordUsage{WordRole::plural};
        } else if (!usage && word.size() >= min_abbreviation_length &&
                   entry.word.starts_with(word)) {
            usage = WordUsage{.role = std::min(entry.role, WordRole::noun), .is_abbreviated = true};
        }
    }
    return usage;
}

bool Vocabulary::contains_word(std::string_view word) const { return find_usage(word).has_value(); }

bool Vocabulary::is_abbreviation(std::string_view word) const {
    const std::optional<WordUsage> usage = find_usage(word);
    return usage && usage->is_abbreviated;
}

std::optional<VocabularyMatch> Vocabulary::match_phrase(WordSpan phrase) const {
    WordRole best_role = WordRole::connective;
    bool is_abbreviated = false;
    for (const Word& word : phrase) {
        const std::optional<WordUsage> usage = find_usage(word.text);
        const bool is_first_or_last = &word == &phrase.front() || &word == &phrase.back();
        if (!usage || (usage->role == WordRole::connective && is_first_or_last)) {
            return std::nullopt;
        }
        best_role = std::max(best_role, usage->role);
        is_abbreviated = is_abbreviated || usage->is_abbreviated;
    }
    if (best_role < WordRole::adjective) {
        return std::nullopt;
    }
    const MatchQuality quality =
        best_role == WordRole::adjective ? MatchQuality::adjective : MatchQuality::noun;
    return VocabularyMatch{
        .quality = is_abbreviated ? MatchQuality::abbreviation : quality,
        .is_plural = best_role == WordRole::plural,
        .is_full_name = std::ranges::equal(phrase, name_, {}, &Word::text, &Word::text),
        .starts_in_name = has_word_sequence({phrase.front().text})};
}

bool Vocabulary::has_word_sequence(std::initializer_list<std::string_view> words) const {
    return !std::ranges::search(name_, words, {}, &Word::text).empty();
}

}  // namespace worldtree::parsing
