// Indexes, tables and maintenance commands that users apply to a world's file.

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include "storage/saved_world.hpp"

namespace worldtree::test {

TEST_CASE("a store continues after a schema change that alters no row") {
    const std::string sql =
        GENERATE("ANALYZE", "CREATE INDEX by_name ON nodes (name)", "VACUUM",
                 "CREATE INDEX by_weight ON nodes (properties ->> 'weight')",
                 "CREATE TABLE notes (body CHECK (json_valid(body))); INSERT INTO notes VALUES (1)",
                 "CREATE VIEW names AS SELECT name FROM nodes");
    const std::string checkpoint = GENERATE("", "; PRAGMA wal_checkpoint(TRUNCATE)");
    const bool is_connected = GENERATE(false, true);
    CAPTURE(sql, checkpoint, is_connected);
    SavedWorldFixture fixture;
    if (is_connected) {  // Also frees pages, so that `VACUUM` shrinks the file.
        fixture.hero.set("biography", std::string(50'000, 'x'));
        fixture.save();
        run_sql(fixture.file, "PRAGMA wal_checkpoint(TRUNCATE)");
        fixture.hero.erase("biography");
        fixture.save();
    }

    run_sql(fixture.file, sql + checkpoint);
    run_sql(fixture.file, "CREATE INDEX by_kind ON nodes (kind)");
    fixture.lamp.set("weight", 3);
    fixture.save();

    CHECK(fixture.is_on_disk());
    fixture.close();
    CHECK_NOTHROW(Store::verify(fixture.file));
    CHECK(run_sql(fixture.file, "SELECT name FROM nodes WHERE properties ->> 'weight' = 3") ==
          "lamp");
}

TEST_CASE("a store stops after a schema change that saving cannot tolerate") {
    const std::string sql =
        GENERATE("DROP TRIGGER node_edited", "ALTER TABLE nodes ADD COLUMN notes",
                 "DROP TABLE world", "CREATE UNIQUE INDEX by_uuid ON nodes (uuid)",
                 "ANALYZE; UPDATE nodes SET name = 'lantern' WHERE id = 7");
    CAPTURE(sql);
    SavedWorldFixture fixture;
    fixture.hero.set("hp", 5);
    fixture.save();
    run_sql(fixture.file, sql);
    fixture.hero.set("hp", 6);

    CHECK_THROWS_CODE(fixture.save(), file_changed, "another program has changed");
    CHECK(run_sql(fixture.file, "SELECT properties FROM nodes WHERE id = 8") == R"({"hp":5})");
}

TEST_CASE("a file with an index on a JSON property is read, saved and backed up") {
    SavedWorldFixture fixture;
    fixture.close();
    run_sql(fixture.file, "CREATE INDEX by_weight ON nodes (properties ->> 'weight')");

    CHECK(fixture.is_on_disk());
    Store store = Store::open(fixture.file);
    const Tree tree = store.load();
    tree.find(fixture.lamp.uuid())->set("weight", 3);
    store.save(tree);
    Store::backup(fixture.file, fixture.directory / "copy.db");

    CHECK(run_sql(fixture.directory / "copy.db",
                  "SELECT name FROM nodes INDEXED BY by_weight "
                  "WHERE properties ->> 'weight' = 3") == "lamp");
}

TEST_CASE("an index that needs another program's function or collation is named") {
    SavedWorldFixture fixture;
    fixture.close();
    {
        SQLite::Database editor(fixture.file, SQLite::OPEN_READWRITE);
        editor.createFunction("custom", 1, true, nullptr,
                              [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
                                  sqlite3_result_value(context, values[0]);
                              });
        sqlite3_create_collation(editor.getHandle(), "custom", SQLITE_UTF8, nullptr,
                                 [](void*, int, const void*, int, const void*) { return 0; });
        editor.exec(GENERATE("CREATE INDEX mine ON nodes (custom(name))",
                             "CREATE INDEX mine ON nodes (name COLLATE custom)"));
    }

    CHECK(fixture.is_on_disk());
    CHECK_THROWS_CODE(Store::open(fixture.file).load(), file_damaged,
                      "index \"mine\" cannot be updated");
    CHECK_THROWS_CODE(Store::verify(fixture.file), file_damaged,
                      "index \"mine\" cannot be updated");
}

TEST_CASE("an index whose expression fails on a new row is named, and the save can be retried") {
    SavedWorldFixture fixture;
    run_sql(fixture.file, "CREATE INDEX by_name ON nodes (name)");
    run_sql(fixture.file, GENERATE("CREATE INDEX mine ON nodes (label ->> 'x')",
                                   "CREATE INDEX mine ON nodes (name) WHERE label ->> 'x'"));
    fixture.hero.set_label("hero");

    CHECK_THROWS_CODE(fixture.save(), file_damaged,
                      "the index \"mine\" cannot be updated (malformed JSON)");
    run_sql(fixture.file, "DROP INDEX mine");
    fixture.save();
    CHECK(fixture.is_on_disk());
}

TEST_CASE("the error for a copy made with .dump gives the command that repairs it") {
    const std::string repair_sql = "PRAGMA application_id = 1465143877; PRAGMA user_version = 2";
    SavedWorldFixture fixture;
    fixture.close();
    run_sql(fixture.file,
            "PRAGMA journal_mode = DELETE; PRAGMA application_id = 0; PRAGMA user_version = 0");

    CHECK_THROWS_CODE(Store::read(fixture.file), file_foreign, ".dump omits");
    CHECK_THROWS_CODE(Store::open(fixture.file), file_foreign, repair_sql);
    run_sql(fixture.file, repair_sql);
    Store::backup(fixture.file, fixture.directory / "copy.db");
    CHECK(dump_tree(Store::read(fixture.directory / "copy.db")) == dump_tree(fixture.tree));
    CHECK(dump_tree(Store::open(fixture.file).load()) == dump_tree(fixture.tree));
}

}  // namespace worldtree::test
