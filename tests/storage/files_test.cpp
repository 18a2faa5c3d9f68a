// Invalid files, and concurrent access by other programs.

#include <SQLiteCpp/Database.h>
#include <sys/stat.h>

#include <array>

#include "storage/read_only.hpp"
#include "storage/saved_world.hpp"
#include "storage/schema/format.hpp"

namespace worldtree::test {
namespace {

namespace fs = std::filesystem;

void check_open_rejected(const TemporaryDirectory& directory, const std::string& name,
                         ErrorCode code, const std::string& cause) {
    const auto files_before = hash_files(directory);
    const fs::path file = directory / name;
    const ExpectedError expected_error{code, name + "\": " + cause};

    CHECK(capture_outcome([&] { Store::open(file); }) == expected_error);
    CHECK(capture_outcome([&] { Store::read(file); }) == expected_error);
    CHECK(capture_outcome([&] { Store::verify(file); }) == expected_error);
    CHECK(capture_outcome([&] { Store::backup(file, directory / "copy.db"); }) == expected_error);
    CHECK(hash_files(directory) == files_before);
}

}  // namespace

TEST_CASE("a path that is not a worldtree file is rejected and not modified") {
    const TemporaryDirectory directory;
    directory.write_file("empty.db", "");
    directory.write_file("notes.txt", "Buy more lamp oil.\n");
    fs::create_directory(directory / "saves");
    REQUIRE(::mkfifo((directory / "pipe").c_str(), 0600) == 0);
    run_sql(directory / "shop.db", "PRAGMA journal_mode = WAL; CREATE TABLE nodes (id)");

    check_open_rejected(directory, "missing.db", ErrorCode::file_missing, "it does not exist");
    check_open_rejected(directory, "notes.txt/x", ErrorCode::file_missing, "it does not exist");
    check_open_rejected(directory, "empty.db", ErrorCode::file_foreign, "it is empty");
    check_open_rejected(directory, "notes.txt", ErrorCode::file_foreign, "it is not a worldtree");
    check_open_rejected(directory, "saves", ErrorCode::file_foreign, "it is a directory");
    check_open_rejected(directory, "pipe", ErrorCode::file_foreign, "it is a device, pipe");
    check_open_rejected(directory, "shop.db", ErrorCode::file_foreign, "it is another program's");
    CHECK_THROWS_CODE(Store::read(""), invalid_argument, "the path is empty");
}

TEST_CASE("a file truncated at any size is rejected and not modified") {
    SavedWorldFixture fixture;
    fixture.close();
    const std::string original_bytes = read_file(fixture.file);

    for (const std::size_t size : std::array<std::size_t, 6>{
             7, 99, 100, 4096, original_bytes.size() / 2, original_bytes.size() - 1}) {
        fixture.directory.write_file("world.db", original_bytes.substr(0, size));
        check_open_rejected(fixture.directory, "world.db", ErrorCode::file_damaged,
                            "it is damaged: it is truncated");
    }
}

TEST_CASE("a file from a newer version is rejected and not modified") {
    SavedWorldFixture fixture;
    fixture.close();
    run_sql(fixture.file, "PRAGMA user_version = 3");

    check_open_rejected(fixture.directory, "world.db", ErrorCode::file_newer, "it has format 3");
}

TEST_CASE("migrations run atomically, starting at the file's format") {
    SavedWorldFixture fixture;
    fixture.close();
    const auto run_migrations = [&](const char* last_script) {
        const std::array scripts{storage::get_migrations()[0], storage::get_migrations()[1],
                                 "UPDATE nodes SET name = upper(name)", last_script};
        SQLite::Database database(fixture.file, SQLite::OPEN_READWRITE);
        storage::migrate(database, scripts);
    };

    CHECK_THROWS(run_migrations("DROP TABLE no_such_table"));
    CHECK(fixture.is_on_disk());

    run_migrations("UPDATE nodes SET name = name || '!'");
    CHECK(run_sql(fixture.file, "PRAGMA user_version; SELECT name FROM nodes WHERE id = 7") ==
          "4\nLAMP!");
}

TEST_CASE("a created file appears with the first save, and no other file remains") {
    const PopulatedWorldFixture fixture;
    Store::create(fixture.file);
    CHECK(list_file_names(fixture.directory).empty());

    {
        Store store = Store::create(fixture.file);
        CHECK_THROWS_CODE(store.load(), file_missing, "not saved a world yet");
        store.save(fixture.tree);
        fixture.lamp.set("lit", true);
        store.save(fixture.tree);
    }
    Store::read(fixture.file);
    Store::verify(fixture.file);

    CHECK(list_file_names(fixture.directory) == NameList{"world.db"});
    CHECK(run_sql(fixture.file, "PRAGMA journal_mode") == "wal");
}

TEST_CASE("creating rejects an existing path, even one created just before the first save") {
    const PopulatedWorldFixture fixture;
    Store store = Store::create(fixture.file);
    fixture.directory.write_file("world.db", "mine");

    CHECK_THROWS_CODE(store.save(fixture.tree), file_exists, "world.db");
    CHECK_THROWS_CODE(Store::create(fixture.file), file_exists, "already exists");
    CHECK_THROWS_CODE(Store::create(fixture.directory.get_path(), IfExists::replace), file_exists,
                      "a directory");
    CHECK_THROWS_CODE(Store::create(fixture.directory / "no/world.db"), file_missing,
                      "its directory");
    CHECK(read_file(fixture.file) == "mine");
}

TEST_CASE("replacing works on any old file, and keeps its permissions and the links to it") {
    SavedWorldFixture fixture;
    fixture.close();
    const std::string original_bytes = read_file(fixture.file);
    const auto restricted_permissions = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(fixture.file, restricted_permissions);
    fs::create_symlink("world.db", fixture.directory / "link.db");

    for (const std::string& old_bytes :
         {original_bytes, original_bytes.substr(0, 5000),
          std::string(original_bytes).replace(18, 1, "\3"),
          std::string(original_bytes).replace(47, 1, "\77"), std::string("text"), std::string()}) {
        fixture.directory.write_file("world.db", old_bytes);
        fixture.lamp.set("old size", old_bytes.size());
        Store::create(fixture.directory / "link.db", IfExists::replace).save(fixture.tree);

        CHECK(fixture.is_on_disk());
        CHECK(fs::status(fixture.file).permissions() == restricted_permissions);
        CHECK(list_file_names(fixture.directory) == NameList{"link.db", "world.db"});
    }
}

TEST_CASE("a file is not replaced while a reader has it open") {
    SavedWorldFixture fixture;
    fixture.close();
    const SingleRoomFixture new_world;
    Store store = Store::create(fixture.file, IfExists::replace);
    {
        SQLite::Database reader(fixture.file);
        reader.exec("BEGIN; SELECT * FROM world");

        CHECK_THROWS_CODE(store.save(new_world.tree), file_locked, "locked by another program");
        CHECK(reader.execAndGet("SELECT count(*) FROM nodes").getInt() == 9);
    }
    store.save(new_world.tree);
    CHECK(Store::read(fixture.file).size() == 4);
}

TEST_CASE("a file has one writer across all its paths, and any number of readers") {
    SavedWorldFixture fixture;
    fs::create_symlink("world.db", fixture.directory / "link.db");
    fs::create_directory_symlink(".", fixture.directory / "here");

    for (const char* name : {"world.db", "link.db", "here/link.db"}) {
        CHECK_THROWS_CODE(Store::open(fixture.directory / name), file_locked,
                          "locked by another writer");
        CHECK_THROWS_CODE(Store::create(fixture.directory / name, IfExists::replace), file_locked,
                          name);
        CHECK(Store::read(fixture.directory / name).size() == fixture.tree.size());
    }
    fixture.close();
    CHECK(Store::open(fixture.directory / "link.db").load().size() == fixture.tree.size());

    fs::remove(fixture.file);
    const Store dangling_link_store = Store::create(fixture.directory / "link.db");
    CHECK_THROWS_CODE(Store::create(fixture.file), file_locked, "world.db");
}

TEST_CASE("a world can be read without write access, and with URI characters in its name") {
    const PopulatedWorldFixture fixture;
    const fs::path file = fixture.directory / "file:50%41 odd?mode=ro#.db";
    Store::create(file).save(fixture.tree);
    const ScopedReadOnlyPath guard(fixture.directory,
                                   GENERATE(true, false) ? fixture.directory.get_path() : file);

    CHECK(dump_tree(Store::read(file)) == dump_tree(fixture.tree));
    CHECK_THROWS_CODE(Store::open(file), io, "read-only");
    CHECK(list_file_names(fixture.directory).size() == 1);
}

TEST_CASE("a save never overwrites an edit made with SQL") {
    const std::string edit = GENERATE(
        "UPDATE nodes SET name = 'lantern' WHERE id = 7", "UPDATE prototypes SET tags = '{}'",
        "INSERT INTO records VALUES (7, 'data', 'note', '1', NULL)", "UPDATE world SET clock = 5");
    SavedWorldFixture fixture;
    if (GENERATE(false, true)) {  // From its second save on, a store keeps the file open.
        fixture.hero.set("hp", 5);
        fixture.save();
    }
    run_sql(fixture.file, edit);
    const std::string edited_dump = dump_tree(Store::read(fixture.file));
    fixture.lamp.set("lit", true);

    CHECK_THROWS_CODE(fixture.save(), file_changed, "world.db\": another program has changed it");
    CHECK_THROWS_CODE(fixture.save(), file_changed, "another program has changed it");
    CHECK(dump_tree(Store::read(fixture.file)) == edited_dump);

    const Tree reloaded_tree = fixture.store->load();
    reloaded_tree.root().set("era", 2);
    CHECK(fixture.store->save(reloaded_tree).written == 1);
}

TEST_CASE("programs that only read, checkpoint or touch the file do not stop a save") {
    SavedWorldFixture fixture;
    for (const char* sql : {"SELECT * FROM nodes", "PRAGMA wal_checkpoint(TRUNCATE)", "SELECT 1"}) {
        fixture.hero.set("last", sql);
        fixture.save();
        run_sql(fixture.file, sql);
    }
    fs::last_write_time(fixture.file, fs::last_write_time(fixture.file) - std::chrono::hours(1));
    fixture.hero.set("hp", 1);
    fixture.save();

    CHECK(fixture.is_on_disk());
}

TEST_CASE("a checkpoint that a slow reader interrupts does not stop a save") {
    SavedWorldFixture fixture;
    for (int count = 0; count < 50; ++count) {
        fixture.room.add<Item>("book").set("text", std::string(1000, 'a'));
    }
    fixture.save();
    SQLite::Database reader(fixture.file);
    reader.exec("BEGIN; SELECT * FROM world");
    for (const Node book : fixture.room.children()) {
        book.set("text", std::string(1000, 'b'));
    }
    fixture.save();
    // The file gets its new header, but not the last pages, of which the reader needs older states.
    run_sql(fixture.file, "PRAGMA wal_checkpoint(PASSIVE)");
    fs::last_write_time(fixture.file, fs::last_write_time(fixture.file) + std::chrono::seconds(1));
    fixture.hero.set("hp", 1);
    fixture.save();

    CHECK(fixture.is_on_disk());
}

TEST_CASE("after a rejected save, the tree can be saved elsewhere or replace the edited file") {
    SavedWorldFixture fixture;
    run_sql(fixture.file, "UPDATE nodes SET name = 'lantern' WHERE id = 7");
    fixture.lamp.set("lit", true);
    CHECK_THROWS_CODE(fixture.save(), file_changed, "save to a new file");

    Store recovery_store = Store::create(fixture.directory / "rescue.db");
    recovery_store.save(fixture.tree);
    fixture.hero.set("hp", 1);
    CHECK(recovery_store.save(fixture.tree).written == 1);
    CHECK(dump_tree(Store::read(fixture.directory / "rescue.db")) == dump_tree(fixture.tree));

    fixture.close();
    Store::create(fixture.file, IfExists::replace).save(fixture.tree);
    CHECK(fixture.is_on_disk());
}

TEST_CASE("a save is rejected once the file has been removed, replaced or overwritten") {
    SavedWorldFixture other_fixture;
    other_fixture.close();
    SavedWorldFixture fixture;
    fixture.hero.set("hp", 5);
    fixture.save();
    const std::string saved_dump = dump_tree(fixture.tree);
    fixture.hero.set("hp", 6);

    SECTION("a file that was moved away keeps its saves") {
        fs::rename(fixture.file, fixture.directory / "moved.db");
        CHECK_THROWS_CODE(fixture.save(), file_changed, "has removed it");
        fixture.close();
        CHECK(list_file_names(fixture.directory) == NameList{"moved.db"});
        CHECK(dump_tree(Store::read(fixture.directory / "moved.db")) == saved_dump);
    }
    SECTION("a file that replaced it receives none of its saves") {
        fs::rename(other_fixture.file, fixture.file);
        CHECK_THROWS_CODE(fixture.save(), file_changed, "has replaced it");
        CHECK(dump_tree(fixture.store->load()) == dump_tree(other_fixture.tree));
    }
    SECTION("a file that overwrote it receives none of its saves") {
        fs::copy_file(other_fixture.file, fixture.file, fs::copy_options::overwrite_existing);
        fs::last_write_time(fixture.file,
                            fs::last_write_time(fixture.file) + std::chrono::seconds(1));
        CHECK_THROWS_CODE(fixture.save(), file_changed, "has changed it");
        fixture.close();
        CHECK(dump_tree(Store::read(fixture.file)) == dump_tree(other_fixture.tree));
    }
}

TEST_CASE("a backup with a concurrent writer has the latest save, and is independent") {
    SavedWorldFixture fixture;
    fixture.hero.set("hp", 5);
    fixture.save();
    const fs::path copy = fixture.directory / "copy.db";

    Store::backup(fixture.file, copy);

    CHECK_THROWS_CODE(Store::backup(fixture.file, copy), file_exists, "copy.db");
    CHECK_THROWS_CODE(Store::backup(fixture.file, fixture.file, IfExists::replace),
                      invalid_argument, "the destination is the source file");
    fixture.close();
    CHECK(list_file_names(fixture.directory) == NameList{"copy.db", "world.db"});
    Store store = Store::open(copy);
    CHECK(dump_tree(store.load()) == dump_tree(fixture.tree));
    CHECK_THROWS_CODE(Store::backup(fixture.file, copy, IfExists::replace), file_locked, "copy.db");
}

}  // namespace worldtree::test
