#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>

#include "storage/file/prepared_statement.hpp"
#include "storage/schema/format.hpp"
#include "storage/schema/rows.hpp"
#include "worldtree/store.hpp"

namespace worldtree::storage {

/// Writes encoded rows inside the caller's transaction. Caches its statements across saves.
class RowWriter {
public:
    explicit RowWriter(SQLite::Database& database) : database_(database) {}

    /// Writes `changes`, and adds the written and deleted counts to `summary`.
    void write(const RowChanges& changes, SaveSummary& summary);
    /// Replaces the random `world.revision` that `write` sets.
    void set_revision(std::int64_t revision);

private:
    /// Each statement is prepared when it is first needed.
    struct InsertStatements {
        const TableDefinition& table;
        PreparedStatement single_row{};
        PreparedStatement multi_row{};
    };

    std::int64_t insert_rows(InsertStatements& inserts, const RowBuffer& rows);
    PreparedStatement prepare_sql(const std::string& sql) {
        return prepare_statement(database_, sql);
    }

    SQLite::Database& database_;
    InsertStatements nodes_{node_table};
    InsertStatements prototypes_{prototype_table};
    InsertStatements records_{record_table};
    InsertStatements private_records_{private_table};
    PreparedStatement delete_node_ =
        prepare_sql("DELETE FROM nodes WHERE id = ? AND lower(uuid) <> ?");
    PreparedStatement delete_prototype_ =
        prepare_sql("DELETE FROM prototypes WHERE id = ? AND lower(uuid) <> ?");
    PreparedStatement delete_records_ = prepare_sql("DELETE FROM records WHERE owner = ?");
    PreparedStatement delete_record_ =
        prepare_sql("DELETE FROM records WHERE owner = ? AND facet = ? AND name IS ?");
    PreparedStatement delete_private_ = prepare_sql("DELETE FROM private_records WHERE key = ?");
    PreparedStatement update_world_ = prepare_sql(
        "UPDATE world SET revision = random(), clock = ?, random_state = ?, checksum = ?, "
        "nodes = ?, prototypes = ?, private_records = ?, "
        "highest_child_id = max(highest_child_id, ?), records = records + ?");
    PreparedStatement update_revision_ = prepare_sql("UPDATE world SET revision = ?");
};

}  // namespace worldtree::storage
