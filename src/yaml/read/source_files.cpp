#include "yaml/read/source_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "text/text_utils.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world_files.hpp"

namespace worldtree::yaml {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_unreadable_source(ErrorCode code, const fs::path& path,
                                          std::string_view reason) {
    throw Error(code, fmt::format("cannot read {}: {}", printable(path.string()), reason));
}

bool has_yaml_extension(const fs::path& file) {
    const std::string extension = content::to_ascii_lowercase(file.extension().string());
    return extension == ".yaml" || extension == ".yml";
}

}  // namespace

std::string read_file(const fs::path& file) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error) {
        throw_unreadable_source(fs::exists(file) ? ErrorCode::io : ErrorCode::file_missing, file,
                                error.message());
    }
    if (size > limits::source_file_bytes) {
        throw_unreadable_source(ErrorCode::limit, file,
                                fmt::format("its size of {} bytes exceeds 1 GiB", size));
    }
    std::string text(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
        throw_unreadable_source(ErrorCode::io, file, std::generic_category().message(errno));
    }
    return text;
}

std::vector<fs::path> list_source_files(const fs::path& source) {
    std::vector<fs::path> files;
    try {
        if (!fs::is_directory(source)) {
            return {source};
        }
        for (fs::recursive_directory_iterator iterator(source), end; iterator != end; ++iterator) {
            if (iterator->path().filename().string().starts_with('.')) {
                iterator.disable_recursion_pending();
            } else if (has_yaml_extension(iterator->path()) && !iterator->is_directory()) {
                files.push_back(iterator->path());
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw_unreadable_source(ErrorCode::io, source, error.code().message());
    }
    if (files.empty()) {
        throw_unreadable_source(ErrorCode::file_missing, source, "it contains no .yaml file");
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace worldtree::yaml
