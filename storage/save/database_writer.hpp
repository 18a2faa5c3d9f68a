#pragma once

#include <SQLiteCpp/Database.h>

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "storage/file/checkpoint_timer.hpp"
#include "storage/file/files.hpp"
#include "storage/save/row_writer.hpp"
#include "storage/schema/format.hpp"

namespace worldtree::storage {

/// The single writer's connection to an existing file. It tracks the expected revision, and rejects
/// a write if the file has a different one. The caller holds the `WriterLock`.
class DatabaseWriter {
public:
    /// `file` is a real path. `read` or `set_baseline` must precede the first `write`.
    /// The caller holds `mutex` during each call, and the checkpoint thread during a checkpoint.
    DatabaseWriter(Path file, std::mutex& mutex);
    DatabaseWriter(const DatabaseWriter&) = delete;
    DatabaseWriter& operator=(const DatabaseWriter&) = delete;
    ~DatabaseWriter();

    /// Records the `metadata` and `revision` of a file that was just created or read.
    void set_baseline(const FileMetadata& metadata, const FileRevision& revision);

    /// Calls `load` on the file's current state, which becomes the baseline for later writes.
    void read(const std::function<void(SQLite::Database&)>& load);

    /// Runs `write_rows` in one transaction, or only checks the file if that is null. A failed call
    /// may still have committed, so the next write must be correct in both cases. The transaction
    /// also migrates a file of an older format.
    void write(const std::function<void(RowWriter&)>& write_rows);

private:
    using RevisionList = std::vector<std::string>;
    struct WriterConnection {
        explicit WriterConnection(SQLite::Database opened_database)
            : database(std::move(opened_database)) {}

        SQLite::Database database;
        std::optional<RowWriter> row_writer;
        std::optional<FileMetadata> file_metadata;
        std::optional<FileMetadata> log_metadata;
    };

    SQLite::Database& ensure_connected();
    void disconnect() noexcept;
    [[nodiscard]] bool detach_log();
    void commit(const std::function<void(RowWriter&)>& write_rows);
    void prepare_to_write();
    FileRevision check_revision(SQLite::Database& database);
    [[nodiscard]] bool checkpoint_when_idle() noexcept;
    void check_not_moved();
    [[nodiscard]] std::optional<std::string> find_external_revision();
    void update_baseline();

    Path file_;
    std::optional<WriterConnection> connection_;
    FileMetadata baseline_{};
    /// The revision last read or saved, then those of the commits that have failed since.
    RevisionList expected_revisions_;
    /// The revision of the main file, without its log, at `baseline_`, then each later revision.
    RevisionList revisions_since_baseline_;
    std::int64_t baseline_schema_version_ = 0;         ///< Of the main file.
    std::int64_t checked_schema_version_ = 0;          ///< The last that passed `check_schema`.
    std::optional<CheckpointTimer> checkpoint_timer_;  ///< Empty only during destruction.
};

}  // namespace worldtree::storage
