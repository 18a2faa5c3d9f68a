#include <sstream>

#include "cli/shell_fixture.hpp"

namespace worldtree::test {
namespace {

/// Returns the command names listed in `help`.
StringList parse_command_names(const std::string& help) {
    const std::size_t section_offset = help.find("\nCommands:\n");
    StringList commands;
    if (section_offset != std::string::npos) {
        for (const std::string& line : split_lines(
                 help.substr(section_offset, help.find("\n\n", section_offset) - section_offset))) {
            if (line.starts_with("  ")) {
                std::istringstream(line) >> commands.emplace_back();
            }
        }
    }
    return commands;
}

}  // namespace

TEST_CASE("a usage error names its cause and the relevant help command") {
    const ShowcaseFixture village;

    village.check_failure(2, {"inform"}, R"(unknown command "inform" (see "worldtree --help"))");
    village.check_failure(2, {"info"}, R"(FILE is required (see "worldtree info --help"))");
    village.check_failure(2, {"info", "village.db", "--jsn"}, R"(unknown option "--jsn")");
    village.check_failure(2, {"info", "village.db", "info"}, R"(unexpected argument "info")");
    village.check_failure(2, {"--json", "info", "village.db"}, "the command must come before");
    village.check_failure(2, {"address"},
                          R"(a command is required (see "worldtree address --help"))");
    village.check_failure(2, {"tree", "village.db", "--depth"}, "--depth");
    village.check_failure(2, {"tree", "village.db", "--depth", "-1"}, "--depth must be an integer");
    village.check_failure(2, {"tree", "village.db", "--as", "@hero", "--as", "@wolf"}, "--as");
}

TEST_CASE("the help of every command has an example") {
    const ShellFixture shell;
    const StringList commands = parse_command_names(shell.capture_output({"--help"}));
    REQUIRE(commands.size() >= 17);

    for (const std::string& command : commands) {
        const std::string help = shell.capture_output({command, "--help"});
        CHECK(contains(help, "Example:\n  worldtree " + command));
        for (const std::string& subcommand : parse_command_names(help)) {
            CHECK(contains(shell.capture_output({command, subcommand, "-h"}),
                           "Example:\n  worldtree " + command));
        }
    }
}

TEST_CASE("the version is printed on request") {
    CHECK(ShellFixture().capture_output({"--version"}).starts_with("worldtree 0."));
}

TEST_CASE("with no arguments the demo runs, and leaves no files") {
    const ShellFixture shell;
    const ProcessResult result = shell.run_program({});

    CAPTURE(result);
    CHECK(result.status == 0);
    CHECK(contains(result.standard_output, "20,000 nodes"));
    CHECK(contains(result.standard_output, "40,000 addresses"));
    CHECK(result.standard_error.empty());
    CHECK(shell.read_files().empty());
}

TEST_CASE("the demo prints its timings as JSON") {
    const std::string json = ShellFixture().capture_output({"demo", "--json"});

    CHECK(get_json_value(json, "/nodes") == "20000");
    CHECK(std::stod(get_json_value(json, "/milliseconds/load")) > 0);
}

TEST_CASE("terminal output has a progress bar, and colour unless NO_COLOR is set") {
    const ShellFixture shell;
    const StringList command{"generate", "w.db", "--objects", "100", "--force"};

    const std::string terminal_output = shell.run_on_terminal(command, {});
    CHECK(contains(terminal_output, "Generating [####"));
    CHECK(contains(terminal_output, "\x1b[1m100 nodes"));
    CHECK(contains(shell.run_on_terminal(command, {"NO_COLOR=1"}), "\x1b[K100 nodes"));

    const ProcessResult piped_result = shell.run_program(command);
    CHECK_FALSE(contains(piped_result.standard_output + piped_result.standard_error, "\x1b"));
}

TEST_CASE("addresses convert without a file") {
    const ShellFixture shell;

    CHECK(shell.capture_output({"address", "relative", ":0:2:3:3:a8", ":0:2:7:2:198"}) ==
          "W:7:2:198\n");
    CHECK(shell.capture_output({"address", "absolute", ":0:2:3:3:A8", "W:7:2:198"}) ==
          ":0:2:7:2:198\n");
    CHECK(get_json_value(shell.capture_output({"address", "absolute", ":0:2", "R", "--json"}),
                         "/address") == ":0");
    shell.check_failure(1, {"address", "relative", ":0:2", ":0:xyz"}, ":0:xyz");
    shell.check_failure(1, {"address", "absolute", ":0:2", "r:1"}, "r:1");
}

}  // namespace worldtree::test
