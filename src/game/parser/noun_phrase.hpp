#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "game/parser/parser_scope.hpp"
#include "game/parser/words.hpp"

// The grammar of a noun list: "all the coins and the second key but the bent one".
namespace worldtree::parsing {

/// One parsed entry of a noun list: "two of my gold coins".
struct NounPhrase {
    std::vector<Word> name{};
    std::optional<std::size_t> count{};
    std::optional<std::size_t> position{};
    bool is_all = false;
    bool is_any = false;
    bool is_possessive = false;
};

/// A determiner is parsed as part of the name if an object in `scope` matches: "second key".
[[nodiscard]] NounPhrase parse_noun_phrase(WordSpan entry, ParserScope& scope);
[[nodiscard]] std::vector<WordSpan> split_list(WordSpan words, ParserScope& scope);
/// The index of `except` or `but` in `words`, or else `words.size()`.
[[nodiscard]] std::size_t find_except(WordSpan words, ParserScope& scope);

[[nodiscard]] bool is_pronoun(WordSpan name);
[[nodiscard]] bool is_self_reference(WordSpan name);

}  // namespace worldtree::parsing
