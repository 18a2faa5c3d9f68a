#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "game/parser/noun_resolver.hpp"
#include "game/parser/words.hpp"

namespace worldtree::parsing {

struct OfferedAnswer {
    NounChoice choice;
    std::size_t word_count;  ///< The number of words that the answer consumes.
};

/// The answer that `words`, split from `text`, start with, if it is one that the question offered:
/// a label, with or without its articles, or "another". This takes precedence over matching by
/// vocabulary, which cannot separate "the sexton" from "Sexton". `can_end_at(count)` returns
/// whether the answer may end after `count` words.
[[nodiscard]] std::optional<OfferedAnswer> match_offered_answer(
    const Ambiguity& ambiguity, std::string_view text, WordSpan words,
    const std::function<bool(std::size_t)>& can_end_at);

}  // namespace worldtree::parsing
