#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/tree/change_set.hpp"
#include "core/tree/graph.hpp"
#include "storage/schema/row_ids.hpp"
#include "storage/schema/rows.hpp"
#include "storage/schema/unused_ids.hpp"
#include "worldtree/store.hpp"

namespace worldtree::storage {

/// The private records, and the keys that were put or erased since they were last encoded.
struct PrivateRecordState {
    PrivateRecords records;
    std::set<std::string, std::less<>> changed_keys;
};

/// Encodes one tree's objects as rows, without accessing a database.
class RowEncoder {
public:
    explicit RowEncoder(RowIds row_ids = {}) : row_ids_(std::move(row_ids)) {}

    /// Encodes all of `graph` in chunks that fit in the CPU cache. Another thread encodes the later
    /// chunks, so `consume_chunk` must not access `graph`.
    void encode_all(const detail::Graph& graph, const PrivateRecords& private_records,
                    const std::function<void(const RowChanges&)>& consume_chunk);
    RowChanges encode_changes(const detail::Graph& graph, const detail::ChangeSet& changes,
                              const PrivateRecordState& private_state);
    /// Must follow `encode_changes` once its result is certain to be written.
    void record_saved_rows(const detail::Graph& graph, const detail::ChangeSet& changes) noexcept;

private:
    class RowChangesBuilder;

    RowIds row_ids_;
    UnusedIdValidator unused_ids_;
    std::vector<std::string> member_prefixes_;  ///< `"name":` for each symbol.
    std::string tags_;
    std::string properties_;
};

}  // namespace worldtree::storage
