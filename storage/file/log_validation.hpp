#pragma once

#include <SQLiteCpp/Database.h>

#include <optional>
#include <string>

#include "storage/file/files.hpp"

// SQLite applies any `-wal` or `-journal` that has the database's name, whichever file it was
// written for. Call these on a new connection to `file`, before any SQL reads it.
namespace worldtree::storage {

/// The error message if a log belongs to a different version of `file`, or is damaged before its
/// last commit. Read-only, and safe with a concurrent writer. O(size of the `-wal`).
std::optional<std::string> find_log_error(SQLite::Database& database, const Path& file);

/// Throws that message as `ErrorCode::file_damaged`. A `-wal` whose revisions do not identify its
/// file, such as one from `ANALYZE`, is rejected if applying it gives corruption or missing rows.
void validate_logs(SQLite::Database& database, const Path& file);

}  // namespace worldtree::storage
