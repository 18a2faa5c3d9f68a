#include "tools/worldtree/play/save_file_manager.hpp"

#include "worldtree/store.hpp"

namespace worldtree::cli {

namespace fs = std::filesystem;

fs::path SaveFileManager::resolve_file_name(std::string_view name) const {
    if (name.size() >= 2 && name.starts_with('"') && name.ends_with('"')) {
        name = name.substr(1, name.size() - 2);
    }
    fs::path file = name.empty() ? default_file_ : fs::path(name);
    return file.extension() == ".db" ? file : file += ".db";
}

fs::path SaveFileManager::get_write_path(const fs::path& file) const {
    return temporary_directory_ ? *temporary_directory_ / file.filename() : file;
}

bool SaveFileManager::has_file(const fs::path& file) const {
    return fs::exists(get_write_path(file)) || fs::exists(file);
}

bool SaveFileManager::is_foreign_file(const fs::path& file) const {
    const fs::path path = get_write_path(file);
    if (!fs::exists(path)) {
        return false;
    }
    const auto entry = write_times_.find(fs::canonical(path));
    return entry == write_times_.end() || entry->second != fs::last_write_time(path);
}

void SaveFileManager::write_save(const fs::path& file, const Tree& tree, bool should_replace) {
    const fs::path path = get_write_path(file);
    const bool may_replace = should_replace || (fs::exists(path) && !is_foreign_file(file));
    Store::create(path, may_replace ? IfExists::replace : IfExists::reject).save(tree);
    write_times_[fs::canonical(path)] = fs::last_write_time(path);
    default_file_ = file;
}

Tree SaveFileManager::read_save(const fs::path& file) {
    Tree tree = Store::read(fs::exists(get_write_path(file)) ? get_write_path(file) : file);
    default_file_ = file;
    return tree;
}

}  // namespace worldtree::cli
