#include "cli/shell_fixture.hpp"

using namespace worldtree::test;

namespace {

/// A shell in which `played.db` has been built from the village and has one account.
struct AccountFileFixture : ShellFixture {
    AccountFileFixture() {
        capture_output({"build", get_example_path("village"), "played.db"});
        REQUIRE(
            run_program({"account", "add", "played.db", "Ada"}, "correct horse battery\n").status ==
            0);
    }

    [[nodiscard]] bool has_account() const {
        return contains(capture_output({"account", "list", "played.db"}), "Ada");
    }
};

}  // namespace

TEST_CASE("no command replaces a file with accounts under --force alone") {
    const AccountFileFixture shell;
    shell.capture_output({"generate", "other.db", "--structured"});
    shell.get_directory().write_file("zone/7.wld", "#700\nLoft~\n~\n7 0 0\nS\n$\n");

    for (StringList command : {StringList{"build", get_example_path("village"), "played.db"},
                               StringList{"generate", "played.db", "--structured"},
                               StringList{"import", "circle", "zone", "played.db"},
                               StringList{"map", "other.db", "@cellar", "-o", "played.db"},
                               StringList{"backup", "other.db", "played.db"}}) {
        shell.check_failure(1, command, "has 1 account");
        command.emplace_back("--force");
        shell.check_failure(1, command, "--discard-accounts");
    }
    CHECK(shell.has_account());

    shell.capture_output({"build", get_example_path("village"), "played.db", "--discard-accounts"});
    CHECK_FALSE(shell.has_account());
}

TEST_CASE("build recommends --update for an existing file, and never --force if it has accounts") {
    const AccountFileFixture shell;
    shell.capture_output({"build", get_example_path("village"), "fresh.db"});
    shell.check_failure(1, {"build", get_example_path("village"), "fresh.db"}, "--update");

    const std::string message =
        shell.run_program({"build", get_example_path("village"), "played.db"}).standard_error;
    CHECK(contains(message, "--update"));
    CHECK_FALSE(contains(message, "--force"));
}

TEST_CASE("a backup of the same world is restored with --force, even over a damaged file") {
    const AccountFileFixture shell;
    shell.capture_output({"backup", "played.db", "monday.db"});
    REQUIRE(shell.run_program({"account", "add", "played.db", "Bob"}, "another long password\n")
                .status == 0);

    const ProcessResult restore_result =
        shell.run_program({"backup", "monday.db", "played.db", "--force"});
    CHECK(restore_result.status == 0);
    CHECK(contains(restore_result.standard_error, "monday.db lacks 1 account that played.db has"));

    std::filesystem::resize_file(shell.get_directory() / "played.db", 5000);
    shell.check_failure(1, {"generate", "played.db", "--force"}, "may have accounts");
    shell.capture_output({"backup", "monday.db", "played.db", "--force"});
    CHECK(shell.has_account());
}

TEST_CASE("export warns that it omits accounts") {
    const AccountFileFixture shell;

    CHECK(contains(shell.run_program({"export", "played.db", "first"}).standard_error,
                   "played.db has 1 account"));
    CHECK(contains(get_json_value(shell.capture_output({"export", "played.db", "second", "--json"}),
                                  "/warnings/0"),
                   "which this copy omits"));
}

TEST_CASE("save in play warns that it omits accounts, and never replaces them") {
    const AccountFileFixture shell;
    shell.play_commands({"played.db"}, "save copy\n",
                        {"Saved as copy.db.", "played.db has 1 account"});

    const ProcessResult save_result = shell.run_program({"play", "copy.db"}, "save played\n");
    CHECK(contains(save_result.standard_error, "played.db already exists and has 1 account"));
    CHECK(shell.has_account());
}

TEST_CASE("build --update rejects a partial or different source until it is confirmed") {
    const AccountFileFixture shell;
    for (const std::string& source :
         {get_example_path("village") + "/things.yaml", get_example_path("cloak")}) {
        shell.check_failure(1, {"build", source, "played.db", "--update"}, "--allow-removals");
        const ProcessResult dry_run_result =
            shell.run_program({"build", source, "played.db", "--update", "--dry-run"});
        CHECK(dry_run_result.status == 0);
        CHECK(contains(dry_run_result.standard_error, "different or partial source"));
    }
    shell.capture_output(
        {"build", get_example_path("cloak"), "played.db", "--update", "--allow-removals"});
    shell.check_failure(1, {"show", "played.db", "@green"}, "@green");
}
