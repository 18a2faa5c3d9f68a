#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "game/parser/words.hpp"
#include "worldtree/game/parser.hpp"

namespace worldtree::parsing {

/// One word or slot of a pattern.
struct PatternElement {
    enum class Type : std::uint8_t {
        literal,
        object,
        objects,
        anything,
        direction,
        text,
        word,
        number
    };

    Type type = Type::literal;
    std::vector<std::string> words{};  ///< A literal's alternatives, folded.
    bool is_optional = false;
    std::string kind{};      ///< The kind of object that a noun slot prefers.
    bool is_second = false;  ///< Whether the slot is the second noun.
    /// Only objects of `kind` match, because no literal delimits the slot: `give bob key`.
    bool is_strict = false;
    bool prefers_detail = false;  ///< `[anything:detail]`.

    [[nodiscard]] bool is_literal() const { return type == Type::literal; }
    [[nodiscard]] bool is_noun() const {
        return type == Type::object || type == Type::objects || type == Type::anything;
    }
    [[nodiscard]] bool accepts_word(std::string_view word) const {
        return std::ranges::find(words, word) != words.end();
    }
};

struct VerbPattern {
    std::string verb;
    std::vector<PatternElement> elements;
    std::vector<std::string> first_words{};  ///< The words that a matching command can start with.
    bool may_start_with_slot = false;
    std::uint64_t initial_mask = 0;  ///< Bitwise OR of `get_initial_bit` over `first_words`.

    /// Called on every pattern for every command. `initial_mask` rejects most without a search.
    [[nodiscard]] bool starts_with(std::string_view word) const {
        return (initial_mask & get_initial_bit(word)) != 0 &&
               std::ranges::find(first_words, word) != first_words.end();
    }
};

}  // namespace worldtree::parsing

struct worldtree::Grammar::Patterns {
    std::vector<parsing::VerbPattern> entries;
};
