#include "cli/shell_fixture.hpp"
#include "worldtree/store.hpp"

namespace worldtree::test {
namespace {

std::vector<StringList> list_write_commands(const std::string& file) {
    return {{"add", file, "@tavern", "item", "stool"},
            {"mv", file, "@lamp", "@tavern"},
            {"rm", file, "@lamp"},
            {"set", file, "@lamp", "light", "false"}};
}

std::vector<StringList> list_read_commands(const std::string& file) {
    return {{"info", file},
            {"resolve", file, "@hero"},
            {"show", file, "@hero"},
            {"tree", file},
            {"dump", file},
            {"find", file, "tag weapon"},
            {"stat", file, "@hero", "stats/attack"},
            {"why", file, "@hero", "see", "@gem"},
            {"check", file},
            {"backup", file, "copy.db"}};
}

void check_all_commands_fail(const ShellFixture& shell, const std::string& file,
                             std::string_view expected_error) {
    for (const auto& commands : {list_read_commands(file), list_write_commands(file)}) {
        for (const StringList& command : commands) {
            shell.check_failure(1, command, expected_error);
        }
    }
}

/// Copies `village.db` to `name`, with `byte` at `offset` in the SQLite header.
void write_patched_copy(const ShowcaseFixture& village, std::string_view name, std::size_t offset,
                        char byte) {
    std::string bytes = read_file(village.get_directory() / "village.db");
    bytes.at(offset) = byte;
    village.get_directory().write_file(name, bytes);
}

/// Generates a file and returns its names and addresses, without UUIDs.
std::string generate_tree_listing(const ShellFixture& shell, const StringList& generate_arguments) {
    shell.capture_output(generate_arguments);
    return shell.capture_output({"tree", generate_arguments.at(1)});
}

}  // namespace

TEST_CASE("generate and info print the same summary") {
    const ShellFixture shell;
    const std::string report =
        shell.capture_output({"generate", "w.db", "--objects", "137", "--json"});

    CHECK(get_json_value(report, "/nodes") == "137");
    CHECK(get_json_value(report, "/kinds/room") == "6");
    CHECK(shell.capture_output({"info", "w.db", "--json"}) == report);
    CHECK(shell.capture_output({"info", "w.db"}).starts_with("137 nodes, "));
}

TEST_CASE("generate accepts a size, a range or the showcase") {
    const ShellFixture shell;
    const auto generate_and_count_nodes = [&](const StringList& options) {
        StringList command{"generate", "w.db", "--force", "--json"};
        command.insert(command.end(), options.begin(), options.end());
        return std::stoi(get_json_value(shell.capture_output(command), "/nodes"));
    };

    CHECK(generate_and_count_nodes({}) == 20'000);
    CHECK(generate_and_count_nodes({"--objects", "0"}) == 0);
    CHECK(generate_and_count_nodes({"--structured"}) == 32);
    CHECK(generate_and_count_nodes({"--min", "50", "--max", "59"}) / 10 == 5);
}

TEST_CASE("generate rejects invalid sizes") {
    const ShellFixture shell;

    shell.check_failure(2, {"generate", "w.db", "--objects", "-1"}, "must be an integer");
    shell.check_failure(2, {"generate", "w.db", "--objects", "20k"}, R"(got "20k")");
    shell.check_failure(2, {"generate", "w.db", "--objects", "5", "--structured"},
                        "mutually exclusive");
    shell.check_failure(2, {"generate", "w.db", "--min", "5"}, "together");
    shell.check_failure(2, {"generate", "w.db", "--min", "5", "--max", "4"}, "--min exceeds --max");
    shell.check_failure(1, {"generate", "w.db", "--objects", "99999999999"}, "the limit is");
}

TEST_CASE("generate prints a seed that reproduces the world") {
    const ShellFixture shell;
    const ProcessResult first_result = shell.run_program({"generate", "a.db", "--objects", "80"});
    const std::string message = split_lines(first_result.standard_error).at(0);
    const std::string seed = message.substr(message.rfind(' ') + 1);

    const std::string tree_listing = shell.capture_output({"tree", "a.db"});
    CHECK(generate_tree_listing(shell, {"generate", "b.db", "--objects", "80", "--seed", seed}) ==
          tree_listing);
    CHECK(generate_tree_listing(shell, {"generate", "c.db", "--objects", "80", "--seed",
                                        seed + "1"}) != tree_listing);
}

TEST_CASE("an existing file is replaced only with --force, and only on success") {
    const ShowcaseFixture village;

    village.check_failure(1, {"generate", "village.db"}, "--force");
    village.check_failure(1, {"generate", "village.db", "--force", "--objects", "99999999999"},
                          "limit");

    village.capture_output({"generate", "village.db", "--force", "--objects", "5"});
    CHECK(village.load_world().size() == 5);
}

TEST_CASE("a backup contains the same world, and replaces a file only with --force") {
    const ShowcaseFixture village;
    village.capture_output({"backup", "village.db", "copy.db"});
    CHECK(village.capture_output({"dump", "copy.db", "--all"}) ==
          village.capture_output({"dump", "village.db", "--all"}));

    village.capture_output({"rm", "village.db", "@wolf"});
    village.check_failure(1, {"backup", "village.db", "copy.db"}, "--force");
    village.capture_output({"backup", "village.db", "copy.db", "--force"});
    CHECK(Store::read(village.get_directory() / "copy.db").size() == 31);
}

TEST_CASE("check accepts a valid file") {
    const ShowcaseFixture village;

    CHECK(contains(village.capture_output({"check", "village.db"}), "ok"));
    CHECK(get_json_value(village.capture_output({"check", "village.db", "--json"}), "/ok") ==
          "true");
}

TEST_CASE("read-only commands change no file") {
    const ShowcaseFixture village;
    const auto initial_files = village.read_files();

    for (const StringList& command : list_read_commands("village.db")) {
        village.capture_output(command);
    }
    std::filesystem::remove(village.get_directory() / "copy.db");

    const bool no_file_changed = village.read_files() == initial_files;
    CHECK(no_file_changed);
}

TEST_CASE("a missing file is rejected, and not created") {
    check_all_commands_fail(ShellFixture(), "nowhere.db", "does not exist");
}

TEST_CASE("a truncated file is rejected and not modified") {
    const ShowcaseFixture village;
    const std::string file_contents = read_file(village.get_directory() / "village.db");
    village.get_directory().write_file("cut.db", file_contents.substr(0, file_contents.size() / 2));

    check_all_commands_fail(village, "cut.db", "damaged");
}

TEST_CASE("the error for a damaged file names recover, which writes a valid file") {
    const ShowcaseFixture village;
    CHECK(village.capture_output({"recover", "village.db", "whole.db", "--json"}) ==
          "{\"nodes\":32,\"lost\":[]}\n");
    std::string bytes = read_file(village.get_directory() / "village.db");
    const std::string table_uuid = village.load_world().at("@table").uuid().text();
    village.get_directory().write_file("bad.db", bytes.replace(bytes.find(table_uuid), 1, "x"));

    village.check_failure(1, {"info", "bad.db"}, "worldtree recover FILE OUTPUT");
    village.check_failure(1, {"check", "bad.db"}, "worldtree recover FILE OUTPUT");
    CHECK(find_missing_fragment(village.capture_output({"recover", "bad.db", "new.db"}),
                                {"Wrote 35 nodes to new.db", "checksum", "\"tankard\" is moved"})
              .empty());
    village.capture_output({"check", "new.db"});
    CHECK(contains(village.capture_output({"tree", "new.db", "@recovered"}), "tankard"));

    village.check_failure(1, {"recover", "bad.db", "new.db"}, "already exists");
    village.check_failure(1, {"recover", "nowhere.db", "other.db"}, "does not exist");
    village.check_failure(2, {"recover", "bad.db"}, "OUTPUT is required");
}

TEST_CASE("a file of another format is rejected and not modified") {
    const ShowcaseFixture village;
    constexpr std::size_t application_id_offset = 68;
    write_patched_copy(village, "other.db", application_id_offset, 1);
    village.get_directory().write_file("notes.txt", "Buy more lamp oil.\n");

    check_all_commands_fail(village, "other.db", "not a worldtree");
    check_all_commands_fail(village, "notes.txt", "not a worldtree");
}

TEST_CASE("a file from a newer version is rejected and not modified") {
    const ShowcaseFixture village;
    constexpr std::size_t user_version_offset = 63;
    write_patched_copy(village, "future.db", user_version_offset, 99);

    check_all_commands_fail(village, "future.db", "newer");
}

TEST_CASE("a file that another program is writing can be read but not changed") {
    const ShowcaseFixture village;
    const Store writer = Store::open(village.get_directory() / "village.db");

    for (const StringList& command : list_write_commands("village.db")) {
        village.check_failure(1, command, "locked");
    }
    village.check_failure(1, {"generate", "village.db", "--force"}, "locked");
    for (const StringList& command : list_read_commands("village.db")) {
        village.capture_output(command);
    }
}

}  // namespace worldtree::test
