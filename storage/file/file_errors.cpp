#include "storage/file/file_errors.hpp"

#include <SQLiteCpp/Exception.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include <cerrno>
#include <new>
#include <system_error>

#include "worldtree/text.hpp"

namespace worldtree::storage {
namespace {

[[noreturn]] void throw_disk_full() { throw_error(ErrorCode::disk_full, "the disk is full"); }

/// SQLite reports `EFBIG` as a generic I/O error, so the message states the limit if there is one.
[[noreturn]] void throw_io_error(std::string_view cause) {
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        throw_error(ErrorCode::io, "{}; this process has a file size limit of {} bytes (ulimit -f)",
                    cause, limit.rlim_cur);
    }
    throw_error(ErrorCode::io, "{}", cause);
}

[[noreturn]] void throw_translated_error(const SQLite::Exception& error) {
    const std::string cause = printable(error.what());
    if (error.getExtendedErrorCode() == SQLITE_IOERR_SHMSIZE) {  // The `-shm` cannot grow.
        throw_disk_full();
    }
    if (error.getExtendedErrorCode() == SQLITE_READONLY_ROLLBACK) {
        throw_error(
            ErrorCode::io,
            "its -journal file holds another program's interrupted transaction, and rolling that "
            "back needs write access; run `worldtree check` on it as a user who can write the file "
            "and its directory, or copy both files to a writable directory");
    }
    switch (error.getErrorCode() & 0xff) {  // The low byte is the primary code.
        case SQLITE_BUSY:
        case SQLITE_LOCKED:
            throw_error(ErrorCode::file_locked,
                        "it is locked by another program; try again when that has finished");
        case SQLITE_FULL:
            throw_disk_full();
        case SQLITE_CORRUPT:
        case SQLITE_NOTADB:
        case SQLITE_CONSTRAINT:
        case SQLITE_ERROR:  // The store's SQL fails only where a table or a column is missing.
            throw_file_damaged("{}", cause);
        case SQLITE_IOERR:
            throw_io_error(cause);
        case SQLITE_TOOBIG:
            throw_row_too_large();
        case SQLITE_NOMEM:
            throw std::bad_alloc();
        default:
            throw_error(ErrorCode::io, "{}", cause);
    }
}

[[noreturn]] void throw_translated_error(const std::system_error& error) {
    if (error.code().value() == ENOSPC || error.code().value() == EDQUOT) {
        throw_disk_full();
    }
    throw_error(ErrorCode::io, "{}", printable(error.what()));
}

[[noreturn]] void rethrow_as_error() {
    try {
        throw;
    } catch (const SQLite::Exception& error) {
        throw_translated_error(error);
    } catch (const std::filesystem::filesystem_error& error) {  // Its message repeats the path.
        throw_translated_error(std::system_error(error.code()));
    } catch (const std::system_error& error) {
        throw_translated_error(error);
    }
}

}  // namespace

void throw_row_too_large() {
    throw_error(ErrorCode::limit, "an object exceeds SQLite's row size limit of 1000000000 bytes");
}

void throw_errno(const char* operation) {
    throw std::system_error(errno, std::generic_category(), operation);
}

void rethrow_with_file_context(std::string_view operation, const std::filesystem::path& file) {
    try {
        rethrow_as_error();
    } catch (const Error& cause) {
        throw_error(cause.code(), "cannot {} \"{}\": {}", operation, printable(file.string()),
                    cause.what());
    }
}

}  // namespace worldtree::storage
