#include "storage/file/log_validation.hpp"

#include <SQLiteCpp/Statement.h>
#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <system_error>
#include <vector>

#include "storage/file/connection.hpp"
#include "storage/file/database_header.hpp"
#include "storage/file/file_errors.hpp"
#include "storage/file/revision.hpp"
#include "storage/file/wal_reader.hpp"
#include "worldtree/text.hpp"

namespace worldtree::storage {
namespace {

using boost::endian::load_big_u16, boost::endian::load_big_u32, boost::endian::load_big_u64;

constexpr int max_scan_count = 5;

/// `world.revision`, or `nullopt` unless `page` is a table leaf with one row of that table's shape.
std::optional<std::int64_t> parse_revision(std::span<const unsigned char> page) {
    constexpr unsigned char table_leaf_type = 13;
    constexpr std::size_t column_count = 9;
    constexpr std::size_t revision_column = 2;
    // By serial type: NULL, six widths of integer, a real, and the constants 0 and 1.
    constexpr std::array<std::size_t, 10> value_sizes{0, 1, 2, 3, 4, 6, 8, 8, 0, 0};
    const std::size_t cell_offset = load_big_u16(&page[8]);
    if (page[0] != table_leaf_type || load_big_u16(&page[3]) != 1 ||
        cell_offset + 3 + column_count > page.size()) {
        return std::nullopt;
    }
    // One byte each: the payload size, the rowid, the header size and the serial types.
    const std::span cell = page.subspan(cell_offset);
    const std::size_t cell_size = std::size_t{2} + cell[0];
    if (cell_size > cell.size() || cell[2] != 1 + column_count) {
        return std::nullopt;
    }
    std::span<const unsigned char> revision_bytes;
    std::size_t offset = 3 + column_count;
    for (std::size_t index = 0; index < column_count; ++index) {
        const std::size_t type = cell[3 + index];
        if (type >= value_sizes.size() || offset + value_sizes.at(type) > cell_size) {
            return std::nullopt;
        }
        if (index == revision_column) {
            revision_bytes = cell.subspan(offset, value_sizes.at(type));
        }
        offset += value_sizes.at(type);
    }
    if (offset != cell_size || revision_bytes.empty()) {
        return std::nullopt;
    }
    std::uint64_t bits = revision_bytes[0] >= 0x80 ? ~std::uint64_t{0} : 0;
    for (const unsigned char byte : revision_bytes) {
        bits = bits << 8U | byte;
    }
    return std::bit_cast<std::int64_t>(bits);
}

/// The result of one pass over a file's `world` page and then its `-wal`.
struct WalDiagnosis {
    std::optional<std::int64_t> file_revision;
    std::optional<WalSalt> salt;
    std::optional<std::size_t> damaged_frame;  ///< From 1; 0 is the header.
    bool is_mismatched = false;
    /// Whether the log has commits, but no revision that identifies the file that it continues.
    bool is_unidentified = false;

    [[nodiscard]] bool has_error() const { return damaged_frame || is_mismatched; }
    friend bool operator==(const WalDiagnosis&, const WalDiagnosis&) = default;
};

class WalScanner {
public:
    WalScanner(SQLite::Database& database, const DatabaseHeader& header, const Path& file)
        // `world` is the first table, so it follows the schema page and any pointer map.
        : world_page_number_(header.has_auto_vacuum() ? 3 : 2),
          file_revision_(read_file_revision(database, header.get_page_size())),
          reader_(append_suffix(file, "-wal"), static_cast<std::size_t>(header.get_page_size())) {}

    WalDiagnosis scan() && {
        WalDiagnosis diagnosis{file_revision_, reader_.get_salt(), std::nullopt};
        if (!diagnosis.salt) {
            if (has_unapplied_commit()) {
                diagnosis.damaged_frame = 0;
            }
            return diagnosis;
        }
        std::size_t frame_number = 1;
        std::optional<WalFrame> frame = reader_.read_frame();
        for (; frame && frame->has_valid_checksum && frame->salt == diagnosis.salt;
             frame = reader_.read_frame(), ++frame_number) {
            record_revision(*frame);
        }
        if (has_later_transaction(frame, *diagnosis.salt)) {
            diagnosis.damaged_frame = frame_number;
        }
        const std::optional<bool> is_match = matches_file();
        diagnosis.is_mismatched = !is_match.value_or(true);
        diagnosis.is_unidentified = !is_match.has_value();
        return diagnosis;
    }

private:
    /// `nullopt` if the page is torn, as after a power failure during a checkpoint.
    std::optional<std::int64_t> read_file_revision(SQLite::Database& database,
                                                   std::int64_t page_size) const {
        std::vector<unsigned char> page(static_cast<std::size_t>(page_size));
        sqlite3_file& file = get_main_file(database);
        check_result(file.pMethods->xRead(&file, page.data(), static_cast<int>(page_size),
                                          (world_page_number_ - 1) * page_size));
        return parse_revision(page);
    }

    void record_revision(const WalFrame& frame) {
        has_commit_ = has_commit_ || frame.is_commit;
        if (frame.page_number == world_page_number_) {
            uncommitted_revision_ = parse_revision(frame.page);
        }
        if (frame.is_commit && uncommitted_revision_) {
            committed_revisions_.push_back(*uncommitted_revision_);
            uncommitted_revision_.reset();
        }
    }

    /// For an invalid header. A failed restart of the log also leaves one, but only after a
    /// complete checkpoint, so the file then has the last revision.
    bool has_unapplied_commit() {
        std::optional<WalSalt> salt;
        while (const std::optional<WalFrame> frame = reader_.read_frame()) {
            if (frame->has_valid_checksum && frame->salt == salt.value_or(frame->salt)) {
                salt = frame->salt;
                record_revision(*frame);
            }
        }
        return !committed_revisions_.empty() && committed_revisions_.back() != file_revision_;
    }

    /// Whether a transaction began after one that ends at or after `frame`, the first invalid one.
    /// A transaction begins only once the one before is synced, so that is not a torn write. Frames
    /// left by a failed or rolled-back transaction do not continue a later commit's checksum.
    bool has_later_transaction(std::optional<WalFrame> frame, WalSalt salt) {
        for (bool follows_commit = false; frame; frame = reader_.read_frame()) {
            if (follows_commit && frame->has_valid_checksum && frame->salt == salt) {
                return true;
            }
            follows_commit =
                frame->is_commit && (frame->has_valid_checksum || !frame->can_commit_flag_tear);
        }
        return false;
    }

    /// The file must have the revision that the log continues, or one checkpointed from the log.
    /// `nullopt` if the log has commits but no revision, or its first revision has no digest.
    [[nodiscard]] std::optional<bool> matches_file() const {
        if (!file_revision_ || !has_commit_ ||
            std::ranges::count(committed_revisions_, *file_revision_) > 0) {
            return true;
        }
        if (committed_revisions_.empty()) {
            return std::nullopt;
        }
        return is_derived_from(committed_revisions_.front(), *file_revision_);
    }

    std::uint32_t world_page_number_;
    std::optional<std::int64_t> file_revision_;
    WalReader reader_;
    bool has_commit_ = false;
    std::optional<std::int64_t> uncommitted_revision_;
    std::vector<std::int64_t> committed_revisions_;
};

/// Runs `read`, and returns an empty result if another process removed the log concurrently.
auto ignore_missing_file(const auto& read) -> decltype(read()) {
    try {
        return read();
    } catch (const std::system_error& error) {
        if (error.code() != std::errc::no_such_file_or_directory) {
            throw;
        }
        return {};
    }
}

/// A concurrent commit or checkpoint can make one scan report an error, but not two equal ones.
WalDiagnosis diagnose_wal(SQLite::Database& database, const DatabaseHeader& header,
                          const Path& file) {
    WalDiagnosis previous;
    for (int scan_count = 0; scan_count < max_scan_count; ++scan_count) {
        const WalDiagnosis current =
            ignore_missing_file([&] { return WalScanner(database, header, file).scan(); });
        if (!current.has_error() || current == previous) {
            return current;
        }
        previous = current;
    }
    return {};
}

/// Whether `journal_file` is a hot journal of more than one page. A database in WAL mode can have
/// only the journal of a change of mode, which holds just the first page.
bool has_multiple_pages(const Path& journal_file) {
    constexpr std::uint64_t journal_magic = 0xd9d5'05f9'20a1'63d7;
    std::array<unsigned char, 28> header{};
    const FileDescriptor journal(journal_file, O_RDONLY | O_NONBLOCK, "opening its -journal file");
    if (!journal.read_bytes(0, header) || load_big_u64(header.data()) != journal_magic) {
        return false;
    }
    const std::uintmax_t sector_size = load_big_u32(&header[20]);
    const std::uintmax_t page_size = load_big_u32(&header[24]);
    return std::filesystem::file_size(journal_file) >= sector_size + 2 * page_size;
}

std::string format_log_name(const Path& file, std::string_view suffix) {
    return '"' + printable(append_suffix(file.filename(), suffix).string()) + '"';
}

std::string format_mismatch(const Path& file, std::string_view suffix) {
    return fmt::format(
        "it does not match the log {0}, which was written for a different version of the file, "
        "as when a backup is copied over it; to use the file as it is, move {0} away, or to keep "
        "the log's changes, put the original file back",
        format_log_name(file, suffix));
}

struct LogDiagnosis {
    std::optional<std::string> error;
    bool needs_consistency_check = false;
};

LogDiagnosis diagnose_logs(SQLite::Database& database, const Path& file) {
    const DatabaseHeader header(database);
    const Path journal_file = append_suffix(file, "-journal");
    if (header.is_wal_mode() && has_contents(journal_file) &&
        ignore_missing_file([&] { return has_multiple_pages(journal_file); })) {
        return {.error = format_mismatch(file, "-journal")};
    }
    if (!has_contents(append_suffix(file, "-wal")) ||
        !is_valid_page_size(static_cast<std::size_t>(header.get_page_size()))) {
        return {};
    }
    const WalDiagnosis diagnosis = diagnose_wal(database, header, file);
    if (diagnosis.damaged_frame) {
        const std::string error = fmt::format(
            "the log {0} is damaged in {1}, so the saves from there on cannot be read; restore a "
            "backup with `worldtree backup COPY FILE --force`, or move {0} away to use the file as "
            "of its last checkpoint",
            format_log_name(file, "-wal"),
            diagnosis.salt ? fmt::format("frame {}", *diagnosis.damaged_frame) : "its header");
        return {.error = error};
    }
    if (diagnosis.is_mismatched) {
        return {.error = format_mismatch(file, "-wal")};
    }
    return {.error = std::nullopt, .needs_consistency_check = diagnosis.is_unidentified};
}

bool has_missing_rows(SQLite::Database& database) {
    SQLite::Statement query(database,
                            "SELECT 1 FROM world WHERE nodes > (SELECT count(*) FROM nodes) "
                            "OR prototypes > (SELECT count(*) FROM prototypes) "
                            "OR records > (SELECT count(*) FROM records) "
                            "OR private_records > (SELECT count(*) FROM private_records)");
    return query.executeStep();
}

/// Describes corruption or missing rows in `database` with its log applied. O(size of the file).
std::optional<std::string> find_inconsistency(SQLite::Database& database) {
    try {
        if (std::optional<std::string> error = find_integrity_error(database)) {
            return error;
        }
        if (has_missing_rows(database)) {
            return "a table has fewer rows than were saved";
        }
    } catch (const SQLite::Exception& error) {
        const int primary_code = error.getErrorCode() & 0xff;
        if (primary_code == SQLITE_CORRUPT) {
            return printable(error.what());
        }
        if (primary_code != SQLITE_ERROR) {  // The caller's checks report an unsupported schema.
            throw;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> find_log_error(SQLite::Database& database, const Path& file) {
    return diagnose_logs(database, file).error;
}

void validate_logs(SQLite::Database& database, const Path& file) {
    const LogDiagnosis diagnosis = diagnose_logs(database, file);
    if (diagnosis.error) {
        throw_error(ErrorCode::file_damaged, "{}", *diagnosis.error);
    }
    if (!diagnosis.needs_consistency_check) {
        return;
    }
    if (const std::optional<std::string> inconsistency = find_inconsistency(database)) {
        disable_checkpoint_on_close(database);
        throw_error(ErrorCode::file_damaged,
                    "it is inconsistent when the log {0} is applied ({1}); if a backup was copied "
                    "over the file, move {0} away to use the file as it is, or put the original "
                    "file back to keep the log's changes",
                    format_log_name(file, "-wal"), *inconsistency);
    }
}

}  // namespace worldtree::storage
