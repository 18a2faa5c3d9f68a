#include "game/parser/pattern_matcher.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace worldtree::parsing {
namespace {

using Type = PatternElement::Type;

constexpr std::size_t min_verb_abbreviation_length = 3;

void append_word(std::string& text, std::string_view word) {
    text += text.empty() || word.empty() ? "" : " ";
    text += word;
}

std::optional<std::string> parse_number_word(const Word& word) {
    if (parse_number(word.text)) {
        return word.text;
    }
    const std::optional<std::size_t> number = parse_cardinal(word.text);
    return number ? std::optional(std::to_string(*number)) : std::nullopt;
}

/// `take all` in an empty room is `empty_selection`, which outranks an incomplete match.
enum class Completeness : std::uint8_t { invalid, incomplete, empty_selection, complete };

/// One candidate parse of a command: a pattern, and the words assigned to each of its elements.
class PatternMatch {
public:
    PatternMatch(const ResolutionContext& context, const VerbPattern& pattern,
                 std::span<const WordSpan> spans)
        : context_(context), elements_(pattern.elements), spans_(spans) {
        result_.command.verb = pattern.verb;
        end_offsets_.reserve(elements_.size());
        for (std::size_t index = 0; index < elements_.size(); ++index) {
            if (!spans_[index].empty()) {
                result_.end = spans_[index].back().end;
            }
            end_offsets_.push_back(result_.end);
            fill_non_noun_element(index);
        }
        fill_nouns();
        if (!result_.is_error()) {
            detect_missing_elements();
        }
    }

    /// The highest rank is selected. Among errors, that is the one with the most matched words.
    [[nodiscard]] auto get_rank() const {
        return std::tuple(get_completeness(), result_.is_error() ? 0 : -result_.mismatch_count,
                          matched_word_count_, -missing_word_count_,
                          result_.is_error() ? 0 : -inexact_count_, !result_.failure,
                          !has_unknown_direction_);
    }
    /// A pattern that starts with a slot matches any words, so its errors are ignored.
    [[nodiscard]] bool is_relevant() const {
        return matched_word_count_ > 0 || !result_.is_error();
    }
    [[nodiscard]] ParseResult take_result() { return std::move(result_); }

private:
    [[nodiscard]] Completeness get_completeness() const {
        if (!result_.is_error()) {
            return result_.missing_slot ? Completeness::incomplete : Completeness::complete;
        }
        bool is_empty_selection = result_.failure->reply.key == "parser.nothing";
        for (std::size_t index = 0; index < elements_.size(); ++index) {
            is_empty_selection = is_empty_selection && !is_missing(index);
        }
        return is_empty_selection ? Completeness::empty_selection : Completeness::invalid;
    }

    void record_failure(ParseFailure failure) {
        if (!result_.failure || (result_.failure->ambiguity && !failure.ambiguity)) {
            result_.failure = std::move(failure);
        }
    }

    [[nodiscard]] std::string_view get_remaining_text(std::size_t index) const {
        const std::string_view text = context_.input.text;
        return trim_spaces(text.substr(index == 0 ? 0 : end_offsets_[index - 1]));
    }

    [[nodiscard]] bool is_missing(std::size_t index) const {
        return elements_[index].type == Type::text
                   ? get_remaining_text(index).empty()
                   : spans_[index].empty() && !elements_[index].is_optional;
    }

    void fill_non_noun_element(std::size_t index) {
        const WordSpan words = spans_[index];
        std::string& text = result_.command.text;
        if (is_missing(index) || elements_[index].is_noun()) {
            return;
        }
        switch (elements_[index].type) {
            case Type::text:
                append_word(text, get_remaining_text(index));
                result_.end = context_.input.text.size();
                // `[text]` matches anything, so it ranks below a pattern that matches the words.
                ++result_.mismatch_count;
                break;
            case Type::word:
                append_word(text, get_source_text(words, context_.input.text));
                break;
            case Type::number:
                if (const std::optional<std::string> number = parse_number_word(words.front())) {
                    append_word(text, *number);
                } else {
                    record_failure(make_quoting_failure("parser.not_a_number", words));
                }
                break;
            case Type::direction:
                fill_direction(index);
                break;
            default:
                matched_word_count_ += static_cast<int>(words.size());
        }
    }

    void fill_direction(std::size_t index) {
        const std::vector<Word> name = remove_articles(spans_[index]);
        const std::optional<Node> exit = context_.scope.find_exit(name);
        const std::optional<std::string_view> direction = parse_direction_words(name);
        if (!exit && !direction) {
            // Without a verb before the slot, every command would be matched against the room.
            if (index > 0 && fill_described_exit(index)) {
                return;
            }
            record_failure(make_quoting_failure("parser.no_way", name));
            has_unknown_direction_ = true;
            return;
        }
        append_word(result_.command.text, direction ? std::string(*direction) : exit->name());
        if (exit) {
            matched_word_count_ += 2;  // So that the exit `out` outranks a verb of that name.
            set_exit_noun(*exit);
        }
    }

    /// Matches an exit by any of its words, as in `go door`. False if none matches.
    bool fill_described_exit(std::size_t index) {
        auto selection = resolve_nouns(context_, spans_[index], elements_[index], std::nullopt);
        if (selection.failure && !selection.failure->ambiguity) {
            return false;
        }
        // Exceeds the penalty of one noun or text slot, so that such a pattern takes precedence.
        result_.mismatch_count += 2;
        if (selection.failure) {
            record_failure(std::move(*selection.failure));
        } else {
            append_word(result_.command.text, selection.nouns.front().node.name());
            set_exit_noun(selection.nouns.front().node);
        }
        return true;
    }

    void set_exit_noun(const Node& exit) {
        if (std::ranges::none_of(elements_, &PatternElement::is_noun)) {
            result_.command.nouns.push_back({exit});
        }
    }

    /// Resolves the second noun first, because the first may depend on it: `all from the chest`.
    void fill_nouns() {
        const auto [noun_slot, noun_words] = find_noun_slot(false);
        auto [second_slot, second_words] = find_noun_slot(true);
        std::vector<Word> words(noun_words.begin(), noun_words.end());
        if (!words.empty() && noun_slot->type == Type::objects) {  // `put all in box but the key`
            const std::size_t except_index = find_except(second_words, context_.scope);
            std::ranges::copy(second_words.subspan(except_index), std::back_inserter(words));
            second_words = second_words.first(except_index);
        }

        Command& command = result_.command;
        NounSelection second_selection;
        if (!second_words.empty()) {
            second_selection = resolve_nouns(context_, second_words, *second_slot, std::nullopt);
            if (!second_selection.failure) {
                command.second = second_selection.nouns.front();
            }
        }
        NounSelection first_selection;
        if (second_selection.failure && !second_selection.failure->ambiguity) {
            first_selection.failure = find_unknown_name(context_, words);
        } else if (!words.empty()) {
            first_selection = resolve_nouns(context_, words, *noun_slot, command.second);
            command.nouns = std::move(first_selection.nouns);
        }
        if (first_selection.failure && second_selection.failure && noun_slot->kind == "within") {
            first_selection.failure.reset();  // The container is not resolved yet.
        }
        for (NounSelection* selection : {&first_selection, &second_selection}) {
            result_.mismatch_count += selection->mismatch_count;
            inexact_count_ += selection->inexact_count;
            if (selection->failure) {
                record_failure(std::move(*selection->failure));
            }
        }
        result_.has_noun_phrases = !words.empty() || !second_words.empty();
        if (command.second && !command.nouns.empty() &&
            command.nouns.front().node == command.second->node) {
            ++result_.mismatch_count;
        }
        // `take iron box` names the box, even if it contains an iron nail.
        if (!result_.is_error() && !noun_words.empty() && !second_words.empty() &&
            noun_words.data() + noun_words.size() == second_words.data() &&
            context_.scope.has_word_sequence({noun_words.back().text, second_words.front().text})) {
            ++result_.mismatch_count;
        }
    }

    [[nodiscard]] std::pair<const PatternElement*, WordSpan> find_noun_slot(bool is_second) const {
        for (std::size_t index = 0; index < elements_.size(); ++index) {
            if (elements_[index].is_noun() && elements_[index].is_second == is_second) {
                return {&elements_[index], spans_[index]};
            }
        }
        return {};
    }

    void detect_missing_elements() {
        std::string missing_literals;
        for (std::size_t index = 0; index < elements_.size(); ++index) {
            if (!is_missing(index)) {
                continue;
            }
            if (!elements_[index].is_literal()) {
                prompt_for_slot(index, std::move(missing_literals));
                return;
            }
            append_word(missing_literals, elements_[index].words.front());
            ++missing_word_count_;
        }
        if (!missing_literals.empty()) {
            const std::string example =
                context_.input.text.substr(0, result_.end) + " " + missing_literals;
            result_.failure =
                ParseFailure{{"parser.unfinished", {{"example", as_plain_text(example)}}}};
        }
    }

    void prompt_for_slot(std::size_t slot_index, std::string prefix) {
        const PatternElement& element = elements_[slot_index];
        MissingSlot missing_slot{element.type, end_offsets_[slot_index], std::move(prefix)};
        const bool is_last_slot =
            std::ranges::all_of(elements_.subspan(slot_index + 1), &PatternElement::is_literal);
        std::string action_text;
        for (std::size_t index = 0; index < elements_.size(); ++index) {
            if (index > slot_index && is_missing(index)) {
                if (!is_last_slot) {
                    break;
                }
                append_word(missing_slot.suffix, elements_[index].words.front());
                ++missing_word_count_;
            }
            // `sit (on) [thing]` asks what to sit on.
            const bool precedes_slot = index + 1 == slot_index && element.is_noun() &&
                                       elements_[index].is_optional && spans_[index].empty();
            append_word(action_text,
                        precedes_slot ? elements_[index].words.front() : format_element(index));
        }
        if (element.is_second && find_noun_slot(false).second.empty()) {
            ++missing_word_count_;  // "What do you want to give?" is the better first question.
        }
        if (element.is_strict) {
            missing_word_count_ += 2;  // A pattern with a preposition gives a grammatical question.
        }
        // `give gold to Bob` lacks its amount, unless another pattern matches an object "gold".
        const bool lacks_amount = element.type == Type::number &&
                                  slot_index + 1 < elements_.size() &&
                                  !spans_[slot_index + 1].empty();
        result_.mismatch_count += lacks_amount ? 1 : 0;
        if (!result_.failure) {
            std::string key = lacks_amount ? "parser.how_many" : get_question_key(element);
            result_.failure = ParseFailure{{std::move(key), {{"action", std::move(action_text)}}}};
        }
        result_.missing_slot = std::move(missing_slot);
    }

    static const char* get_question_key(const PatternElement& element) {
        if (element.type == Type::direction) {
            return "parser.which_way";
        }
        return element.kind == "actor" ? "parser.whom" : "parser.what";
    }

    /// The text of the element at `index`, for use in a question.
    [[nodiscard]] std::string format_element(std::size_t index) const {
        const PatternElement& element = elements_[index];
        const Command& command = result_.command;
        if (spans_[index].empty()) {
            return element.is_literal() && !element.is_optional ? element.words.front() : "";
        }
        if (element.is_literal()) {
            const std::string& word = spans_[index].front().text;
            if (index > 0 || word.size() > 1) {
                return word;
            }
            // A single-character verb is expanded.
            const std::string& full_word = element.words.front();
            return full_word.size() > 1 ? full_word
                                        : command.verb.substr(0, command.verb.find('_'));
        }
        if (element.is_noun() && !result_.failure) {
            const Noun& noun = element.is_second ? *command.second : command.nouns.front();
            if (!element.is_second && command.nouns.size() > 1) {
                return "those";
            }
            if (noun.detail.empty()) {
                return noun.node == context_.scope.get_actor() ? "yourself" : format_title(noun);
            }
        }
        return as_plain_text(get_source_text(spans_[index], context_.input.text));
    }

    const ResolutionContext& context_;
    std::span<const PatternElement> elements_;
    std::span<const WordSpan> spans_;
    std::vector<std::size_t> end_offsets_;  ///< The byte offset of the end of each element.
    ParseResult result_;
    int matched_word_count_ = 0;
    int missing_word_count_ = 0;
    int inexact_count_ = 0;
    bool has_unknown_direction_ = false;  ///< `look unicorn` then prefers a noun slot.
};

/// Enumerates all partitions of the words before `end` among the elements of a pattern.
class PatternMatcher {
public:
    PatternMatcher(const ResolutionContext& context, WordSpan words, std::size_t end)
        : context_(context), words_(words), end_(end) {}

    void match_pattern(const VerbPattern& pattern) {
        pattern_ = &pattern;
        spans_.clear();
        match_next_element(0);
    }

    [[nodiscard]] ParseResult take_result() {
        ParseResult result = std::move(best_result_).value_or(ParseResult());
        if (!best_result_) {
            result.failure = make_quoting_failure(
                recognized_word_count_ == 0 ? "parser.unknown_verb" : "parser.not_understood",
                words_.subspan(std::min(recognized_word_count_, words_.size() - 1), 1));
        }
        if (result.is_error() && end_ > Parser::max_word_count) {
            result.failure = {make_limit_reply("parser.too_many_words", Parser::max_word_count)};
        }
        if (result.is_error()) {
            result.end = words_[end_ - 1].end;
        }
        return result;
    }

private:
    void assign_words(std::size_t word_index, std::size_t count) {
        spans_.push_back(words_.subspan(word_index, count));
        match_next_element(word_index + count);
        spans_.pop_back();
    }

    void match_next_element(std::size_t word_index) {
        context_.scope.get_budget().consume_steps(StepBudget::lookup);
        const std::vector<PatternElement>& elements = pattern_->elements;
        if (spans_.size() == elements.size()) {
            if (word_index == end_ || word_index == words_.size() ||
                (word_index > end_ && is_terminator(words_[word_index].text))) {
                evaluate_match();
            }
            return;
        }
        const PatternElement& element = elements[spans_.size()];
        if (element.type == Type::text) {
            assign_words(word_index, words_.size() - word_index);
        } else if (word_index >= end_) {
            assign_words(word_index, 0);
        } else if (element.is_literal()) {
            match_literal(element, word_index);
        } else if (element.type == Type::word || element.type == Type::number) {
            const PatternElement* const next_element = get_next_element();
            if (element.type == Type::number && word_index > 0 && next_element != nullptr &&
                next_element->accepts_word(words_[word_index].text)) {
                assign_words(word_index, 0);
            }
            assign_words(word_index,
                         element.type == Type::word ? count_adjacent_words(word_index) : 1);
        } else if (end_ <= Parser::max_word_count) {
            match_phrase(element, word_index);
        }
    }

    /// The element after the current one, or null.
    [[nodiscard]] const PatternElement* get_next_element() const {
        const std::size_t index = spans_.size() + 1;
        return index < pattern_->elements.size() ? &pattern_->elements[index] : nullptr;
    }

    void match_phrase(const PatternElement& element, std::size_t word_index) {
        const PatternElement* const next_element = get_next_element();
        const bool may_be_empty =
            word_index > 0 && next_element != nullptr && next_element->is_literal();
        const bool is_list_before_noun =
            element.type == Type::objects && next_element != nullptr && next_element->is_noun();
        for (std::size_t end = may_be_empty ? word_index : word_index + 1; end <= end_; ++end) {
            // In `take nail and crate`, the `and` continues the list: "crate" is no second noun.
            if (!is_list_before_noun || end == end_ ||
                !(is_conjunction(words_[end - 1].text) || is_conjunction(words_[end].text))) {
                assign_words(word_index, end - word_index);
            }
        }
    }

    void match_literal(const PatternElement& element, std::size_t word_index) {
        if (element.accepts_word(words_[word_index].text)) {
            recognized_word_count_ = std::max(recognized_word_count_, word_index + 1);
            assign_words(word_index, 1);
        }
        if (element.is_optional) {
            assign_words(word_index, 0);
        }
    }

    /// Counts the words from `word_index` with no space between, as in `game.db`, less a final `.`.
    [[nodiscard]] std::size_t count_adjacent_words(std::size_t word_index) const {
        std::size_t last_index = word_index;
        for (std::size_t index = word_index + 1;
             index < words_.size() && words_[index].begin == words_[index - 1].end; ++index) {
            last_index = is_separator(words_[index].text) ? last_index : index;
        }
        return last_index + 1 - word_index;
    }

    void evaluate_match() {
        context_.scope.get_budget().consume_steps(StepBudget::pattern_match);
        if (best_result_ && std::get<Completeness>(best_rank_) == Completeness::complete) {
            for (std::size_t index = 0; index < spans_.size(); ++index) {
                const PatternElement& element = pattern_->elements[index];
                if (spans_[index].empty() && !element.is_optional && element.type != Type::text) {
                    return;  // A match with a missing element cannot outrank a complete one.
                }
            }
        }
        PatternMatch match(context_, *pattern_, spans_);
        if (match.is_relevant() && (!best_result_ || match.get_rank() >= best_rank_)) {
            best_rank_ = match.get_rank();
            best_result_ = match.take_result();
        }
    }

    const ResolutionContext& context_;
    WordSpan words_;
    std::size_t end_;
    const VerbPattern* pattern_ = nullptr;
    std::vector<WordSpan> spans_;
    std::size_t recognized_word_count_ = 0;
    std::optional<ParseResult> best_result_;
    decltype(std::declval<PatternMatch>().get_rank()) best_rank_;
};

/// `end`, decremented past any conjunctions that directly precede it in `words`.
std::size_t trim_trailing_conjunctions(WordSpan words, std::size_t end) {
    while (end > 1 && is_conjunction(words[end - 1].text)) {
        --end;
    }
    return end;
}

}  // namespace

// An `and` before a verb may end the command or continue a list: `take lamp and map`. The command
// is extended while the longer parse is at least as good as the shorter one.
ParseResult CommandMatcher::match_command(const CommandInput& input,
                                          const PronounBindings& pronouns) const {
    const ResolutionContext context{scope_, pronouns, input};
    std::vector<Word> words = split_command(input.text);
    if (!is_verb(words.front().text) && !scope_.find_exit(WordSpan(words).first(1)) &&
        !parse_direction_words(WordSpan(words).first(1))) {
        words.front().text = complete_verb(words.front().text).value_or(words.front().text);
    }
    const std::size_t terminator_index = find_terminator(words);
    std::optional<ParseResult> shorter_result;
    for (std::size_t end = 1; end <= terminator_index; ++end) {
        if (end < terminator_index &&
            !(is_conjunction(words[end].text) && end + 1 < terminator_index &&
              starts_command(WordSpan(words).first(terminator_index).subspan(end + 1)) &&
              !scope_.is_part_of_name(words, end))) {
            continue;
        }
        auto result = match_word_range(context, words, trim_trailing_conjunctions(words, end));
        if (shorter_result && !shorter_result->missing_slot &&
            (result.is_error() || result.missing_slot ||
             result.mismatch_count > shorter_result->mismatch_count)) {
            break;
        }
        if (result.is_error() || result.end == input.text.size()) {
            return result;
        }
        shorter_result = std::move(result);
    }
    return std::move(*shorter_result);
}

ParseResult CommandMatcher::match_word_range(const ResolutionContext& context, WordSpan words,
                                             std::size_t end) const {
    PatternMatcher matcher(context, words, end);
    for (const VerbPattern& pattern : patterns_) {
        if ((pattern.starts_with(words.front().text) || pattern.may_start_with_slot) &&
            is_allowed(pattern)) {
            matcher.match_pattern(pattern);
        }
    }
    return matcher.take_result();
}

bool CommandMatcher::is_verb(std::string_view word) const {
    return std::ranges::any_of(patterns_, [&](const VerbPattern& pattern) {
        return pattern.starts_with(word) && is_allowed(pattern);
    });
}

bool CommandMatcher::starts_command(WordSpan words) const {
    const WordSpan clause(words.begin(), std::ranges::find_if(words, is_separator, &Word::text));
    return is_verb(words.front().text) || complete_verb(words.front().text) ||
           is_one_of(join_words(clause), {"again", "g"}) || parse_direction_words(clause) ||
           scope_.find_exit(clause);
}

std::size_t CommandMatcher::find_terminator(WordSpan words) const {
    for (std::size_t word_index = 1; word_index < words.size(); ++word_index) {
        if (is_terminator(words[word_index].text) && !scope_.is_part_of_name(words, word_index)) {
            return word_index;
        }
    }
    return words.size();
}

std::optional<std::string> CommandMatcher::complete_verb(std::string_view prefix) const {
    if (prefix.size() < min_verb_abbreviation_length || language::is_complete_word(prefix)) {
        return std::nullopt;
    }
    std::set<std::string_view> verbs;
    for (const VerbPattern& pattern : patterns_) {
        for (const std::string_view word : pattern.first_words) {
            if (word.starts_with(prefix) && is_allowed(pattern)) {
                verbs.insert(word);
            }
        }
    }
    return verbs.size() == 1 ? std::optional<std::string>(*verbs.begin()) : std::nullopt;
}

}  // namespace worldtree::parsing
