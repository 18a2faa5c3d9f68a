#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "game/parser/grammar.hpp"
#include "game/parser/noun_resolver.hpp"

// Finds the pattern that best matches a command.
namespace worldtree::parsing {

/// An empty slot, and how to insert its answer into the input.
struct MissingSlot {
    PatternElement::Type type = PatternElement::Type::object;
    std::size_t offset = 0;  ///< In bytes.
    std::string prefix{};    ///< Literals to insert before the answer: "in", for `put coin`.
    std::string suffix{};    ///< Literals to insert after it: "up", for `pick`.
};

/// The result of parsing the first command of a `CommandInput`.
struct ParseResult {
    Command command{};  ///< With restricted handles.
    std::optional<ParseFailure> failure{};
    std::optional<MissingSlot> missing_slot{};
    std::size_t end = 0;  ///< In bytes.
    bool has_noun_phrases = false;
    int mismatch_count = 0;

    [[nodiscard]] bool is_question() const {
        return missing_slot || (failure && failure->ambiguity);
    }
    [[nodiscard]] bool is_error() const { return failure && !is_question(); }
};

class CommandMatcher {
public:
    CommandMatcher(std::span<const VerbPattern> patterns, const Parser::VerbFilter& verb_filter,
                   ParserScope& scope)
        : patterns_(patterns), verb_filter_(verb_filter), scope_(scope) {}

    /// `input` must contain at least one word.
    [[nodiscard]] ParseResult match_command(const CommandInput& input,
                                            const PronounBindings& pronouns) const;
    /// Whether `words` start with a verb, a direction or an exit name.
    [[nodiscard]] bool starts_command(WordSpan words) const;
    [[nodiscard]] bool is_verb(std::string_view word) const;
    /// The number of words before the first `then` or full stop.
    [[nodiscard]] std::size_t find_terminator(WordSpan words) const;

private:
    [[nodiscard]] bool is_allowed(const VerbPattern& pattern) const {
        return !verb_filter_ || verb_filter_(pattern.verb);
    }
    [[nodiscard]] std::optional<std::string> complete_verb(std::string_view prefix) const;
    [[nodiscard]] ParseResult match_word_range(const ResolutionContext& context, WordSpan words,
                                               std::size_t end) const;

    std::span<const VerbPattern> patterns_;
    const Parser::VerbFilter& verb_filter_;
    ParserScope& scope_;
};

}  // namespace worldtree::parsing
