#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

// File system helpers. None of them opens a database that SQLite may have open, since closing the
// descriptor would release SQLite's locks.
namespace worldtree::storage {

using Path = std::filesystem::path;

/// The absolute path of `file` with all symlinks resolved. The file need not exist.
Path resolve_real_path(const Path& file);

Path append_suffix(const Path& file, std::string_view suffix);

/// Throws unless `file` is a readable regular file.
void require_readable_file(const Path& file);

/// Whether this process can write `file` and its directory.
bool is_writable(const Path& file);
void require_writable(const Path& file);

/// Whether `file` exists and is not empty.
bool has_contents(const Path& file);

/// False if the file system of `file` is known to have less than `byte_count` available.
bool has_free_space(const Path& file, std::uintmax_t byte_count);

/// Whether part of the database may be in a write-ahead log or a rollback journal.
bool has_log(const Path& file);

/// Removes the `-wal`, `-shm` and `-journal` of `file`.
void remove_logs(const Path& file);

/// Whether only its owner has permissions on `file`.
bool is_private(const Path& file);

/// Restricts `file` and its `-wal` and `-shm` to their owner, or throws. Those that SQLite creates
/// later inherit the permissions of `file`.
void make_private(const Path& file);

/// Makes the entries in the directory of `file` durable.
void sync_parent_directory(const Path& file);

/// Detects whether a path still refers to the same file, and whether that file was modified.
struct FileMetadata {
    std::pair<std::uint64_t, std::uint64_t> identity;
    std::int64_t size;
    std::filesystem::file_time_type modification_time;

    /// Returns `nullopt` if `file` does not exist.
    static std::optional<FileMetadata> read_metadata(const Path& file);
    [[nodiscard]] bool is_same_file(const Path& file) const;

    friend bool operator==(const FileMetadata&, const FileMetadata&) = default;
};

class FileDescriptor {
public:
    /// Throws with `operation` as the message if `file` cannot be opened.
    FileDescriptor(const Path& file, int flags, const char* operation, unsigned mode = 0666);
    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;
    ~FileDescriptor();

    [[nodiscard]] int get_fd() const { return fd_; }
    /// Fills `buffer` from `offset`. False if the file ends first.
    [[nodiscard]] bool read_bytes(std::size_t offset, std::span<unsigned char> buffer) const;

private:
    int fd_;
};

/// The exclusive write lock of a file, within and across processes. It is an `flock` on
/// `FILE-lock`, so it does not block readers and is released if the process is killed.
class WriterLock {
public:
    /// `file` is a real path. Throws `ErrorCode::file_locked` immediately if the lock is held.
    explicit WriterLock(const Path& file);
    WriterLock(const WriterLock&) = delete;
    WriterLock& operator=(const WriterLock&) = delete;
    ~WriterLock();

private:
    [[nodiscard]] bool is_still_linked() const;

    Path path_;
    std::optional<FileDescriptor> descriptor_;
};

}  // namespace worldtree::storage
