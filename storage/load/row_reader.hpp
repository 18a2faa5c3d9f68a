#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/file/prepared_statement.hpp"
#include "storage/file/read_ahead_queue.hpp"
#include "storage/schema/format.hpp"
#include "storage/schema/json_reader.hpp"
#include "storage/schema/rows.hpp"

namespace worldtree::storage {

/// Iterates over the rows of `tables` in order. A background thread prefetches rows, so the caller
/// must not use `database` until the last table ends. Either thread parses JSON, depending on load.
/// No thread is started if each table fits in one batch.
class RowReader {
public:
    RowReader(SQLite::Database& database, std::vector<const TableDefinition*> tables);

    /// Advances to the next row, whose text and JSON are valid until the next call. Returns false
    /// once at the end of each table, and then continues with the next table.
    bool next_row();

    [[nodiscard]] bool is_null(int column) const { return get_cell(column).type == Type::null; }
    /// Throws unless the cell is an integer from `min_value` to `max_value`.
    [[nodiscard]] std::int64_t get_integer(int column, std::int64_t min_value,
                                           std::int64_t max_value) const {
        const RowBuffer::RowCell& integer_cell = get_cell(column);
        if (integer_cell.type != Type::integer || integer_cell.number < min_value ||
            integer_cell.number > max_value) {
            throw_invalid_integer(column, min_value, max_value);
        }
        return integer_cell.number;
    }
    /// Empty for NULL.
    [[nodiscard]] std::string_view get_text(int column) const {
        return get_cell(column).type == Type::text ? batch_->rows.get_text(get_cell(column)) : "";
    }
    /// Throws unless the cell is JSON. For a text column, the result is valid until the next call.
    [[nodiscard]] JsonView get_json(int column) const {
        if (get_cell(column).type != Type::integer) {
            return parse_cell(column);
        }
        return {batch_->documents.get_tape(), static_cast<std::size_t>(get_cell(column).number)};
    }
    [[nodiscard]] bool has_checksum() const { return !is_null(checksum_column_); }
    /// Whether the row has no checksum, or one that matches its cells.
    [[nodiscard]] bool matches_checksum() const {
        return get_cell(checksum_column_).type != Type::text;
    }
    /// For messages: `row 7 of nodes`.
    [[nodiscard]] std::string format_row_name() const;
    /// Formats an integer or text cell for an error message.
    [[nodiscard]] std::string format_cell(int column) const;

private:
    using Type = RowBuffer::Type;

    /// Aligned so that the two threads write to no common cache line.
    struct alignas(64) RowBatch {
        const TableDefinition* table = nullptr;
        /// After parsing, a JSON cell holds its tape index. Invalid JSON and a checksum mismatch
        /// have the type text, which defers the error until the caller reads that row.
        RowBuffer rows;
        JsonReader documents;
        bool is_parsed = false;
        bool ends_table = false;

        void add_row(sqlite3_value* const* values);
        void parse_cells(ValueInterner& interner);
    };

    /// State that only the fetching thread accesses.
    struct alignas(64) RowSource {
        SQLite::Database& database;
        std::vector<const TableDefinition*> tables;
        std::size_t table_index = 0;
        PreparedStatement statement{};
        RowBatch* batch = nullptr;
    };

    /// An SQL function that takes a `RowSource` and a row's cells. Its result is 1 if the batch is
    /// then full.
    static void collect_row(sqlite3_context* context, int count, sqlite3_value** values) noexcept;
    void prepare_select(const TableDefinition& table);
    bool fill_batch(RowBatch& batch);
    void advance_batch();

    [[nodiscard]] const RowBuffer::RowCell& get_cell(int column) const {
        return row_[static_cast<std::size_t>(column)];
    }
    [[nodiscard]] std::string_view get_column_name(int column) const;
    [[noreturn]] void throw_invalid_integer(int column, std::int64_t min_value,
                                            std::int64_t max_value) const;
    [[nodiscard]] JsonView parse_cell(int column) const;
    void check_not_null(int column) const;

    RowSource source_;
    ValueInterner interner_;
    mutable JsonReader cell_reader_;
    const RowBatch* batch_ = nullptr;
    std::span<const RowBuffer::RowCell> row_;
    std::span<const RowBuffer::RowCell> remaining_rows_;
    int checksum_column_ = 0;
    bool is_at_last_batch_ = false;        ///< Of its table.
    ReadAheadQueue<RowBatch, 8> batches_;  ///< Last, since destroying it joins the thread.
};

}  // namespace worldtree::storage
