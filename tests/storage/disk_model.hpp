#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace worldtree::test {

/// The contents of a directory's files, by name.
using DirectoryImage = std::map<std::string, std::string>;

/// Models the possible states of one directory after a power failure. Until a sync, each sector
/// write, truncation and directory entry change may be lost independently.
class DiskModel {
public:
    /// The current contents of `directory` count as synced.
    explicit DiskModel(std::filesystem::path directory);

    [[nodiscard]] const std::filesystem::path& get_directory() const { return directory_; }

    /// Records added and removed entries. Call it between any two changes to them.
    void scan_directory();
    void write(const std::filesystem::path& file, std::size_t offset, std::string_view bytes);
    void truncate(const std::filesystem::path& file, std::size_t size);
    /// A failed sync never persists its writes, as on Linux, though they can still be read.
    void sync(const std::filesystem::path& file, bool is_successful);
    void sync_directory();

    /// The state after a power failure now. `should_persist` is called for each unsynced change.
    [[nodiscard]] DirectoryImage simulate_power_failure(
        const std::function<bool()>& should_persist) const;

private:
    struct UnsyncedWrite {
        std::size_t offset;
        std::optional<std::string> bytes;  ///< Empty for a truncation.

        void apply_to(std::string& contents) const;
    };
    struct FileState {
        std::string synced_contents;
        std::vector<UnsyncedWrite> unsynced_writes;
    };
    /// The files that an entry has referred to since the last sync. Null means no file.
    using EntryHistory = std::vector<std::shared_ptr<FileState>>;

    FileState& get_file_state(const std::filesystem::path& file);

    std::filesystem::path directory_;
    std::map<std::uintmax_t, std::shared_ptr<FileState>> files_by_inode_;
    std::map<std::string, EntryHistory> entries_;
};

}  // namespace worldtree::test
