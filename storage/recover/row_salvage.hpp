#pragma once

#include <SQLiteCpp/Database.h>

#include "storage/file/files.hpp"
#include "storage/load/loader.hpp"

namespace worldtree::storage {

/// Copies each row that SQLite can read from `file`, a real path, into an in-memory database whose
/// tables have the format's columns and no keys. Reports unreadable rows and an unusable log to
/// `damage_handler`. Takes no lock, and modifies and creates no file.
SQLite::Database salvage_rows(const Path& file, DamageHandler& damage_handler);

}  // namespace worldtree::storage
