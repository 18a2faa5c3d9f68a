#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "game/messages/guarded_read.hpp"
#include "game/parser/words.hpp"
#include "worldtree/node.hpp"

namespace worldtree::parsing {

using detail::find_readable_property;

/// How well a phrase matches a vocabulary, from worst to best.
enum class MatchQuality : std::uint8_t {
    abbreviation,  ///< "lant" for a lantern.
    adjective,     ///< "key" for a key ring.
    noun,          ///< "key" for a brass key.
};

struct VocabularyMatch {
    MatchQuality quality = MatchQuality::noun;
    bool is_plural = false;
    bool is_full_name = false;
    bool starts_in_name = false;  ///< The first word is from the name, not only from `keywords`.
};

/// The words that refer to one object.
class Vocabulary {
public:
    /// The name, plural, `keywords` and `adjectives` of `object`, and an exit's direction and door.
    /// The plural may be omitted if no word of it has its `get_initial_bit` in `typed_initials`.
    static Vocabulary from_object(const Node& object, std::uint64_t typed_initials = UINT64_MAX);
    /// For a detail or compartment: `names` is a text or a list of texts. The words of `owner` may
    /// qualify them, as in "desk drawer".
    static Vocabulary from_names(const Value& names, const Vocabulary& owner = {});

    /// For a guessable door: its `keywords` and `door`, which its direction may accompany. With
    /// neither, its direction.
    static Vocabulary from_guessable_door(const Node& exit);

    /// Adds the words of the `door` property of `exit`.
    void add_door_name(const Node& exit);

    /// Matches if every word of `phrase` is contained, in any order. `phrase` has no articles.
    [[nodiscard]] std::optional<VocabularyMatch> match_phrase(WordSpan phrase) const;
    [[nodiscard]] bool contains_word(std::string_view word) const;
    /// Whether `word` matches only as a prefix of a longer word.
    [[nodiscard]] bool is_abbreviation(std::string_view word) const;
    /// Whether `words` are consecutive in the name: "salt and pepper".
    [[nodiscard]] bool has_word_sequence(std::initializer_list<std::string_view> words) const;

private:
    enum class WordRole : std::uint8_t { connective, owner, adjective, noun, plural };
    struct VocabularyEntry {
        std::string word;
        WordRole role;
    };
    struct WordUsage {
        WordRole role;
        bool is_abbreviated = false;
    };

    void add_word(std::string_view word, WordRole role);
    void add_words(std::string_view text, WordRole role);
    void add_texts(const std::optional<Value>& texts, WordRole role);
    void add_name(WordSpan name);
    void add_exit(const Node& exit);
    [[nodiscard]] std::optional<WordUsage> find_usage(std::string_view word) const;

    std::vector<VocabularyEntry> entries_;
    std::vector<Word> name_;
};

/// The texts in `value`, which is a text or a list of texts.
[[nodiscard]] std::vector<std::string> collect_texts(const std::optional<Value>& value);

}  // namespace worldtree::parsing
