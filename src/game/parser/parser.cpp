#include "worldtree/game/parser.hpp"

#include <algorithm>
#include <utility>

#include "game/parser/offered_answers.hpp"
#include "game/parser/pattern_matcher.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/nodes.hpp"
#include "worldtree/text.hpp"

namespace worldtree {
namespace parsing {
namespace {

using namespace std::string_view_literals;
using ParserOutput = std::variant<Command, ParserReply>;

/// A command that is suspended until its question is answered.
struct PendingQuestion {
    CommandInput input;
    std::string rest_of_line;
    std::optional<Ambiguity> ambiguity;
    std::optional<MissingSlot> missing_slot;
};

/// `text` from its first command onward.
std::string skip_leading_separators(std::string_view text) {
    const std::string_view first_token = text.substr(0, text.find(' '));
    const bool starts_with_word = !first_token.empty() && !is_separator(first_token) &&
                                  std::ranges::all_of(first_token, is_ascii_lowercase);
    std::size_t begin = 0;
    for (const Word& word : split_words(starts_with_word ? "" : text)) {
        const std::size_t word_offset = text.find_first_not_of(' ', begin);
        if (!is_separator(word.text) ||
            is_one_of(find_verb_mark(text.substr(word_offset)), {"'", "\""})) {
            break;
        }
        begin = word.end;
    }
    return std::string(trim_spaces(text.substr(begin)));
}

/// As above, for `text` after a command, where a leading quotation mark may be a closing one.
std::string skip_to_next_command(std::string_view text) {
    const std::vector<Word> words = split_words(text);
    if (std::ranges::all_of(words, is_separator, &Word::text)) {
        return {};
    }
    return skip_leading_separators(text.substr(words.front().begin));
}

/// Replaces `byte_count` bytes at `offset` with `replacement`, and adjusts the answers' offsets.
CommandInput splice_input(CommandInput input, std::size_t offset, std::size_t byte_count,
                          std::string_view replacement) {
    CommandInput result{.text = input.text.replace(offset, byte_count, replacement)};
    for (auto& [begin, choice] : input.answers) {
        const bool is_shifted = begin >= offset + byte_count;
        result.answers[is_shifted ? begin - byte_count + replacement.size() : begin] =
            std::move(choice);
    }
    return result;
}

bool is_meta_command(std::string_view word) { return is_one_of(word, {"again", "g", "oops"}); }

std::vector<std::string_view> get_pronouns(const Noun& noun) {
    if (!noun.detail.empty() || !noun.compartment.empty()) {
        return {"it"};
    }
    if (!noun.node.is<Actor>()) {
        const bool is_plural = has_trait(noun.node, "plural") || noun.node.name().ends_with('s');
        return is_plural ? std::vector{"it"sv, "them"sv} : std::vector{"it"sv};
    }
    const std::optional<Value> sex = find_readable_property(noun.node, "sex");
    if (sex == Value("male") || sex == Value("female")) {
        return {sex == Value("male") ? "him" : "her", "it"};
    }
    return {"him", "her", "them", "it"};
}

class ParserSession {
public:
    ParserSession(const Node& actor, const Tree* tree) : actor_(actor), tree_(tree) {}

    void feed_line(std::string_view line) {
        remaining_text_.clear();
        line_error_.reset();
        command_count_ = 0;
        if (line.size() > Parser::max_line_bytes) {
            line_error_ = make_limit_reply("parser.too_long", Parser::max_line_bytes);
        } else if (!is_utf8(line)) {
            line_error_ = {"parser.not_utf8"};
        } else {
            const std::string sanitized_line = strip_control_characters(line);
            const std::string_view text = trim_spaces(sanitized_line);
            remaining_text_ = find_verb_mark(text) == "?" ? text : skip_leading_separators(text);
        }
    }

    std::optional<ParserOutput> parse_next_command(std::span<const VerbPattern> patterns,
                                                   const Parser::VerbFilter& verb_filter) {
        if (line_error_) {
            return ParserReply{*std::exchange(line_error_, std::nullopt)};
        }
        const std::string text = std::exchange(remaining_text_, {});
        const std::vector<Word> words = split_command(text);
        if (words.empty()) {
            return std::nullopt;
        }
        if (++command_count_ > Parser::max_command_count) {
            return ParserReply{
                make_limit_reply("parser.too_many_commands", Parser::max_command_count)};
        }
        // An answer or a meta command also parses the words of an earlier line.
        std::uint64_t typed_initials = question_ || is_meta_command(words[0].text) ? UINT64_MAX : 0;
        for (const Word& word : words) {
            typed_initials |= get_initial_bit(word.text);
        }
        ParserScope scope(actor_, tree_, patterns, typed_initials);
        const CommandMatcher matcher(patterns, verb_filter, scope);
        try {
            return interpret_line({text, words, matcher, scope});
        } catch (const StepBudgetExceeded&) {
            return ParserReply{{"parser.too_involved"}};
        }
    }

private:
    /// The unparsed part of the typed line, with its matcher and scope.
    struct InputLine {
        std::string_view text;
        WordSpan words;
        const CommandMatcher& matcher;
        ParserScope& scope;

        [[nodiscard]] std::string get_text_after(std::size_t word_count) const {
            return skip_to_next_command(text.substr(words[word_count - 1].end));
        }
        /// Whether the word at `index` is an `and` or a comma, and a command follows it.
        [[nodiscard]] bool has_command_after_and(std::size_t index) const {
            return is_conjunction(words[index].text) && index + 1 < words.size() &&
                   matcher.starts_command(words.subspan(index + 1));
        }
    };

    ParserOutput interpret_line(const InputLine& line) {
        if (const auto question = std::exchange(question_, std::nullopt)) {
            if (std::optional<ParserOutput> result = parse_answer(*question, line)) {
                return std::move(*result);
            }
        }
        const std::string& first_word = line.words.front().text;
        if (is_meta_command(first_word) && !line.matcher.is_verb(first_word)) {
            if (first_word == "oops") {
                return correct_unknown_word(line);
            }
            if (line.words.size() == 1 || is_separator(line.words[1].text)) {
                return repeat_command(line);
            }
        }
        return parse_command({std::string(line.text)}, {}, line);
    }

    /// Parses the first command of `input`. Queues the remainder, followed by `trailing_text`.
    ParserOutput parse_command(CommandInput input, std::string_view trailing_text,
                               const InputLine& line) {
        ParseResult result = line.matcher.match_command(input, pronouns_);
        std::string remaining_text =
            skip_to_next_command(std::string_view(input.text).substr(result.end));
        remaining_text += remaining_text.empty() || trailing_text.empty() ? "" : ". ";
        remaining_text += trailing_text;
        const auto quoted_range = result.failure ? result.failure->quoted_range : std::nullopt;
        unknown_word_ = quoted_range && quoted_range->is_one_word ? quoted_range : std::nullopt;
        failed_input_ = unknown_word_ ? input : CommandInput();
        auto reply = result.failure ? result.failure->make_reply(input.text) : UnformattedMessage();
        input.text.resize(result.end);

        if (result.is_question()) {
            question_ = {std::move(input), std::move(remaining_text),
                         std::move(result.failure->ambiguity), std::move(result.missing_slot)};
            return ParserReply{.phrase = std::move(reply), .is_question = true};
        }
        previous_input_ = std::move(input);
        if (result.failure) {
            return ParserReply{std::move(reply)};
        }
        remaining_text_ = std::move(remaining_text);
        if (result.has_noun_phrases) {
            bind_pronouns(result.command, line.scope);
        }
        for (Noun& noun : result.command.nouns) {
            noun = line.scope.to_unrestricted(noun);
        }
        if (result.command.second) {
            result.command.second = line.scope.to_unrestricted(*result.command.second);
        }
        return std::move(result.command);
    }

    void bind_pronouns(const Command& command, const ParserScope& scope) {
        const auto bind_noun = [&](const Noun& noun) {
            if (noun.node != actor_) {
                for (const std::string_view pronoun : get_pronouns(noun)) {
                    pronouns_[std::string(pronoun)] = {scope.to_unrestricted(noun)};
                }
            }
        };
        if (command.second) {
            bind_noun(*command.second);
        }
        if (command.nouns.size() == 1) {
            bind_noun(command.nouns.front());
        } else if (!command.nouns.empty()) {
            for (Noun& noun : pronouns_["them"] = command.nouns) {
                noun = scope.to_unrestricted(noun);
            }
        }
    }

    ParserOutput repeat_command(const InputLine& line) {
        if (previous_input_.text.empty()) {
            return ParserReply{{"parser.nothing_to_repeat"}};
        }
        return parse_command(previous_input_, line.get_text_after(1), line);
    }

    ParserOutput correct_unknown_word(const InputLine& line) {
        const std::size_t terminator_index = line.matcher.find_terminator(line.words);
        if (!unknown_word_ || terminator_index == 1) {
            return ParserReply{{"parser.nothing_to_correct"}};
        }
        const std::string_view correction =
            get_source_text(line.words.subspan(1, terminator_index - 1), line.text);
        return resume_command(
            splice_input(failed_input_, unknown_word_->begin, unknown_word_->size, correction),
            line.get_text_after(terminator_index), line);
    }

    /// As `parse_command`, but applies the line length limit to `input` merged from several lines.
    ParserOutput resume_command(CommandInput input, std::string_view trailing_text,
                                const InputLine& line) {
        if (input.text.size() + trailing_text.size() > Parser::max_line_bytes) {
            return ParserReply{make_limit_reply("parser.too_long", Parser::max_line_bytes)};
        }
        return parse_command(std::move(input), trailing_text, line);
    }

    /// Returns `nullopt` if `line` is a new command rather than an answer.
    std::optional<ParserOutput> parse_answer(const PendingQuestion& question,
                                             const InputLine& line) {
        if (!question.ambiguity) {
            return fill_missing_slot(question, line);
        }
        const auto accept_answer = [&](NounChoice choice, std::size_t word_count) {
            CommandInput input = question.input;
            input.answers[question.ambiguity->phrase_begin] = std::move(choice);
            const std::string trailing_text = line.get_text_after(word_count);
            return resume_command(std::move(input),
                                  trailing_text.empty() ? question.rest_of_line : trailing_text,
                                  line);
        };
        const auto can_end_at = [&](std::size_t end) {
            return end == line.words.size() || is_terminator(line.words[end].text) ||
                   line.has_command_after_and(end);
        };
        if (auto answer =
                match_offered_answer(*question.ambiguity, line.text, line.words, can_end_at)) {
            return accept_answer(std::move(answer->choice), answer->word_count);
        }
        const std::size_t terminator_index = line.matcher.find_terminator(line.words);
        // The answer ends at the terminator, or else at an `and` that precedes a command.
        for (std::size_t end = std::min(terminator_index, Parser::max_word_count); end > 0; --end) {
            if (end < terminator_index &&
                !(end + 1 < terminator_index && line.has_command_after_and(end))) {
                continue;
            }
            if (std::optional<NounChoice> choice =
                    narrow_choice(question.ambiguity->choice, line.words.first(end), line.scope)) {
                return accept_answer(std::move(*choice), end);
            }
        }
        if (line.matcher.starts_command(line.words)) {
            return std::nullopt;
        }
        question_ = question;
        const ParseFailure failure =
            make_quoting_failure("parser.not_a_choice", line.words.first(terminator_index));
        return ParserReply{.phrase = failure.make_reply(line.text), .is_question = true};
    }

    std::optional<ParserOutput> fill_missing_slot(const PendingQuestion& question,
                                                  const InputLine& line) {
        const MissingSlot& missing_slot = *question.missing_slot;
        const bool is_text = missing_slot.type == PatternElement::Type::text;
        const auto terminator_index =
            is_text ? line.words.size() : line.matcher.find_terminator(line.words);
        const WordSpan answer = line.words.first(terminator_index);
        const bool includes_prefix = !missing_slot.prefix.empty() &&
                                     is_preposition(answer.front().text) && terminator_index > 1;
        if (!includes_prefix && line.matcher.starts_command(answer) &&
            !matches_missing_slot(missing_slot, answer, line)) {
            return std::nullopt;
        }
        const auto answer_text = is_text ? line.text : get_source_text(answer, line.text);
        std::string inserted_text;
        for (const std::string_view segment :
             {includes_prefix ? std::string_view() : missing_slot.prefix, answer_text,
              std::string_view(missing_slot.suffix)}) {
            inserted_text += segment.empty() ? "" : " " + std::string(segment);
        }
        const std::string trailing_text = is_text ? "" : line.get_text_after(terminator_index);
        return resume_command(splice_input(question.input, missing_slot.offset, 0, inserted_text),
                              trailing_text.empty() ? question.rest_of_line : trailing_text, line);
    }

    /// Whether `answer`, which is also a valid command, matches the slot, as "map" does for `take`.
    static bool matches_missing_slot(const MissingSlot& missing_slot, WordSpan answer,
                                     const InputLine& line) {
        if (missing_slot.type == PatternElement::Type::direction) {
            return parse_direction_words(answer) || line.scope.find_exit(answer);
        }
        return std::ranges::any_of(line.scope.find_matches(answer), [](const NounMatch& entry) {
            return entry.match.quality == MatchQuality::noun &&
                   !entry.referent->noun.node.is<Exit>();
        });
    }

    Node actor_;
    const Tree* tree_;  ///< May be null.
    std::string remaining_text_;
    std::size_t command_count_ = 0;  ///< Commands started on the current line.
    std::optional<UnformattedMessage> line_error_;
    std::optional<PendingQuestion> question_;
    PronounBindings pronouns_;
    CommandInput previous_input_;
    CommandInput failed_input_;
    std::optional<QuotedRange> unknown_word_;  ///< In `failed_input_`.
};

}  // namespace
}  // namespace parsing

struct Parser::State : parsing::ParserSession {
    using ParserSession::ParserSession;
};

Parser::Parser(const Node& actor) : state_(std::make_unique<State>(actor, nullptr)) {}
Parser::Parser(const Node& actor, const Tree& tree)
    : state_(std::make_unique<State>(actor, &tree)) {}
Parser::Parser(Parser&& other) noexcept = default;
Parser& Parser::operator=(Parser&& other) noexcept = default;
Parser::~Parser() = default;

void Parser::feed(std::string_view line) { state_->feed_line(line); }

std::optional<std::variant<Command, ParserReply>> Parser::next(const Grammar& grammar,
                                                               const VerbFilter& verb_filter) {
    return state_->parse_next_command(grammar.patterns_->entries, verb_filter);
}

}  // namespace worldtree
