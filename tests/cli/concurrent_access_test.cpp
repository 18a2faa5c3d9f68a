// Commands that keep running while another process uses their file.

#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "cli/serve_process.hpp"
#include "cli/shell_fixture.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

/// A running `resolve village.db - --json`.
class ResolveProcess {
public:
    explicit ResolveProcess(const ShellFixture& shell) {
        REQUIRE(::mkfifo((stream_directory_ / "input").c_str(), 0600) == 0);
        const std::filesystem::path output_file = stream_directory_.write_file("output", "");
        const std::filesystem::path error_file = stream_directory_.write_file("errors", "");
        process_.emplace(shell.get_directory().get_path(),
                         StringList{"resolve", "village.db", "-", "--json"}, StringList{},
                         StandardStreams{stream_directory_ / "input", output_file, error_file});
        input_.open(stream_directory_ / "input");
    }

    /// Waits for the reply to `reference`: a record, or an error message.
    std::string resolve_reference(std::string_view reference) {
        const std::string output_before = read_file(stream_directory_ / "output");
        const std::string errors_before = read_file(stream_directory_ / "errors");
        input_ << reference << '\n' << std::flush;
        std::string reply;
        for (int poll_count = 0; poll_count < 6000 && !reply.ends_with('\n'); ++poll_count) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            reply = read_file(stream_directory_ / "output").substr(output_before.size()) +
                    read_file(stream_directory_ / "errors").substr(errors_before.size());
        }
        return reply;
    }

private:
    TemporaryDirectory stream_directory_;
    std::optional<ChildProcess> process_;
    std::ofstream input_;
};

}  // namespace

TEST_CASE("a running resolve reads the file's latest save") {
    const ShowcaseFixture shell;
    shell.edit_world(
        [](Tree& tree) { tree.at("@hero").parent()->add<Item>("pebble").set_label("pebble"); });
    shell.capture_output({"backup", "village.db", "before.db"});
    ResolveProcess resolver(shell);
    const std::string old_address = shell.load_world().at("@pebble").address().text();
    CHECK(get_json_value(resolver.resolve_reference("@pebble"), "/address") == old_address);

    shell.capture_output({"mv", "village.db", "@pebble", "@hero"});
    const std::string new_address = shell.load_world().at("@pebble").address().text();
    REQUIRE(new_address != old_address);
    CHECK(get_json_value(resolver.resolve_reference("@pebble"), "/address") == new_address);

    shell.capture_output({"rm", "village.db", "@pebble"});
    CHECK(contains(resolver.resolve_reference("@pebble"), R"(line 3: node "@pebble" not found)"));

    std::filesystem::remove(shell.get_directory() / "village.db");
    CHECK(contains(resolver.resolve_reference("@hero"), "it does not exist"));

    shell.capture_output({"backup", "before.db", "village.db"});
    CHECK(get_json_value(resolver.resolve_reference("@pebble"), "/address") == old_address);
}

TEST_CASE("the main file of an idle server receives its last saves") {
    const ShellFixture shell;
    shell.capture_output({"build", get_example_path("village"), "village.db"});
    ServeProcess server(shell, "village.db");
    const TelnetClient player(server, "Ann");
    const std::filesystem::path file = shell.get_directory() / "village.db";
    const std::vector<std::string> saved_keys = Store::read_summary(file).private_keys;
    REQUIRE_FALSE(saved_keys.empty());

    std::vector<std::string> copied_keys;
    for (int poll_count = 0; poll_count < 300 && copied_keys != saved_keys; ++poll_count) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        const TemporaryDirectory directory;
        const std::filesystem::path copy = directory.write_file("copy.db", read_file(file));
        capture_outcome(
            [&] { copied_keys = Store::read_summary(copy).private_keys; });  // May be torn.
    }

    CHECK(copied_keys == saved_keys);
    CHECK(server.stop_with_signal(SIGTERM) == 0);
}

}  // namespace worldtree::test
