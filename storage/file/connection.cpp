#include "storage/file/connection.hpp"

#include "storage/file/file_errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::storage {
namespace {

constexpr int busy_timeout_ms = 2000;
/// Earlier versions do not mark the JSON functions as innocuous, and so reject an untrusted schema
/// that has one in an index or a constraint.
constexpr int min_version_for_untrusted_schema = 3'042'000;

void set_option(SQLite::Database& database, int option, bool is_enabled) {
    database.check(sqlite3_db_config(database.getHandle(), option, is_enabled ? 1 : 0, nullptr));
}

std::string make_file_uri(const Path& file) {
    std::string uri = "file:";
    for (const char character : file.native()) {
        const bool needs_escape = character == '%' || character == '?' || character == '#';
        uri += needs_escape ? fmt::format("%{:02x}", static_cast<int>(character))
                            : std::string{character};
    }
    return uri;
}

}  // namespace

SQLite::Database open_connection(const Path& file, int flags) {
    SQLite::Database database(file.string(), flags | SQLite::OPEN_NOMUTEX, busy_timeout_ms);
    set_option(database, SQLITE_DBCONFIG_DEFENSIVE, true);
    set_option(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA,
               sqlite3_libversion_number() < min_version_for_untrusted_schema);
    set_option(database, SQLITE_DBCONFIG_ENABLE_VIEW, false);
    disable_triggers(database);
    database.exec("PRAGMA cell_size_check = ON");
    return database;
}

SQLite::Database connect_without_log(const Path& file) {
    return open_connection(make_file_uri(file) + "?immutable=1",
                           SQLite::OPEN_READONLY | SQLite::OPEN_URI);
}

SQLite::Database connect_without_shared_memory(const Path& file) {
    SQLite::Database database = open_connection(make_file_uri(file) + "?vfs=unix-none",
                                                SQLite::OPEN_READONLY | SQLite::OPEN_URI);
    disable_checkpoint_on_close(database);
    database.exec("PRAGMA locking_mode = EXCLUSIVE");  // Puts the log's index on the heap.
    return database;
}

void allow_missing_pages(SQLite::Database& database) {
    set_option(database, SQLITE_DBCONFIG_DEFENSIVE, false);
    set_option(database, SQLITE_DBCONFIG_WRITABLE_SCHEMA, true);
}

void disable_triggers(SQLite::Database& database) {
    set_option(database, SQLITE_DBCONFIG_ENABLE_TRIGGER, false);
}

void disable_checkpoint_on_close(SQLite::Database& database) {
    set_option(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
}

sqlite3_file& get_main_file(SQLite::Database& database) {
    sqlite3_file* file = nullptr;
    check_result(sqlite3_file_control(database.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER,
                                      static_cast<void*>(&file)));
    return *file;
}

void check_result(int result) {
    if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ) {  // A short read is zero-filled.
        throw SQLite::Exception(sqlite3_errstr(result), result);
    }
}

bool truncate_log(SQLite::Database& database) {
    return database.execAndGet("PRAGMA wal_checkpoint(TRUNCATE)").getInt() == 0;
}

bool checkpoint_without_waiting(SQLite::Database& database, int mode) {
    database.setBusyTimeout(0);
    int frame_count = 0;
    int copied_count = 0;
    const int result =
        sqlite3_wal_checkpoint_v2(database.getHandle(), "main", mode, &frame_count, &copied_count);
    database.setBusyTimeout(busy_timeout_ms);
    return result == SQLITE_OK && copied_count == frame_count;
}

std::optional<std::string> find_integrity_error(SQLite::Database& database) {
    const std::string result = database.execAndGet("PRAGMA integrity_check(1)").getString();
    if (result == "ok") {
        return std::nullopt;
    }
    return printable(result.substr(result.rfind('\n') + 1));
}

}  // namespace worldtree::storage
