#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>

#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/signals.hpp"
#include "tools/worldtree/output/console.hpp"
#include "tools/worldtree/parser.hpp"

namespace worldtree::cli {
namespace {

constexpr int exit_usage_error = 2;

/// Returns the exit status, or throws an error with a hint about the command's options.
int invoke_command(const CliCommand& command, const CommandArguments& arguments) try {
    command.run(arguments);
    return EXIT_SUCCESS;
} catch (const ReportedFailure&) {
    return EXIT_FAILURE;
} catch (const UsageError& error) {
    throw UsageError(fmt::format("{} (see \"worldtree {} --help\")", error.what(), command.name));
} catch (const Error& error) {
    if (error.code() == ErrorCode::file_exists && !arguments.has_value("--force") &&
        std::ranges::count(command.parameters, "--force", &CommandParameter::name) > 0) {
        throw_error(error.code(), "{} (--force replaces it)", error.what());
    }
    if (error.code() == ErrorCode::file_damaged && command.name != "recover") {
        throw_error(error.code(), "{} (\"worldtree recover FILE OUTPUT\" copies what is readable)",
                    error.what());
    }
    throw;
}

int run_command_line(std::span<char*> argument_values) try {
    std::vector<std::string> tokens(argument_values.begin(), argument_values.end());
    if (tokens.empty()) {
        tokens.emplace_back("demo");
    }
    const std::vector<CliCommand> commands = make_all_commands();
    const std::optional<Invocation> invocation = parse_command_line(commands, tokens);
    const int status =
        invocation ? invoke_command(*invocation->command, invocation->arguments) : EXIT_SUCCESS;
    flush_output();
    return status;
} catch (const UsageError& error) {
    report_error(error.what());
    return exit_usage_error;
} catch (const std::bad_alloc&) {
    report_error("out of memory");
    return EXIT_FAILURE;
} catch (const std::exception& error) {
    report_error(error.what());
    return EXIT_FAILURE;
}

}  // namespace
}  // namespace worldtree::cli

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    worldtree::cli::install_signal_handlers();
    return worldtree::cli::run_command_line({argv + 1, argv + argc});
}
