// Playing a file does not change the initial state of a server's new characters.

#include <csignal>

#include "cli/serve_process.hpp"
#include "worldtree/characters.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

void check_new_character_has_cloak(const ShellFixture& shell, const std::string& adjective) {
    const ServeProcess server(shell, "cloak.db");
    TelnetClient bob(server, "Bob");
    bob.send_line("score. i. w. hang cloak on hook");
    CHECK(bob.wait_for_text("scored 0 "));
    CHECK(bob.wait_for_text(adjective + " cloak"));
    CHECK(bob.wait_for_text("You put the " + adjective + " cloak on"));
}

}  // namespace

TEST_CASE("new characters have the source's initial state after the file has been played") {
    const ShellFixture shell;
    shell.capture_output({"build", get_example_path("cloak"), "cloak.db"});
    // 0 skips the initial server run; SIGTERM stops that server, and SIGKILL kills it.
    if (const int signal_number = GENERATE(0, SIGTERM, SIGKILL); signal_number != 0) {
        ServeProcess server(shell, "cloak.db");
        const TelnetClient ann(server, "Ann");
        server.stop_with_signal(signal_number);
    }
    shell.play_commands({"cloak.db"}, "w\nhang cloak on hook\n");
    shell.play_commands({"cloak.db"}, "score\ntake cloak\ne\ni\n", {"scored 1 "});
    shell.capture_output({"rm", "cloak.db", "@cloak"});
    check_new_character_has_cloak(shell, "velvet");
}

TEST_CASE(
    "an update applies source changes to the character template, or recreates a missing one") {
    const ShellFixture shell;
    std::filesystem::copy(get_example_path("cloak"), shell.get_directory() / "source");
    shell.capture_output({"build", "source", "cloak.db"});
    shell.play_commands({"cloak.db"}, "w\nhang cloak on hook\n");
    shell.capture_output({"mv", "cloak.db", "@cloak", "@bar"});
    if (GENERATE(false, true)) {
        Store store = Store::open(shell.get_directory() / "cloak.db");
        const Tree world = store.load();
        find_character_template(world).value().destroy();
        store.save(world);
    }
    std::string source = read_file(shell.get_directory() / "source/cloak.yaml");
    source.replace(source.find("velvet cloak"), std::string_view("velvet").size(), "satin");
    shell.get_directory().write_file("source/cloak.yaml", source);

    const auto update_template = [&] {
        shell.capture_output({"build", "source", "cloak.db", "--update"});
        const Tree world = Store::read(shell.get_directory() / "cloak.db");
        return find_character_template(world).value().uuid();
    };
    const Uuid updated_template = update_template();
    CHECK(update_template() == updated_template);
    check_new_character_has_cloak(shell, "satin");
}

TEST_CASE("new characters do not copy the actor that play added to a world without one") {
    const ShellFixture shell;
    shell.capture_output({"build", get_example_path("starter"), "comet.db"});
    shell.play_commands({"comet.db"}, "open letterbox\ntake key\n", {"You take the iron key"});

    const ServeProcess server(shell, "comet.db");
    TelnetClient ann(server, "Ann");
    ann.send_line("i");
    CHECK(ann.wait_for_text("carrying nothing"));
}

}  // namespace worldtree::test
