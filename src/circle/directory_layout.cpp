#include "circle/directory_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "text/text_utils.hpp"
#include "worldtree/error.hpp"
#include "worldtree/text.hpp"

namespace worldtree::circle {

namespace fs = std::filesystem;

WorldDirectory find_world_directory(const fs::path& directory) {
    const auto make_error = [&](std::string_view problem) {
        return Error(
            ErrorCode::file_missing,
            fmt::format("{}: {}; expected the directory that contains zon and wld, usually "
                        "lib/world, or one with files such as 7.zon and 7.wld",
                        printable(directory.native()), problem));
    };
    std::error_code error;
    if (!fs::is_directory(directory, error)) {
        throw make_error(error ? error.message() : "not a directory");
    }
    for (const fs::path& world : {directory, directory / "world", directory / "lib" / "world"}) {
        if (fs::is_directory(world / "zon", error) && fs::is_directory(world / "wld", error)) {
            const bool is_unindexed = !fs::exists(world / "zon" / "index", error) &&
                                      !fs::exists(world / "wld" / "index", error) &&
                                      !list_files_of_kind(world / "wld", "wld").empty();
            return {world, is_unindexed ? DirectoryLayout::unindexed : DirectoryLayout::indexed};
        }
    }
    // Room files next to an index belong to a larger world, whose other files would be missed.
    if (list_files_of_kind(directory, "wld").empty() ||
        (fs::exists(directory / "index", error) && list_files_of_kind(directory, "zon").empty())) {
        throw make_error("no CircleMUD world found");
    }
    return {directory, DirectoryLayout::flat};
}

std::vector<fs::path> list_files_of_kind(const fs::path& directory, std::string_view kind) {
    const std::string extension = fmt::format(".{}", kind);
    std::vector<fs::path> files;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
        const fs::path name = entry.path().filename();
        if (content::to_ascii_lowercase(name.extension().native()) == extension &&
            !name.native().starts_with('.') && entry.is_regular_file(error)) {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files, {}, [](const fs::path& file) {
        return std::pair<std::size_t, std::string_view>(file.native().size(), file.native());
    });
    return files;
}

}  // namespace worldtree::circle
