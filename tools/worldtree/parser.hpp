#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/worldtree/common/command.hpp"

namespace worldtree::cli {

/// A command and its parsed arguments.
struct Invocation {
    const CliCommand* command;
    CommandArguments arguments;
};

/// Parses `tokens`, which exclude the program name. For `--help` or `--version`, prints the text
/// and returns `std::nullopt`. Throws `UsageError`.
std::optional<Invocation> parse_command_line(std::span<const CliCommand> commands,
                                             const std::vector<std::string>& tokens);

}  // namespace worldtree::cli
