#include "storage/save/row_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "storage/file/connection.hpp"

namespace worldtree::storage {
namespace {

using CellSpan = std::span<const RowBuffer::RowCell>;

/// Multi-row statements save about a third of SQLite's time.
constexpr std::size_t rows_per_statement = 32;

std::string make_insert_sql(const TableDefinition& table, std::size_t row_count) {
    const std::vector<char> placeholders(table.types.size(), '?');
    const std::vector tuples(row_count, fmt::format("({})", fmt::join(placeholders, ",")));
    return fmt::format("INSERT OR REPLACE INTO {} ({}) VALUES {}", table.name, table.columns,
                       fmt::join(tuples, ","));
}

int bind_cell(sqlite3_stmt* statement, int index, const RowBuffer& rows,
              const RowBuffer::RowCell& cell) {
    if (cell.type == RowBuffer::Type::text) {
        const std::string_view text = rows.get_text(cell);
        return sqlite3_bind_text(statement, index, text.data(), static_cast<int>(text.size()),
                                 SQLITE_STATIC);
    }
    return cell.type == RowBuffer::Type::integer ? sqlite3_bind_int64(statement, index, cell.number)
                                                 : sqlite3_bind_null(statement, index);
}

/// Runs `statement` with `cells` as its first parameters, and returns the number of changed rows.
int execute_statement(const PreparedStatement& statement, const RowBuffer& rows, CellSpan cells) {
    int index = 0;
    for (const RowBuffer::RowCell& cell : cells) {
        check_result(bind_cell(statement.get(), ++index, rows, cell));
    }
    step_statement(statement.get());
    return sqlite3_changes(sqlite3_db_handle(statement.get()));
}

std::int64_t execute_for_each_row(const PreparedStatement& statement, const RowBuffer& rows) {
    const auto column_count =
        static_cast<std::size_t>(sqlite3_bind_parameter_count(statement.get()));
    std::int64_t changed_count = 0;
    for (CellSpan remaining = rows.get_cells(); !remaining.empty();
         remaining = remaining.subspan(column_count)) {
        changed_count += execute_statement(statement, rows, remaining.first(column_count));
    }
    return changed_count;
}

}  // namespace

void RowWriter::set_revision(std::int64_t revision) {
    check_result(sqlite3_bind_int64(update_revision_.get(), 1, revision));
    step_statement(update_revision_.get());
}

void RowWriter::write(const RowChanges& changes, SaveSummary& summary) {
    std::int64_t records_added = -execute_for_each_row(delete_records_, changes.cleared_owners) -
                                 execute_for_each_row(delete_record_, changes.cleared_records);
    const std::int64_t deleted_count = execute_for_each_row(delete_node_, changes.stale_rows) +
                                       execute_for_each_row(delete_prototype_, changes.stale_rows);
    execute_for_each_row(delete_private_, changes.erased_private);
    insert_rows(prototypes_, changes.prototypes);
    insert_rows(nodes_, changes.nodes);
    records_added += insert_rows(records_, changes.records);
    insert_rows(private_records_, changes.private_records);

    const CellSpan world = changes.world.get_cells();
    check_result(
        sqlite3_bind_int64(update_world_.get(), static_cast<int>(world.size()) + 1, records_added));
    execute_statement(update_world_, changes.world, world);
    summary.written += changes.object_count;
    summary.deleted += static_cast<std::size_t>(deleted_count);
}

std::int64_t RowWriter::insert_rows(InsertStatements& inserts, const RowBuffer& rows) {
    const std::size_t column_count = inserts.table.types.size();
    std::int64_t inserted_count = 0;
    for (CellSpan remaining = rows.get_cells(); !remaining.empty();) {
        const std::size_t row_count =
            remaining.size() >= rows_per_statement * column_count ? rows_per_statement : 1;
        PreparedStatement& statement = row_count == 1 ? inserts.single_row : inserts.multi_row;
        if (!statement) {
            statement = prepare_sql(make_insert_sql(inserts.table, row_count));
        }
        inserted_count +=
            execute_statement(statement, rows, remaining.first(row_count * column_count));
        remaining = remaining.subspan(row_count * column_count);
    }
    return inserted_count;
}

}  // namespace worldtree::storage
