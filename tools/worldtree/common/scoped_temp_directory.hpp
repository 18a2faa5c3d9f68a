#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace worldtree::cli {

/// A new temporary directory, which the destructor removes.
class ScopedTempDirectory {
public:
    ScopedTempDirectory() {
        std::string pattern = std::filesystem::temp_directory_path() / "worldtree-XXXXXX";
        if (mkdtemp(pattern.data()) == nullptr) {
            throw std::system_error(errno, std::generic_category(), "cannot create " + pattern);
        }
        path_ = pattern;
    }
    ScopedTempDirectory(const ScopedTempDirectory&) = delete;
    ScopedTempDirectory& operator=(const ScopedTempDirectory&) = delete;
    ~ScopedTempDirectory() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace worldtree::cli
