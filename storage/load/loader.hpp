#pragma once

#include <SQLiteCpp/Database.h>

#include "core/tree/graph.hpp"
#include "storage/schema/row_ids.hpp"
#include "worldtree/store.hpp"

namespace worldtree::storage {

/// Whether long data records with a checksum are parsed on first access or while loading.
enum class LongDataMode : bool { defer, parse };

/// Lets loading continue after an invalid row, for recovery.
class DamageHandler {
public:
    virtual ~DamageHandler() = default;

    /// `description` names the row, the cause and what is omitted.
    virtual void record_loss(std::string description) = 0;
    /// Must insert the detached `orphan` into a parent. `parent_id` is the parent that its row
    /// names, or `RowIds::none`. Called after all other nodes are linked, and before any record.
    virtual void insert_orphan(detail::Slot orphan, RowId parent_id) = 0;
};

/// Loads the tables into a new `graph`, inside the caller's transaction. Validates every row, and
/// throws `ErrorCode::file_damaged` naming the first invalid one. With a `damage_handler`, it
/// omits what is invalid instead, and `graph` is still valid.
RowIds load_rows(SQLite::Database& database, detail::Graph& graph,
                 LongDataMode long_data_mode = LongDataMode::defer,
                 DamageHandler* damage_handler = nullptr);

/// Loads and validates the private records in the same way.
PrivateRecords load_private_records(SQLite::Database& database,
                                    DamageHandler* damage_handler = nullptr);

}  // namespace worldtree::storage
