#include "storage/file/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "storage/file/file_errors.hpp"

namespace worldtree::storage {
namespace {

namespace fs = std::filesystem;

constexpr fs::perms non_owner_permissions = fs::perms::group_all | fs::perms::others_all;

bool has_access(int access, const Path& path) {
    return ::faccessat(AT_FDCWD, path.c_str(), access, AT_EACCESS) == 0;
}

}  // namespace

bool has_contents(const Path& file) {
    const std::optional<FileMetadata> metadata = FileMetadata::read_metadata(file);
    return metadata && metadata->size > 0;
}

bool has_free_space(const Path& file, std::uintmax_t byte_count) {
    std::error_code ignored;  // After an error, `available` is the maximum.
    return fs::space(file, ignored).available >= byte_count;
}

Path resolve_real_path(const Path& file) {
    if (file.empty() || file.native().find('\0') != std::string::npos) {
        throw_error(ErrorCode::invalid_argument, "the path is empty or contains a NUL byte");
    }
    Path path = fs::weakly_canonical(fs::absolute(file));
    // `weakly_canonical` does not resolve dangling symlinks, and throws on a symlink cycle.
    constexpr int max_symlink_count = 40;
    for (int count = 0; count < max_symlink_count && fs::is_symlink(path); ++count) {
        path = fs::weakly_canonical(path.parent_path() / fs::read_symlink(path));
    }
    return path;
}

Path append_suffix(const Path& file, std::string_view suffix) { return Path(file) += suffix; }

void require_readable_file(const Path& file) {
    const fs::file_status status = fs::status(file);
    if (!fs::exists(status)) {
        throw_error(ErrorCode::file_missing, "it does not exist");
    }
    if (!fs::is_regular_file(status)) {
        throw_error(ErrorCode::file_foreign, "it is {}, not a worldtree file",
                    fs::is_directory(status) ? "a directory" : "a device, pipe or socket");
    }
    if (!has_access(R_OK, file)) {
        throw_errno("it is not readable");
    }
}

bool is_writable(const Path& file) {
    return has_access(W_OK, file) && has_access(W_OK, file.parent_path());
}

void require_writable(const Path& file) {
    if (!is_writable(file)) {
        throw_errno("it or its directory is read-only");
    }
}

bool has_log(const Path& file) {
    return has_contents(append_suffix(file, "-wal")) ||
           has_contents(append_suffix(file, "-journal"));
}

void remove_logs(const Path& file) {
    for (const std::string_view suffix : {"-wal", "-shm", "-journal"}) {
        fs::remove(append_suffix(file, suffix));
    }
}

bool is_private(const Path& file) {
    return (fs::status(file).permissions() & non_owner_permissions) == fs::perms::none;
}

void make_private(const Path& file) {
    for (const std::string_view suffix : {"", "-wal", "-shm"}) {
        const Path database_file = append_suffix(file, suffix);
        if (!fs::exists(database_file) || is_private(database_file)) {
            continue;
        }
        std::error_code ignored;  // Some file systems report success and change nothing.
        fs::permissions(database_file, non_owner_permissions, fs::perm_options::remove, ignored);
        if (!is_private(database_file) && fs::exists(database_file)) {
            throw_error(
                ErrorCode::io,
                "private records need a file that only its owner can read, and its permissions "
                "cannot be changed; run as its owner, on a file system that has permissions");
        }
    }
}

void sync_parent_directory(const Path& file) {
    const FileDescriptor directory(file.parent_path(), O_RDONLY | O_DIRECTORY,
                                   "opening its directory");
    // EINVAL means that the file system does not support syncing a directory.
    if (::fsync(directory.get_fd()) != 0 && errno != EINVAL) {
        throw_errno("syncing its directory");
    }
}

std::optional<FileMetadata> FileMetadata::read_metadata(const Path& file) {
    struct stat status{};
    if (::stat(file.c_str(), &status) != 0) {
        return std::nullopt;
    }
    std::error_code ignored;
    return FileMetadata{
        {status.st_dev, status.st_ino}, status.st_size, fs::last_write_time(file, ignored)};
}

bool FileMetadata::is_same_file(const Path& file) const {
    const std::optional<FileMetadata> current = read_metadata(file);
    return current && current->identity == identity;
}

FileDescriptor::FileDescriptor(const Path& file, int flags, const char* operation, unsigned mode)
    : fd_(::open(file.c_str(), flags | O_CLOEXEC, mode)) {
    if (fd_ < 0) {
        throw_errno(operation);
    }
}

FileDescriptor::~FileDescriptor() { ::close(fd_); }

bool FileDescriptor::read_bytes(std::size_t offset, std::span<unsigned char> buffer) const {
    while (!buffer.empty()) {
        const ssize_t byte_count =
            ::pread(fd_, buffer.data(), buffer.size(), static_cast<off_t>(offset));
        if (byte_count > 0) {
            buffer = buffer.subspan(static_cast<std::size_t>(byte_count));
            offset += static_cast<std::size_t>(byte_count);
        } else if (byte_count == 0) {
            return false;
        } else if (errno != EINTR) {
            throw_errno("reading its log");
        }
    }
    return true;
}

WriterLock::WriterLock(const Path& file) : path_(append_suffix(file, "-lock")) {
    // Releasing the lock unlinks the file, so the file that was just locked may be unlinked.
    do {
        descriptor_.emplace(path_, O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK,
                            "writing in its directory");
        if (::flock(descriptor_->get_fd(), LOCK_EX | LOCK_NB) != 0) {
            if (errno != EWOULDBLOCK) {
                throw_errno("locking it");
            }
            throw_error(ErrorCode::file_locked,
                        "it is locked by another writer; try again when that has closed it");
        }
    } while (!is_still_linked());
}

WriterLock::~WriterLock() {
    // A non-empty file is not a lock file, but an unrelated file with the same name.
    if (is_still_linked() && !has_contents(path_)) {
        ::unlink(path_.c_str());
    }
}

bool WriterLock::is_still_linked() const {
    struct stat locked_status{};
    struct stat path_status{};
    return ::fstat(descriptor_->get_fd(), &locked_status) == 0 &&
           ::stat(path_.c_str(), &path_status) == 0 && locked_status.st_dev == path_status.st_dev &&
           locked_status.st_ino == path_status.st_ino;
}

}  // namespace worldtree::storage
