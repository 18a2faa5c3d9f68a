// The `play` command: saves, undo, confirmation prompts and transcripts.

#include <algorithm>

#include "cli/shell_fixture.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

constexpr auto unsaved_prompt = "Your progress is not saved.";

/// A shell with a source `shed.yaml`, built as `shed.db`.
class PlayCommandFixture : public ShellFixture {
public:
    PlayCommandFixture() {
        write_source("");
        capture_output({"build", "shed.yaml", "shed.db"});
    }

    void write_source(const std::string& extra_room_yaml) const {
        get_directory().write_file(
            "shed.yaml",
            "properties: {title: Potting}\n"
            "rooms:\n"
            "  shed:\n"
            "    name: Shed\n"
            "    description: It is {red}red{reset}.\n"
            "    contents: [{item: trowel, label: trowel}, {actor: cat, label: cat}]\n" +
                extra_room_yaml);
    }

    [[nodiscard]] std::string read_trowel_parent_name(const std::string& file) const {
        return Store::read(get_directory() / file).at("@trowel").parent().value().name();
    }
};

}  // namespace

TEST_CASE("a source is played in memory, and piped as a plain transcript") {
    const PlayCommandFixture fixture;
    const auto initial_files = fixture.read_files();

    const std::string transcript = fixture.play_commands(
        {"shed.yaml"}, "\xEF\xBB\xBFtake trowel \r\n\r\ni",
        {"Potting\n", "It is red.\n", "\n> take trowel\n", "\n> i\n", "a trowel"});
    CHECK_FALSE(contains(transcript, unsaved_prompt));
    CHECK(fixture.read_files() == initial_files);
}

TEST_CASE("undo reverts turns in reverse order") {
    PlayCommandFixture().play_commands(
        {"shed.yaml"}, "undo\ntake trowel\ndrop trowel\nscore\nundo\ni\nundo\nundo\ni\n",
        {"no turn to take back", "> i\nYou are carrying a trowel",
         "> i\nYou are carrying nothing"});
}

TEST_CASE("a save can be restored, in the same or another session, or played") {
    const PlayCommandFixture fixture;
    fixture.play_commands({"shed.yaml"},
                          "restore\ntake trowel\nsave\ndrop trowel\nrestore\nyes\ni\n",
                          {"there is no file shed-save.db", "Saved as shed-save.db", unsaved_prompt,
                           "Restored", "You are carrying a trowel"});

    fixture.play_commands({"shed.yaml"}, "restore\ni\n", {"You are carrying a trowel"});
    CHECK_FALSE(
        contains(fixture.play_commands({"shed-save.db"}, "i\n", {"carrying a trowel"}), "Potting"));
}

TEST_CASE("a save replaces another file only after confirmation") {
    const PlayCommandFixture fixture;
    fixture.play_commands({"shed.yaml"}, "take trowel\nsave shed\nlook\nsave shed\nno\n",
                          {"Replace it?", "Not saved", "Replace it?", "Not saved"});
    CHECK(fixture.read_trowel_parent_name("shed.db") == "Shed");

    fixture.play_commands({"shed.yaml"}, "take trowel\nsave shed\nyes\n", {"Saved as shed.db"});
    CHECK(fixture.read_trowel_parent_name("shed.db") == "adventurer");
}

TEST_CASE("the game continues after a failed save or restore") {
    const PlayCommandFixture fixture;
    fixture.get_directory().write_file("notes.db", "Buy more compost.");

    const ProcessResult result = fixture.run_program(
        {"play", "shed.yaml"}, "take trowel\nsave no/where\nrestore notes\ni\n");
    CHECK(find_missing_fragment(result.standard_output,
                                {"The save failed", "The restore failed", "carrying a trowel"})
              .empty());
    CHECK(contains(result.standard_error, "notes.db"));
}

TEST_CASE("unsaved progress is discarded only after a confirmation prompt") {
    const PlayCommandFixture fixture;
    for (const std::string command : {"quit", "restart", "restore"}) {
        CAPTURE(command);
        PlayCommandFixture().play_commands({"shed.yaml"},
                                           "save\ntake trowel\n" + command + "\nno\ni\n",
                                           {unsaved_prompt, "> no", "You are carrying a trowel"});
    }
    fixture.play_commands({"shed.yaml"}, "take trowel\nrestart\ny\ni\n",
                          {unsaved_prompt, "Potting", "You are carrying nothing"});
    CHECK_FALSE(contains(fixture.play_commands({"shed.yaml"}, "take trowel\nsave\nquit\n"),
                         unsaved_prompt));
    CHECK_FALSE(contains(fixture.play_commands({"shed.yaml"}, "take trowel\nquit\ni\n"), "> i"));
}

TEST_CASE("a terminal session has colour, completion, history and the confirmation prompt") {
    const std::string terminal_output = PlayCommandFixture().run_on_terminal(
        {"play", "shed.yaml"}, {"TERM=xterm"}, "take tro\t\n\x10\nquit\nmaybe\nno\ni\nq\nyes\n");
    CAPTURE(terminal_output);
    CHECK(find_missing_fragment(terminal_output,
                                {"\x1b[31mred", "You take the trowel", "already", unsaved_prompt,
                                 "carrying a trowel", unsaved_prompt})
              .empty());
}

TEST_CASE("a file is saved after every turn") {
    const PlayCommandFixture fixture;
    // The script fails in the second turn, which must not discard the first.
    fixture.write_source("    script: function before.wait() error('no') end\n");
    fixture.capture_output({"build", "shed.yaml", "shed.db", "--force"});

    const ProcessResult result = fixture.run_program({"play", "shed.db"}, "take trowel\nwait\n");
    CHECK(result.status == 1);
    CHECK(contains(result.standard_error, "shed.yaml:7"));
    CHECK(fixture.read_trowel_parent_name("shed.db") == "adventurer");

    fixture.play_commands({"shed.db"}, "drop trowel\nundo\nsave\nrestart\n",
                          {"saved after every turn", "no start to go back to"});
    CHECK(fixture.read_trowel_parent_name("shed.db") == "adventurer");
}

TEST_CASE("a file is restored only from a save of the same world, and never loses accounts") {
    const PlayCommandFixture fixture;
    fixture.capture_output({"build", "shed.yaml", "other.db"});
    fixture.play_commands({"shed.db"}, "save early\ntake trowel\nrestore other\n",
                          {"another world"});
    CHECK(fixture.read_trowel_parent_name("shed.db") == "adventurer");

    fixture.play_commands({"shed.db"}, "restore early\nyes\n", {"Restored"});
    CHECK(fixture.read_trowel_parent_name("shed.db") == "Shed");

    {
        Store store = Store::open(fixture.get_directory() / "shed.db");
        const Tree tree = store.load();
        store.put_private("account", "secret");
        store.save(tree);
    }
    fixture.play_commands({"shed.db"}, "restore early\n", {"holds a server's accounts"});
}

TEST_CASE("play --as accepts any actor, and rejects other nodes") {
    const PlayCommandFixture fixture;
    fixture.play_commands({"shed.db", "--as", "@cat"}, "take trowel\n");
    CHECK(fixture.read_trowel_parent_name("shed.db") == "cat");

    fixture.check_failure(1, {"play", "shed.yaml", "--as", "@trowel"}, "an actor or a room");
    fixture.check_failure(1, {"play", "shed.yaml", "--as", "@dog"}, "@dog");
    fixture.check_failure(1, {"play", "barn.db"}, "barn.db");
    fixture.check_failure(2, {"play", "shed.db", "--seed", "1"}, "--seed requires a source");
}

TEST_CASE("a transcript is compared word by word, ignoring BOM, line endings and whitespace") {
    const PlayCommandFixture fixture;
    const std::string transcript = fixture.play_commands(
        {"shed.yaml"}, "take trowel\nsave a\ndrop trowel\nrestore a\nyes\ni\n");
    std::filesystem::remove(fixture.get_directory() / "a.db");
    std::string crlf_transcript = "\xEF\xBB\xBF";
    for (const std::string& line : split_lines(transcript)) {
        crlf_transcript += line + "  \r\n";
    }
    std::string cr_transcript = transcript;
    std::ranges::replace(cr_transcript, '\n', '\r');
    std::string nbsp_transcript;
    for (const char character : transcript) {
        nbsp_transcript += character == ' ' ? std::string("\u00A0") : std::string(1, character);
    }
    fixture.get_directory().write_file("mac.txt", cr_transcript);
    fixture.get_directory().write_file("web.txt", nbsp_transcript);
    fixture.get_directory().write_file("plain.txt", transcript);
    fixture.get_directory().write_file("windows.txt", crlf_transcript);
    const auto initial_files = fixture.read_files();

    for (const std::string file : {"plain.txt", "windows.txt", "mac.txt", "web.txt"}) {
        CHECK(fixture.capture_output({"play", "shed.yaml", "--check", file}) ==
              file + " matches: 6 commands\n");
    }
    CHECK(fixture.read_files() == initial_files);
}

TEST_CASE("piped commands and game text may use any line endings and whitespace") {
    const PlayCommandFixture fixture;
    fixture.write_source("    details: [[[sign], \"No\u00A0entry\"]]\n");
    fixture.get_directory().write_file(
        "t.txt", fixture.play_commands({"shed.yaml"}, "take\u00A0trowel\r\rx sign\r",
                                       {"You take the trowel", "No\u00A0entry"}));
    CHECK(fixture.capture_output({"play", "shed.yaml", "--check", "t.txt"}) ==
          "t.txt matches: 2 commands\n");
}

TEST_CASE("play --check reports the first difference, and changes no file") {
    const PlayCommandFixture fixture;
    const std::string transcript = fixture.play_commands({"shed.yaml"}, "take trowel\n");
    const auto check_mismatch = [&](const std::string& text, std::string_view expected_error) {
        fixture.get_directory().write_file("t.txt", text);
        fixture.check_failure(1, {"play", "shed.yaml", "--check", "t.txt"}, expected_error);
    };
    const std::string transcript_prefix = transcript.substr(0, transcript.find("You take"));

    check_mismatch(transcript_prefix + "You take the spade.\n",
                   "t.txt:" + std::to_string(split_lines(transcript).size()) +
                       ": the game differs after \"take trowel\"");
    check_mismatch(transcript_prefix, "transcript: (nothing more)");
    check_mismatch(transcript + "And more.\n", "transcript: And more.");
    check_mismatch("", "at the start");
    check_mismatch("\xFF\xFEP", "invalid UTF-8");
    fixture.check_failure(1, {"play", "shed.yaml", "--check", "none.txt"},
                          "cannot read the transcript");

    fixture.get_directory().write_file("t.txt", transcript);
    fixture.capture_output({"play", "shed.db", "--check", "t.txt"});
    CHECK(fixture.read_trowel_parent_name("shed.db") == "Shed");
}

}  // namespace worldtree::test
