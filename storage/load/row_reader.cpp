#include "storage/load/row_reader.hpp"

#include <sqlite3.h>

#include <algorithm>

#include "storage/file/file_errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::storage {
namespace {

/// Large enough to amortize waking a thread, and small enough to fit in the CPU cache.
constexpr std::size_t batch_bytes = std::size_t{64} << 10U;
constexpr const char* source_type = "worldtree row source";

std::string_view get_value_text(sqlite3_value* value) {
    const void* const start = sqlite3_value_text(value);
    if (start == nullptr) {
        throw std::bad_alloc();
    }
    return {static_cast<const char*>(start), static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

int find_checksum_column(const TableDefinition& table) {
    return static_cast<int>(std::ranges::find(table.types, ColumnType::checksum) -
                            table.types.begin());
}

}  // namespace

RowReader::RowReader(SQLite::Database& database, std::vector<const TableDefinition*> tables)
    : source_{database, std::move(tables)},
      batches_([this](RowBatch& batch) { return fill_batch(batch); }) {
    database.check(sqlite3_create_function(database.getHandle(), "collect_row", -1,
                                           SQLITE_UTF8 | SQLITE_DIRECTONLY, nullptr, collect_row,
                                           nullptr, nullptr));
}

void RowReader::RowBatch::add_row(sqlite3_value* const* values) {
    for (const ColumnType column_type : table->types) {
        sqlite3_value* const value = *values++;
        const int type = sqlite3_value_type(value);
        if (type == SQLITE_NULL) {
            rows.add_null();
        } else if (type == SQLITE_INTEGER && column_type != ColumnType::text &&
                   column_type != ColumnType::json) {
            rows.add(sqlite3_value_int64(value));
        } else {
            rows.add(get_value_text(value));
        }
    }
}

void RowReader::RowBatch::parse_cells(ValueInterner& interner) {
    documents.reset_tape(rows.get_byte_count(), &interner);
    const std::span<const ColumnType> columns = table->types;
    const auto checksum_index = static_cast<std::size_t>(find_checksum_column(*table));
    for (std::span row = rows.get_cells(); !row.empty(); row = row.subspan(columns.size())) {
        RowBuffer::RowCell& checksum_cell = row[checksum_index];
        if (checksum_cell.type == Type::integer &&
            checksum_cell.number != rows.compute_checksum(row.first(checksum_index))) {
            checksum_cell = {Type::text};
        }
        for (std::size_t index = 0; index < checksum_index; ++index) {
            const auto token_index = std::ssize(documents.get_tape().tokens);
            if (columns[index] == ColumnType::json && row[index].type == Type::text &&
                documents.append_document(rows.get_text(row[index]))) {
                row[index] = {Type::integer, 0, token_index};
            }
        }
    }
    is_parsed = true;
}

void RowReader::collect_row(sqlite3_context* context, int /*count*/,
                            sqlite3_value** values) noexcept try {
    RowBatch& batch =
        *static_cast<RowSource*>(sqlite3_value_pointer(values[0], source_type))->batch;
    batch.add_row(values + 1);
    sqlite3_result_int(context, batch.rows.get_byte_count() >= batch_bytes ? 1 : 0);
} catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(context);
}

/// Receives a row's cells as SQL function arguments. With calls per cell, `load` is 12% slower.
void RowReader::prepare_select(const TableDefinition& table) {
    // `ORDER BY rowid` makes SQLite scan the table itself, and never a user's index.
    source_.statement = prepare_statement(
        source_.database, fmt::format("SELECT 1 FROM {} WHERE collect_row(?, {}) ORDER BY rowid",
                                      table.name, table.columns));
    source_.database.check(
        sqlite3_bind_pointer(source_.statement.get(), 1, &source_, source_type, nullptr));
}

bool RowReader::fill_batch(RowBatch& batch) {
    batch.table = source_.tables.at(source_.table_index);
    batch.rows.clear();
    batch.is_parsed = false;
    if (!source_.statement) {
        prepare_select(*batch.table);
    }
    source_.batch = &batch;
    batch.ends_table = !step_statement(source_.statement.get());
    if (batch.ends_table) {
        source_.statement.reset();
        ++source_.table_index;
    }
    if (!batches_.is_running_low()) {
        batch.parse_cells(interner_);
    }
    return source_.table_index < source_.tables.size();
}

void RowReader::advance_batch() {
    RowBatch& batch = batches_.get_next_batch();
    if (!batch.ends_table) {
        batches_.start_producer();
    }
    if (!batch.is_parsed) {
        batch.parse_cells(interner_);
    }
    batch_ = &batch;
    remaining_rows_ = batch.rows.get_cells();
    is_at_last_batch_ = batch.ends_table;
    checksum_column_ = find_checksum_column(*batch.table);
}

bool RowReader::next_row() {
    while (remaining_rows_.empty()) {
        if (std::exchange(is_at_last_batch_, false)) {
            return false;
        }
        advance_batch();
    }
    row_ = remaining_rows_.first(batch_->table->types.size());
    remaining_rows_ = remaining_rows_.subspan(row_.size());
    return true;
}

std::string RowReader::format_row_name() const {
    const TableDefinition& table = *batch_->table;
    if (table.key_column_count == 0) {
        return fmt::format("table {}", table.name);
    }
    std::string key = format_cell(0);
    for (int column = 1; column < table.key_column_count; ++column) {
        key += ", " + format_cell(column);
    }
    return fmt::format("row {} of {}", table.key_column_count == 1 ? key : "(" + key + ")",
                       table.name);
}

std::string RowReader::format_cell(int column) const {
    return get_cell(column).type == Type::integer ? std::to_string(get_cell(column).number)
                                                  : in_quotes(get_text(column));
}

std::string_view RowReader::get_column_name(int column) const {
    std::string_view remaining = batch_->table->columns;
    for (; column > 0; --column) {
        remaining.remove_prefix(remaining.find(' ') + 1);
    }
    return remaining.substr(0, remaining.find(','));
}

void RowReader::throw_invalid_integer(int column, std::int64_t min_value,
                                      std::int64_t max_value) const {
    check_not_null(column);
    throw_error(ErrorCode::file_damaged, "its {} is {}, not an integer from {} to {}",
                get_column_name(column), format_cell(column), min_value, max_value);
}

JsonView RowReader::parse_cell(int column) const {
    check_not_null(column);
    return cell_reader_.parse(get_text(column));
}

void RowReader::check_not_null(int column) const {
    if (is_null(column)) {
        throw_error(ErrorCode::file_damaged, "it has no {}", get_column_name(column));
    }
}

}  // namespace worldtree::storage
