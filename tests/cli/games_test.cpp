// The example games and the imported Midgaard, played through `play`.

#include "cli/shell_fixture.hpp"

namespace worldtree::test {
namespace {

std::string get_walkthrough_path(std::string_view game) {
    return get_example_path(game) + "/walkthrough.txt";
}

constexpr auto final_commands = "w\nhang cloak on hook\ne\ns\nread message\n";

}  // namespace

TEST_CASE("each example matches its walkthrough, including the ending") {
    const auto [game, expected_ending] = GENERATE(table<std::string, std::string>(
        {{"cloak", "You have won"}, {"starter", "You are in"}, {"village", "50 out of 50"}}));
    CAPTURE(game);

    ShellFixture().capture_output(
        {"play", get_example_path(game), "--check", get_walkthrough_path(game)});
    CHECK(contains(read_file(get_walkthrough_path(game)), expected_ending));
}

TEST_CASE("the cloak game is lost after two disturbances in the bar, but not after one") {
    const auto [dark_room_commands, expected_ending] = GENERATE(table<std::string, std::string>({
        {"", "You have won"},
        {"wait\n", "You have won"},
        {"wait\nlook\n", "You have lost"},
        {"e\n", "You have lost"},
    }));
    ShellFixture().play_commands({get_example_path("cloak")},
                                 "s\n" + dark_room_commands + "n\n" + final_commands,
                                 {expected_ending});
}

TEST_CASE("the cloak can be dropped only in the cloakroom, and darkens the bar while carried") {
    ShellFixture().play_commands(
        {get_example_path("cloak")},
        "n\ndrop cloak\nw\ndrop cloak\ne\ns\nn\nw\ntake cloak\ne\ns\nn\nw\ndrop it\ne\ns\n"
        "x message\nscore\nlook\n",
        {"only just come in", "no place to leave", "You drop the velvet cloak", "Foyer Bar",
         "pitch dark", "Foyer Bar", "You have won", "1 out of 2", "The game is over"});
}

TEST_CASE("undo after any command of the village's walkthrough restores the same dump") {
    const ShellFixture shell;
    shell.play_commands({get_example_path("village")},
                        "save hollin\n");  // Uses the walkthrough's RNG seed.

    std::string previous_dump = shell.capture_output({"dump", "hollin.db", "--all"});
    int undo_count = 0;
    for (const std::string& line : split_lines(read_file(get_walkthrough_path("village")))) {
        if (!line.starts_with("> ")) {
            continue;
        }
        CAPTURE(line);
        const std::string command = line.substr(2) + '\n';
        undo_count +=
            contains(shell.play_commands({"hollin.db"}, command + "undo\n"), "You take back") ? 1
                                                                                              : 0;
        REQUIRE((shell.capture_output({"dump", "hollin.db", "--all"}) == previous_dump));
        shell.play_commands({"hollin.db"}, command);
        previous_dump = shell.capture_output({"dump", "hollin.db", "--all"});
    }
    CHECK(undo_count > 90);
    CHECK(contains(previous_dump, "deeds/wight"));
}

}  // namespace worldtree::test
