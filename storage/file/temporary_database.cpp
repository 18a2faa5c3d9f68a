#include "storage/file/temporary_database.hpp"

#include <SQLiteCpp/Backup.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>

#include "storage/file/connection.hpp"
#include "storage/file/file_errors.hpp"
#include "storage/file/log_validation.hpp"

namespace worldtree::storage {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_file_exists() { throw_error(ErrorCode::file_exists, "it already exists"); }

void create_empty_file(const Path& file, const Path& permission_source, FileAccess access) {
    const bool has_permission_source = fs::exists(permission_source);
    const FileDescriptor descriptor(
        file, O_WRONLY | O_CREAT | O_EXCL, "writing in its directory",
        has_permission_source || access == FileAccess::owner_only ? 0600 : 0666);
    if (access == FileAccess::owner_only) {
        make_private(file);
    } else if (has_permission_source) {
        std::error_code ignored_error;  // Some file systems have no permissions.
        fs::permissions(file, fs::status(permission_source).permissions() | fs::perms::owner_write,
                        ignored_error);
    }
}

/// Acquires an exclusive lock on `file` once other connections close, and truncates its log.
/// Returns `nullopt` if SQLite cannot read the file, in which case no connection can be using it.
std::optional<SQLite::Database> lock_exclusively(const Path& file) {
    try {
        SQLite::Database database = open_connection(file, SQLite::OPEN_READWRITE);
        if (find_log_error(database, file)) {
            return std::nullopt;  // Applying that log would corrupt the file.
        }
        database.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK");
        if (!truncate_log(database)) {
            throw SQLite::Exception("its log is in use", SQLITE_BUSY);
        }
        return database;
    } catch (const SQLite::Exception& error) {
        // A damaged header can also be reported as an unknown or read-only format.
        const int code = error.getErrorCode();
        if (code != SQLITE_NOTADB && code != SQLITE_CORRUPT && code != SQLITE_ERROR &&
            code != SQLITE_READONLY) {
            throw;
        }
        return std::nullopt;
    }
}

}  // namespace

void check_destination(const Path& file, IfExists if_exists) {
    const fs::file_status status = fs::status(file);
    if (!fs::exists(status)) {
        if (!fs::is_directory(file.parent_path())) {
            throw_error(ErrorCode::file_missing, "its directory does not exist");
        }
    } else if (!fs::is_regular_file(status)) {
        throw_error(ErrorCode::file_exists, "it already exists, and is {}",
                    fs::is_directory(status) ? "a directory" : "not a regular file");
    } else if (if_exists == IfExists::reject) {
        throw_file_exists();
    } else {
        require_writable(file);
    }
}

void check_distinct_destination(const Path& original, const Path& destination) {
    for (const std::string_view suffix : {"", "-wal", "-shm", "-journal", "-lock"}) {
        if (destination == append_suffix(original, suffix)) {
            throw_error(ErrorCode::invalid_argument,
                        "the destination is the source file or its log or lock file");
        }
        if (original == append_suffix(destination, suffix) ||
            original == append_suffix(append_suffix(destination, "-unfinished"), suffix)) {
            throw_error(
                ErrorCode::invalid_argument,
                "the source file has the name of the destination's log, lock or temporary file");
        }
    }
}

TemporaryDatabase::TemporaryPath::TemporaryPath(Path temporary_path)
    : path(std::move(temporary_path)) {
    fs::remove(path);
    remove_logs(path);
}

TemporaryDatabase::TemporaryPath::~TemporaryPath() {
    for (const std::string_view suffix : {"", "-wal", "-shm"}) {
        ::unlink(append_suffix(path, suffix).c_str());
    }
}

TemporaryDatabase::TemporaryDatabase(Path destination, IfExists if_exists, FileAccess access,
                                     const Path& original)
    : destination_(std::move(destination)),
      if_exists_(if_exists),
      temporary_(append_suffix(destination_, "-unfinished")) {
    create_empty_file(temporary_.path, fs::exists(destination_) ? destination_ : original, access);
    database_.emplace(temporary_.path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX);
    disable_triggers(*database_);
    database_->exec(
        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
}

void TemporaryDatabase::copy_from(SQLite::Database& source) {
    SQLite::Backup(*database_, source).executeStep();
    // With a new revision, the copy matches no log of the original.
    database_->exec("UPDATE world SET revision = random()");
    truncate_log(*database_);  // The copy is in WAL mode if the original is.
}

FileMetadata TemporaryDatabase::rename_to_destination() {
    if (database_->execAndGet("PRAGMA journal_mode = WAL").getString() != "wal") {
        throw_error(ErrorCode::io, "its file system does not support a write-ahead log");
    }
    sqlite3_file& database_file = get_main_file(*database_);
    check_result(database_file.pMethods->xSync(&database_file, SQLITE_SYNC_FULL));
    database_.reset();

    const FileMetadata metadata =
        FileMetadata::read_metadata(temporary_.path).value_or(FileMetadata{});
    check_destination(destination_, if_exists_);
    if (fs::exists(destination_)) {
        replace_destination();
    } else {
        link_to_destination();
    }
    return metadata;
}

void TemporaryDatabase::link_to_destination() const {
    remove_logs(destination_);  // SQLite would apply a removed database's log to this one.
    // A link, unlike a rename, fails if another program has just created the destination.
    if (::link(temporary_.path.c_str(), destination_.c_str()) != 0) {
        if (errno == EEXIST) {
            throw_file_exists();
        }
        fs::rename(temporary_.path, destination_);  // Some file systems have no links.
    }
}

void TemporaryDatabase::replace_destination() const {
    const std::optional<SQLite::Database> locked_database = lock_exclusively(destination_);
    remove_logs(destination_);
    // Otherwise a power failure could pair the old log with the new file.
    sync_parent_directory(destination_);
    fs::rename(temporary_.path, destination_);
}

}  // namespace worldtree::storage
