// Finds where an unquoted NODE of several words ends, as in `describe seed tin A dented tin.`

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "server/commands/builder_command_context.hpp"
#include "worldtree/game/typed_text.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/property_paths.hpp"

namespace worldtree::net {
namespace {

/// A longer name needs quotes.
constexpr std::size_t max_unquoted_name_words = 12;

/// A prefix of the input that names a node.
struct NameCandidate {
    std::string_view name;
    std::string_view remainder;
    std::optional<Node> node;  ///< Empty if `name` matches several nodes.
};

bool is_article_word(std::string_view word) {
    return boost::iequals(word, "a") || boost::iequals(word, "an") || boost::iequals(word, "the");
}

/// The folded words of `text`, without articles and without a leading ordinal such as `2.`.
std::vector<std::string> split_name_words(std::string_view text) {
    const std::size_t digit_count = text.find_first_not_of("0123456789");
    if (digit_count != 0 && digit_count != std::string_view::npos && text[digit_count] == '.') {
        text.remove_prefix(digit_count + 1);
    }
    std::vector<std::string> words;
    while (!text.empty()) {
        if (const std::string_view word = consume_word(text); !is_article_word(word)) {
            words.push_back(fold_text(word));
        }
    }
    return words;
}

/// Whether `input` is a subsequence of the words of `name` that includes the last one.
bool matches_name_ending(std::string_view input, std::string_view name) {
    const std::vector<std::string> input_words = split_name_words(input);
    const std::vector<std::string> name_words = split_name_words(name);
    if (input_words.empty() || name_words.empty() || input_words.back() != name_words.back()) {
        return false;
    }
    std::size_t match_count = 0;
    for (const std::string_view word : name_words) {
        if (match_count < input_words.size() && word == input_words[match_count]) {
            ++match_count;
        }
    }
    return match_count == input_words.size();
}

bool is_complete_name(const NameCandidate& candidate) {
    if (!candidate.node) {
        return false;
    }
    const std::optional<Value> door = candidate.node->get("door");
    return matches_name_ending(candidate.name, strip_markup(candidate.node->name())) ||
           (door && door->is_text() &&
            matches_name_ending(candidate.name, strip_markup(door->as_text())));
}

/// Whether the remainder starts with a path that the engine defines or that the node has.
bool is_followed_by_path(const NameCandidate& candidate, ArgumentSuffix suffix) {
    std::string_view value = candidate.remainder;
    const std::string_view path = consume_word(value);
    if (suffix == ArgumentSuffix::any || !candidate.node || path.empty() ||
        value.empty() != (suffix == ArgumentSuffix::path)) {
        return false;
    }
    return get_property_type(*candidate.node, path) != PropertyType::any ||
           candidate.node->has(path);
}

/// `candidates` is sorted by length, and not empty. Throws if the choice is ambiguous.
const NameCandidate& choose_candidate(std::span<const NameCandidate> candidates,
                                      ArgumentSuffix suffix) {
    const auto longest_first = candidates | std::views::reverse;
    const auto path_match = std::ranges::find_if(
        longest_first,
        [&](const NameCandidate& candidate) { return is_followed_by_path(candidate, suffix); });
    if (path_match != longest_first.end()) {
        return *path_match;
    }
    const NameCandidate& longest = candidates.back();
    if (candidates.size() == 1 || longest.remainder.empty() || !longest.node) {
        return longest;
    }
    // A capital starts the text that follows, even with a word of the name: `describe tin Tin ...`.
    const auto complete_match = std::ranges::find_if(longest_first, is_complete_name);
    if (complete_match != longest_first.end() &&
        (&*complete_match == &longest ||
         std::isupper(static_cast<unsigned char>(complete_match->remainder.front())) != 0)) {
        return *complete_match;
    }
    throw_command_error("NODE could be {} or {}. Put it in double quotes",
                        in_quotes(candidates.front().name), in_quotes(longest.name));
}

}  // namespace

Node BuilderCommandContext::read_node(ArgumentSuffix suffix) {
    const std::string_view input = remaining_input_;
    const std::string_view first_word = read_word();
    if (get_double_quote_size(input) > 0 || input.starts_with('@') ||
        boost::iequals(first_word, "here") || boost::iequals(first_word, "me") ||
        find_by_reference(first_word)) {
        return resolve_node(first_word);
    }

    std::vector<NameCandidate> candidates;
    std::string_view remainder = input;
    for (std::size_t word_count = 0; word_count < max_unquoted_name_words && !remainder.empty() &&
                                     get_double_quote_size(remainder) == 0;
         ++word_count) {
        const std::string_view last_word = consume_word(remainder);
        if (word_count > 0 && is_article_word(last_word)) {
            if (!candidates.empty() && is_complete_name(candidates.back())) {
                break;
            }
            continue;
        }
        const std::string_view name = input.substr(
            0, static_cast<std::size_t>(last_word.data() - input.data()) + last_word.size());
        try {
            if (const std::optional<Node> node = find_node(name, AmbiguityPolicy::select_first)) {
                candidates.push_back({name, remainder, node});
            }
        } catch (const AmbiguousNameError&) {
            candidates.push_back({name, remainder, std::nullopt});
        } catch (const Error&) {
            continue;  // The prefix names a compartment, which is not a node.
        }
    }
    if (candidates.empty()) {
        return resolve_node(first_word);
    }
    const NameCandidate& selected = choose_candidate(candidates, suffix);
    remaining_input_ = selected.remainder;
    return resolve_node(selected.name);
}

}  // namespace worldtree::net
