// Playing without a terminal: printing a transcript, and checking one.

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <deque>
#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

#include "tools/worldtree/output/console.hpp"
#include "tools/worldtree/play/player_console.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

/// Replaces tabs and no-break spaces, which editors and web pages insert, with spaces.
std::string normalize_whitespace(std::string text) {
    for (const std::string_view whitespace : {"\t", "\u00A0", "\u2007", "\u202F"}) {
        boost::replace_all(text, whitespace, " ");
    }
    return text;
}

/// Reads up to a line feed, and appends the trimmed text to `lines`: several lines if it contains
/// bare carriage returns. Returns false at the end of the input.
bool read_lines(std::istream& input, auto& lines) {
    std::string text;
    if (!std::getline(input, text)) {
        return false;
    }
    std::istringstream stream(text.ends_with('\r') ? text : text + '\r');
    for (std::string line; std::getline(stream, line, '\r');) {
        lines.emplace_back(trim_line(normalize_whitespace(line)));
    }
    return true;
}

class PipeConsole : public PlayerConsole {
public:
    void show_text(std::string_view text, Message::Type type) override {
        const bool needs_blank_line = type == Message::Type::heading && !starts_reply_;
        print_line("{}{}", needs_blank_line ? "\n" : "", for_terminal(text, {}));
        starts_reply_ = false;
    }

    std::optional<std::string> read_command(const CompletionProvider& /*provider*/) override {
        if (peek_line().empty()) {
            return std::nullopt;
        }
        print_line("\n{}{}", prompt, printable(next_line_));
        starts_reply_ = true;
        return std::exchange(next_line_, {});
    }

    PromptAnswer ask_question(std::string_view question) override {
        show_text(question, Message::Type::question);
        const std::optional<PromptAnswer> answer = parse_answer(peek_line());
        if (answer) {
            read_command({});
        }
        return answer.value_or(PromptAnswer::unanswered);
    }

private:
    /// Returns the next non-blank line, or an empty string at the end of the input.
    const std::string& peek_line() {
        flush_output();
        while (next_line_.empty() &&
               (!unread_lines_.empty() || read_lines(std::cin, unread_lines_))) {
            next_line_ = std::move(unread_lines_.front());
            unread_lines_.pop_front();
        }
        return next_line_;
    }

    std::deque<std::string> unread_lines_;
    std::string next_line_;
    bool starts_reply_ = true;
};

/// Removes and returns the first word of `text`, which must be trimmed.
std::string_view consume_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find(' '));
    text = trim_line(text.substr(word.size()));
    return word;
}

}  // namespace

std::optional<PromptAnswer> parse_answer(std::string_view line) {
    const std::string answer = boost::to_lower_copy(std::string(line));
    if (answer == "y" || answer == "yes") {
        return PromptAnswer::yes;
    }
    return answer == "n" || answer == "no" ? std::optional(PromptAnswer::no) : std::nullopt;
}

std::unique_ptr<PlayerConsole> open_pipe() { return std::make_unique<PipeConsole>(); }

TranscriptChecker::TranscriptChecker(const std::filesystem::path& file) : file_(file) {
    std::ifstream input(file);
    while (read_lines(input, lines_)) {
    }
    if (const auto invalid_line = std::ranges::find_if_not(lines_, is_utf8);
        invalid_line != lines_.end()) {
        throw_error(ErrorCode::syntax,
                    "{}:{}: invalid UTF-8; a transcript must be encoded as UTF-8", file.string(),
                    invalid_line - lines_.begin() + 1);
    }
    if (!input.eof()) {
        throw_error(ErrorCode::io, "cannot read the transcript {}: {}", file.string(),
                    std::generic_category().message(errno));
    }
}

bool TranscriptChecker::advance_to_text() {
    while (remaining_text_.empty() && read_line_count_ < lines_.size()) {
        remaining_text_ = lines_[read_line_count_++];
    }
    return !remaining_text_.empty();
}

void TranscriptChecker::show_text(std::string_view text, Message::Type /*type*/) {
    std::istringstream lines(normalize_whitespace(for_terminal(text, {})));
    for (std::string line; std::getline(lines, line);) {
        for (std::string_view words = trim_line(line); !words.empty();) {
            const std::string_view actual_text = words;
            advance_to_text();
            std::string_view expected = remaining_text_;
            if (consume_word(words) != consume_word(expected)) {
                throw_mismatch(actual_text);
            }
            remaining_text_ = expected;
        }
    }
}

std::optional<std::string> TranscriptChecker::read_command(const CompletionProvider& /*provider*/) {
    while (advance_to_text()) {
        if (remaining_text_ != lines_[read_line_count_ - 1] ||
            !remaining_text_.starts_with(prompt.front())) {
            throw_mismatch({});
        }
        command_ = trim_line(std::exchange(remaining_text_, {}).substr(1));
        if (!command_.empty()) {
            ++command_count_;
            return command_;
        }
    }
    return std::nullopt;
}

PromptAnswer TranscriptChecker::ask_question(std::string_view question) {
    show_text(question, Message::Type::question);
    const bool is_input_line = advance_to_text() && remaining_text_.starts_with(prompt.front());
    const std::optional<PromptAnswer> answer =
        parse_answer(is_input_line ? trim_line(remaining_text_.substr(1)) : "");
    if (answer) {
        read_command({});
    }
    return answer.value_or(PromptAnswer::unanswered);
}

void TranscriptChecker::check_end() {
    if (advance_to_text()) {
        throw_mismatch({});
    }
}

void TranscriptChecker::throw_mismatch(std::string_view actual_text) const {
    const auto format_remainder = [](std::string_view words) {
        return words.empty() ? "(nothing more)" : words;
    };
    throw_error(ErrorCode::conflict,
                "{}:{}: the game differs {}\n  transcript: {}\n  game:       {}", file_.string(),
                std::max<std::size_t>(read_line_count_, 1),
                command_count_ == 0 ? "at the start" : "after " + in_quotes(command_),
                format_remainder(remaining_text_), format_remainder(actual_text));
}

}  // namespace worldtree::cli
