#include "cli/shell_fixture.hpp"

using namespace worldtree::test;

namespace {

/// A shell in which `inn.db` has been built from `inn.yaml`.
struct RunCommandFixture : ShellFixture {
    RunCommandFixture() {
        write_source("function method.ring() return 'ding' end");
        capture_output({"build", "inn.yaml", "inn.db"});
    }

    void write_source(const std::string& script) const {
        get_directory().write_file(
            "inn.yaml",
            "rooms:\n"
            "  bar: {contents: [{item: bell, label: bell, script: bell.lua}]}\n"
            "  cellar:\n");
        get_directory().write_file("bell.lua", script);
    }

    [[nodiscard]] StringList prepare_run_arguments(const std::string& code,
                                                   StringList arguments = {}) const {
        get_directory().write_file("job.lua", code);
        arguments.insert(arguments.begin(), {"run", "inn.db", "job.lua"});
        return arguments;
    }
};

}  // namespace

TEST_CASE("run saves a script's changes, and prints its output with control characters escaped") {
    const RunCommandFixture fixture;
    CHECK(fixture.capture_output(fixture.prepare_run_arguments(
              "#!/bin/worldtree\r\nself.sound = find('@bell'):call('ring')")) == "");
    CHECK(fixture.capture_output(fixture.prepare_run_arguments("print(self.sound, '\\27[2J')")) ==
          "ding\t\\x1b[2J\n");
    CHECK(get_json_value(fixture.capture_output(
                             fixture.prepare_run_arguments("print(self.sound)", {"--json"})),
                         "/print") == "ding");
    CHECK(fixture.capture_output(fixture.prepare_run_arguments(
              "print(self, find('@cellar'))", {"--as", "@bell"})) == "bell\tnil\n");
}

TEST_CASE("run saves no changes if the script fails") {
    const RunCommandFixture fixture;
    fixture.check_failure(1, fixture.prepare_run_arguments("self.x = 1\nerror('no')"),
                          "job.lua:2: no");
    fixture.check_failure(
        1, fixture.prepare_run_arguments("self.x = ('x'):rep(1e7)", {"--megabytes", "1"}), "1 MiB");
    fixture.check_failure(1, {"run", "inn.db", "lost.lua"}, "cannot read lost.lua");
    fixture.check_failure(2, fixture.prepare_run_arguments("", {"--seconds", "0"}),
                          "must be an integer from 1 to");
}

TEST_CASE("build rejects a script that does not compile") {
    const RunCommandFixture fixture;
    fixture.write_source("\nfunction method.ring(");
    fixture.check_failure(1, {"build", "inn.yaml", "new.db"}, "bell.lua:2: ");
    fixture.check_failure(1, {"build", "inn.yaml", "inn.db", "--update"}, "inn.db was not written");
    fixture.check_failure(1, {"build", "inn.yaml", "inn.db", "--update", "--dry-run"},
                          "bell.lua:2: ");
}

TEST_CASE("check warns of a script that does not compile") {
    const ShowcaseFixture village;
    village.edit_world([](worldtree::Tree& tree) { tree.root().set_data("script", "x = = 1"); });
    CHECK(contains(village.capture_output({"check", "village.db"}),
                   "1 broken script\n  the script of the root:1: unexpected symbol"));
}
