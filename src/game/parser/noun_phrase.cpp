#include "game/parser/noun_phrase.hpp"

namespace worldtree::parsing {
namespace {

/// Records `word` in `phrase` and returns true if it is a determiner or a number.
bool consume_determiner(NounPhrase& phrase, std::string_view word) {
    if (is_all_keyword(word)) {
        phrase.is_all = true;
    } else if (is_one_of(word, {"any", "either", "another"})) {
        phrase.is_any = true;
    } else if (is_one_of(word, {"my", "mine"})) {
        phrase.is_possessive = true;
    } else if (parse_ordinal(word) && !phrase.position) {
        phrase.position = parse_ordinal(word);
    } else if (parse_cardinal(word) && !phrase.count && !phrase.position) {
        phrase.count = parse_cardinal(word);
    } else {
        return is_one_of(word, {"of", "this", "that", "these", "those"});
    }
    return true;
}

}  // namespace

bool is_pronoun(WordSpan name) {
    return name.size() == 1 && is_one_of(name[0].text, {"it", "them", "him", "her"});
}

bool is_self_reference(WordSpan name) {
    return name.size() == 1 && is_one_of(name[0].text, {"me", "myself", "self", "yourself"});
}

NounPhrase parse_noun_phrase(WordSpan entry, ParserScope& scope) {
    NounPhrase phrase{.name = remove_articles(entry),
                      .is_any = is_one_of(entry.front().text, {"a", "an"})};
    std::vector<Word>& name = phrase.name;
    const auto matches_name = [&] {
        return !(name.size() == 1 && is_all_keyword(name[0].text)) &&
               !scope.find_matches(name).empty();
    };
    while (!name.empty() && !matches_name()) {
        if (name.size() > 1 && is_one_of(name.back().text, {"one", "ones"})) {
            phrase.is_all = phrase.is_all || name.back().text == "ones";
            name.pop_back();
        } else if (consume_determiner(phrase, name.front().text)) {
            name.erase(name.begin());
        } else {
            break;
        }
    }
    return phrase;
}

std::vector<WordSpan> split_list(WordSpan words, ParserScope& scope) {
    std::vector<WordSpan> entries;
    std::size_t begin = 0;
    for (std::size_t index = 0; index <= words.size(); ++index) {
        if (index == words.size() ||
            (is_conjunction(words[index].text) && !scope.is_part_of_name(words, index))) {
            if (index > begin) {
                entries.push_back(words.subspan(begin, index - begin));
            }
            begin = index + 1;
        }
    }
    return entries;
}

std::size_t find_except(WordSpan words, ParserScope& scope) {
    for (std::size_t index = 1; index < words.size(); ++index) {
        if (is_except_keyword(words[index].text) && !scope.is_part_of_name(words, index)) {
            return index;
        }
    }
    return words.size();
}

}  // namespace worldtree::parsing
