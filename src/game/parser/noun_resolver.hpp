#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "game/parser/grammar.hpp"
#include "game/parser/noun_phrase.hpp"
#include "game/parser/parser_scope.hpp"
#include "game/parser/words.hpp"

// Resolves the words of a slot to objects.
namespace worldtree::parsing {

/// The candidates for a phrase. They are identified by full title, which stays valid if the world
/// changes between a question and its answer.
struct NounChoice {
    std::vector<std::string> titles{};
    bool selects_all = false;  ///< If false, exactly one of `titles` is to be selected.
};

/// The typed text, and the answers to its disambiguation questions so far.
struct CommandInput {
    std::string text{};
    std::map<std::size_t, NounChoice> answers{};  ///< Keyed by the phrase's offset in `text`.
};

/// A disambiguation request: "Which do you mean?"
struct Ambiguity {
    std::size_t phrase_begin = 0;
    NounChoice choice{};
    /// The answers that the question offers, for the first entries of `choice.titles`.
    std::vector<std::string> labels{};
};

/// A byte range of the typed text.
struct QuotedRange {
    std::size_t begin = 0;
    std::size_t size = 0;
    bool is_one_word = false;  ///< If true, `oops` can replace it.
};

/// Why parsing produced no command. Most are discarded, so quoted text is stored as a range.
struct ParseFailure {
    UnformattedMessage reply{};
    std::optional<Ambiguity> ambiguity{};
    std::optional<QuotedRange> quoted_range{};

    /// `reply`, with `quoted_range` of `typed_text` as the argument `[words]`.
    [[nodiscard]] UnformattedMessage make_reply(std::string_view typed_text) const;
};

/// The antecedents of `it`, `them`, `him` and `her`, as engine handles.
using PronounBindings = std::map<std::string, std::vector<Noun>, std::less<>>;

struct ResolutionContext {
    ParserScope& scope;
    const PronounBindings& pronouns;
    const CommandInput& input;
};

struct NounSelection {
    std::vector<Noun> nouns{};
    std::optional<ParseFailure> failure{};
    int mismatch_count = 0;  ///< Phrases that match no object of the slot's kind.
    int inexact_count = 0;   ///< Phrases that match only by an adjective or an abbreviation.
};

/// `second` is the second noun, if it is already resolved and `slot` is the first noun.
[[nodiscard]] NounSelection resolve_nouns(const ResolutionContext& context, WordSpan words,
                                          const PatternElement& slot,
                                          const std::optional<Noun>& second);

/// The failure for the first name in `words` that has no match. Much faster than `resolve_nouns`.
[[nodiscard]] std::optional<ParseFailure> find_unknown_name(const ResolutionContext& context,
                                                            WordSpan words);

/// The subset of `offer` that `words` select, or `nullopt` if they are not an answer.
[[nodiscard]] std::optional<NounChoice> narrow_choice(const NounChoice& offer, WordSpan words,
                                                      ParserScope& scope);

/// A failure with the message `key`, which quotes `words`.
[[nodiscard]] ParseFailure make_quoting_failure(std::string_view key, WordSpan words);

/// The message `key`, with the argument `[limit]`.
[[nodiscard]] inline UnformattedMessage make_limit_reply(const char* key, std::size_t limit) {
    return {key, {{"limit", std::to_string(limit)}}};
}

}  // namespace worldtree::parsing
