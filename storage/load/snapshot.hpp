#pragma once

#include <SQLiteCpp/Database.h>

#include <functional>

#include "storage/file/files.hpp"

namespace worldtree::storage {

enum class LogValidation : bool { enabled, disabled };

/// Calls `read` with a consistent snapshot of a saved world, in any supported format. `file` is a
/// real path, and needs no write access or free space. Modifies no file, except to roll back a hot
/// `-journal`. `read` is called again if the file was replaced during the call.
void read_snapshot(const Path& file, const std::function<void(SQLite::Database&)>& read,
                   LogValidation validation = LogValidation::enabled);

}  // namespace worldtree::storage
