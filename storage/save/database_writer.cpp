#include "storage/save/database_writer.hpp"

#include <SQLiteCpp/Transaction.h>

#include <algorithm>

#include "storage/file/connection.hpp"
#include "storage/file/database_header.hpp"
#include "storage/file/file_errors.hpp"
#include "storage/file/log_validation.hpp"
#include "storage/file/revision.hpp"

namespace worldtree::storage {
namespace {

[[noreturn]] void throw_file_changed(std::string_view participle) {
    throw_error(ErrorCode::file_changed,
                "another program has {} it since it was read; load it again, or save to a new file",
                participle);
}

/// The revision in `file`, ignoring its log. Empty if `file` is not a saved world.
FileRevision read_checkpointed_revision(const Path& file) {
    try {
        SQLite::Database database = connect_without_log(file);
        allow_missing_pages(database);
        return read_revision(database);
    } catch (const SQLite::Exception& error) {
        const int code = error.getErrorCode();
        if (code != SQLITE_NOTADB && code != SQLITE_CORRUPT && code != SQLITE_ERROR) {
            throw;  // A transient I/O error must not be reported as a change to the file.
        }
        return {};
    }
}

bool contains_revision(const std::string& revision, const std::vector<std::string>& revisions) {
    return std::ranges::find(revisions, revision) != revisions.end();
}

bool is_shorter_than_header_states(const Path& file, std::int64_t size) {
    SQLite::Database database = connect_without_log(file);
    return size < DatabaseHeader(database).get_file_size();
}

}  // namespace

DatabaseWriter::DatabaseWriter(Path file, std::mutex& mutex) : file_(std::move(file)) {
    checkpoint_timer_.emplace(mutex, [this] { return checkpoint_when_idle(); });
}

DatabaseWriter::~DatabaseWriter() {
    checkpoint_timer_.reset();
    disconnect();
}

void DatabaseWriter::set_baseline(const FileMetadata& metadata, const FileRevision& revision) {
    baseline_ = metadata;
    expected_revisions_ = {revision.content};
    revisions_since_baseline_ = expected_revisions_;
    baseline_schema_version_ = revision.schema_version;
    checked_schema_version_ = revision.schema_version;
}

void DatabaseWriter::read(const std::function<void(SQLite::Database&)>& load) {
    disconnect();  // The path may now refer to a different file.
    require_readable_file(file_);
    try {
        SQLite::Database& database = ensure_connected();
        const SQLite::Transaction read_transaction(database);
        load(database);
        check_schema(database);
        set_baseline(FileMetadata::read_metadata(file_).value_or(FileMetadata{}),
                     read_revision(database));
        if (has_log(file_)) {
            const FileRevision checkpointed = read_checkpointed_revision(file_);
            revisions_since_baseline_.insert(revisions_since_baseline_.begin(),
                                             checkpointed.content);
            baseline_schema_version_ = checkpointed.schema_version;
            checkpoint_timer_->schedule();
        }
    } catch (...) {
        if (connection_ && has_log(file_)) {  // A rejected file must not be modified.
            disable_checkpoint_on_close(connection_->database);
        }
        disconnect();
        throw;
    }
}

void DatabaseWriter::write(const std::function<void(RowWriter&)>& write_rows) {
    check_not_moved();
    if (find_external_revision()) {
        throw_file_changed("changed");
    }
    try {
        commit(write_rows);
    } catch (...) {
        // The frames of a commit whose sync failed may exist only in the page cache. This
        // connection overwrites them, whereas a new connection would append after them.
        if (connection_ && (!connection_->row_writer ||
                            sqlite3_get_autocommit(connection_->database.getHandle()) == 0)) {
            disconnect();
        }
        update_baseline();
        throw;
    }
    update_baseline();
    check_not_moved();
}

void DatabaseWriter::commit(const std::function<void(RowWriter&)>& write_rows) {
    SQLite::Database& database = ensure_connected();
    if (!write_rows) {
        const SQLite::Transaction read_transaction(database);
        check_revision(database);
        return;
    }
    if (!connection_->row_writer) {
        prepare_to_write();
    }
    // Unlike a truncation, this lets the commit overwrite the log, which syncs faster than a new
    // one.
    if (checkpoint_timer_->is_nearly_due() &&
        checkpoint_without_waiting(database, SQLITE_CHECKPOINT_PASSIVE)) {
        checkpoint_timer_->cancel();
    }
    checkpoint_timer_->schedule();
    SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
    const FileRevision parent = check_revision(database);
    run_pending_migrations(database);
    try {
        write_rows(*connection_->row_writer);
    } catch (const SQLite::Exception& error) {
        throw_if_index_expression_failed(database, error);
        throw;
    }
    connection_->row_writer->set_revision(derive_revision(parent.number));
    revisions_since_baseline_.push_back(
        expected_revisions_.emplace_back(read_revision(database).content));
    transaction.commit();
    expected_revisions_.erase(expected_revisions_.begin(), expected_revisions_.end() - 1);
}

void DatabaseWriter::prepare_to_write() {
    SQLite::Database& database = connection_->database;
    check_revision(database);
    if (has_log(file_)) {  // It may contain an earlier writer's unsynced frames.
        database.exec("PRAGMA wal_checkpoint(PASSIVE)");
    }
    sync_parent_directory(file_);  // SQLite also syncs it for a new log, but ignores errors.
    database.exec("PRAGMA cache_size = -16384");  // In KiB. It would slow down loading.
    connection_->row_writer.emplace(database);
}

/// Accepts another program's change to the schema if it left the format's tables and triggers
/// intact.
FileRevision DatabaseWriter::check_revision(SQLite::Database& database) {
    FileRevision revision;
    try {
        if (read_schema_version(database) != checked_schema_version_) {
            check_schema(database);
        }
        revision = read_revision(database);
    } catch (const Error& error) {
        throw_error(ErrorCode::file_changed, "another program has changed its schema: {}",
                    error.what());
    }
    if (!contains_revision(revision.content, expected_revisions_)) {
        throw_file_changed("changed");
    }
    checked_schema_version_ = revision.schema_version;
    return revision;
}

/// Truncates the log. Returns false if the checkpoint must be retried; no commit is lost.
bool DatabaseWriter::checkpoint_when_idle() noexcept {
    try {
        // The next `write` reports a file that was replaced or overwritten.
        if (!connection_ || !baseline_.is_same_file(file_) || find_external_revision()) {
            return true;
        }
        const bool is_complete =
            checkpoint_without_waiting(connection_->database, SQLITE_CHECKPOINT_TRUNCATE);
        update_baseline();
        return is_complete;
    } catch (const std::exception&) {
        return false;
    }
}

SQLite::Database& DatabaseWriter::ensure_connected() {
    if (!connection_) {
        SQLite::Database& database =
            connection_.emplace(open_connection(file_, SQLite::OPEN_READWRITE)).database;
        connection_->file_metadata = FileMetadata::read_metadata(file_);
        check_header(database, file_);
        validate_logs(database, file_);
        check_format_version(database);  // Rejects a newer file before any write.
        database.exec(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216");
        connection_->log_metadata = FileMetadata::read_metadata(append_suffix(file_, "-wal"));
    }
    return connection_->database;
}

void DatabaseWriter::disconnect() noexcept {
    try {
        if (connection_ && detach_log()) {
            connection_.reset();
            remove_logs(file_);
        }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): keeping the log is safe.
    }
    connection_.reset();
}

/// Whether the log must be removed, because SQLite would apply it to a different file.
bool DatabaseWriter::detach_log() {
    auto& [database, row_writer, file_metadata, log_metadata] = *connection_;
    if (!file_metadata || !log_metadata ||
        !log_metadata->is_same_file(append_suffix(file_, "-wal"))) {
        return false;
    }
    if (!file_metadata->is_same_file(file_)) {
        return truncate_log(database);  // Checkpoints the last saves into the moved file.
    }
    // This connection reads edits made through SQLite, but not a copy that overwrote the file.
    const bool is_overwritten =
        file_metadata->identity == baseline_.identity &&
        !find_external_revision().value_or("").empty() &&
        contains_revision(read_revision(database).content, expected_revisions_);
    if (is_overwritten) {
        disable_checkpoint_on_close(database);
    }
    return is_overwritten;
}

void DatabaseWriter::check_not_moved() {
    if (!baseline_.is_same_file(file_)) {
        disconnect();
        throw_file_changed(FileMetadata::read_metadata(file_) ? "replaced" : "removed");
    }
}

/// The revision in the main file, if this writer did not write it. SQLite does not detect that its
/// file was overwritten by a copy: it continues to read from its cache and its log.
std::optional<std::string> DatabaseWriter::find_external_revision() {
    const std::optional<FileMetadata> current = FileMetadata::read_metadata(file_);
    if (current == baseline_) {
        return std::nullopt;
    }
    const FileRevision revision = read_checkpointed_revision(file_);
    // A copy with the same rows and another schema version has another layout of pages.
    if (!contains_revision(revision.content, revisions_since_baseline_) ||
        revision.schema_version < baseline_schema_version_ ||
        (connection_ && revision.schema_version > read_schema_version(connection_->database))) {
        return revision.content;
    }
    // A save never shrinks the file, and `VACUUM` updates the header.
    const bool is_truncated = current && current->size < baseline_.size &&
                              is_shorter_than_header_states(file_, current->size);
    return is_truncated ? std::optional<std::string>("") : std::nullopt;
}

void DatabaseWriter::update_baseline() try {
    const std::optional<FileMetadata> current = FileMetadata::read_metadata(file_);
    if (!current || current->identity != baseline_.identity || *current == baseline_) {
        return;
    }
    baseline_ = *current;
    const FileRevision checkpointed = read_checkpointed_revision(file_);
    const auto iterator = std::ranges::find(revisions_since_baseline_, checkpointed.content);
    if (iterator != revisions_since_baseline_.end()) {
        baseline_schema_version_ = checkpointed.schema_version;
        revisions_since_baseline_.erase(revisions_since_baseline_.begin(), iterator);
    }
} catch (const SQLite::Exception&) {
    return;  // The next checkpoint prunes `revisions_since_baseline_` instead.
}

}  // namespace worldtree::storage
