#include "cli/shell_fixture.hpp"

namespace worldtree::test {
namespace {

void write_circle_files(const ShellFixture& shell, const std::string& room_name) {
    const std::map<std::string, std::string> files{
        {"mill/zon/index", "1.zon\n$\n"},
        {"mill/zon/1.zon", "#1\nMill~\n100 199 15 2\nC 0 1 2\nS\n$\n"},
        {"mill/wld/index", "1.wld\n$\n"},
        {"mill/wld/1.wld", "#100\n" + room_name + "~\n~\n1 0 0\nD0\n~\n~\n0 -1 100\nS\n$\n"}};
    for (const auto& [name, text] : files) {
        static_cast<void>(shell.get_directory().write_file(name, text));
    }
}

}  // namespace

TEST_CASE("an import saves the world, prints a summary and writes warnings to stderr") {
    const ShellFixture shell;
    write_circle_files(shell, "\x1b[31mLoft");

    const ProcessResult result = shell.run_program({"import", "circle", "mill", "mill.db"});
    CHECK(result.status == 0);
    CHECK(contains(result.standard_output, "1 area, 1 room and 1 exit"));
    CHECK(contains(result.standard_output, "they do not run"));
    CHECK(contains(result.standard_output, "1  unknown resets"));
    CHECK(contains(result.standard_error, "mill/zon/1.zon:4: unknown reset"));
    CHECK_FALSE(contains(result.standard_output + result.standard_error, "\x1b"));
    CHECK(get_json_value(shell.capture_output({"resolve", "mill.db", "@room-100", "--json"}),
                         "/name") == "Loft");
}

TEST_CASE("an import's summary is available as JSON") {
    const ShellFixture shell;
    write_circle_files(shell, "Loft");

    const std::string json =
        shell.capture_output({"import", "circle", "mill", "mill.db", "--json"});
    CHECK(get_json_value(json, "/rooms") == "1");
    CHECK(get_json_value(json, "/left_out/unknown resets") == "1");
    CHECK(get_json_value(json, "/warnings/0/line") == "4");
}

TEST_CASE("an import replaces a file only with --force, and only on success") {
    const ShellFixture shell;
    write_circle_files(shell, "Caf\xe9");

    shell.check_failure(1, {"import", "circle", "mill", "mill.db"}, "--encoding");
    shell.capture_output({"import", "circle", "mill", "mill.db", "--encoding", "latin1"});
    shell.check_failure(1, {"import", "circle", "mill", "mill.db", "--encoding", "latin1"},
                        "--force");
    shell.check_failure(1, {"import", "circle", "mill", "mill.db", "--force"}, "mill/wld/1.wld:2");
}

}  // namespace worldtree::test
