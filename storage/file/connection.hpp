#pragma once

#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <optional>
#include <string>

#include "storage/file/files.hpp"

// Database connections. Each `file` must be a real path.
namespace worldtree::storage {

/// Opens an existing, untrusted `file`, with its views and triggers disabled. Reads nothing yet.
SQLite::Database open_connection(const Path& file, int flags);

/// Opens `file` as immutable: acquires no locks, ignores any log, and creates no files.
SQLite::Database connect_without_log(const Path& file);

/// Opens the file and its `-wal` read-only, with no locks and no `-shm`. Closing it releases the
/// locks of this process on the file, so no other connection may have it open.
SQLite::Database connect_without_shared_memory(const Path& file);

/// Lets a read-only connection read a file that is shorter than its header states, as it is after a
/// checkpoint that a reader or a full disk interrupted.
void allow_missing_pages(SQLite::Database& database);

/// Disables the triggers, which exist to detect other programs' edits.
void disable_triggers(SQLite::Database& database);

void disable_checkpoint_on_close(SQLite::Database& database);

/// SQLite's handle for the main file, which allows direct I/O without releasing any lock.
sqlite3_file& get_main_file(SQLite::Database& database);
/// Throws if `result`, from such a handle or from SQLite's C API, is an error code.
void check_result(int result);

/// Checkpoints the entire log and truncates it. False if another connection blocks that.
bool truncate_log(SQLite::Database& database);

/// Runs a checkpoint in `mode`, an `SQLITE_CHECKPOINT_*` value. False if it failed, or if another
/// connection prevented part of it.
bool checkpoint_without_waiting(SQLite::Database& database, int mode);

/// The first error that SQLite's `integrity_check` reports.
std::optional<std::string> find_integrity_error(SQLite::Database& database);

}  // namespace worldtree::storage
