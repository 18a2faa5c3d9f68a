// Shutdown on SIGHUP, at the file size limit, and when another process replaces the world file.

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "cli/serve_process.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

/// Writes `input` to a pipe that stays open, then sends `signal_number` after `expected_output`.
ProcessResult run_until_signal(const ShellFixture& shell, const StringList& arguments,
                               std::string_view input, std::string_view expected_output,
                               int signal_number) {
    const TemporaryDirectory directory;
    const StandardStreams streams{directory / "in", directory.write_file("out", ""),
                                  directory.write_file("err", "")};
    REQUIRE(mkfifo(streams[0].c_str(), S_IRWXU) == 0);
    ChildProcess process(shell.get_directory().get_path(), arguments, {}, streams);
    std::ofstream(streams[0]) << input;
    while (!contains(read_file(streams[1]), expected_output) && !process.has_exited()) {
        usleep(1000);
    }
    process.send_signal(signal_number);
    const int status = process.wait_for_exit();
    return {status, read_file(streams[1]), read_file(streams[2])};
}

/// Lowers RLIMIT_FSIZE, which child processes inherit, until the end of the scope.
class ScopedFileSizeLimit {
public:
    explicit ScopedFileSizeLimit(rlim_t max_bytes) {
        getrlimit(RLIMIT_FSIZE, &previous_limit_);
        const rlimit limit{.rlim_cur = max_bytes, .rlim_max = previous_limit_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ScopedFileSizeLimit(const ScopedFileSizeLimit&) = delete;
    ScopedFileSizeLimit& operator=(const ScopedFileSizeLimit&) = delete;
    ~ScopedFileSizeLimit() { setrlimit(RLIMIT_FSIZE, &previous_limit_); }

private:
    rlimit previous_limit_{};
};

/// Installs a SIGHUP disposition, which child processes inherit, until the end of the scope.
class ScopedSighupHandler {
public:
    explicit ScopedSighupHandler(void (*handler)(int))
        : previous_handler_(std::signal(SIGHUP, handler)) {}
    ScopedSighupHandler(const ScopedSighupHandler&) = delete;
    ScopedSighupHandler& operator=(const ScopedSighupHandler&) = delete;
    ~ScopedSighupHandler() { static_cast<void>(std::signal(SIGHUP, previous_handler_)); }

private:
    void (*previous_handler_)(int);
};

}  // namespace

TEST_CASE("SIGHUP saves and stops the server") {
    const ScopedSighupHandler sighup_handler(SIG_DFL);
    const ShellFixture shell;
    shell.capture_output({"build", get_example_path("cloak"), "cloak.db"});
    ServeProcess server(shell, "cloak.db");
    TelnetClient ann(server, "Ann");

    CHECK(server.stop_with_signal(SIGHUP) == 0);
    CHECK(ann.wait_for_text("has saved the game"));
    CHECK(contains(server.read_log(), "saved and stopped"));
}

TEST_CASE("a stop signal makes play write unsaved progress to a new file") {
    const ScopedSighupHandler sighup_handler(SIG_DFL);
    const ShellFixture shell;
    shell.get_directory().write_file("cloak-autosave.db", "an earlier file");
    const ProcessResult result = run_until_signal(shell, {"play", get_example_path("cloak")},
                                                  "west\n", "Cloakroom", GENERATE(SIGHUP, SIGTERM));
    CAPTURE(result);
    CHECK(result.status == 0);
    CHECK(contains(result.standard_error, "the game is saved as cloak-autosave-2.db"));
    CHECK(read_file(shell.get_directory() / "cloak-autosave.db") == "an earlier file");
    const Tree saved_tree = Store::read(shell.get_directory() / "cloak-autosave-2.db");
    CHECK(saved_tree.at("@player").parent().value().name() == "Cloakroom");
}

TEST_CASE("SIGHUP ends a command that reads its input with an error") {
    const ScopedSighupHandler sighup_handler(SIG_DFL);
    const ShellFixture shell;
    shell.capture_output({"build", get_example_path("cloak"), "cloak.db"});
    const ProcessResult result =
        run_until_signal(shell, {"resolve", "cloak.db", "-"}, "@hook\n", "hook", SIGHUP);
    CHECK(result.status == 1);
    CHECK(contains(result.standard_error, "standard input"));
}

TEST_CASE("a write past the file size limit is an error, and leaves no file") {
    const ShellFixture shell;
    const ProcessResult result = [&] {
        const ScopedFileSizeLimit limit(8192);
        return shell.run_program({"build", get_example_path("village"), "hollin.db"});
    }();
    CAPTURE(result);
    CHECK(result.status == 1);
    CHECK(contains(result.standard_error, "hollin.db"));
    CHECK(shell.read_files().empty());
}

TEST_CASE("play continues after a save that exceeds the file size limit") {
    const ShellFixture shell;
    const ProcessResult result = [&] {
        const ScopedFileSizeLimit limit(8192);
        return shell.run_program({"play", get_example_path("cloak")}, "save\nwest\n");
    }();
    CHECK(find_missing_fragment(result.standard_output, {"The save failed", "Cloakroom"}).empty());
}

TEST_CASE("the server exits with a failure status when its file is replaced") {
    const ShellFixture shell;
    shell.capture_output({"build", get_example_path("cloak"), "cloak.db"});
    shell.capture_output({"build", get_example_path("cloak"), "other.db"});
    ServeProcess server(shell, "cloak.db");
    TelnetClient ann(server, "Ann");
    std::filesystem::rename(shell.get_directory() / "other.db", shell.get_directory() / "cloak.db");

    ann.send_line("west");
    REQUIRE(ann.wait_for_text("The server is stopping."));
    constexpr int no_signal = 0;
    CHECK(server.stop_with_signal(no_signal) == 1);
    CHECK(contains(server.read_log(), "cannot save; stopping the server"));
}

TEST_CASE("serve and play deduplicate the errors of one script on many actors") {
    const ShellFixture shell;
    shell.get_directory().write_file("rats.yaml", R"(
script: every(1.5, function() self:tell_around("Tick.") end)
prototypes:
  rat: {kind: actor, script: 'every(1, function() error("hungry") end)'}
rooms:
  hall: {north: "@cellar"}
  cellar: {contents: [{prototype: rat, count: 100}]}
)");
    const ProcessResult result = shell.run_program({"play", "rats.yaml"}, "wait\n");
    CHECK(result.status == 1);
    CHECK(split_lines(result.standard_error).size() == 4);
    CHECK(contains(result.standard_error, "hungry (repeated 997 times)"));

    shell.capture_output({"build", "rats.yaml", "rats.db"});
    ServeProcess server(shell, "rats.db");
    TelnetClient ann(server, "Ann");
    REQUIRE(ann.wait_for_text("Tick."));
    CHECK(server.stop_with_signal(SIGTERM) == 0);
    const std::vector<std::string> lines = split_lines(server.read_log());
    const auto is_individual_error = [](const std::string& line) {
        return line.ends_with("hungry");
    };
    CHECK(std::ranges::count_if(lines, is_individual_error) == 3);
    CHECK(contains(server.read_log(), "hungry (repeated "));
}

}  // namespace worldtree::test
