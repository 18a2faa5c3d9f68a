#pragma once

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>

#include "core/values/bit_mixing.hpp"

namespace worldtree::detail {

/// Inline hash for short keys. With `std::hash`, `resolve_modifiers` takes 35% longer.
struct TextHash {
    using is_transparent = void;
    using is_avalanching = void;

    std::size_t operator()(std::string_view text) const {
        if (text.size() < sizeof(std::uint32_t) || text.size() > 2 * sizeof(std::uint64_t)) {
            return std::hash<std::string_view>()(text);
        }
        return text.size() < sizeof(std::uint64_t) ? hash_end_words<std::uint32_t>(text)
                                                   : hash_end_words<std::uint64_t>(text);
    }

private:
    /// Hashes the first and the last `Word` of `text`, which together must cover all its bytes.
    template <class Word>
    static std::size_t hash_end_words(std::string_view text) {
        Word first_word = 0;
        Word last_word = 0;
        std::memcpy(&first_word, &text.front(), sizeof(Word));
        std::memcpy(&last_word, &text[text.size() - sizeof(Word)], sizeof(Word));
        return mix_bits(std::rotl((first_word + text.size()) * golden_gamma, 32) ^ last_word);
    }
};

/// A hash map with string keys and heterogeneous lookup by `std::string_view`.
template <class Mapped, class Text = std::string>
using TextMap = boost::unordered_flat_map<Text, Mapped, TextHash, std::equal_to<>>;

}  // namespace worldtree::detail
