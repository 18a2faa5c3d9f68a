#pragma once

#include <SQLiteCpp/Database.h>

#include <optional>

#include "storage/file/files.hpp"
#include "worldtree/store.hpp"

namespace worldtree::storage {

/// Throws unless `if_exists` and the file system allow creating a database at `file`, a real path.
void check_destination(const Path& file, IfExists if_exists);

/// Throws if creating `destination` would modify `original` or its logs. Both are real paths.
void check_distinct_destination(const Path& original, const Path& destination);

enum class FileAccess : std::uint8_t { default_permissions, owner_only };

/// A database that is written to `FILE-unfinished`, without a journal, and then either atomically
/// renamed to `FILE` or removed. The caller holds the `WriterLock` of `FILE`.
class TemporaryDatabase {
public:
    /// Copies the permissions of `destination` if that exists, or else those of `original`.
    /// `FileAccess::owner_only` keeps only the owner's permissions.
    TemporaryDatabase(Path destination, IfExists if_exists, FileAccess access,
                      const Path& original = {});

    [[nodiscard]] SQLite::Database& get_database() { return *database_; }

    /// Copies the world in `source` into this database, which must be empty.
    void copy_from(SQLite::Database& source);

    /// The rename is the last step that can fail, and is durable after `sync_parent_directory`.
    /// All statements on the database must have been finalized.
    FileMetadata rename_to_destination();

private:
    /// Removes the files at `path` on destruction, and those of a killed writer on construction.
    struct TemporaryPath {
        explicit TemporaryPath(Path temporary_path);
        TemporaryPath(const TemporaryPath&) = delete;
        TemporaryPath& operator=(const TemporaryPath&) = delete;
        ~TemporaryPath();

        Path path;
    };

    void link_to_destination() const;
    void replace_destination() const;

    Path destination_;
    IfExists if_exists_;
    TemporaryPath temporary_;
    std::optional<SQLite::Database> database_;
};

}  // namespace worldtree::storage
