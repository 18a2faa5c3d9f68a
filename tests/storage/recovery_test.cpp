// Recovery of damaged files.

#include "worldtree/recovery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "storage/saved_world.hpp"
#include "support/environment.hpp"

namespace worldtree::test {
namespace {

constexpr std::size_t recovery_page_size = 4096;

struct RecoveryFixture : SavedWorldFixture {
    explicit RecoveryFixture(int coin_count = 0) {
        lamp.set_label("lamp");
        lamp.add_tag("lit");
        lamp.set("oil", 3);
        lamp.start_timer({.handler = "burn", .delay = Duration(500)});
        chest.set_data("maker", "smith");
        tree.advance(Duration(300));
        for (int index = 0; index < coin_count; ++index) {
            room.add<Item>(fmt::format("coin {};", index));
        }
        store->put_private("ann", "secret");
        save();
        close();
    }

    /// Checks that the output is valid and that no input file has changed.
    Tree recover() {
        std::filesystem::remove(output);
        const auto files_before = hash_files(directory);
        report = recover_world(file, output);
        CHECK(hash_files(directory) == files_before);
        CHECK_NOTHROW(Store::verify(output));
        Tree recovered_tree = Store::read(output);
        CHECK(recovered_tree.size() == report.node_count);
        return recovered_tree;
    }

    void check_loss(std::string_view fragment) const {
        const std::string losses = fmt::format("{}", fmt::join(report.losses, "\n"));
        CAPTURE(losses, fragment);
        CHECK(losses.find(fragment) != std::string::npos);
    }

    TemporaryDirectory output_directory;
    std::filesystem::path output = output_directory / "recovered.db";
    RecoveryReport report;
};

}  // namespace

TEST_CASE("recovery of a valid file loses nothing, and keeps private records private") {
    RecoveryFixture fixture;

    CHECK(dump_tree(fixture.recover()) == dump_tree(fixture.tree));
    CHECK(fixture.report.losses == NameList{});
    CHECK(std::filesystem::status(fixture.output).permissions() ==
          (std::filesystem::perms::owner_read | std::filesystem::perms::owner_write));
    CHECK(run_sql(fixture.output, "SELECT key, value FROM private_records") == "ann|secret");
}

TEST_CASE("recovery moves the children of a deleted row to the marked area") {
    RecoveryFixture fixture;
    run_sql(fixture.file, "DELETE FROM nodes WHERE id = 6");
    const Tree tree = fixture.recover();
    const Node lamp = tree.at("@lamp");

    CHECK(lamp.uuid() == fixture.lamp.uuid());
    CHECK(lamp.timers().size() == 1);
    CHECK(lamp.parent()->name() == "Orphans of row 6");
    CHECK(lamp.parent()->parent() == tree.at("@recovered"));
    CHECK(tree.at("@recovered").has_tag("recovered"));
    fixture.check_loss("table nodes: 1 of the 9 saved rows are missing");
    fixture.check_loss("item \"lamp\" is moved");
    fixture.check_loss("\"maker\") of records");
}

TEST_CASE("recovery keeps a node when other rows or its optional cells are invalid") {
    const auto [sql, expected_loss] = GENERATE(table<std::string, std::string>({
        {"DELETE FROM nodes WHERE id = 1", "the root is new"},
        {"DELETE FROM nodes WHERE id = 2", "row 3 of nodes: it is an orphan"},
        {"DELETE FROM nodes WHERE id = 3", "row 4 of nodes: it is an orphan"},
        {"DELETE FROM nodes WHERE id = 4", "row 5 of nodes: it is an orphan"},
        {"DELETE FROM nodes WHERE id <> 7", "row 7 of nodes: it is an orphan"},
        {"DELETE FROM prototypes WHERE id = 9", "row 10 of prototypes: it is an orphan"},
        {"DELETE FROM prototypes", "its prototype is omitted"},
        {"DELETE FROM world", "the clock restarts at 0"},
        {"DROP TABLE records", "table records: it cannot be read"},
        {"UPDATE prototypes SET name = 'x'", "its name \"x\" is also"},
        {"UPDATE prototypes SET parent = 10 WHERE id = 9", "cannot inherit from itself"},
        {"UPDATE nodes SET parent = 7 WHERE id = 6", "its parents form a cycle"},
        {"UPDATE nodes SET parent = 7 WHERE id = 7", "its parents form a cycle"},
        {"UPDATE nodes SET parent = 7 WHERE id = 1", "the root cannot have a parent"},
        {"UPDATE nodes SET parent = 5 WHERE id = 7", "its child_id 0 is a duplicate"},
        {"UPDATE nodes SET label = 'lamp' WHERE id = 8", "its label is omitted"},
        {"UPDATE nodes SET kind = 'dragon' WHERE id = 6", "the row is omitted"},
        {"UPDATE nodes SET uuid = (SELECT uuid FROM nodes WHERE id = 7) WHERE id = 8",
         "its UUID is a duplicate"},
        {"UPDATE nodes SET properties = '{\"oil\":' WHERE id = 7", "its properties are omitted"},
        {"UPDATE nodes SET properties = '{\"a//b\":1}' WHERE id = 7",
         "its properties are incomplete"},
        {"UPDATE records SET value = '['", "of records: \"[\" is not valid JSON"},
    }));
    CAPTURE(sql);
    RecoveryFixture fixture;
    run_sql(fixture.file, sql);
    const Tree tree = fixture.recover();

    CHECK(tree.at("@lamp").uuid() == fixture.lamp.uuid());
    CHECK(tree.at("@lamp").has_tag("lit"));
    CHECK_FALSE(tree.at("@lamp").is_parked());
    fixture.check_loss(expected_loss);
}

TEST_CASE("recovery omits each row that does not match its checksum") {
    RecoveryFixture fixture;
    run_sql(fixture.file,
            "UPDATE nodes SET name = 'lump' WHERE id = 7; UPDATE private_records SET value = 'x'",
            Triggers::off);
    const Tree tree = fixture.recover();

    CHECK_FALSE(tree.find(fixture.lamp.uuid()));
    CHECK(tree.size() == fixture.tree.size() - 1);
    CHECK(Store::read_summary(fixture.output).private_keys.empty());
    fixture.check_loss("row 7 of nodes: it does not match its checksum");
    fixture.check_loss("row \"ann\" of private_records: it does not match its checksum");
}

TEST_CASE("recovery loses only the rows of zeroed pages") {
    RecoveryFixture fixture(3000);
    std::string bytes = read_file(fixture.file);
    std::size_t lost_count = 0;
    // The second range is long enough for seeks to skip ids.
    for (int index = 300; index < 2900; index = index == 300 ? 500 : index + 1) {
        const std::size_t offset = bytes.find(fmt::format("coin {};", index));
        if (offset != std::string::npos) {
            const std::size_t page_offset = offset - offset % recovery_page_size;
            bytes.replace(page_offset, recovery_page_size, recovery_page_size, '\0');
        }
    }
    for (int index = 0; index < 3000; ++index) {
        lost_count += bytes.find(fmt::format("coin {};", index)) == std::string::npos ? 1U : 0U;
    }
    fixture.directory.write_file("world.db", bytes);
    const Tree tree = fixture.recover();

    CHECK(lost_count > 2400);
    CHECK(tree.size() == fixture.tree.size() - lost_count);
    fixture.check_loss("table nodes: the rows between row");
    fixture.check_loss(fmt::format("table nodes: {} of the 3009 saved rows", lost_count));
}

TEST_CASE("recovery of a truncated file keeps the rows before its end") {
    RecoveryFixture fixture(1000);
    const std::string bytes = read_file(fixture.file);
    const std::size_t page_offset =
        bytes.find("coin 600;") / recovery_page_size * recovery_page_size;
    fixture.directory.write_file("world.db", bytes.substr(0, page_offset + GENERATE(0U, 100U)));
    const Tree tree = fixture.recover();

    const std::size_t coin_count = tree.size() - (fixture.tree.size() - 1000);
    CHECK(coin_count > 500);
    CHECK(coin_count <= 600);
    CHECK(tree.at("@lamp").integer("oil") == 3);
    fixture.check_loss("it is truncated");
    fixture.check_loss("table nodes: the rows after row");
}

TEST_CASE("recovery applies a valid log, and omits a damaged one") {
    RecoveryFixture fixture;
    const std::string file_bytes = read_file(fixture.file);
    std::string log_bytes;
    {
        Store store = Store::open(fixture.file);
        const Tree tree = store.load();
        for (const int oil : {4, 5}) {
            tree.at("@lamp").set("oil", oil);
            store.save(tree);
        }
        log_bytes = read_file(fixture.directory / "world.db-wal");
    }
    fixture.directory.write_file("world.db", file_bytes);
    fixture.directory.write_file("world.db-wal", log_bytes);

    CHECK(fixture.recover().at("@lamp").integer("oil") == 5);
    CHECK(fixture.report.losses == NameList{});

    log_bytes[100] = static_cast<char>(~log_bytes[100]);
    fixture.directory.write_file("world.db-wal", log_bytes);
    CHECK(fixture.recover().at("@lamp").integer("oil") == 3);
    fixture.check_loss("the log");
}

TEST_CASE("recovery after a flipped bit writes a valid file, and lists any difference") {
    RecoveryFixture fixture;
    const std::string original_bytes = read_file(fixture.file);
    const std::string expected_dump = dump_tree(fixture.tree);
    const std::size_t stride = get_environment_int("WORLDTREE_EVERY_BIT", 0) != 0 ? 1 : 101;

    int lossy_count = 0;
    for (std::size_t bit = 0; bit < 8 * original_bytes.size(); bit += stride) {
        if (original_bytes.find_first_not_of('\0', bit / 8) > bit / 8 + 8) {
            continue;
        }
        CAPTURE(bit);
        std::string bytes = original_bytes;
        bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8));
        fixture.directory.write_file("world.db", bytes);
        const CallOutcome result = capture_outcome([&] {
            const std::string dump = dump_tree(fixture.recover());
            CHECK((dump == expected_dump || !fixture.report.losses.empty()));
            lossy_count += dump == expected_dump ? 0 : 1;
        });
        CAPTURE(result.message);
        CHECK(std::filesystem::exists(fixture.output) == !result.code);
    }
    CHECK(lossy_count > 0);
}

TEST_CASE("recovery rejects an unusable input or output, and changes no file") {
    const RecoveryFixture fixture;
    const TemporaryDirectory& directory = fixture.directory;
    const std::string bytes = read_file(fixture.file);
    const auto unfinished_file = directory.write_file("new.db-unfinished", bytes);
    const auto truncated_file = directory.write_file("cut.db", bytes.substr(0, 200));
    const auto text_file = directory.write_file("notes.txt", "Buy more lamp oil.\n");
    const auto newer_file = directory.write_file("newer.db", bytes);
    run_sql(newer_file, "PRAGMA user_version = 99");
    const auto files_before = hash_files(directory);

    CHECK_THROWS_CODE(recover_world(fixture.file, text_file), file_exists, "notes.txt");
    CHECK_THROWS_CODE(recover_world(fixture.file, directory / "world.db-wal"), invalid_argument,
                      "log");
    CHECK_THROWS_CODE(recover_world(unfinished_file, directory / "new.db"), invalid_argument,
                      "temporary file");
    CHECK_THROWS_CODE(Store::backup(unfinished_file, directory / "new.db"), invalid_argument,
                      "temporary file");
    CHECK_THROWS_CODE(recover_world(text_file, directory / "out.db"), file_foreign, "notes.txt");
    CHECK_THROWS_CODE(recover_world(newer_file, directory / "out.db"), file_newer, "format 99");
    CHECK_THROWS_CODE(recover_world(truncated_file, directory / "out.db"), file_damaged, "cut.db");
    CHECK(hash_files(directory) == files_before);
}

}  // namespace worldtree::test
