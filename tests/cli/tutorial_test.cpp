// Executes the code blocks of docs/tutorial.md in order.

#include <iterator>
#include <sstream>

#include "cli/shell_fixture.hpp"

namespace worldtree::test {
namespace {

struct MarkdownCodeBlock {
    std::string language;
    std::string preceding_line;  ///< The last line of prose before the block.
    StringList lines{};
};

std::vector<MarkdownCodeBlock> parse_code_blocks(const std::string& page) {
    std::vector<MarkdownCodeBlock> blocks;
    std::string preceding_line;
    bool is_in_block = false;
    for (const std::string& line : split_lines(page)) {
        if (line.starts_with("```")) {
            is_in_block = !is_in_block;
            if (is_in_block) {
                blocks.push_back({line.substr(3), preceding_line});
            }
        } else if (is_in_block) {
            blocks.back().lines.push_back(line);
        } else if (!line.empty()) {
            preceding_line = line;
        }
    }
    return blocks;
}

/// `block.preceding_line` names the file, as in "Here is `comet/magpie.lua`:".
void write_block_to_file(const ShellFixture& shell, const MarkdownCodeBlock& block) {
    const std::size_t path_offset = block.preceding_line.rfind("`comet/");
    REQUIRE(path_offset != std::string::npos);
    REQUIRE(block.preceding_line.ends_with("`:"));
    std::string text;
    for (const std::string& line : block.lines) {
        text += line + '\n';
    }
    shell.get_directory().write_file(
        block.preceding_line.substr(path_offset + 1, block.preceding_line.size() - path_offset - 3),
        text);
}

void apply_diff(const ShellFixture& shell, const MarkdownCodeBlock& block) {
    const std::string file = block.lines.front().substr(std::string_view("--- ").size());
    std::string old_text;
    std::string new_text;
    for (auto line = std::next(block.lines.begin()); line != block.lines.end(); ++line) {
        old_text += line->starts_with('+') ? "" : line->substr(1) + '\n';
        new_text += line->starts_with('-') ? "" : line->substr(1) + '\n';
    }
    std::string text = read_file(shell.get_directory() / file);
    REQUIRE(contains(text, old_text));
    shell.get_directory().write_file(file,
                                     text.replace(text.find(old_text), old_text.size(), new_text));
}

/// Runs `worldtree ARGUMENTS [< FILE] [> FILE]`, and returns the output that is not redirected.
std::string run_command_line(const ShellFixture& shell, const std::string& line) {
    std::istringstream stream(line.substr(std::string_view("$ worldtree").size()));
    StringList arguments;
    std::string input_file;
    std::string output_file;
    for (std::string token; stream >> token;) {
        if (token == "<" || token == ">") {
            stream >> (token == "<" ? input_file : output_file);
        } else {
            arguments.push_back(token);
        }
    }
    const ProcessResult result = shell.run_program(
        arguments, input_file.empty() ? "" : read_file(shell.get_directory() / input_file));
    CHECK(result.status == 0);
    if (!output_file.empty()) {
        shell.get_directory().write_file(output_file, result.standard_output);
    }
    return (output_file.empty() ? result.standard_output : "") + result.standard_error;
}

void run_console_block(const ShellFixture& shell, const MarkdownCodeBlock& block) {
    std::string expected_output;
    std::string actual_output;
    for (const std::string& line : block.lines) {
        if (line.starts_with("$ ")) {
            actual_output += run_command_line(shell, line);
        } else {
            expected_output += line + '\n';
        }
    }
    CHECK(actual_output == expected_output);
}

void play_excerpt(const ShellFixture& shell, const MarkdownCodeBlock& block) {
    std::string commands;
    for (const std::string& line : block.lines) {
        commands += line.starts_with("> ") ? line.substr(2) + '\n' : "";
    }
    shell.play_commands({"comet"}, commands, block.lines);
}

}  // namespace

TEST_CASE("the tutorial produces a game that can be won") {
    const ShellFixture shell;
    for (const MarkdownCodeBlock& block :
         parse_code_blocks(read_file(WORLDTREE_SOURCE_DIR "/docs/tutorial.md"))) {
        CAPTURE(block.lines);
        if (block.language == "console") {
            run_console_block(shell, block);
        } else if (block.language == "text") {
            play_excerpt(shell, block);
        } else if (block.language == "diff") {
            apply_diff(shell, block);
        } else {
            write_block_to_file(shell, block);
        }
    }
    CHECK(contains(read_file(shell.get_directory() / "comet/walkthrough.txt"),
                   "You have seen the comet"));
}

TEST_CASE("new creates a game that matches its walkthrough, and overwrites no file") {
    const ShellFixture shell;
    shell.get_directory().write_file("mine/.git/HEAD", "");
    shell.capture_output({"new", "mine"});

    CHECK(contains(shell.capture_output({"play", "mine", "--check", "mine/walkthrough.txt"}),
                   "matches"));
    shell.check_failure(1, {"new", "mine"}, "mine already exists");
    shell.check_failure(1, {"new", "mine/game.yaml"}, "already exists");
    shell.check_failure(1, {"new", "mine/game.yaml/inner"}, "cannot create");
}

}  // namespace worldtree::test
