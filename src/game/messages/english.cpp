#include "game/messages/english.hpp"

#include <algorithm>

#include "game/messages/characters.hpp"

namespace worldtree::language {
namespace {

using AffixList = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view word, AffixList prefixes) {
    return std::ranges::any_of(prefixes, [&](auto prefix) {
        return word.starts_with(prefix[0]) && word.starts_with(prefix);
    });
}

bool ends_with_any(std::string_view word, AffixList suffixes) {
    return std::ranges::any_of(suffixes, [&](auto suffix) {
        return word.ends_with(suffix.back()) && word.ends_with(suffix);
    });
}

bool is_vowel(char character) {
    return std::string_view("aeiou").find(character) != std::string::npos;
}

bool starts_with_vowel_sound(std::string_view word) {
    if (starts_with_any(word, {"heir", "honest", "honor", "honour", "hour", "unid", "unim", "unin",
                               "oner", "8"})) {
        return true;
    }
    if (starts_with_any(word, {"eu", "ewe", "once", "one", "ubi", "uk", "unan", "uni", "ura", "uri",
                               "usa", "use", "usu", "ute", "uti", "uto"})) {
        return false;
    }
    return is_one_of(word.substr(0, word.find_first_not_of("0123456789")), {"11", "18"}) ||
           (!word.empty() && is_vowel(word.front()));
}

/// A plural inflection: remove `removed_byte_count` bytes from the end, then append `suffix`.
struct Inflection {
    std::size_t removed_byte_count;
    std::string_view suffix;
};

/// Whether the plural of `word` is `word`: "trout", or "gloves", which is plural already.
bool is_invariant(std::string_view word) {
    if (word.size() > 2 && word.ends_with('s')) {
        return !ends_with_any(word, {"ss", "us", "is", "as", "os", "lens"});
    }
    return ends_with_any(word, {"sheep", "deer", "fish", "moose", "folk", "craft", "trout",
                                "salmon", "swine", "offspring"}) ||
           is_one_of(word,
                     {"cod",    "carp",   "tuna",  "haddock", "halibut", "mackerel", "plaice",
                      "shrimp", "squid",  "bison", "elk",     "grouse",  "cattle",   "samurai",
                      "vermin", "undead", "dice",  "people",  "teeth",   "feet"});
}

Inflection get_plural_inflection(std::string_view word) {
    struct IrregularEnding {
        std::string_view ending;
        std::size_t removed_byte_count;
        std::string_view suffix;
    };
    static constexpr auto endings = std::to_array<IrregularEnding>({{"child", 0, "ren"},
                                                                    {"foot", 3, "eet"},
                                                                    {"tooth", 4, "eeth"},
                                                                    {"goose", 4, "eese"},
                                                                    {"mouse", 4, "ice"},
                                                                    {"person", 4, "ople"},
                                                                    {"knife", 2, "ves"},
                                                                    {"wife", 2, "ves"},
                                                                    {"staff", 2, "ves"},
                                                                    {"fungus", 2, "i"},
                                                                    {"cactus", 2, "i"},
                                                                    {"larva", 0, "e"},
                                                                    {"quiz", 0, "zes"},
                                                                    {"sis", 2, "es"}});
    for (const auto& [ending, removed_byte_count, suffix] : endings) {
        if (ends_with_any(word, {ending}) && word != "mongoose") {
            return {removed_byte_count, suffix};
        }
    }
    if (word == "ox" || word == "die") {
        return word == "ox" ? Inflection{0, "en"} : Inflection{1, "ce"};
    }
    if (is_one_of(word, {"louse", "woodlouse"})) {
        return {4, "ice"};
    }
    if (is_invariant(word)) {
        return {0, ""};
    }
    if (word.ends_with("man") &&
        !ends_with_any(word, {"human", "shaman", "talisman", "ottoman", "caiman", "roman"})) {
        return {2, "en"};
    }
    if (ends_with_any(word, {"alf", "elf", "olf", "arf", "loaf", "eaf", "thief", "hoof"})) {
        return {1, "ves"};
    }
    if (ends_with_any(word,
                      {"s", "x", "z", "sh", "ch", "hero", "ato", "echo", "edo", "cano", "quito"}) &&
        !ends_with_any(word,
                       {"monarch", "iarch", "stomach", "loch", "epoch", "eunuch", "tuxedo"})) {
        return {0, "es"};
    }
    if (word.size() > 1 && word.ends_with('y') && !is_vowel(word[word.size() - 2])) {
        return {1, "ies"};
    }
    return {0, "s"};
}

/// "+1", "#3", "7" or "iii".
bool is_numeric_suffix(std::string_view word) {
    const std::size_t digit_offset = word.find_first_not_of("+-#.");
    if (digit_offset != std::string_view::npos && word[digit_offset] >= '0' &&
        word[digit_offset] <= '9') {
        return word.find_first_not_of("0123456789+-./%", digit_offset) == std::string_view::npos;
    }
    return word.size() > 1 && word.find_first_not_of("ivx") == std::string_view::npos;
}

/// Whether `word` is an adjective or participle that can take a complement: "full", "made".
bool is_postpositive(std::string_view word) {
    if (word.ends_with("ed")) {
        return word.size() > 4 && !ends_with_any(word, {"eed", "shed", "sled", "rbed", "tbed"}) &&
               !is_one_of(word, {"shred", "hundred", "biped", "moped", "daybed"});
    }
    return is_one_of(word, {"full",    "made",     "bound",    "woven",    "hewn",    "cut",
                            "worn",    "torn",     "written",  "stuck",    "hung",    "laden",
                            "wrought", "asleep",   "lying",    "standing", "sitting", "floating",
                            "leaning", "dripping", "brimming", "glowing",  "holding", "wearing",
                            "bearing", "carrying", "riding",   "leading",  "tied",    "dyed"});
}

/// Whether `word` cannot be a head noun, so that "old marked card" is not an "old" that is marked.
bool is_common_adjective(std::string_view word) {
    return is_one_of(word,
                     {"old",   "new",   "ancient", "small", "little", "tiny",   "large", "big",
                      "huge",  "long",  "short",   "heavy", "dirty",  "dusty",  "rusty", "wooden",
                      "black", "white", "red",     "green", "blue",   "yellow", "brown"});
}

/// The words of `phrase` before any parenthetical, without colour markup.
std::vector<std::string_view> split_before_parenthetical(std::string_view phrase) {
    std::vector<std::string_view> words;
    while (!phrase.empty()) {
        phrase.remove_prefix(get_leading_markup_size(phrase));
        const char32_t initial = phrase.empty() ? U' ' : decode_first_character(phrase).code_point;
        const bool is_parenthetical =
            is_any_of(initial, U",([:—") || is_double_quote(initial) || phrase.starts_with("- ");
        if (is_parenthetical && !words.empty()) {
            break;
        }
        const std::string_view word = phrase.substr(0, phrase.find_first_of(" ,([:{"));
        if (!word.empty()) {
            words.push_back(word);
        }
        phrase.remove_prefix(std::min(std::max<std::size_t>(word.size(), 1), phrase.size()));
    }
    return words;
}

/// The head noun of `phrase`: the last word before a preposition, postmodifier or parenthetical.
/// In a compound such as "man-at-arms" it is the first part.
std::string_view find_head_noun(std::string_view phrase) {
    const std::vector<std::string_view> words = split_before_parenthetical(phrase);
    std::string_view head = words.empty() ? phrase.substr(0, 0) : words.front();
    for (std::size_t index = 1; index < words.size(); ++index) {
        const std::string word = fold_text(words[index]);
        const std::string next_word = index + 1 < words.size() ? fold_text(words[index + 1]) : "";
        if (is_preposition(word) || is_postmodifier(fold_text(head), word, next_word)) {
            break;
        }
        head = words[index];
    }
    if (head.find('-') != std::string_view::npos && head.find("-the-") == std::string_view::npos) {
        head = head.substr(0, std::min({head.find("-at-"), head.find("-in-"), head.find("-of-")}));
    }
    return head;
}

}  // namespace

bool is_article(std::string_view word) { return is_one_of(word, {"the", "a", "an", "some"}); }

bool is_preposition(std::string_view word) {
    return is_one_of(word, {"of",     "to",      "in",      "into",    "on",      "onto",
                            "with",   "from",    "for",     "at",      "under",   "over",
                            "about",  "by",      "off",     "upon",    "behind",  "beneath",
                            "beside", "against", "without", "through", "between", "across"});
}

bool is_function_word(std::string_view word) {
    return is_preposition(word) ||
           is_one_of(word, {"above", "along", "around", "away", "below", "down", "inside", "near",
                            "out", "outside", "toward", "towards", "underneath", "up", "using",
                            "carefully", "please", "quickly", "slowly"});
}

bool is_complete_word(std::string_view word) {
    return is_one_of(
        word, {"ban", "bow",  "boar", "buy",  "car",  "cast", "comb", "con",  "dig", "disc", "fee",
               "fig", "fill", "fly",  "gain", "heal", "hid",  "kick", "list", "log", "off",  "pass",
               "pay", "pin",  "plan", "play", "pour", "pus",  "rest", "ring", "rot", "row",  "sea",
               "see", "sell", "sing", "spin", "star", "swim", "tap",  "tie",  "war", "win"});
}

bool is_postmodifier(std::string_view previous_word, std::string_view word,
                     std::string_view next_word) {
    const bool has_complement = is_preposition(next_word) || is_article(next_word);
    if (is_numeric_suffix(word)) {
        return next_word.empty() || has_complement || is_numeric_suffix(next_word) ||
               is_one_of(next_word, {",", "."});
    }
    if (is_one_of(word, {"half", "nearly", "almost", "partly"})) {
        return is_postpositive(next_word);
    }
    return !next_word.empty() && !is_common_adjective(previous_word) &&
           (is_one_of(word, {"named", "called", "labelled", "labeled", "marked", "titled",
                             "entitled", "containing", "that", "which", "who"}) ||
            (has_complement && is_postpositive(word)));
}

std::string_view get_indefinite_article(std::string_view phrase) {
    phrase.remove_prefix(get_leading_markup_size(phrase));
    return starts_with_vowel_sound(fold_text(phrase.substr(0, phrase.find(' ')))) ? "an" : "a";
}

std::string pluralise_phrase(std::string_view phrase) {
    const std::string_view head = find_head_noun(phrase);
    auto [removed_byte_count, suffix] = get_plural_inflection(fold_text(head));
    const auto ending = head.substr(head.size() - std::min(removed_byte_count, head.size()));
    if (std::ranges::any_of(ending, [](unsigned char byte) { return byte >= 0x80; })) {
        // An accented character matches the English ending only after folding.
        removed_byte_count = 0;
        suffix = "s";
    }
    const auto end = static_cast<std::size_t>(head.data() - phrase.data()) + head.size();
    return std::string(phrase).replace(end - removed_byte_count, removed_byte_count, suffix);
}

std::string format_number_word(std::size_t number) {
    return number < number_names.size() ? std::string(number_names.at(number))
                                        : std::to_string(number);
}

std::string join_with_conjunction(const std::vector<std::string>& items,
                                  std::string_view conjunction) {
    std::string text = items.empty() ? "nothing" : items.front();
    for (std::size_t index = 1; index < items.size(); ++index) {
        text += index + 1 < items.size() ? ", " : " " + std::string(conjunction) + " ";
        text += items[index];
    }
    return text;
}

}  // namespace worldtree::language
