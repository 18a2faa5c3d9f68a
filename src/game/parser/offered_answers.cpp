#include "game/parser/offered_answers.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "worldtree/markup.hpp"

namespace worldtree::parsing {
namespace {

/// The words of `label`, without the punctuation at either end.
std::vector<Word> split_label(std::string_view label) {
    std::vector<Word> words = split_words(label);
    while (!words.empty() && is_separator(words.back().text)) {
        words.pop_back();
    }
    words.erase(words.begin(), std::ranges::find_if_not(words, is_separator, &Word::text));
    return words;
}

bool starts_with_words(WordSpan words, WordSpan prefix) {
    return !prefix.empty() && prefix.size() <= words.size() &&
           std::ranges::equal(words.first(prefix.size()), prefix, {}, &Word::text, &Word::text);
}

}  // namespace

std::optional<OfferedAnswer> match_offered_answer(
    const Ambiguity& ambiguity, std::string_view text, WordSpan words,
    const std::function<bool(std::size_t)>& can_end_at) {
    // Word count, whether the articles match too, and the size of a byte-exact match.
    using Score = std::tuple<std::size_t, bool, std::size_t>;
    Score best_score{};
    std::vector<std::string> best_titles;
    const std::vector<std::string>& titles = ambiguity.choice.titles;
    for (std::size_t index = 0; index < ambiguity.labels.size(); ++index) {
        const std::string label = strip_markup(ambiguity.labels[index]);
        std::vector<Word> label_words = split_label(label);
        const bool has_articles = starts_with_words(words, label_words);
        if (!has_articles) {
            label_words = remove_articles(label_words);
        }
        if (!starts_with_words(words, label_words) || !can_end_at(label_words.size())) {
            continue;
        }
        const Score score{label_words.size(), has_articles,
                          text.starts_with(label) ? label.size() : 0};
        if (score > best_score) {
            best_score = score;
            best_titles.clear();
        }
        if (score == best_score) {
            best_titles.push_back(titles[index]);
        }
    }
    if (!best_titles.empty()) {
        return OfferedAnswer{{std::move(best_titles)}, std::get<0>(best_score)};
    }
    if (titles.size() > ambiguity.labels.size() && words.front().text == "another" &&
        can_end_at(1)) {
        return OfferedAnswer{{{titles.begin() + std::ssize(ambiguity.labels), titles.end()}}, 1};
    }
    return std::nullopt;
}

}  // namespace worldtree::parsing
