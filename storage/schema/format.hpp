#pragma once

#include <SQLiteCpp/Database.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "storage/file/files.hpp"
#include "worldtree/store.hpp"

// The tables of a saved world and their versions. docs/storage-format.md describes them.
namespace worldtree::storage {

/// The key of a row in `nodes` or `prototypes`, which share one id sequence.
using RowId = std::int64_t;

/// The column indexes of `nodes`, without its checksum. `prototypes` has those before `parent`,
/// some under other names.
namespace column {
enum : int {
    id,
    uuid,
    kind,
    name,
    label,
    prototype,
    tags,
    properties,
    parent,
    child_id,
    compartment
};
}

namespace record_column {
enum : int { owner, record_type, name, value };
}

/// The expected type of a column. SQLite allows any type in any column, so each read checks it.
enum class ColumnType : std::uint8_t { integer, text, json, checksum };

struct TableDefinition {
    const char* name;
    const char* columns;
    std::span<const ColumnType> types;
    int key_column_count = 1;  ///< The number of leading columns that form the primary key.
};

namespace column_types {
using enum ColumnType;
inline constexpr std::array node{integer, text, text,    text,    text, integer,
                                 json,    json, integer, integer, text, checksum};
inline constexpr std::array prototype{integer, text, text, text,    text,
                                      integer, json, json, checksum};
inline constexpr std::array record{integer, text, text, text, checksum};  // Parsed on demand.
inline constexpr std::array private_record{text, text, checksum};
inline constexpr std::array world{integer, integer, checksum, integer, integer, integer, integer};
}  // namespace column_types

inline constexpr TableDefinition node_table{
    "nodes",
    "id, uuid, kind, name, label, prototype, tags, properties, "
    "parent, child_id, compartment, checksum",
    column_types::node};
inline constexpr TableDefinition prototype_table{
    "prototypes", "id, uuid, kind, instance_name, name, parent, tags, properties, checksum",
    column_types::prototype};
inline constexpr TableDefinition record_table{"records", "owner, facet, name, value, checksum",
                                              column_types::record, 3};
inline constexpr TableDefinition private_table{"private_records", "key, value, checksum",
                                               column_types::private_record};
/// The columns that loading a tree reads.
inline constexpr TableDefinition world_table{
    "world", "clock, random_state, checksum, nodes, prototypes, records, highest_child_id",
    column_types::world, 0};

/// SQL scripts. The script at index N migrates format N to format N + 1.
using Migrations = std::span<const char* const>;

/// The scripts of all formats. Format 0 is an empty database, so migration also creates new files.
Migrations get_migrations();

/// Runs the `scripts` that `database` still needs, inside the caller's write transaction.
void run_pending_migrations(SQLite::Database& database, Migrations scripts = get_migrations());

/// Calls `run_pending_migrations` in a transaction of its own.
void migrate(SQLite::Database& database, Migrations scripts = get_migrations());

/// Throws if the header of `file` shows that it is empty, foreign or truncated. Runs no SQL on
/// `database`, so SQLite cannot modify a foreign file.
void check_header(SQLite::Database& database, const Path& file);

/// Throws for a foreign file, and for a format version that is invalid or newer than the current.
void check_format_version(SQLite::Database& database);

/// Throws if the tables and triggers differ from those of the current format.
void check_schema(SQLite::Database& database);

/// Throws an `Error` that names the user's indexes whose expressions may have caused `error` in a
/// write. Returns if there are none, or if `error` has another cause.
void throw_if_index_expression_failed(SQLite::Database& database, const SQLite::Exception& error);

bool has_private_records(SQLite::Database& database);

FileSummary read_file_summary(SQLite::Database& database);

struct FileRevision {
    /// Changes with every save, and whenever another program edits one of the world's rows.
    std::string content;
    std::int64_t number = 0;  ///< `world.revision`.
    /// Increases with every change to the schema, and with `VACUUM`.
    std::int64_t schema_version = 0;
};

FileRevision read_revision(SQLite::Database& database);
std::int64_t read_schema_version(SQLite::Database& database);

}  // namespace worldtree::storage
