#include "storage/faulty_disk.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <utility>

namespace worldtree::test {
namespace {

namespace fs = std::filesystem;

FaultyDisk* active_disk =
    nullptr;  // NOLINT(*-non-const-global-variables): C calls carry no context.

}  // namespace

FaultyDisk::FaultyDisk() {
    active_disk = this;
    vfs_.zName = "faulty";
    vfs_.xOpen = open;
    sqlite3_vfs_register(&vfs_, 1);
}

FaultyDisk::~FaultyDisk() {
    sqlite3_vfs_unregister(&vfs_);
    sqlite3_vfs_register(real_vfs_, 1);
    active_disk = nullptr;
}

void FaultyDisk::watch_directory(const fs::path& directory) {
    model_.emplace(fs::canonical(directory));
}

void FaultyDisk::fail_after(int step_count, Fault fault) {
    remaining_steps_ = step_count;
    fault_ = fault;
}

bool FaultyDisk::clear_fault() {
    remaining_steps_ = -1;
    return std::exchange(was_triggered_, false);
}

const DiskModel& FaultyDisk::get_model() {
    model_->scan_directory();
    return *model_;
}

bool FaultyDisk::is_watched(const fs::path& file) const {
    return model_ &&
           (file.parent_path() == model_->get_directory() || file == model_->get_directory());
}

int FaultyDisk::begin_step(Step step) {
    model_->scan_directory();
    if (before_step) {
        before_step();
    }
    if (remaining_steps_ != 0) {
        remaining_steps_ -= remaining_steps_ > 0 ? 1 : 0;
        return 0;
    }
    was_triggered_ = true;
    if (fault_ == Fault::kill) {
        std::raise(SIGKILL);
    }
    if (fault_ == Fault::full) {
        return step == Step::write || step == Step::create_entry ? ENOSPC : 0;
    }
    remaining_steps_ = fault_ == Fault::once ? -1 : 0;
    return EIO;
}

int FaultyDisk::get_injected_errno(Step step, const fs::path& file) {
    return active_disk != nullptr && active_disk->is_watched(file) ? active_disk->begin_step(step)
                                                                   : 0;
}

std::optional<int> FaultyDisk::sync_directory() {
    if (active_disk == nullptr) {
        return std::nullopt;
    }
    const int fault = active_disk->model_ ? active_disk->begin_step(Step::sync) : 0;
    if (active_disk->model_ && fault == 0) {
        active_disk->model_->sync_directory();
    }
    return fault;
}

int FaultyDisk::open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags,
                     int* output_flags) {
    const fs::path path = name == nullptr ? "" : name;
    if (get_injected_errno(Step::open, path) != 0) {
        file->pMethods = nullptr;
        return SQLITE_CANTOPEN;
    }
    const int result =
        active_disk->real_vfs_->xOpen(active_disk->real_vfs_, name, file, flags, output_flags);
    if (result == SQLITE_OK) {
        WrappedIoMethods faulty_methods{*file->pMethods, file->pMethods};
        faulty_methods.xWrite = write;
        faulty_methods.xTruncate = truncate;
        faulty_methods.xSync = sync;
        file->pMethods =
            &active_disk->methods_.try_emplace(file->pMethods, faulty_methods).first->second;
        active_disk->paths_[file] = path;
    }
    return result;
}

int FaultyDisk::write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    const fs::path& path = active_disk->paths_.at(file);
    const int fault = get_injected_errno(Step::write, path);
    size = fault == 0 ? size : size / 2;  // A failed write may be partial.
    if (active_disk->is_watched(path)) {
        const std::string_view text(static_cast<const char*>(bytes),
                                    static_cast<std::size_t>(size));
        if (active_disk->before_write) {
            active_disk->before_write(path, text);
        }
        active_disk->model_->write(path, static_cast<std::size_t>(offset), text);
    }
    const int result = static_cast<const WrappedIoMethods*>(file->pMethods)
                           ->real_methods->xWrite(file, bytes, size, offset);
    if (fault == 0) {
        return result;
    }
    return fault == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

int FaultyDisk::truncate(sqlite3_file* file, sqlite3_int64 size) {
    const fs::path& path = active_disk->paths_.at(file);
    if (get_injected_errno(Step::truncate, path) != 0) {
        return SQLITE_IOERR_TRUNCATE;
    }
    if (active_disk->is_watched(path)) {
        active_disk->model_->truncate(path, static_cast<std::size_t>(size));
    }
    return static_cast<const WrappedIoMethods*>(file->pMethods)
        ->real_methods->xTruncate(file, size);
}

int FaultyDisk::sync(sqlite3_file* file, int /*flags*/) {
    const fs::path& path = active_disk->paths_.at(file);
    const bool is_successful = get_injected_errno(Step::sync, path) == 0;
    if (active_disk->is_watched(path)) {
        active_disk->model_->sync(path, is_successful);
    }
    return is_successful ? SQLITE_OK : SQLITE_IOERR_FSYNC;
}

}  // namespace worldtree::test

// These interpose the C library's functions in the entire test program, and delegate to the `*at`
// variants.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, *-vararg, cert-dcl50-cpp)

namespace {

using worldtree::test::FaultyDisk;
using Step = FaultyDisk::Step;

bool should_fail(Step step, const char* file) {
    errno = FaultyDisk::get_injected_errno(step, file);
    return errno != 0;
}

}  // namespace

extern "C" {

int open(const char* file, int flags, ...) {
    const bool is_creation = (flags & O_CREAT) != 0;
    std::va_list arguments;
    va_start(arguments, flags);
    const unsigned mode = is_creation ? va_arg(arguments, unsigned) : 0;
    va_end(arguments);
    return should_fail(is_creation ? Step::create_entry : Step::open, file)
               ? -1
               : ::openat(AT_FDCWD, file, flags, mode);
}

int link(const char* from, const char* to) noexcept {
    return should_fail(Step::create_entry, to) ? -1 : ::linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int rename(const char* from, const char* to) noexcept {
    return should_fail(Step::create_entry, to) ? -1 : ::renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char* file) noexcept {
    return should_fail(Step::remove_entry, file) ? -1 : ::unlinkat(AT_FDCWD, file, 0);
}

int remove(const char* file) noexcept {
    const int result = unlink(file);
    return result != 0 && errno == EISDIR ? ::rmdir(file) : result;
}

int fsync(int descriptor) {
    struct stat status{};
    const bool is_directory = ::fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode);
    const std::optional<int> fault = is_directory ? FaultyDisk::sync_directory() : std::nullopt;
    if (!fault) {
        return ::fdatasync(descriptor);
    }
    errno = *fault;
    return *fault == 0 ? 0 : -1;
}
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, *-vararg, cert-dcl50-cpp)
