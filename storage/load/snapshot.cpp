#include "storage/load/snapshot.hpp"

#include <SQLiteCpp/Transaction.h>

#include "storage/file/connection.hpp"
#include "storage/file/file_errors.hpp"
#include "storage/file/log_validation.hpp"
#include "storage/schema/format.hpp"

namespace worldtree::storage {
namespace {

constexpr int max_read_attempts = 5;
/// The smallest `-shm` file that a connection can be using.
constexpr std::int64_t min_shared_memory_size = 32'768;

bool has_shared_memory(const Path& file) {
    const auto metadata = FileMetadata::read_metadata(append_suffix(file, "-shm"));
    return metadata && metadata->size >= min_shared_memory_size;
}

/// Whether `error` is from failing to create the `-wal` or the `-shm` file that locking needs.
bool is_shared_memory_error(const SQLite::Exception& error) {
    const int code = error.getExtendedErrorCode();
    return (code & 0xff) == SQLITE_CANTOPEN || code == SQLITE_IOERR_SHMOPEN ||
           code == SQLITE_IOERR_SHMSIZE || code == SQLITE_READONLY_DIRECTORY ||
           code == SQLITE_READONLY_CANTINIT;
}

/// Opens the file in the first mode that succeeds, and detects a change that invalidates the read.
class SnapshotAttempt {
public:
    SnapshotAttempt(const Path& file, LogValidation validation)
        : file_(file), validation_(validation) {}

    void read_database(const std::function<void(SQLite::Database&)>& read) {
        SQLite::Database database = open_database();
        const SQLite::Transaction snapshot(database);
        check_format_version(database);
        read(database);
    }

    [[nodiscard]] bool is_valid() const {
        if (is_locked_) {
            return file_metadata_ && file_metadata_->is_same_file(file_);
        }
        return file_metadata_ == FileMetadata::read_metadata(file_) &&
               (!has_wal_ ||
                wal_metadata_ == FileMetadata::read_metadata(append_suffix(file_, "-wal")));
    }

private:
    SQLite::Database open_database() {
        const bool can_write = is_writable(file_);
        if (has_log(file_) || (can_write && (has_shared_memory(file_) ||
                                             has_free_space(file_, 2 * min_shared_memory_size)))) {
            try {
                // Only a connection that may write rolls back a `-journal`, and removes the empty
                // `-wal` and the `-shm` that it created. It would also checkpoint a `-wal`.
                const int flags =
                    can_write && !has_wal_ ? SQLite::OPEN_READWRITE : SQLite::OPEN_READONLY;
                return check_database(open_connection(file_, flags));
            } catch (const SQLite::Exception& error) {
                if (!is_shared_memory_error(error) || has_shared_memory(file_) ||
                    has_contents(append_suffix(file_, "-journal"))) {
                    throw;
                }
            }
        }
        is_locked_ = false;
        return check_database(has_wal_ ? connect_without_shared_memory(file_)
                                       : connect_without_log(file_));
    }

    [[nodiscard]] SQLite::Database check_database(SQLite::Database database) const {
        check_header(database, file_);
        if (validation_ == LogValidation::enabled) {
            validate_logs(database, file_);
        }
        database.exec("PRAGMA schema_version");  // The first read opens the logs.
        return database;
    }

    const Path& file_;
    LogValidation validation_;
    std::optional<FileMetadata> file_metadata_ = FileMetadata::read_metadata(file_);
    std::optional<FileMetadata> wal_metadata_ =
        FileMetadata::read_metadata(append_suffix(file_, "-wal"));
    bool has_wal_ = wal_metadata_ && wal_metadata_->size > 0;
    bool is_locked_ = true;
};

}  // namespace

void read_snapshot(const Path& file, const std::function<void(SQLite::Database&)>& read,
                   LogValidation validation) {
    for (int attempt_count = 0; attempt_count < max_read_attempts; ++attempt_count) {
        SnapshotAttempt attempt(file, validation);
        require_readable_file(file);
        try {
            attempt.read_database(read);
            if (attempt.is_valid()) {
                return;
            }
        } catch (const std::runtime_error&) {
            if (attempt.is_valid()) {
                throw;
            }
        }
    }
    throw_error(ErrorCode::file_changed,
                "another program replaced it during each of {} read attempts", max_read_attempts);
}

}  // namespace worldtree::storage
