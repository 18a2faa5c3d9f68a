// The `account` commands' password prompt and name rules.

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "cli/serve_process.hpp"

namespace worldtree::test {

TEST_CASE("a signal at the password prompt restores the terminal's echo") {
    const int signal_number = GENERATE(SIGINT, SIGTERM, SIGHUP);
    const ShowcaseFixture shell;
    const int master_descriptor = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    REQUIRE(unlockpt(master_descriptor) == 0);
    const std::filesystem::path terminal_path = ptsname(master_descriptor);
    const int slave_descriptor = open(terminal_path.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC);
    const auto is_echo_on = [&] {
        termios terminal_attributes{};
        REQUIRE(tcgetattr(slave_descriptor, &terminal_attributes) == 0);
        return (terminal_attributes.c_lflag & ECHO) != 0;
    };

    // A background job inherits SIGINT as ignored.
    const auto inherited_handler = std::signal(signal_number, SIG_DFL);
    ChildProcess process(shell.get_directory().get_path(), {"account", "add", "village.db", "Ann"},
                         {}, {terminal_path, terminal_path, terminal_path});
    static_cast<void>(std::signal(signal_number, inherited_handler));
    while (is_echo_on()) {
        REQUIRE_FALSE(process.has_exited());
        usleep(1000);
    }
    char first_prompt_byte = 0;
    REQUIRE(read(master_descriptor, &first_prompt_byte, 1) == 1);
    process.send_signal(signal_number);
    CHECK(process.wait_for_exit() != 0);
    CHECK(is_echo_on());
    CHECK(shell.capture_output({"account", "list", "village.db"}).empty());
    close(slave_descriptor);
    close(master_descriptor);
}

TEST_CASE("account add applies the server's rules for names and passwords") {
    const ShowcaseFixture shell;
    CHECK(shell.run_program({"account", "add", "village.db", "søren"}, default_password)
              .standard_output == "Saved the account Søren, with the role player\n");
    shell.check_failure(1, {"account", "add", "village.db", "SØREN"}, "already exists");
    shell.check_failure(1, {"account", "add", "village.db", "Soren"}, "looks too much like");
    const ProcessResult result =
        shell.run_program({"account", "add", "village.db", "Ann"}, "short\n");
    CHECK(result.status == 1);
    CHECK(contains(result.standard_error, "at least 8 characters"));
}

}  // namespace worldtree::test
