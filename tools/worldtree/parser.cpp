// The only file that includes CLI11, which is slow to compile.

#include "tools/worldtree/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "tools/worldtree/output/console.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

void add_to_parser(CLI::App& app, const CommandParameter& parameter) {
    using Type = CommandParameter::Type;
    const std::string name(parameter.name);
    const std::string help(parameter.help);
    if (parameter.type == Type::flag) {
        app.add_flag(name, help)->disable_flag_override();
        return;
    }
    CLI::Option* option = app.add_option(name, CLI::callback_t(), help);
    option->type_name(std::string(parameter.value_name));
    option->required(parameter.type == Type::required || parameter.type == Type::variadic);
    if (parameter.type == Type::variadic) {
        option->expected(1, -1)->allow_extra_args();
    }
}

/// The examples of a command, or of all the members of a group.
std::string format_examples(const CliCommand& command, std::span<const CliCommand> commands) {
    const std::string member_prefix = std::string(command.name) + ' ';
    std::string text = "Example:";
    for (const CliCommand& candidate : commands) {
        if (&candidate == &command || candidate.name.starts_with(member_prefix)) {
            for (const std::string_view example : candidate.examples) {
                text += fmt::format("\n  worldtree {}", example);
            }
        }
    }
    return text;
}

CLI::App* add_to_parser(CLI::App& program, const CliCommand& command) {
    CLI::App* parent = &program;
    std::string name(command.name);
    if (const std::size_t space_index = name.find(' '); space_index != std::string::npos) {
        parent = program.get_subcommand(name.substr(0, space_index));
        name.erase(0, space_index + 1);
    }
    CLI::App* app = parent->add_subcommand(name, std::string(command.summary));
    for (const CommandParameter& parameter : command.parameters) {
        add_to_parser(*app, parameter);
    }
    return app;
}

void configure_help(CLI::App& program) {
    program.description("Builds, inspects and changes game worlds, each kept in one SQLite file.");
    program.footer(
        "NODE is an absolute address (:0:2:3), a UUID, a short UUID or a @label.\n"
        "Exit status: 0 success, 1 failure, 2 usage error.\n\n"
        "Example:\n"
        "  worldtree generate village.db --structured\n"
        "  worldtree tree village.db\n"
        "  worldtree show --help");
    program.set_help_flag("-h,--help", "Print this help");
    program.set_version_flag("--version", "worldtree " WORLDTREE_VERSION, "Print the version");
    program.require_subcommand(0, 1);
    program.group("Commands");
    program.get_formatter()->column_width(22);
    program.get_formatter()->label("REQUIRED", "");
    program.get_formatter()->label("SUBCOMMAND", "COMMAND");
    program.get_formatter()->label("Positionals", "Arguments");
}

CommandArguments collect_arguments(const CLI::App& app) {
    CommandArguments::ValueMap values;
    for (const CLI::Option* option : app.get_options()) {
        if (option->count() > 0) {
            values.emplace(option->get_name(), option->results());
        }
    }
    return CommandArguments(std::move(values));
}

/// Returns an error with `message` and the help command of the last subcommand parsed.
UsageError make_usage_error(const CLI::App& program, std::string message) {
    const CLI::App* app = &program;
    std::string command_path = program.get_name();
    while (!app->get_subcommands().empty()) {
        app = app->get_subcommands().front();
        command_path += ' ' + app->get_name();
    }
    // An extra token is more informative than the missing argument that CLI11 reports first.
    if (const std::vector<std::string> extra_tokens = program.remaining(true);
        !extra_tokens.empty()) {
        const bool is_group = !app->get_subcommands({}).empty();
        const char* description = is_group ? "unknown command" : "unexpected argument";
        if (extra_tokens.front().starts_with('-')) {
            const bool precedes_command = app != &program && !program.remaining().empty();
            description = precedes_command ? "the command must come before" : "unknown option";
        }
        message = fmt::format("{} {}", description, in_quotes(extra_tokens.front()));
    }
    return UsageError{fmt::format("{} (see \"{} --help\")", message, command_path)};
}

}  // namespace

std::optional<Invocation> parse_command_line(std::span<const CliCommand> commands,
                                             const std::vector<std::string>& tokens) {
    CLI::App program("", "worldtree");
    configure_help(program);
    std::vector<const CLI::App*> apps;
    for (const CliCommand& command : commands) {
        apps.push_back(add_to_parser(program, command)->footer(format_examples(command, commands)));
    }

    try {
        program.parse(std::vector(tokens.rbegin(), tokens.rend()));
    } catch (const CLI::CallForHelp&) {
        print(program.help());
        return std::nullopt;
    } catch (const CLI::CallForVersion& version) {
        print_line("{}", version.what());
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw make_usage_error(program, error.what());
    }

    for (std::size_t i = 0; i < commands.size(); ++i) {
        if (apps[i]->parsed() && commands[i].run != nullptr) {
            return Invocation{&commands[i], collect_arguments(*apps[i])};
        }
    }
    throw make_usage_error(program, "a command is required");
}

}  // namespace worldtree::cli
