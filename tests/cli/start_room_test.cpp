#include "cli/serve_process.hpp"

namespace worldtree::test {

TEST_CASE("play, serve and check start in the same room") {
    const std::string source =
        GENERATE("rooms:\n  first: {name: First}\n  start: {name: Second}\n",
                 "start: '@bed'\nrooms:\n  first: {name: First}\n"
                 "  second: {name: Second, contents: [{item: bed, label: bed}]}\n",
                 "rooms:\n  first: {name: First}\n"
                 "  second: {name: Second, contents: [{actor: hero, label: player}]}\n");
    CAPTURE(source);
    const ShellFixture shell;
    shell.get_directory().write_file("world.yaml", source);
    shell.capture_output({"build", "world.yaml", "world.db"});

    CHECK(shell.play_commands({"world.yaml"}, "look\n").starts_with("Second"));
    const ProcessResult check_result = shell.run_program({"check", "world.db"});
    CHECK(contains(check_result.standard_output + check_result.standard_error,
                   "unreachable from the start, room \"Second\""));

    const ServeProcess server(shell, "world.db");
    TelnetClient ann(server, "Ann");
    ann.send_line("look");
    ann.send_line("quit");
    CHECK(ann.wait_for_text("Second"));
}

}  // namespace worldtree::test
