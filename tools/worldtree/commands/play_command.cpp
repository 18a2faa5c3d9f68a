#include <unistd.h>

#include <csignal>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/scoped_temp_directory.hpp"
#include "tools/worldtree/common/signals.hpp"
#include "tools/worldtree/output/console.hpp"
#include "tools/worldtree/play/session.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

/// The default random seed for transcripts, which must be reproducible.
constexpr std::uint64_t transcript_seed = 1;

void check_transcript(const std::string& transcript, PlaySessionOptions options) {
    TranscriptChecker console(transcript);
    const ScopedTempDirectory temporary_directory;
    options.temporary_directory = temporary_directory.get_path();
    PlaySession session(console, std::move(options));
    session.run();
    if (const std::optional<std::string_view> signal = get_stop_signal()) {
        throw std::runtime_error(
            fmt::format("the check of {} was stopped by {}", transcript, *signal));
    }
    console.check_end();
    if (session.get_error_count() > 0) {
        throw std::runtime_error(transcript + " matches, but the game has errors");
    }
    print_line("{} matches: {}", printable(transcript),
               format_count(console.get_command_count(), "command"));
}

}  // namespace

void run_play(const CommandArguments& arguments) {
    const bool is_interactive = isatty(STDIN_FILENO) == 1 && !arguments.has_value("--check");
    PlaySessionOptions options{.world = arguments.get_text("WORLD"),
                               .player_reference = arguments.find_text("--as"),
                               .seed = arguments.find_integer("--seed")};
    if (options.seed && !is_source(options.world)) {
        throw UsageError("--seed requires a source; a world file stores its own random state");
    }
    if (!is_interactive) {
        options.seed = options.seed.value_or(transcript_seed);
    }
    if (const std::optional<std::string> transcript = arguments.find_text("--check")) {
        return check_transcript(*transcript, std::move(options));
    }
    const std::unique_ptr<PlayerConsole> console = is_interactive ? open_terminal() : open_pipe();
    PlaySession session(*console, std::move(options));
    stop_input_on_signal(SIGTERM);
    session.run();
    if (!is_interactive && session.get_error_count() > 0) {
        throw ReportedFailure();
    }
}

}  // namespace worldtree::cli
