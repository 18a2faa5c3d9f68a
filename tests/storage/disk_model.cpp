#include "storage/disk_model.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "support/support.hpp"

namespace worldtree::test {

namespace fs = std::filesystem;

void DiskModel::UnsyncedWrite::apply_to(std::string& contents) const {
    if (!bytes) {
        contents.resize(offset);
        return;
    }
    contents.resize(std::max(contents.size(), offset + bytes->size()));
    contents.replace(offset, bytes->size(), *bytes);
}

DiskModel::DiskModel(fs::path directory) : directory_(std::move(directory)) {
    sync_directory();
    for (const auto& [name, history] : entries_) {
        history.back()->synced_contents = read_file(directory_ / name);
    }
}

void DiskModel::scan_directory() {
    std::map<std::string, std::shared_ptr<FileState>> current_files;
    decltype(files_by_inode_)
        files_by_inode;  // Rebuilt, since a removed file's inode can be reused.
    for (const fs::directory_entry& entry : fs::directory_iterator(directory_)) {
        struct stat status{};
        if (::stat(entry.path().c_str(), &status) == 0) {
            const auto iterator =
                files_by_inode_.try_emplace(status.st_ino, std::make_shared<FileState>()).first;
            files_by_inode.insert(*iterator);
            current_files[entry.path().filename()] = iterator->second;
            entries_.try_emplace(entry.path().filename(), EntryHistory{nullptr});
        }
    }
    files_by_inode_ = std::move(files_by_inode);
    for (auto& [name, history] : entries_) {
        if (history.back() != current_files[name]) {
            history.push_back(current_files[name]);
        }
    }
}

DiskModel::FileState& DiskModel::get_file_state(const fs::path& file) {
    return *entries_.at(file.filename()).back();
}

void DiskModel::write(const fs::path& file, std::size_t offset, std::string_view bytes) {
    constexpr std::size_t sector_size = 512;
    std::vector<UnsyncedWrite>& unsynced_writes = get_file_state(file).unsynced_writes;
    while (!bytes.empty()) {
        const std::string_view chunk = bytes.substr(0, sector_size - offset % sector_size);
        unsynced_writes.push_back({offset, std::string(chunk)});
        offset += chunk.size();
        bytes.remove_prefix(chunk.size());
    }
}

void DiskModel::truncate(const fs::path& file, std::size_t size) {
    get_file_state(file).unsynced_writes.push_back({size, std::nullopt});
}

void DiskModel::sync(const fs::path& file, bool is_successful) {
    auto& [synced_contents, unsynced_writes] = get_file_state(file);
    for (const UnsyncedWrite& change : unsynced_writes) {
        if (is_successful) {
            change.apply_to(synced_contents);
        }
    }
    unsynced_writes.clear();
}

void DiskModel::sync_directory() {
    scan_directory();
    for (auto& [name, history] : entries_) {
        history.erase(history.begin(), history.end() - 1);
    }
}

DirectoryImage DiskModel::simulate_power_failure(
    const std::function<bool()>& should_persist) const {
    DirectoryImage image;
    for (const auto& [name, history] : entries_) {
        const FileState* file = history.front().get();
        for (std::size_t index = 1; index < history.size(); ++index) {
            file = should_persist() ? history[index].get() : file;
        }
        if (file == nullptr) {
            continue;
        }
        std::string& contents = image[name] = file->synced_contents;
        for (const UnsyncedWrite& change : file->unsynced_writes) {
            if (should_persist()) {
                change.apply_to(contents);
            }
        }
    }
    return image;
}

}  // namespace worldtree::test
