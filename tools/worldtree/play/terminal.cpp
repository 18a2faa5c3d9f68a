// Playing at a terminal. The only file that includes libedit.

#include <fmt/ranges.h>
#include <histedit.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <new>

#include "tools/worldtree/output/console.hpp"
#include "tools/worldtree/play/player_console.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/text.hpp"

// NOLINTBEGIN(cppcoreguidelines-pro-type-vararg): libedit and `ioctl` have no other form.
namespace worldtree::cli {
namespace {

constexpr int history_length = 1000;

/// The current terminal width, minus the last column, at which some terminals wrap.
std::size_t get_line_width() {
    constexpr std::size_t default_columns = 80;
    winsize window{};
    const bool is_known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1;
    return (is_known ? window.ws_col : default_columns) - 1;
}

/// Returns the `words` that start with `prefix`, in lower case and sorted.
std::vector<std::string> filter_completions(std::vector<std::string> words,
                                            std::string_view prefix) {
    for (std::string& word : words) {
        boost::to_lower(word);
    }
    const std::string lowercase_prefix = boost::to_lower_copy(std::string(prefix));
    std::erase_if(words, [&](const std::string& word) {
        return !word.starts_with(lowercase_prefix) || printable(word) != word;
    });
    std::ranges::sort(words);
    words.erase(std::ranges::unique(words).begin(), words.end());
    return words;
}

std::string find_common_prefix(std::string_view left, std::string_view right) {
    std::string prefix(left.begin(), std::ranges::mismatch(left, right).in1);
    while (!is_utf8(prefix)) {
        prefix.pop_back();
    }
    return prefix;
}

/// Clears the line. On an empty line it ends the input, as Ctrl-D does.
unsigned char handle_interrupt_key(EditLine* editor, int /*key*/) {
    const LineInfoW* line = el_wline(editor);
    const auto length = static_cast<int>(line->lastchar - line->buffer);
    if (length == 0) {
        return CC_EOF;
    }
    el_cursor(editor, length);
    el_deletestr(editor, length);
    return CC_REFRESH;
}

class TerminalConsole : public PlayerConsole {
public:
    TerminalConsole() {
        if (!editor_ || !history_) {
            throw std::bad_alloc();
        }
        HistEvent event{};
        history(history_.get(), &event, H_SETSIZE, history_length);
        history(history_.get(), &event, H_SETUNIQUE, 1);

        EditLine* editor = editor_.get();
        el_set(editor, EL_CLIENTDATA, this);
        el_set(editor, EL_EDITOR, "emacs");
        el_set(editor, EL_SIGNAL, 1);
        el_set(editor, EL_HIST, history, history_.get());
        const auto get_prompt = [](EditLine* self) { return get_console(self).prompt_.data(); };
        const auto handle_tab = [](EditLine* self, int) {
            return get_console(self).complete_word();
        };
        el_set(editor, EL_PROMPT, +get_prompt);
        // The narrow EL_ADDFN leaks its copies of the names.
        el_wset(editor, EL_ADDFN, L"complete", L"Complete a word", +handle_tab);
        el_set(editor, EL_BIND, "^I", "complete", nullptr);
        el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
        el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
        el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
        // Bind Ctrl-C as an ordinary key, so that it cannot discard unsaved progress.
        el_wset(editor, EL_ADDFN, L"interrupt", L"Discard the line, or end the input",
                handle_interrupt_key);
        el_set(editor, EL_SETTY, "-d", "-intr", nullptr);
        el_set(editor, EL_BIND, "^C", "interrupt", nullptr);
        el_source(editor, nullptr);
    }

    void show_text(std::string_view text, Message::Type type) override {
        TerminalFormat format{.width = get_line_width(), .colours = get_output_colour_depth()};
        std::string_view style;
        if (type == Message::Type::heading) {
            print(starts_reply_ ? "" : "\n");
            style = "{bold}";
        } else if (type == Message::Type::preformatted) {
            format.width = 0;
        }
        print_line("{}", for_terminal(fmt::format("{}{}", style, text), format));
        starts_reply_ = false;
    }

    std::optional<std::string> read_command(const CompletionProvider& provider) override {
        print("\n");
        std::optional<std::string> line;
        do {
            line = read_edited_line(prompt, provider);
        } while (line && line->empty());
        if (line) {
            HistEvent event{};
            history(history_.get(), &event, H_ENTER, line->c_str());
        }
        return line;
    }

    PromptAnswer ask_question(std::string_view question) override {
        show_text(question, Message::Type::question);
        const auto get_answers = [](bool) { return std::vector<std::string>{"yes", "no"}; };
        while (const std::optional<std::string> line =
                   read_edited_line("yes or no? ", get_answers)) {
            if (const std::optional<PromptAnswer> answer = parse_answer(*line)) {
                return *answer;
            }
        }
        return PromptAnswer::interrupted;
    }

    void show_hint(std::string_view text) override { show_text(text, Message::Type::prose); }
    [[nodiscard]] bool is_interactive() const override { return true; }
    [[nodiscard]] bool is_disconnected() const override { return isatty(STDIN_FILENO) == 0; }

private:
    static TerminalConsole& get_console(EditLine* editor) {
        void* terminal = nullptr;
        el_get(editor, EL_CLIENTDATA, &terminal);
        return *static_cast<TerminalConsole*>(terminal);
    }

    std::optional<std::string> read_edited_line(std::string_view prompt_text,
                                                const CompletionProvider& provider) {
        // After the first prompt, a SIGINT between prompts would discard unsaved progress.
        static_cast<void>(std::signal(SIGINT, SIG_IGN));
        prompt_ = prompt_text;
        provider_ = provider;
        starts_reply_ = true;
        // If the output is a pipe, libedit shows no prompt.
        print(isatty(STDOUT_FILENO) == 1 ? "" : prompt_);
        flush_output();
        int length = 0;
        const char* line = el_gets(editor_.get(), &length);
        if (line == nullptr) {
            print("\n");
            return std::nullopt;
        }
        const std::string_view input = line;
        return std::string(trim_line(input.substr(0, input.find('\n'))));
    }

    /// Completes the word before the cursor to the longest common prefix, or lists the candidates.
    unsigned char complete_word() noexcept try {
        const LineInfo* line = el_line(editor_.get());
        const std::string_view input(line->buffer, line->cursor);
        const std::string_view prefix = input.substr(input.find_last_of(" .,;") + 1);
        const std::string_view preceding_text =
            trim_line(input.substr(0, input.size() - prefix.size()));
        const std::vector<std::string> words = filter_completions(
            provider_(preceding_text.empty() || preceding_text.ends_with('.')), prefix);
        if (words.empty()) {
            return CC_REFRESH_BEEP;
        }
        const std::string completion = words.size() == 1
                                           ? words.front() + ' '
                                           : find_common_prefix(words.front(), words.back());
        if (completion.size() > prefix.size()) {
            el_insertstr(editor_.get(), completion.substr(prefix.size()).c_str());
            return CC_REFRESH;
        }
        print_line("\n{}", for_terminal(fmt::format("{}", fmt::join(words, "  ")),
                                        {.width = get_line_width()}));
        flush_output();
        return CC_REDISPLAY;
    } catch (const std::exception&) {
        return CC_ERROR;  // An exception must not pass through libedit.
    }

    std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
    std::unique_ptr<EditLine, decltype(&el_end)> editor_{
        el_init("worldtree", stdin, stdout, stderr), el_end};
    std::string prompt_;
    CompletionProvider provider_;
    bool starts_reply_ = true;
};

}  // namespace

std::unique_ptr<PlayerConsole> open_terminal() {
    // Worlds are UTF-8, and in another locale libedit would drop non-ASCII characters.
    static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));
    return std::make_unique<TerminalConsole>();
}

}  // namespace worldtree::cli
// NOLINTEND(cppcoreguidelines-pro-type-vararg)
