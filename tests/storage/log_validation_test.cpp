// A `-wal` or `-journal` that is damaged, or that belongs to a different version of its file.

#include <SQLiteCpp/Database.h>
#include <fmt/format.h>

#include "storage/read_only.hpp"
#include "storage/saved_world.hpp"

namespace worldtree::test {
namespace {

constexpr std::size_t wal_header_bytes = 32;
constexpr std::size_t wal_frame_bytes = 24 + 4096;

/// Copies of a writer's files, as a kill leaves them.
struct KilledWriterFixture {
    KilledWriterFixture() { source.hero.set_label("hero"); }

    void save_gold(int gold) {
        source.hero.set("gold", gold);
        source.save();
    }
    void copy_files() {
        wal_bytes = read_file(source.directory / "world.db-wal");
        directory.write_file("world.db", read_file(source.file));
        directory.write_file("world.db-wal", wal_bytes);
    }
    void flip_wal_bit(std::size_t offset) const {
        std::string bytes = wal_bytes;
        bytes.at(offset) ^= 0x10;
        directory.write_file("world.db-wal", bytes);
    }
    [[nodiscard]] std::int64_t read_gold() const {
        return Store::read(file).at("@hero").integer("gold");
    }
    void check_rejected_unchanged(const std::string& message) const {
        const auto files_before = hash_files(directory);
        CHECK_THROWS_CODE(Store::read(file), file_damaged, message);
        CHECK_THROWS_CODE(Store::verify(file), file_damaged, message);
        CHECK_THROWS_CODE(Store::open(file).load(), file_damaged, message);
        CHECK_THROWS_CODE(Store::backup(file, directory / "copy.db"), file_damaged, message);
        CHECK(hash_files(directory) == files_before);
    }

    SavedWorldFixture source;
    TemporaryDirectory directory;
    std::filesystem::path file = directory / "world.db";
    std::string wal_bytes;
};

/// Leaves `directory` with a file in rollback mode whose transaction was interrupted.
void write_hot_journal(SavedWorldFixture& fixture, const TemporaryDirectory& directory) {
    for (int index = 0; index < 40; ++index) {
        fixture.room.add<Item>("book").set("text", std::string(3000, 'a'));
    }
    fixture.save();
    fixture.close();
    SQLite::Database editor(fixture.file, SQLite::OPEN_READWRITE);
    editor.exec(
        "PRAGMA journal_mode = DELETE; PRAGMA cache_size = 2; BEGIN;"
        "UPDATE nodes SET name = 'interrupted'");
    for (const char* name : {"world.db", "world.db-journal"}) {
        directory.write_file(name, read_file(fixture.directory / name));
    }
    REQUIRE(read_file(directory / "world.db").find("interrupted") != std::string::npos);
}

}  // namespace

TEST_CASE("a backup copied over a file with a log is rejected, and both files are unchanged") {
    KilledWriterFixture fixture;
    const std::filesystem::path backup = fixture.source.directory / "backup.db";
    fixture.save_gold(1);
    run_sql(fixture.source.file, "PRAGMA wal_checkpoint(TRUNCATE)");
    SECTION("a copy from before the last checkpoint") {
        std::filesystem::copy_file(fixture.source.file, backup);
        fixture.save_gold(2);
        run_sql(fixture.source.file, "PRAGMA wal_checkpoint(PASSIVE)");
    }
    SECTION("a backup of the state that the log continues") {
        Store::backup(fixture.source.file, backup);
    }
    fixture.save_gold(3);
    fixture.copy_files();
    fixture.directory.write_file("world.db", read_file(backup));

    fixture.check_rejected_unchanged("it does not match the log \"world.db-wal\"");
    std::filesystem::remove(fixture.directory / "world.db-wal");
    CHECK(fixture.read_gold() == 1);
}

TEST_CASE("a log is accepted before and after a checkpoint, and with another program's commits") {
    KilledWriterFixture fixture;
    fixture.save_gold(1);
    run_sql(fixture.source.file,
            GENERATE("SELECT 1", "PRAGMA wal_checkpoint(PASSIVE)", "VACUUM", "ANALYZE"));
    fixture.save_gold(2);
    run_sql(fixture.source.file, GENERATE("SELECT 1", "PRAGMA wal_checkpoint(PASSIVE)",
                                          "PRAGMA wal_checkpoint(PASSIVE);"
                                          "UPDATE nodes SET name = 'x' WHERE id = 7"));
    fixture.copy_files();

    CHECK(fixture.read_gold() == 2);
}

TEST_CASE("a log that does not identify its file is rejected if the two are inconsistent") {
    // The second is like a log of a release whose revisions had no digest.
    const auto [sql, reason] = GENERATE(table<std::string, std::string>({
        {"CREATE INDEX by_name ON nodes (name)", "by_name"},
        {"UPDATE world SET revision = 1234567", "a table has fewer rows than were saved"},
    }));
    CAPTURE(sql);
    KilledWriterFixture fixture;
    const std::filesystem::path backup = fixture.source.directory / "backup.db";
    fixture.save_gold(1);
    Store::backup(fixture.source.file, backup);
    fixture.source.room.add<Item>("book");
    fixture.save_gold(2);
    run_sql(fixture.source.file, "PRAGMA wal_checkpoint(TRUNCATE)");
    run_sql(fixture.source.file, sql);
    fixture.copy_files();
    REQUIRE_FALSE(fixture.wal_bytes.empty());

    SECTION("the original file opens") {
        CHECK(fixture.read_gold() == 2);
        CHECK(Store::open(fixture.file).load().at("@hero").integer("gold") == 2);
    }
    SECTION("a backup copied over it is rejected, and can be restored") {
        fixture.directory.write_file("world.db", read_file(backup));

        CHECK_THROWS_CODE(Store::read(fixture.file), file_damaged, reason);
        CHECK_THROWS_CODE(Store::open(fixture.file).load(), file_damaged,
                          "move \"world.db-wal\" away");
        CHECK((read_file(fixture.file) == read_file(backup)));
        CHECK((read_file(fixture.directory / "world.db-wal") == fixture.wal_bytes));
        Store::backup(backup, fixture.file, IfExists::replace);
        CHECK(fixture.read_gold() == 1);
    }
}

TEST_CASE("a flipped bit before the log's last commit is rejected, and one in it is a torn write") {
    KilledWriterFixture fixture;
    fixture.save_gold(1);
    fixture.save_gold(2);
    const std::size_t last_commit_offset =
        std::filesystem::file_size(fixture.source.directory / "world.db-wal");
    fixture.save_gold(3);
    fixture.copy_files();

    for (std::size_t offset = 0; offset < wal_header_bytes; offset += 3) {
        CAPTURE(offset);
        fixture.flip_wal_bit(offset);
        fixture.check_rejected_unchanged("\"world.db-wal\" is damaged in its header");
    }
    std::size_t frame_number = 1;
    for (std::size_t frame_offset = wal_header_bytes; frame_offset < fixture.wal_bytes.size();
         frame_offset += wal_frame_bytes, ++frame_number) {
        // The page number, the salt, the checksum and the page.
        for (const std::size_t offset : {3U, 9U, 20U, 2000U}) {
            CAPTURE(frame_number, offset);
            fixture.flip_wal_bit(frame_offset + offset);
            if (frame_offset < last_commit_offset) {
                fixture.check_rejected_unchanged(fmt::format("damaged in frame {},", frame_number));
            } else {
                CHECK(fixture.read_gold() == 2);
            }
        }
    }
    fixture.directory.write_file("world.db-wal",
                                 fixture.wal_bytes.substr(0, last_commit_offset + 5000));
    CHECK(Store::open(fixture.file).load().at("@hero").integer("gold") == 2);
}

TEST_CASE("a backup can be restored over a file whose log is damaged") {
    KilledWriterFixture fixture;
    const std::filesystem::path backup = fixture.source.directory / "backup.db";
    fixture.save_gold(1);
    Store::backup(fixture.source.file, backup);
    fixture.save_gold(2);
    fixture.copy_files();
    fixture.flip_wal_bit(100);

    CHECK(Store::read_summary(fixture.file).root_uuid == fixture.source.tree.root().uuid());
    Store::backup(backup, fixture.file, IfExists::replace);

    CHECK(fixture.read_gold() == 1);
    CHECK(list_file_names(fixture.directory) == NameList{"world.db"});
}

TEST_CASE("a writer that rejects a row does not checkpoint the log") {
    KilledWriterFixture fixture;
    fixture.save_gold(1);
    run_sql(fixture.source.file, "UPDATE nodes SET parent = 99 WHERE id = 7");
    fixture.copy_files();
    const std::string file_bytes = read_file(fixture.file);

    CHECK_THROWS_CODE(Store::open(fixture.file).load(), file_damaged, "row 7 of nodes");
    CHECK((read_file(fixture.file) == file_bytes));
    CHECK((read_file(fixture.directory / "world.db-wal") == fixture.wal_bytes));
}

TEST_CASE("a log with no -shm is read in a read-only directory") {
    KilledWriterFixture fixture;
    fixture.save_gold(7);
    fixture.copy_files();
    const auto files_before = hash_files(fixture.directory);
    const ScopedReadOnlyPath guard(fixture.directory, fixture.directory.get_path());

    CHECK(fixture.read_gold() == 7);
    CHECK_NOTHROW(Store::verify(fixture.file));
    CHECK(hash_files(fixture.directory) == files_before);
}

TEST_CASE("a hot journal is rolled back, or the error names it") {
    SavedWorldFixture fixture;
    const TemporaryDirectory directory;
    const std::filesystem::path file = directory / "world.db";
    Store::backup(fixture.file, fixture.directory / "backup.db");
    write_hot_journal(fixture, directory);

    SECTION("by a reader") {
        CHECK((dump_tree(Store::read(file)) == dump_tree(fixture.tree)));
        CHECK(list_file_names(directory) == NameList{"world.db"});
    }
    SECTION("by a writer") {
        CHECK((dump_tree(Store::open(file).load()) == dump_tree(fixture.tree)));
    }
    SECTION("without write access") {
        const ScopedReadOnlyPath guard(directory, directory.get_path());
        CHECK_THROWS_CODE(Store::read(file), io, "its -journal file holds");
    }
    SECTION("after a backup was copied over the file") {
        directory.write_file("world.db", read_file(fixture.directory / "backup.db"));
        const auto files_before = hash_files(directory);
        CHECK_THROWS_CODE(Store::read(file), file_damaged,
                          "not match the log \"world.db-journal\"");
        CHECK(hash_files(directory) == files_before);
    }
}

}  // namespace worldtree::test
