#include "cli/shell_fixture.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "worldtree/generator.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

int run_process(const std::filesystem::path& directory, const StringList& arguments,
                const StringList& environment, const StandardStreams& streams,
                const std::function<bool()>& should_kill = {}) {
    ChildProcess process(directory, arguments, environment, streams);
    while (should_kill && !process.has_exited()) {
        if (should_kill()) {
            process.send_signal(SIGKILL);
        }
        usleep(100);
    }
    return process.wait_for_exit();
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const ProcessResult& result) {
    return stream << "status " << result.status << "\nout: " << result.standard_output
                  << "\nerr: " << result.standard_error;
}

ProcessResult ShellFixture::run_program(const StringList& arguments, std::string_view input,
                                        const std::function<bool()>& should_kill) const {
    const TemporaryDirectory directory;
    const StandardStreams streams{directory.write_file("in", input),
                                  directory.write_file("out", ""), directory.write_file("err", "")};
    const int status = run_process(directory_.get_path(), arguments, {}, streams, should_kill);
    return {status, read_file(streams[STDOUT_FILENO]), read_file(streams[STDERR_FILENO])};
}

std::string ShellFixture::run_on_terminal(const StringList& arguments,
                                          const StringList& environment,
                                          std::string_view keystrokes) const {
    const int master_descriptor = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(master_descriptor >= 0);
    REQUIRE(unlockpt(master_descriptor) == 0);
    const std::filesystem::path terminal = ptsname(master_descriptor);
    REQUIRE(write(master_descriptor, keystrokes.data(), keystrokes.size()) ==
            std::ssize(keystrokes));
    CHECK(run_process(directory_.get_path(), arguments, environment,
                      {terminal, terminal, terminal}) == 0);

    std::string terminal_output;
    std::array<char, 256> chunk{};
    for (ssize_t byte_count = 0;
         (byte_count = read(master_descriptor, chunk.data(), chunk.size())) > 0;) {
        terminal_output.append(chunk.data(), static_cast<std::size_t>(byte_count));
    }
    close(master_descriptor);
    return terminal_output;
}

std::string ShellFixture::capture_output(const StringList& arguments) const {
    ProcessResult result = run_program(arguments);
    CAPTURE(arguments, result.standard_error);
    REQUIRE(result.status == 0);
    return std::move(result.standard_output);
}

std::string ShellFixture::play_commands(StringList arguments, std::string_view commands,
                                        const StringList& expected_replies) const {
    arguments.insert(arguments.begin(), "play");
    ProcessResult result = run_program(arguments, commands);
    CAPTURE(result);
    CHECK(result.status == 0);
    CHECK(result.standard_error.empty());
    CHECK(find_missing_fragment(result.standard_output, expected_replies) == std::string());
    return std::move(result.standard_output);
}

void ShellFixture::check_failure(int expected_status, const StringList& arguments,
                                 std::string_view expected_error) const {
    const auto initial_files = read_files();
    const ProcessResult result = run_program(arguments);
    CAPTURE(arguments, result, std::string(expected_error));
    CHECK(result.status == expected_status);
    CHECK(result.standard_output.empty());
    CHECK(contains(result.standard_error, expected_error));
    const bool no_file_changed = read_files() == initial_files;
    CHECK(no_file_changed);
}

std::map<std::string, std::string> ShellFixture::read_files() const {
    std::map<std::string, std::string> contents_by_path;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory_.get_path())) {
        contents_by_path[entry.path().lexically_relative(directory_.get_path())] =
            entry.is_regular_file() ? read_file(entry.path()) : "";
    }
    return contents_by_path;
}

ShowcaseFixture::ShowcaseFixture() {
    Store::create(get_directory() / "village.db").save(generate_showcase());
}

Tree ShowcaseFixture::load_world() const { return Store::read(get_directory() / "village.db"); }

void ShowcaseFixture::edit_world(const std::function<void(Tree&)>& edit) const {
    Store store = Store::open(get_directory() / "village.db");
    Tree tree = store.load();
    edit(tree);
    store.save(tree);
}

std::string get_example_path(std::string_view name) {
    return std::filesystem::path(WORLDTREE_SOURCE_DIR) / "examples" / name;
}

bool contains(std::string_view text, std::string_view fragment) {
    return text.find(fragment) != std::string_view::npos;
}

std::string find_missing_fragment(std::string_view text, const StringList& fragments) {
    for (const std::string& fragment : fragments) {
        const std::size_t position = text.find(fragment);
        if (position == std::string_view::npos) {
            return fragment;
        }
        text.remove_prefix(position + fragment.size());
    }
    return {};
}

std::vector<std::string> split_lines(std::string_view text) {
    std::istringstream stream{std::string(text)};
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

std::string get_json_value(std::string_view json, std::string_view pointer) {
    const boost::json::value document = boost::json::parse(json);
    const boost::json::value& value = document.at_pointer(pointer);
    return value.is_string() ? std::string(value.get_string()) : boost::json::serialize(value);
}

}  // namespace worldtree::test
