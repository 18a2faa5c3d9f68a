// The `serve` and `account` commands, and other commands while a server is running.

#include <csignal>

#include "cli/serve_process.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

namespace fs = std::filesystem;

/// A shell with `examples/village` built as `hollin.db`.
struct ServeCommandFixture : ShellFixture {
    ServeCommandFixture() { capture_output({"build", get_example_path("village"), "hollin.db"}); }

    void add_account(const std::string& name, const std::string& role) const {
        // A BOM and CRLF, as a Windows editor writes them.
        const std::string input = "\xEF\xBB\xBF" + std::string(default_password) + "\r\n";
        REQUIRE(run_program({"account", "add", "hollin.db", name, "--role", role}, input).status ==
                0);
    }

    [[nodiscard]] bool is_private(std::string_view file) const {
        const fs::perms permissions = fs::status(get_directory() / file).permissions();
        return (permissions & (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none;
    }
};

}  // namespace

TEST_CASE("a signal saves and stops the server, and a character's state persists") {
    const int signal_number = GENERATE(SIGTERM, SIGINT);
    const ServeCommandFixture shell;
    {
        ServeProcess server(shell, "hollin.db");
        TelnetClient ann(server, "Ann");
        ann.send_line("e. n. buy lantern");
        REQUIRE(ann.wait_for_text("You buy a brass lantern"));

        CHECK(server.stop_with_signal(signal_number) == 0);
        CHECK(ann.wait_for_text("has saved the game"));
        CHECK(find_missing_fragment(server.read_log(),
                                    {"no admin", "Ann logged in", "saved and stopped"})
                  .empty());
    }
    const ServeProcess server(shell, "hollin.db");
    TelnetClient ann(server, "ann");
    ann.send_line("look. i");
    CHECK(ann.wait_for_text("General Shop"));
    CHECK(ann.wait_for_text("a brass lantern"));
    CHECK(ann.wait_for_text("You have 14 gold"));
}

TEST_CASE("read commands and backups succeed while a server runs, and write commands fail") {
    const ServeCommandFixture shell;
    const ServeProcess server(shell, "hollin.db");
    TelnetClient ann(server, "Ann");
    ann.send_line("drop apple");
    REQUIRE(ann.wait_for_text("You drop"));

    shell.capture_output({"backup", "hollin.db", "copy.db"});
    for (const std::string file : {"hollin.db", "copy.db"}) {
        CHECK(contains(shell.capture_output({"tree", file, "@green", "--depth", "1"}), "apple"));
        shell.capture_output({"check", file});
    }
    for (const StringList& arguments : {StringList{"set", "hollin.db", "@green", "dark", "true"},
                                        {"generate", "hollin.db", "--structured", "--force"},
                                        {"account", "role", "hollin.db", "Ann", "admin"},
                                        {"play", "hollin.db"},
                                        {"serve", "hollin.db", "--port", "0"}}) {
        const ProcessResult result = shell.run_program(arguments);
        CAPTURE(arguments, result);
        CHECK(result.status == 1);
        CHECK(contains(result.standard_error, "hollin.db"));
    }
    ann.send_line("take apple");
    CHECK(ann.wait_for_text("You take the apple"));
}

TEST_CASE("credentials appear in no output, and a file that contains them is owner-only") {
    const ServeCommandFixture shell;
    const ServeProcess server(shell, "hollin.db");
    const TelnetClient ann(server, "Ann");
    shell.capture_output({"backup", "hollin.db", "copy.db"});
    shell.capture_output({"export", "hollin.db", "exported"});

    CHECK(contains(read_file(shell.get_directory() / "copy.db"), "$argon2id$"));
    for (const char* file : {"hollin.db", "hollin.db-wal", "copy.db"}) {
        CHECK(shell.is_private(file));
    }
    CHECK_FALSE(contains(shell.capture_output({"dump", "hollin.db", "--all"}), "argon2"));
    for (const auto& [path, contents] : shell.read_files()) {
        CAPTURE(path);
        CHECK_FALSE(contains(contents, default_password));
        CHECK_FALSE((path.starts_with("exported") && contains(contents, "argon2")));
    }
    CHECK_FALSE(contains(server.read_log(), default_password));
}

TEST_CASE("the account command creates the first admin, who can then build") {
    const ServeCommandFixture shell;
    shell.add_account("ada", "admin");
    shell.add_account("Bob", "builder");
    shell.capture_output({"account", "role", "hollin.db", "BOB", "player"});
    CHECK(find_missing_fragment(shell.capture_output({"account", "list", "hollin.db"}),
                                {"Ada", "admin", "Bob", "player"})
              .empty());
    shell.check_failure(1, {"account", "add", "hollin.db", "Ada"}, "account Ada already exists");
    shell.check_failure(1, {"account", "add", "hollin.db", "Cy"}, "password");
    shell.check_failure(1, {"account", "password", "hollin.db", "Cy"}, R"(account "Cy" not found)");
    shell.check_failure(2, {"account", "role", "hollin.db", "Ada", "king"}, "player, builder or");

    const ServeProcess server(shell, "hollin.db", {"--start", "@cellar"});
    TelnetClient ada(server, "Ada");
    ada.send_line("dig down Wine Vault");
    CHECK(ada.wait_for_text("leads to"));
    CHECK(contains(shell.capture_output({"route", "hollin.db", "@cellar", "@green"}), "up"));
    CHECK(Store::read(shell.get_directory() / "hollin.db").at("@cellar").exit("down"));
}

TEST_CASE("a server that cannot start reports the cause") {
    const ServeCommandFixture shell;
    shell.check_failure(1, {"serve", "none.db", "--port", "0"}, "none.db");
    shell.check_failure(1, {"serve", "hollin.db", "--port", "0", "--start", "@desk"},
                        "must be a room");
    shell.check_failure(1, {"serve", "hollin.db", "--port", "0", "--source", "nowhere"}, "nowhere");
    shell.check_failure(1, {"serve", "hollin.db", "--port", "0", "--proxy", "nginx"}, "IP address");
    shell.check_failure(2, {"serve", "hollin.db", "--port", "70000"}, "from 0 to 65535");
    shell.check_failure(2, {"serve", "hollin.db", "--cert", "chain.pem"}, "both --cert and --key");
    // With a certificate, plain telnet is disabled by default.
    shell.check_failure(2,
                        {"serve", "hollin.db", "--cert", "chain.pem", "--key", "key.pem",
                         "--web-port", "off", "--tls-port", "off"},
                        "are all off");

    shell.capture_output({"backup", "hollin.db", "copy.db"});
    const ServeProcess server(shell, "copy.db");
    const std::string used_port = std::to_string(server.get_port());
    const ProcessResult result = shell.run_program({"serve", "hollin.db", "--port", used_port});
    CHECK(result.status == 1);
    CHECK(contains(result.standard_error, used_port));
}

}  // namespace worldtree::test
