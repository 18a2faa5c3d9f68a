#include "text/spelling_suggester.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "text/text_utils.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"

namespace worldtree::content {
namespace {

constexpr std::size_t comparison_budget = 2'000'000;

/// The minimum number of character insertions, deletions, substitutions and transpositions.
std::size_t compute_edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> second_previous_row(right.size() + 1);
    std::vector<std::size_t> previous_row(right.size() + 1);
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(previous_row.begin(), previous_row.end(), 0);
    for (std::size_t i = 1; i <= left.size(); ++i) {
        row[0] = i;
        for (std::size_t j = 1; j <= right.size(); ++j) {
            const std::size_t substitution_cost = left[i - 1] == right[j - 1] ? 0 : 1;
            row[j] = std::min(
                {previous_row[j] + 1, row[j - 1] + 1, previous_row[j - 1] + substitution_cost});
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
                row[j] = std::min(row[j], second_previous_row[j - 2] + 1);
            }
        }
        second_previous_row.swap(previous_row);
        previous_row.swap(row);
    }
    return previous_row.back();
}

}  // namespace

std::string SpellingSuggester::format_suggestion(std::string_view word,
                                                 const std::vector<std::string_view>& candidates,
                                                 std::string_view prefix) {
    if (comparison_count_ > comparison_budget || word.size() > limits::word_bytes) {
        return {};
    }
    comparison_count_ += candidates.size();
    const std::string lowercase_word = to_ascii_lowercase(word);
    std::string_view best_match;
    std::size_t min_distance = std::clamp<std::size_t>(word.size() / 3, 1, 3) + 1;
    for (const std::string_view candidate : candidates) {
        if (candidate.size() >= word.size() + min_distance ||
            word.size() >= candidate.size() + min_distance) {
            continue;
        }
        const std::size_t distance =
            compute_edit_distance(lowercase_word, to_ascii_lowercase(candidate));
        if (distance < min_distance) {
            min_distance = distance;
            best_match = candidate;
        }
    }
    if (best_match.empty()) {
        return {};
    }
    return fmt::format(" (did you mean {}?)", in_quotes(fmt::format("{}{}", prefix, best_match)));
}

}  // namespace worldtree::content
