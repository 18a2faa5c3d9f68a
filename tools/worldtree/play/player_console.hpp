#pragma once

#include <boost/core/noncopyable.hpp>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/game/game.hpp"

namespace worldtree::cli {

inline constexpr std::string_view prompt = "> ";

enum class PromptAnswer : std::uint8_t {
    yes,
    no,
    unanswered,   ///< A transcript continued with another command, or ended.
    interrupted,  ///< By Ctrl-C or Ctrl-D.
};

/// Parses `line` as yes or no.
std::optional<PromptAnswer> parse_answer(std::string_view line);

/// Returns completion candidates: for a command's first word if `starts_command`, or else the rest.
using CompletionProvider = std::function<std::vector<std::string>(bool starts_command)>;

/// The player's input and output.
class PlayerConsole : boost::noncopyable {
public:
    virtual ~PlayerConsole() = default;

    /// Shows a paragraph with colour markup.
    virtual void show_text(std::string_view text, Message::Type type) = 0;
    /// The next line that is not blank, or nothing at the end of the input.
    virtual std::optional<std::string> read_command(const CompletionProvider& provider) = 0;
    virtual PromptAnswer ask_question(std::string_view question) = 0;
    /// Shows a hint, which is omitted from transcripts.
    virtual void show_hint(std::string_view /*text*/) {}
    /// Whether the input is a terminal, so that the user can be prompted after end of file.
    [[nodiscard]] virtual bool is_interactive() const { return false; }
    /// Whether the terminal has been disconnected, which may be noticed before SIGHUP arrives.
    [[nodiscard]] virtual bool is_disconnected() const { return false; }
};

/// An interactive terminal, with line editing, wrapping and colour.
std::unique_ptr<PlayerConsole> open_terminal();

/// Reads commands from standard input, and prints a plain transcript.
std::unique_ptr<PlayerConsole> open_pipe();

/// Replays the commands of a transcript, and compares the game's output with it.
class TranscriptChecker : public PlayerConsole {
public:
    explicit TranscriptChecker(const std::filesystem::path& file);

    /// These throw at the first difference.
    void show_text(std::string_view text, Message::Type type) override;
    std::optional<std::string> read_command(const CompletionProvider& provider) override;
    PromptAnswer ask_question(std::string_view question) override;
    /// Throws if the transcript has unconsumed text.
    void check_end();

    [[nodiscard]] std::size_t get_command_count() const { return command_count_; }

private:
    /// Advances to the next line with unconsumed text. Returns false at the end of the file.
    bool advance_to_text();
    [[noreturn]] void throw_mismatch(std::string_view actual_text) const;

    std::filesystem::path file_;
    std::vector<std::string> lines_;
    std::size_t read_line_count_ = 0;
    std::string_view remaining_text_;  ///< The unconsumed part of the current line.
    std::string command_;
    std::size_t command_count_ = 0;
};

}  // namespace worldtree::cli
