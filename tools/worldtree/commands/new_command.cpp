#include <algorithm>
#include <filesystem>

#include "starter_files.hpp"
#include "tools/worldtree/commands/commands.hpp"
#include "tools/worldtree/common/world_file.hpp"
#include "tools/worldtree/output/console.hpp"
#include "worldtree/text.hpp"

namespace worldtree::cli {
namespace {

namespace fs = std::filesystem;

/// Ignores entries that start with a dot, such as `.git`, which are not part of a source.
bool is_missing_or_empty(const fs::path& directory) {
    const auto is_hidden = [](const fs::directory_entry& entry) {
        return entry.path().filename().string().starts_with('.');
    };
    return !fs::exists(directory) ||
           (fs::is_directory(directory) &&
            std::ranges::all_of(fs::directory_iterator(directory), is_hidden));
}

}  // namespace

void run_new(const CommandArguments& arguments) {
    const fs::path directory = arguments.get_text("DIR");
    if (!is_missing_or_empty(directory)) {
        throw_error(ErrorCode::file_exists, "{} already exists; use a new or empty directory",
                    directory.string());
    }
    std::error_code error;
    if (fs::create_directories(directory, error); error) {
        throw_error(ErrorCode::io, "cannot create {}: {}", in_quotes(directory.string()),
                    error.message());
    }
    for (const auto& [name, text] : starter_files) {
        write_file(directory / name, text);
        print_line("Wrote {}", printable((directory / name).string()));
    }
    print_line("Play it with: worldtree play {}", printable(directory.string()));
}

}  // namespace worldtree::cli
