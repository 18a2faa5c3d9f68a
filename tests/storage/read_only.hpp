#pragma once

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "support/support.hpp"

namespace worldtree::test {

/// Removes write permission from `path` until destruction. The superuser bypasses permissions, so
/// it runs as the user `nobody` for that time.
class ScopedReadOnlyPath {
public:
    ScopedReadOnlyPath(const TemporaryDirectory& directory, std::filesystem::path path)
        : path_(std::move(path)) {
        std::filesystem::permissions(directory.get_path(), std::filesystem::perms::all);
        std::filesystem::permissions(path_, static_cast<std::filesystem::perms>(0555));
        constexpr uid_t nobody_uid = 65534;
        REQUIRE((original_uid_ != 0 || ::seteuid(nobody_uid) == 0));
    }
    ScopedReadOnlyPath(const ScopedReadOnlyPath&) = delete;
    ScopedReadOnlyPath& operator=(const ScopedReadOnlyPath&) = delete;
    ~ScopedReadOnlyPath() {
        CHECK(::seteuid(original_uid_) == 0);
        std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
    }

private:
    std::filesystem::path path_;
    uid_t original_uid_ = ::geteuid();
};

}  // namespace worldtree::test
