// Finds a world's files, through its indexes if it has any, and reads them into records.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "circle/directory_layout.hpp"
#include "circle/grammar.hpp"
#include "circle/text_file.hpp"
#include "worldtree/text.hpp"

namespace worldtree::circle {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
    std::error_code error;
    return fs::is_regular_file(path, error);
}

/// In CircleMUD 3.0 a zone has every room above the next lower zone's top. Sets `bottom` to 100
/// times the zone's number, or to its lowest room if that is lower.
void derive_zone_bottoms(WorldRecords& world) {
    std::set<Number> tops{-1};
    for (const auto& [vnum, zone] : world.zones.by_vnum) {
        tops.insert(zone.top);
    }
    for (auto& [vnum, zone] : world.zones.by_vnum) {
        if (zone.has_bottom || zone.top < 0) {
            continue;
        }
        const Number min_vnum = *std::prev(tops.find(zone.top)) + 1;
        const auto lowest_room = world.rooms.by_vnum.lower_bound(min_vnum);
        zone.bottom = std::clamp(100 * vnum, min_vnum, zone.top);
        if (lowest_room != world.rooms.by_vnum.end()) {
            zone.bottom = std::min(zone.bottom, lowest_room->first);
        }
    }
}

class WorldReader {
public:
    WorldReader(WorldDirectory directory, std::string encoding, ImportReport& report)
        : directory_(std::move(directory.path)),
          layout_(directory.layout),
          encoding_(std::move(encoding)),
          report_(&report) {}

    WorldRecords read_world() && {
        try {
            read_all_kinds();
        } catch (const MalformedFileError&) {
            encoding_errors_.throw_if_any(encoding_);  // A wrong encoding is the likely cause.
            throw;
        }
        encoding_errors_.throw_if_any(encoding_);
        derive_zone_bottoms(world_);
        if (layout_ != DirectoryLayout::flat) {
            report_unknown_directories();
        }
        return std::move(world_);
    }

private:
    using FileParser = std::function<void(CircleTextReader&)>;

    void read_all_kinds() {
        world_.zones.has_files = read_files("zon", [&](auto& reader) { read_zone_file(reader); });
        read_table("wld", "room", world_.rooms, read_room);
        read_table("obj", "object", world_.objects, read_object);
        read_table("mob", "mobile", world_.mobiles, read_mobile);
        read_table("trg", "trigger", world_.triggers, read_trigger);
        read_table("qst", "quest", world_.quests, read_quest);
        world_.shops.has_files = read_files("shp", [&](CircleTextReader& reader) {
            const bool has_terminated_lists = read_shop_header(reader);
            read_records(reader, "shop", world_.shops, [&](auto& file, AuxiliaryRecord& shop) {
                read_shop(file, shop, has_terminated_lists);
            });
        });
    }

    /// One tbaMUD header makes it a tbaMUD world, since that engine also reads the older one.
    void read_zone_file(CircleTextReader& reader) {
        const std::optional<LocatedVnum> header = reader.read_record_header();
        if (!header) {
            return;
        }
        ZoneRecord zone;
        static_cast<LocatedVnum&>(zone) = *header;
        world_.dialect = std::max(world_.dialect, read_zone(reader, zone));
        insert_record(zone, "zone", world_.zones);
        while (reader.has_line_before("$")) {
            const DataLine line = reader.read_line("the end");
            if (line.get_first_character() != 'S') {
                return report_unread_text(line.get_origin(),
                                          "a zone file ends at its \"S\", so the rest is not read");
            }
        }
    }

    void report_unread_text(const FileLocation& origin, std::string_view message) {
        report_->add_warning(origin, "{}", message);
        report_->count_omitted("files' ends that are not read");
    }

    template <class Record>
    void read_table(std::string_view kind, std::string_view noun, RecordTable<Record>& records,
                    void (*read_record)(CircleTextReader&, Record&)) {
        records.has_files = read_files(kind, [&](CircleTextReader& reader) {
            read_records(reader, noun, records, read_record);
        });
    }

    template <class Record>
    void read_records(CircleTextReader& reader, std::string_view noun, RecordTable<Record>& records,
                      const auto& read_record) {
        while (const std::optional<LocatedVnum> header = reader.read_record_header()) {
            Record record;
            static_cast<LocatedVnum&>(record) = *header;
            read_record(reader, record);
            insert_record(record, noun, records);
        }
    }

    /// Moves `record` into `records`, unless its vnum is a duplicate.
    template <class Record>
    void insert_record(Record& record, std::string_view noun, RecordTable<Record>& records) {
        const LocatedVnum id = static_cast<const LocatedVnum&>(record);
        const auto [existing, is_new] = records.by_vnum.try_emplace(id.vnum, std::move(record));
        if (is_new) {
            records.order.push_back(id.vnum);
        } else {
            report_->add_warning(id.origin, "duplicate {} {} is omitted; the one at {} is kept",
                                 noun, id.vnum, to_string(existing->second.origin));
            report_->count_omitted("records with a duplicate number");
        }
    }

    /// Returns `RecordTable::has_files` for `kind`.
    bool read_files(std::string_view kind, const FileParser& parse_file) {
        known_directories_.emplace(kind);
        const fs::path directory =
            layout_ == DirectoryLayout::flat ? directory_ : directory_ / kind;
        std::vector<fs::path> files;
        bool has_index = false;
        if (layout_ == DirectoryLayout::indexed) {
            has_index = is_file(directory / "index");
            files = has_index ? read_index(directory) : std::vector<fs::path>{};
            report_unlisted_files(directory, files, has_index);
        } else {
            files = list_files_of_kind(directory, kind);
        }
        for (const fs::path& file : files) {
            const FileLocation start = report_->register_file(file);
            const std::string text = read_text(start, encoding_, *report_, encoding_errors_);
            CircleTextReader reader(text, start, world_.dialect, *report_);
            try {
                parse_file(reader);
            } catch (const MalformedFileError& error) {
                // The world does not depend on these kinds, so only the rest of the file is lost.
                if (!is_one_of(kind, {"trg", "qst", "shp"})) {
                    throw;
                }
                report_unread_text(error.origin,
                                   error.problem + "; the rest of the file is not read");
            }
        }
        return has_index || !files.empty();
    }

    std::vector<fs::path> read_index(const fs::path& directory) {
        const FileLocation start = report_->register_file(directory / "index");
        const std::string text = read_text(start, encoding_, *report_, encoding_errors_);
        CircleTextReader index(text, start, world_.dialect, *report_);
        std::vector<fs::path> files;
        std::set<fs::path> listed_names;
        while (index.peek_character() != 0) {
            const DataLine line = index.read_line("a file's name");
            for (const std::string_view word : split_words(line.get_text())) {
                if (word.starts_with('$')) {
                    return files;
                }
                const fs::path name = fs::path(word).lexically_normal();
                if (!listed_names.insert(name).second) {
                    report_->add_warning(line.get_origin(), "{} is listed twice, and read once",
                                         in_quotes(word));
                } else if (validate_listed_file(directory, name, line.get_origin())) {
                    files.push_back(directory / name);
                }
            }
        }
        index.warn_truncated("$");
        return files;
    }

    bool validate_listed_file(const fs::path& directory, const fs::path& name,
                              const FileLocation& origin) {
        const bool is_outside = name.is_absolute() || *name.begin() == "..";
        if (!is_outside && is_file(directory / name)) {
            return true;
        }
        report_->add_warning(origin, "the listed file {} is {}", in_quotes(name.native()),
                             is_outside ? "outside the directory and is not read" : "missing");
        report_->count_omitted("listed files that are missing");
        return false;
    }

    void report_unlisted_files(const fs::path& directory, const std::vector<fs::path>& files,
                               bool has_index) {
        const std::string kind = directory.filename();
        const std::set<fs::path> listed(files.begin(), files.end());
        std::size_t unlisted_count = 0;
        std::error_code error;
        for (const fs::path& file : fs::directory_iterator(directory, error)) {
            unlisted_count += file.extension() == "." + kind && !listed.contains(file) ? 1U : 0U;
        }
        report_->count_omitted("files that no index lists", unlisted_count);
        if (has_index) {
            return;
        }
        const FileLocation index = report_->register_file(directory / "index");
        constexpr std::string_view problem =
            "this index is missing; it lists the files to read, one per line, and then \"$\"";
        if (kind == "zon" || kind == "wld") {
            throw_located_error(index, problem, ErrorCode::file_missing);
        }
        if (unlisted_count > 0) {
            report_->add_warning(index, "{}", problem);
        }
    }

    void report_unknown_directories() {
        std::error_code error;
        for (const fs::path& directory : fs::directory_iterator(directory_, error)) {
            const std::string name = directory.filename();
            if (!known_directories_.contains(name) && !name.starts_with('.') &&
                fs::is_directory(directory, error)) {
                const fs::path path =
                    is_file(directory / "index") ? directory / "index" : directory;
                report_->add_warning(report_->register_file(path),
                                     "unknown directory {} is omitted", in_quotes(name));
                report_->count_omitted("unknown directories");
            }
        }
    }

    fs::path directory_;
    DirectoryLayout layout_;
    std::string encoding_;
    EncodingErrors encoding_errors_;
    ImportReport* report_;
    WorldRecords world_;
    std::set<std::string> known_directories_;
};

}  // namespace

WorldRecords read_world(const fs::path& directory, const CircleOptions& options,
                        ImportReport& report) {
    return WorldReader(find_world_directory(directory), options.encoding, report).read_world();
}

}  // namespace worldtree::circle
