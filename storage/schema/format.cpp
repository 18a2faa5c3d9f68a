#include "storage/schema/format.hpp"

#include <SQLiteCpp/Transaction.h>
#include <sqlite3.h>

#include "storage/file/connection.hpp"
#include "storage/file/database_header.hpp"
#include "storage/file/file_errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::storage {
namespace {

constexpr std::int32_t application_id = 0x57545245;  // "WTRE"

// A released script never changes, not even its spacing: `check_schema` compares the text.
constexpr const char* format_1 = R"sql(
CREATE TABLE world (
  clock INTEGER NOT NULL,
  random_state INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  nodes INTEGER NOT NULL,
  prototypes INTEGER NOT NULL,
  records INTEGER NOT NULL,
  private_records INTEGER NOT NULL,
  highest_child_id INTEGER NOT NULL,
  checksum INTEGER
);
CREATE TABLE nodes (
  id INTEGER PRIMARY KEY,
  uuid TEXT,
  kind TEXT,
  name TEXT,
  label TEXT,
  prototype INTEGER,
  tags TEXT,
  properties TEXT,
  parent INTEGER,
  child_id INTEGER,
  compartment TEXT,
  checksum INTEGER
);
CREATE TABLE prototypes (
  id INTEGER PRIMARY KEY,
  uuid TEXT,
  kind TEXT,
  instance_name TEXT,
  name TEXT,
  parent INTEGER,
  tags TEXT,
  properties TEXT,
  checksum INTEGER
);
CREATE TABLE records (
  owner INTEGER,
  facet TEXT,
  name TEXT,
  value TEXT,
  checksum INTEGER,
  PRIMARY KEY (owner, facet, name)
);
CREATE TABLE private_records (
  key TEXT PRIMARY KEY,
  value TEXT,
  checksum INTEGER
);
INSERT INTO world VALUES (0, 0, 0, 0, 0, 0, 0, 0, NULL);

CREATE VIEW node_properties (node, path, value) AS
  SELECT nodes.id, key, value FROM nodes, json_each(properties) WHERE type <> 'null';
CREATE VIEW node_tags (node, tag) AS
  SELECT nodes.id, key FROM nodes, json_each(tags) WHERE type <> 'null';
CREATE VIEW node_addresses (node, address) AS
  SELECT id, (
    WITH RECURSIVE climb (at, below) AS (
      SELECT start.id, ''
      UNION ALL
      SELECT parent, printf(':%x', child_id) || below FROM climb JOIN nodes ON id = at
      WHERE parent IS NOT NULL LIMIT (SELECT nodes FROM world))
    SELECT iif(below = '', ':', below) FROM climb JOIN nodes ON id = at WHERE kind = 'root')
  FROM nodes AS start;

CREATE TRIGGER world_edited AFTER UPDATE OF clock, random_state ON world
  BEGIN UPDATE world SET checksum = NULL; END;
CREATE TRIGGER node_added AFTER INSERT ON nodes BEGIN UPDATE world SET revision = random();
  UPDATE nodes SET checksum = NULL WHERE rowid = new.rowid AND checksum NOT NULL; END;
CREATE TRIGGER node_edited AFTER UPDATE ON nodes BEGIN UPDATE world SET revision = random();
  UPDATE nodes SET checksum = NULL WHERE rowid = new.rowid AND checksum NOT NULL; END;
CREATE TRIGGER node_removed AFTER DELETE ON nodes
  BEGIN UPDATE world SET revision = random(); END;
CREATE TRIGGER prototype_added AFTER INSERT ON prototypes BEGIN
  UPDATE world SET revision = random();
  UPDATE prototypes SET checksum = NULL WHERE rowid = new.rowid AND checksum NOT NULL; END;
CREATE TRIGGER prototype_edited AFTER UPDATE ON prototypes BEGIN
  UPDATE world SET revision = random();
  UPDATE prototypes SET checksum = NULL WHERE rowid = new.rowid AND checksum NOT NULL; END;
CREATE TRIGGER prototype_removed AFTER DELETE ON prototypes
  BEGIN UPDATE world SET revision = random(); END;
CREATE TRIGGER record_added AFTER INSERT ON records BEGIN UPDATE world SET revision = random();
  UPDATE records SET checksum = NULL WHERE rowid = new.rowid AND checksum NOT NULL; END;
CREATE TRIGGER record_edited AFTER UPDATE ON records BEGIN UPDATE world SET revision = random();
  UPDATE records SET checksum = NULL WHERE rowid = new.rowid AND checksum NOT NULL; END;
CREATE TRIGGER record_removed AFTER DELETE ON records
  BEGIN UPDATE world SET revision = random(); END;
CREATE TRIGGER private_added AFTER INSERT ON private_records BEGIN
  UPDATE world SET revision = random();
  UPDATE private_records SET checksum = NULL WHERE rowid = new.rowid AND checksum NOT NULL; END;
CREATE TRIGGER private_edited AFTER UPDATE ON private_records BEGIN
  UPDATE world SET revision = random();
  UPDATE private_records SET checksum = NULL WHERE rowid = new.rowid AND checksum NOT NULL; END;
CREATE TRIGGER private_removed AFTER DELETE ON private_records
  BEGIN UPDATE world SET revision = random(); END;
)sql";

// Format 2 adds map values and record shapes that a reader of format 1 would report as damage. It
// has the same tables, so files of both formats are read in place.
constexpr const char* format_2 = "";

constexpr std::array migration_scripts{format_1, format_2};

/// Whether `file` has this format's `world` table, as a copy made with `.dump` does.
bool has_world_table(const Path& file) {
    try {
        connect_without_log(file).exec(
            fmt::format("SELECT {} FROM world LIMIT 0", world_table.columns));
        return true;
    } catch (const SQLite::Exception&) {
        return false;
    }
}

/// Selects the rows of `sqlite_schema` for the indexes that a user added to the format's tables.
constexpr std::string_view user_index_condition =
    "type = 'index' AND sql NOT NULL AND tbl_name IN "
    "('world', 'nodes', 'prototypes', 'records', 'private_records')";

[[noreturn]] void throw_index_error(std::string_view quoted_name, const SQLite::Exception& cause) {
    throw_error(ErrorCode::file_damaged,
                "the index {} cannot be updated ({}); remove it with DROP INDEX", quoted_name,
                printable(cause.what()));
}

/// Throws unless SQLite can compute the entries of each index in `user_index_condition`.
void check_user_indexes(SQLite::Database& database) {
    SQLite::Statement index(database,
                            "SELECT name, printf('REINDEX main.\"%w\"', name), "
                            "sql LIKE 'CREATE UNIQUE %' FROM sqlite_schema WHERE " +
                                std::string(user_index_condition));
    while (index.executeStep()) {
        const std::string name = in_quotes(index.getColumn(0).getText());
        // `INSERT OR REPLACE` would delete any other row with the same key in a unique index.
        if (index.getColumn(2).getInt() != 0) {
            throw_error(
                ErrorCode::file_damaged,
                "the unique index {} could make a save delete rows; remove it with DROP INDEX",
                name);
        }
        try {
            const SQLite::Statement compiled(database, index.getColumn(1).getText());
        } catch (const SQLite::Exception& error) {
            if (error.getErrorCode() != SQLITE_ERROR) {
                throw;
            }
            throw_index_error(name, error);
        }
    }
}

void check_application_id(std::int32_t id) {
    if (id != application_id) {
        throw_error(ErrorCode::file_foreign,
                    "it is another program's SQLite database, not a worldtree file");
    }
}

int read_format_version(SQLite::Database& database) {
    return database.execAndGet("PRAGMA user_version").getInt();
}

}  // namespace

Migrations get_migrations() { return migration_scripts; }

void run_pending_migrations(SQLite::Database& database, Migrations scripts) {
    for (auto format = static_cast<std::size_t>(read_format_version(database));
         format < scripts.size(); ++format) {
        database.exec(scripts[format]);
        database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                  application_id, format + 1));
    }
}

void migrate(SQLite::Database& database, Migrations scripts) {
    SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
    run_pending_migrations(database, scripts);
    transaction.commit();
}

void check_header(SQLite::Database& database, const Path& file) {
    // With the reads in this order, a concurrent checkpoint cannot make the file appear truncated.
    const DatabaseHeader header(database);
    const bool is_self_contained = !has_log(file);
    const auto size = static_cast<std::int64_t>(std::filesystem::file_size(file));
    if (size == 0) {
        throw_error(ErrorCode::file_foreign, "it is empty, not a worldtree file");
    }
    if (!header.is_sqlite(size)) {
        throw_error(ErrorCode::file_foreign, "it is not a worldtree file, nor any SQLite database");
    }
    if (size < DatabaseHeader::size) {
        throw_file_damaged("it is truncated, to {} bytes", size);
    }
    if (header.get_application_id() == 0 && has_world_table(file)) {
        throw_error(
            ErrorCode::file_foreign,
            "it has worldtree's tables but no application_id, which sqlite3's .dump omits; run "
            "sqlite3 FILE \"PRAGMA application_id = {}; PRAGMA user_version = {}\"",
            application_id, migration_scripts.size());
    }
    check_application_id(header.get_application_id());
    if (is_self_contained && size < header.get_file_size()) {
        throw_file_damaged("it is truncated, to {} of {} bytes", size, header.get_file_size());
    }
}

void check_format_version(SQLite::Database& database) {
    check_application_id(database.execAndGet("PRAGMA application_id").getInt());
    const int format = read_format_version(database);
    if (format > std::ssize(migration_scripts)) {
        throw_error(
            ErrorCode::file_newer,
            "it has format {}, from a newer worldtree, and this version reads up to format {}; "
            "upgrade worldtree",
            format, migration_scripts.size());
    }
    if (format < 1) {
        throw_file_damaged("the format version {} is invalid", format);
    }
}

void check_schema(SQLite::Database& database) {
    SQLite::Database reference_database(":memory:", SQLite::OPEN_READWRITE);
    migrate(reference_database);
    SQLite::Statement expected_objects(
        reference_database,
        "SELECT type, name, sql FROM sqlite_schema WHERE type IN ('table', 'trigger')");
    SQLite::Statement lookup(database, "SELECT 1 FROM sqlite_schema WHERE sql = ?");
    for (; expected_objects.executeStep(); lookup.reset()) {
        lookup.bind(1, expected_objects.getColumn(2).getText());
        if (!lookup.executeStep()) {
            throw_file_damaged("the {} {} has been altered or dropped",
                               expected_objects.getColumn(0).getText(),
                               expected_objects.getColumn(1).getText());
        }
    }
    check_user_indexes(database);
}

void throw_if_index_expression_failed(SQLite::Database& database, const SQLite::Exception& error) {
    if (error.getErrorCode() != SQLITE_ERROR) {
        return;
    }
    // A `cid` of -2 is an expression, and a partial index has one in its WHERE clause.
    SQLite::Statement index(
        database, fmt::format("SELECT name FROM sqlite_schema AS entry WHERE {} AND (sql LIKE "
                              "'%WHERE%' OR -2 IN (SELECT cid FROM pragma_index_info(entry.name)))",
                              user_index_condition));
    std::string names;
    while (index.executeStep()) {
        names += (names.empty() ? "" : " or ") + in_quotes(index.getColumn(0).getText());
    }
    if (!names.empty()) {
        throw_index_error(names, error);
    }
}

bool has_private_records(SQLite::Database& database) {
    return database.execAndGet("SELECT EXISTS (SELECT 1 FROM private_records)").getInt() != 0;
}

FileSummary read_file_summary(SQLite::Database& database) {
    SQLite::Statement root(database, "SELECT uuid FROM nodes WHERE kind = 'root' LIMIT 1");
    const std::optional<Uuid> root_uuid =
        root.executeStep() ? Uuid::parse(root.getColumn(0).getString()) : std::nullopt;
    if (!root_uuid) {
        throw_file_damaged("table nodes has no root with a valid UUID");
    }
    FileSummary summary{*root_uuid, {}};
    for (SQLite::Statement row(database, "SELECT key FROM private_records ORDER BY key");
         row.executeStep();) {
        summary.private_keys.push_back(row.getColumn(0).getString());
    }
    return summary;
}

std::int64_t read_schema_version(SQLite::Database& database) {
    return database.execAndGet("PRAGMA schema_version").getInt64();
}

FileRevision read_revision(SQLite::Database& database) {
    FileRevision revision;
    for (const char* query : {"SELECT revision, * FROM world LIMIT 2", "PRAGMA user_version",
                              "PRAGMA application_id"}) {
        for (SQLite::Statement row(database, query); row.executeStep();) {
            if (revision.content.empty()) {
                revision.number = row.getColumn(0).getInt64();
            }
            for (int index = 0; index < row.getColumnCount(); ++index) {
                revision.content.append(row.getColumn(index).getText()).push_back(' ');
            }
        }
    }
    revision.schema_version = read_schema_version(database);
    return revision;
}

}  // namespace worldtree::storage
