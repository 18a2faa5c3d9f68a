// Writes an export's files to a directory without damaging its existing contents.

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <set>

#include "worldtree/text.hpp"
#include "worldtree/world_files.hpp"
#include "yaml/read/source_files.hpp"
#include "yaml/write/writer.hpp"

namespace worldtree {
namespace {

namespace fs = std::filesystem;

/// Includes `name`, so that an author's copy of the file is not detected as exported.
std::string make_header_line(std::string_view name) {
    return fmt::format("# Exported by worldtree as {}", name);
}

bool is_exported_file(const fs::path& file, const fs::path& output_directory) {
    std::string line;
    std::getline(std::ifstream(file), line);
    return line.substr(0, line.find('\r')) ==
           make_header_line(file.lexically_relative(output_directory).generic_string());
}

/// Ignores hidden entries such as `.git`, which are never read or written_files.
void validate_empty_directory(const fs::path& output_directory) {
    for (const fs::directory_entry& entry : fs::directory_iterator(output_directory)) {
        if (!entry.path().filename().string().starts_with('.')) {
            throw Error(ErrorCode::file_exists,
                        fmt::format("{} is not empty", printable(output_directory.string())));
        }
    }
}

/// Files that are written under hidden temporary names, and renamed when all are complete.
class TemporaryFileSet {
public:
    TemporaryFileSet() = default;
    TemporaryFileSet(const TemporaryFileSet&) = delete;
    TemporaryFileSet& operator=(const TemporaryFileSet&) = delete;
    ~TemporaryFileSet() {
        std::error_code ignored;
        for (const fs::path& file : files_) {
            fs::remove(get_temporary_path(file), ignored);
        }
    }

    void write_file(const fs::path& file, std::string_view header_line, std::string_view text) {
        fs::create_directories(file.parent_path());
        if (fs::is_directory(file)) {
            throw fs::filesystem_error("", file, std::make_error_code(std::errc::is_a_directory));
        }
        files_.push_back(file);
        fs::remove(get_temporary_path(file));
        std::ofstream stream(get_temporary_path(file), std::ios::binary);
        stream << header_line << text;
        stream.close();
        if (!stream) {
            throw fs::filesystem_error("", file, {errno, std::generic_category()});
        }
    }

    std::vector<fs::path> rename_to_destinations() {
        for (const fs::path& file : files_) {
            fs::rename(get_temporary_path(file), file);
        }
        return std::exchange(files_, {});
    }

private:
    static fs::path get_temporary_path(const fs::path& file) {
        return file.parent_path() / ("." + file.filename().string() + ".draft");
    }

    std::vector<fs::path> files_;
};

/// Removes stale files of an earlier export, and warns of any other file that a build would read.
void remove_stale_files(const fs::path& output_directory, ExportReport& report) {
    const std::set<fs::path> written_files(report.files.begin(), report.files.end());
    for (const fs::path& file : yaml::list_source_files(output_directory)) {
        if (written_files.contains(file)) {
            continue;
        }
        if (is_exported_file(file, output_directory)) {
            fs::remove(file);
        } else {
            report.warnings.push_back(
                fmt::format("{} is not part of this export, but a build will read it",
                            printable(file.string())));
        }
    }
}

ExportReport export_to_directory(const Tree& tree, const fs::path& output_directory,
                                 const std::optional<Node>& subtree_root) {
    const yaml::ExportSelection selection(tree, subtree_root);
    ExportReport report{{},
                        selection.get_node_count(),
                        selection.get_prototypes().size(),
                        selection.get_warnings()};
    const auto files = yaml::write_source_files(selection, subtree_root, report.warnings);
    TemporaryFileSet temporary_files;
    for (const auto& [name, text] : files) {
        temporary_files.write_file(output_directory / name,
                                   subtree_root ? "" : make_header_line(name) + '\n', text);
    }
    report.files = temporary_files.rename_to_destinations();
    if (!subtree_root) {
        remove_stale_files(output_directory, report);
    }
    return report;
}

}  // namespace

ExportReport export_world(const Tree& tree, const fs::path& output_directory,
                          const ExportOptions& options) {
    const auto& node = options.node;
    if (node && tree.find(node->uuid()) != node) {
        throw Error(ErrorCode::invalid_argument, "ExportOptions::node belongs to another tree");
    }
    if (output_directory.empty()) {
        throw Error(ErrorCode::invalid_argument, "export_world: output_directory is \"\"");
    }
    try {
        if (!options.force && fs::exists(output_directory)) {
            validate_empty_directory(output_directory);
        }
        return export_to_directory(tree, output_directory,
                                   node && node->is<Root>() ? std::nullopt : node);
    } catch (const fs::filesystem_error& error) {
        const bool is_full = error.code() == std::errc::no_space_on_device;
        throw Error(is_full ? ErrorCode::disk_full : ErrorCode::io,
                    fmt::format("cannot write {}: {}", printable(error.path1().string()),
                                error.code().message()));
    }
}

}  // namespace worldtree
