// Files with invalid rows.

#include <fmt/format.h>

#include "storage/saved_world.hpp"
#include "support/environment.hpp"

namespace worldtree::test {
namespace {

struct CorruptionCase {
    std::string sql;
    std::string message;
};

void check_all_rejected(const std::vector<CorruptionCase>& cases) {
    SavedWorldFixture fixture;
    fixture.hero.set_data("mood", "grim");
    fixture.save();
    fixture.close();
    const std::string original_bytes = read_file(fixture.file);
    for (const CorruptionCase& corruption : cases) {
        // Without triggers the checksums remain, and the message must still name the real cause.
        for (const Triggers triggers : {Triggers::on, Triggers::off}) {
            CAPTURE(corruption.sql, triggers);
            fixture.directory.write_file("world.db", original_bytes);
            run_sql(fixture.file, "PRAGMA synchronous = OFF;" + corruption.sql, triggers);
            const auto files_before = hash_files(fixture.directory);

            CHECK_THROWS_CODE(triggers == Triggers::on ? Store::open(fixture.file).load()
                                                       : Store::read(fixture.file),
                              file_damaged, corruption.message);
            CHECK(hash_files(fixture.directory) == files_before);
        }
    }
}

std::string make_lamp_update(std::string_view assignment) {
    return fmt::format("UPDATE nodes SET {} WHERE id = 7", assignment);
}

std::string make_record_insert(int owner, std::string_view record_type, std::string_view name,
                               std::string_view json) {
    return fmt::format("INSERT INTO records VALUES ({}, '{}', '{}', '{}', NULL)", owner,
                       record_type, name, json);
}

}  // namespace

TEST_CASE("an invalid structure is rejected, naming the row") {
    check_all_rejected({
        {"UPDATE nodes SET parent = 7 WHERE id = 6", "row 6 of nodes: its parents form a cycle"},
        {make_lamp_update("parent = 7"), "row 7 of nodes: its parents form a cycle"},
        {make_lamp_update("parent = 99"),
         "row 7 of nodes: it is an orphan: its parent, row 99 of nodes"},
        {make_lamp_update("parent = 9"), "row 7 of nodes: it is an orphan"},
        {make_lamp_update("parent = NULL"), "row 7 of nodes: it is an orphan"},
        {make_lamp_update("parent = 'chest'"), "row 7 of nodes: its parent is \"chest\""},
        {"DELETE FROM nodes WHERE id = 6", "row 7 of nodes: it is an orphan"},
        {make_lamp_update("parent = 2, child_id = 5"),
         "row 7 of nodes: item \"lamp\" cannot be nested"},
        {make_lamp_update("parent = 5"),
         "row 7 of nodes: its child_id 0 is a duplicate of that of row 6"},
        {make_lamp_update("child_id = 60000000"), "row 7 of nodes: its child_id is 60000000"},
        {make_lamp_update("child_id = 4294967296"), "row 7 of nodes: its child_id is 4294967296"},
        {make_lamp_update("child_id = -1"), "row 7 of nodes: its child_id is -1"},
        {make_lamp_update("child_id = 1.5"), "row 7 of nodes: its child_id is \"1.5\""},
        {make_lamp_update("child_id = NULL"), "row 7 of nodes: it has no child_id"},
        {make_lamp_update("compartment = 'a/b'"), "row 7 of nodes: the compartment"},
        {make_lamp_update("kind = 'root'"), "row 7 of nodes: it is a second root"},
        {"UPDATE nodes SET parent = 7 WHERE id = 1", "row 1 of nodes: the root cannot have"},
        {"DELETE FROM nodes", "no row of nodes is the root"},
    });
}

TEST_CASE("an invalid or duplicate identity is rejected, naming the row") {
    check_all_rejected({
        {make_lamp_update("uuid = (SELECT uuid FROM nodes WHERE id = 6)"),
         "row 7 of nodes: its UUID is a duplicate: that of row 6 of nodes"},
        {"UPDATE nodes SET uuid = (SELECT uuid FROM prototypes WHERE id = 9) WHERE id = 1",
         "row 9 of prototypes: its UUID is a duplicate: that of row 1 of nodes"},
        {make_lamp_update("uuid = 'lamp'"), "row 7 of nodes: \"lamp\" is not a UUID"},
        {make_lamp_update("uuid = '00000000-0000-0000-0000-000000000000'"), "is not a UUID"},
        {make_lamp_update("id = 9"), "row 9 of nodes: its id is a duplicate"},
        {make_lamp_update("id = 9223372036854775807"), "row 9223372036854775807 of nodes: its id"},
        {make_lamp_update("kind = 'dragon'"), "row 7 of nodes: its kind cannot be \"dragon\""},
        {make_lamp_update("name = x'ff'"), "row 7 of nodes: the name \"\\xff\" is not UTF-8"},
        {make_lamp_update("label = 'two words'"), "row 7 of nodes: the label"},
        {"UPDATE nodes SET label = 'it' WHERE id IN (6, 7)",
         "row 7 of nodes: its label @it is also that of row 6"},
    });
}

TEST_CASE("invalid JSON is rejected, naming the row") {
    check_all_rejected({
        {make_lamp_update(R"(properties = '{"hp":')"),
         "row 7 of nodes: \"{\"hp\":\" is not valid JSON"},
        {make_lamp_update("properties = ''"), "row 7 of nodes: \"\" is not valid JSON"},
        {make_lamp_update("properties = '{} x'"), "is not valid JSON"},
        {make_lamp_update("properties = '[1]'"),
         "row 7 of nodes: the JSON value has the wrong type"},
        {make_lamp_update(R"(properties = '{"hp":1,"hp":2}')"),
         "row 7 of nodes: it has \"hp\" twice"},
        {make_lamp_update(R"(properties = '{"hp":1e999}')"), "row 7 of nodes: the number"},
        {make_lamp_update(R"(properties = '{"hp":{"a":1}}')"),
         "row 7 of nodes: a JSON object must be"},
        {make_lamp_update(R"(properties = '{"a//b":1}')"), "row 7 of nodes: the property path"},
        {make_lamp_update("properties = printf('%.*c', 100000, '[')"),
         "row 7 of nodes: lists can be"},
        {make_lamp_update(R"(tags = '{"lit":1}')"), "row 7 of nodes: its tag \"lit\""},
    });
}

TEST_CASE("invalid prototypes are rejected, naming the row") {
    check_all_rejected({
        {"UPDATE prototypes SET parent = 10 WHERE id = 9",
         "row 10 of prototypes: prototype \"sword\" cannot inherit from itself"},
        {"UPDATE prototypes SET parent = 99", "row 9 of prototypes: it is an orphan"},
        {"UPDATE prototypes SET name = 'x'", "row 10 of prototypes: its name \"x\" is also"},
        {"UPDATE prototypes SET name = NULL", "row 9 of prototypes: the prototype name is empty"},
        {"UPDATE prototypes SET kind = 'root'", "row 9 of prototypes: its kind"},
        {"DELETE FROM prototypes WHERE id = 10", "row 11 of nodes: it is an orphan: its prototype"},
        {make_lamp_update("prototype = 6"), "row 7 of nodes: it is an orphan: its prototype"},
    });
}

TEST_CASE("an invalid record is rejected, naming the row") {
    const std::string dangling_link = R"({"link":"11111111-1111-4111-8111-111111111111"})";
    check_all_rejected({
        {make_record_insert(99, "data", "x", "1"),
         R"(row (99, "data", "x") of records: it is an orphan)"},
        {make_record_insert(8, "spell", "x", "1"), R"(the facet "spell" is unknown)"},
        {make_record_insert(8, "data", "x", "null"), "null is not a value"},
        {make_record_insert(8, "data", "", "1"), "its name is empty"},
        {make_record_insert(8, "alias", "x", "1"), "1 is not a link"},
        {make_record_insert(8, "contents", "", "[]"), "contents belong to a prototype"},
        {make_record_insert(
             9, "contents", "",
             R"([{"count":1,"compartment":"inside","prototype":)" + dangling_link + "}]"),
         "it lists a prototype that does not exist"},
        {make_record_insert(9, "timer", "t", R"({"due":5})"), "not allowed on a prototype"},
        {make_record_insert(8, "timer", "t", R"({"due":-5})"), "it is due in the past"},
        {make_record_insert(8, "timer", "t", R"({"due":5,"period":0})"), "its period"},
        {make_record_insert(8, "timer", "t", R"({"due":5,"paused":true})"), "paused exactly when"},
        {make_record_insert(8, "timer", "t", R"({"due":5,"colour":1})"),
         "the field \"colour\" is unknown"},
        {make_record_insert(8, "source", "s", "{}"), "its fields do not match the prefix"},
        {make_record_insert(8, "source", "s", R"({"modifiers":[{"stat":"hp","op":"warp"}]})"),
         "warp"},
        {make_record_insert(8, "source", "boost:b",
                            R"({"boost":{"id":"b","duration":5},"stacks":0})"),
         "at least one stack"},
        {make_record_insert(8, "guard", "g", R"({"action":"read","rule":"(("})"),
         R"("guard", "g") of records)"},
        {make_record_insert(8, "exposure", "lamp", R"("sight")"), "its name is not a UUID"},
    });
}

TEST_CASE("a file with missing rows or tables is rejected") {
    check_all_rejected({
        {"DELETE FROM nodes WHERE id = 7", "table nodes has 8 of the 9 rows"},
        {"DELETE FROM records", "table records has 0 of the 1 rows"},
        {"DELETE FROM world", "table world: it has no row"},
        {"INSERT INTO world SELECT * FROM world", "table world: it has more than one row"},
        {"UPDATE world SET clock = -1", "table world: its clock is -1"},
        {"UPDATE world SET nodes = 1000000000", "table nodes has 9 of the 1000000000 rows"},
        {"DROP TABLE records", "no such table: records"},
        {"PRAGMA user_version = 0", "the format version 0 is invalid"},
        {"DROP TABLE records; CREATE VIEW records (owner, facet, name, value, checksum) AS "
         "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
         "SELECT max(i), 1, 1, 1, 1 FROM n",
         "it is damaged"},
    });
}

TEST_CASE("a file whose tables were altered can be read, but not verified or written") {
    const auto [sql, message] =
        GENERATE(CorruptionCase{"DROP TRIGGER node_edited", "the trigger node_edited"},
                 CorruptionCase{"ALTER TABLE nodes ADD COLUMN notes", "the table nodes"},
                 CorruptionCase{"CREATE UNIQUE INDEX one_each ON nodes (uuid)",
                                "the unique index \"one_each\""});
    SavedWorldFixture fixture;
    fixture.close();
    run_sql(fixture.file, sql);

    CHECK(fixture.is_on_disk());
    CHECK_THROWS_CODE(Store::verify(fixture.file), file_damaged, message);
    CHECK_THROWS_CODE(Store::open(fixture.file).load(), file_damaged, message);
}

TEST_CASE("a file with any one page overwritten is rejected") {
    constexpr std::size_t page_size = 4096;
    SavedWorldFixture fixture;
    fixture.close();
    const std::string original_bytes = read_file(fixture.file);

    for (std::size_t page_offset = 0; page_offset < original_bytes.size();
         page_offset += page_size) {
        CAPTURE(page_offset);
        const std::size_t offset = std::max<std::size_t>(page_offset, 100);
        const std::size_t size = page_offset + page_size - offset;
        fixture.directory.write_file(
            "world.db", std::string(original_bytes).replace(offset, size, size, '\x05'));

        CHECK_THROWS_CODE(Store::verify(fixture.file), file_damaged, "world.db");
    }
}

TEST_CASE("a world of many batches loads completely, and an error in a late row names that row") {
    SavedWorldFixture fixture;
    for (int page = 0; page < 2000; ++page) {
        const Item book = fixture.room.add<Item>("book");
        book.set("text", std::string(1000, 'a') + std::to_string(page));
        book.set_data("notes", std::string(600, 'b') + std::to_string(page % 7));
    }
    fixture.save();
    fixture.close();
    CHECK(fixture.is_on_disk());

    run_sql(fixture.file, R"(UPDATE nodes SET properties = '{"a":[1,' WHERE id IN (1500, 1501))");
    CHECK_THROWS_CODE(Store::read(fixture.file), file_damaged, "row 1500 of nodes: ");

    constexpr std::size_t page = 4096;
    std::string bytes = read_file(fixture.file);
    const std::size_t page_offset = bytes.find("a1000\"") / page * page;
    fixture.directory.write_file("world.db", bytes.replace(page_offset, page, page, '\x05'));
    CHECK_THROWS_CODE(Store::read(fixture.file), file_damaged, "malformed");
}

TEST_CASE("rows that are edited or added with SQL open with the edit, and can be saved again") {
    SavedWorldFixture fixture;
    fixture.hero.set_data("mood", "grim");
    fixture.store->put_private("ann", "old");
    fixture.save();
    fixture.close();
    run_sql(fixture.file, R"(
        UPDATE nodes SET label = 'lamp', parent = 8, child_id = 1, properties = '{"oil": 3}'
          WHERE id = 7;
        UPDATE nodes SET label = 'hero' WHERE id = 8;
        INSERT INTO nodes SELECT 20, '11111111-1111-4111-8111-111111111111', kind, 'crate', 'crate',
          prototype, tags, properties, parent, 9, compartment, checksum FROM nodes WHERE id = 6;
        UPDATE prototypes SET instance_name = 'sabre' WHERE id = 10;
        UPDATE records SET value = '"merry"';
        UPDATE private_records SET value = 'new';
        UPDATE world SET clock = 5;
        VACUUM)");

    Store store = Store::open(fixture.file);
    const Tree tree = store.load();

    CHECK(tree.at("@lamp").parent() == tree.at("@hero"));
    CHECK(tree.at("@lamp").integer("oil") == 3);
    CHECK(tree.at("@crate").address().text() == ":0:0:0:0:9");
    CHECK(tree.at("@hero").child_named("sabre"));
    CHECK(tree.at("@hero").data("mood") == Value("merry"));
    CHECK(store.private_records() == PrivateRecords{{"ann", "new"}});
    CHECK(tree.now() == Duration(5));
    tree.at("@lamp").move_to(tree.at("@crate"));
    store.save(tree);
    CHECK(dump_tree(Store::read(fixture.file)) == dump_tree(tree));
    CHECK(run_sql(fixture.file, "SELECT id FROM nodes WHERE checksum IS NULL") == "8\n20");
}

TEST_CASE("a corrupted value is rejected, naming the row, until its checksum is cleared") {
    const auto [table, message] =
        GENERATE(CorruptionCase{"nodes", "row 8 of nodes"},
                 CorruptionCase{"prototypes", "row 10 of prototypes"},
                 CorruptionCase{"records", R"(row (8, "data", "debt") of records)"},
                 CorruptionCase{"private_records", R"(row "ann" of private_records)"});
    SavedWorldFixture fixture;
    fixture.hero.set("gold", "100 nodes");
    fixture.sword.set("price", "100 prototypes");
    fixture.hero.set_data("debt", "100 records");
    fixture.store->put_private("ann", "100 private_records");
    fixture.save();
    fixture.close();
    std::string bytes = read_file(fixture.file);
    fixture.directory.write_file("world.db", bytes.replace(bytes.find("100 " + table), 1, "9"));

    CHECK_THROWS_CODE(Store::open(fixture.file).load(), file_damaged,
                      message + ": it does not match its checksum");
    run_sql(fixture.file,
            "PRAGMA recursive_triggers = ON; UPDATE " + table + " SET checksum = NULL");
    CHECK_NOTHROW(Store::verify(fixture.file));
}

TEST_CASE("a flipped bit at any offset is rejected or has no effect") {
    SavedWorldFixture fixture;
    fixture.lamp.set_label("lamp");
    fixture.lamp.add_tag("lit");
    fixture.hero.set("gold", 100);
    fixture.hero.start_timer({.handler = "heal", .delay = Duration(500)});
    fixture.tree.advance(Duration(300));
    fixture.store->put_private("ann", "secret");
    fixture.save();
    fixture.close();
    const std::string original_bytes = read_file(fixture.file);
    const std::string expected_dump = dump_tree(fixture.tree);
    const bool is_exhaustive = get_environment_int("WORLDTREE_EVERY_BIT", 0) != 0;

    std::map<std::string, int> outcome_counts;
    // An odd stride covers every bit position within a byte.
    for (std::size_t bit = 0; bit < 8 * original_bytes.size(); bit += is_exhaustive ? 1 : 101) {
        if (!is_exhaustive && original_bytes.find_first_not_of('\0', bit / 8) > bit / 8 + 8) {
            continue;
        }
        CAPTURE(bit);
        std::string bytes = original_bytes;
        bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << bit % 8));
        fixture.directory.write_file("world.db", bytes);
        const CallOutcome result = capture_outcome([&] {
            Store store = Store::open(fixture.file);
            const Tree loaded_tree = store.load();
            CHECK(dump_tree(loaded_tree) == expected_dump);
            CHECK(store.private_records() == PrivateRecords{{"ann", "secret"}});
        });
        ++outcome_counts[result.code ? "rejected" : "harmless"];
    }
    CHECK(outcome_counts["rejected"] > 0);
    fmt::print("flipped bits: {} rejected, {} harmless\n", outcome_counts["rejected"],
               outcome_counts["harmless"]);
}

TEST_CASE("a damaged world does not replace its backup") {
    SavedWorldFixture fixture;
    fixture.close();
    const std::filesystem::path copy = fixture.directory / "copy.db";
    Store::backup(fixture.file, copy);
    run_sql(fixture.file, make_lamp_update("parent = 99"));

    CHECK_THROWS_CODE(Store::backup(fixture.file, copy, IfExists::replace), file_damaged, "row 7");
    CHECK(dump_tree(Store::read(copy)) == dump_tree(fixture.tree));
}

}  // namespace worldtree::test
