#include "storage/recover/row_salvage.hpp"

#include <SQLiteCpp/Transaction.h>

#include <algorithm>
#include <utility>

#include "storage/file/connection.hpp"
#include "storage/file/file_errors.hpp"
#include "storage/file/log_validation.hpp"
#include "storage/file/prepared_statement.hpp"
#include "worldtree/text.hpp"

namespace worldtree::storage {
namespace {

/// After N unreadable row ids, the next seek skips N / `seek_density` ids. That bounds the seeks in
/// a table with an unreadable end to about 40,000.
constexpr RowId seek_density = 1024;

/// Copies one table, and seeks past each range of rows on which SQLite fails.
class TableSalvager {
public:
    TableSalvager(SQLite::Database& source, SQLite::Database& destination, std::string_view table,
                  DamageHandler& damage_handler)
        : table_(table), damage_handler_(damage_handler) {
        // A temporary table hides the one in `main`, whose key would reject a duplicate id.
        destination.exec(
            fmt::format("CREATE TEMP TABLE {0} AS SELECT * FROM main.{0} LIMIT 0", table));
        std::string parameters = "?";
        for (int count = SQLite::Statement(destination, fmt::format("SELECT * FROM {}", table))
                             .getColumnCount();
             count > 1; --count) {
            parameters += ", ?";
        }
        insert_ = prepare_statement(destination,
                                    fmt::format("INSERT INTO {} VALUES ({})", table, parameters));
        try {
            select_ = prepare_statement(
                source,
                fmt::format("SELECT rowid, * FROM {} WHERE rowid >= ? ORDER BY rowid", table));
        } catch (const SQLite::Exception& error) {
            damage_handler_.record_loss(
                fmt::format("table {}: it cannot be read: {}", table, printable(error.what())));
        }
    }

    void copy_rows() {
        RowId last_failed_id = 0;
        RowId gap_start = 0;
        for (RowId start = 1; select_ && start <= RowIds::max_id;
             start = last_failed_id + 1 + (last_failed_id - gap_start) / seek_density) {
            sqlite3_reset(select_.get());
            check_result(sqlite3_bind_int64(select_.get(), 1, start));
            int result = step_select();
            if (result != SQLITE_ROW && result != SQLITE_DONE) {
                has_gap_ = true;
                last_failed_id = start;
                continue;
            }
            if (start > last_failed_id + 1) {  // The skipped ids may be readable too.
                gap_start = last_failed_id;
                continue;
            }
            for (; result == SQLITE_ROW; result = step_select()) {
                copy_current_row();
            }
            if (result == SQLITE_DONE) {
                break;
            }
            has_gap_ = true;
            gap_start = last_failed_id = std::clamp(last_copied_id_, start, RowIds::max_id);
        }
        if (has_gap_) {
            damage_handler_.record_loss(fmt::format(
                "table {}: the rows after row {} cannot be read", table_, last_copied_id_));
        }
    }

private:
    int step_select() {
        const int result = sqlite3_step(select_.get());
        if (result == SQLITE_NOMEM) {
            throw std::bad_alloc();
        }
        return result;
    }

    void copy_current_row() {
        const RowId id = sqlite3_column_int64(select_.get(), 0);
        if (std::exchange(has_gap_, false)) {
            damage_handler_.record_loss(
                fmt::format("table {}: the rows between row {} and row {} cannot be read", table_,
                            last_copied_id_, id));
        }
        last_copied_id_ = id;
        const int column_count = std::min(sqlite3_bind_parameter_count(insert_.get()),
                                          sqlite3_column_count(select_.get()) - 1);
        for (int index = 1; index <= column_count; ++index) {
            check_result(sqlite3_bind_value(insert_.get(), index,
                                            sqlite3_column_value(select_.get(), index)));
        }
        step_statement(insert_.get());
    }

    std::string_view table_;
    DamageHandler& damage_handler_;
    PreparedStatement select_;
    PreparedStatement insert_;
    RowId last_copied_id_ = 0;
    bool has_gap_ = false;  ///< Whether a read has failed since `last_copied_id_`.
};

/// Calls `check`, and records the `file_damaged` error that it throws as a loss.
void record_file_damage(DamageHandler& damage_handler, const auto& check) try {
    check();
} catch (const Error& error) {
    if (error.code() != ErrorCode::file_damaged) {
        throw;
    }
    damage_handler.record_loss(fmt::format("the file: {}", error.what()));
}

/// Opens `file` with its `-wal` if that is valid, and otherwise without its logs.
SQLite::Database open_damaged_file(const Path& file, DamageHandler& damage_handler) {
    {
        SQLite::Database database = connect_without_log(file);
        record_file_damage(damage_handler, [&] { check_header(database, file); });
        if (has_contents(append_suffix(file, "-journal")) || find_log_error(database, file)) {
            damage_handler.record_loss(
                "the log: it is damaged, mismatched or a -journal; its changes are omitted");
            return database;
        }
        if (!has_contents(append_suffix(file, "-wal"))) {
            return database;
        }
    }
    return connect_without_shared_memory(file);
}

}  // namespace

SQLite::Database salvage_rows(const Path& file, DamageHandler& damage_handler) {
    require_readable_file(file);
    const auto read_metadata = [&] {
        return std::pair(FileMetadata::read_metadata(file),
                         FileMetadata::read_metadata(append_suffix(file, "-wal")));
    };
    const auto initial_metadata = read_metadata();
    SQLite::Database source = open_damaged_file(file, damage_handler);
    allow_missing_pages(source);
    const SQLite::Transaction read_transaction(source);
    record_file_damage(damage_handler, [&] { check_format_version(source); });

    SQLite::Database destination = open_connection(":memory:", SQLite::OPEN_READWRITE);
    destination.exec("PRAGMA temp_store = MEMORY");  // Private records must not reach a disk.
    migrate(destination);
    for (const TableDefinition* table :
         {&world_table, &prototype_table, &node_table, &record_table, &private_table}) {
        TableSalvager(source, destination, table->name, damage_handler).copy_rows();
    }
    if (read_metadata() != initial_metadata) {
        throw_error(ErrorCode::file_changed, "another program changed it while it was read");
    }
    return destination;
}

}  // namespace worldtree::storage
