#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string_view>

#include "storage/disk_model.hpp"

namespace worldtree::test {

/// Injects a fault at a chosen I/O step in one directory. The steps are SQLite's opens, writes,
/// truncations and syncs, intercepted by a VFS, and the C library calls that open, link, rename,
/// remove or sync any other file. Syncs are simulated. Files opened during its lifetime must be
/// closed before it is destroyed.
class FaultyDisk {
public:
    enum class Fault {
        once,
        persistent,  ///< That step and all later ones fail.
        full,        ///< From that step on, steps that need space fail with ENOSPC.
        kill,
    };
    enum class Step { open, write, truncate, sync, create_entry, remove_entry };

    FaultyDisk();
    FaultyDisk(const FaultyDisk&) = delete;
    FaultyDisk& operator=(const FaultyDisk&) = delete;
    ~FaultyDisk();

    void watch_directory(const std::filesystem::path& directory);
    /// Injects `fault` after `step_count` more successful steps.
    void fail_after(int step_count, Fault fault);
    /// Disables the fault, and returns whether it was triggered.
    bool clear_fault();
    /// The current model of the watched directory.
    const DiskModel& get_model();

    std::function<void()> before_step;
    std::function<void(const std::filesystem::path& file, std::string_view bytes)> before_write;

    /// For the interposed C functions: 0, or the `errno` with which `step` fails.
    static int get_injected_errno(Step step, const std::filesystem::path& file);
    /// Likewise for syncing the watched directory. `nullopt` if no `FaultyDisk` exists.
    static std::optional<int> sync_directory();

private:
    struct WrappedIoMethods : sqlite3_io_methods {
        const sqlite3_io_methods* real_methods;
    };

    static int open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags,
                    int* output_flags);
    static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset);
    static int truncate(sqlite3_file* file, sqlite3_int64 size);
    static int sync(sqlite3_file* file, int flags);
    [[nodiscard]] bool is_watched(const std::filesystem::path& file) const;
    int begin_step(Step step);

    sqlite3_vfs* real_vfs_ = sqlite3_vfs_find(nullptr);
    sqlite3_vfs vfs_ = *real_vfs_;
    std::map<const sqlite3_io_methods*, WrappedIoMethods> methods_;
    std::map<const sqlite3_file*, std::filesystem::path> paths_;
    std::optional<DiskModel> model_;
    int remaining_steps_ = -1;
    Fault fault_ = Fault::once;
    bool was_triggered_ = false;
};

}  // namespace worldtree::test
