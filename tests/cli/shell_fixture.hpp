#pragma once

#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "cli/process.hpp"
#include "support/support.hpp"

namespace worldtree::test {

/// The exit status and output of one run of the program.
struct ProcessResult {
    int status = 0;
    std::string standard_output;
    std::string standard_error;
};
std::ostream& operator<<(std::ostream& stream, const ProcessResult& result);

/// Runs the real `worldtree` program in a temporary directory.
class ShellFixture {
public:
    [[nodiscard]] const TemporaryDirectory& get_directory() const { return directory_; }

    /// Polls `should_kill` while the program runs. A killed program has the status -1.
    [[nodiscard]] ProcessResult run_program(const StringList& arguments,
                                            std::string_view input = {},
                                            const std::function<bool()>& should_kill = {}) const;
    /// Requires exit status 0, and returns the standard output.
    std::string capture_output(
        const StringList& arguments) const;  // NOLINT(modernize-use-nodiscard)
    /// Pipes `commands` to `play`, checks that it succeeds and prints `expected_replies` in order,
    /// and returns the transcript.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    std::string play_commands(StringList arguments, std::string_view commands,
                              const StringList& expected_replies = {}) const;
    /// Checks for `expected_status`, `expected_error` in stderr, empty stdout and no file changed.
    void check_failure(int expected_status, const StringList& arguments,
                       std::string_view expected_error) const;

    /// Returns the output on a pseudoterminal, which must fit in its buffer. `environment` has
    /// `NAME=VALUE` entries. `keystrokes` are queued before the program starts.
    [[nodiscard]] std::string run_on_terminal(const StringList& arguments,
                                              const StringList& environment,
                                              std::string_view keystrokes = {}) const;

    /// Returns the contents of every file in the directory, by relative path.
    [[nodiscard]] std::map<std::string, std::string> read_files() const;

private:
    TemporaryDirectory directory_;
};

/// A shell with the showcase saved as `village.db`.
class ShowcaseFixture : public ShellFixture {
public:
    ShowcaseFixture();

    /// Reads the current contents of `village.db`.
    [[nodiscard]] Tree load_world() const;
    /// Loads `village.db`, applies `edit` and saves it.
    void edit_world(const std::function<void(Tree&)>& edit) const;
};

/// Returns the directory of the game `name` in `examples/`.
std::string get_example_path(std::string_view name);

bool contains(std::string_view text, std::string_view fragment);
/// Searches `text` for `fragments` in order. Returns the first missing one, or an empty string.
std::string find_missing_fragment(std::string_view text, const StringList& fragments);
std::vector<std::string> split_lines(std::string_view text);

/// Returns the value at `pointer`, such as `/kinds/room`: a string's text, or else compact JSON.
/// Throws if `json` is malformed or has no value at `pointer`.
std::string get_json_value(std::string_view json, std::string_view pointer);

}  // namespace worldtree::test
