#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "core/tree/component_schema.hpp"
#include "core/tree/slot.hpp"
#include "worldtree/detail/component_type.hpp"

namespace worldtree::detail {

class Graph;
struct PassColumn;

using ColumnRow = std::uint32_t;
inline constexpr ColumnRow no_row = std::numeric_limits<ColumnRow>::max();

enum class RowStatus : std::uint8_t { active, parked, removed };

/// How a field of one row relates to the property in the node's `PropertyMap`.
enum class CellState : std::uint8_t {
    read_only,  ///< A write takes the ordinary path: inherited, intercepted, or text or a link.
    clean,      ///< The node stores the same scalar itself.
    dirty,      ///< The column has a newer scalar.
};

struct ColumnField : SchemaField {
    MemberLayout layout{};
    bool is_shared = false;  ///< Another field has the same path.
    std::vector<CellState> states{};
};

/// The instances of one component struct, for every node that has all its fields.
///
/// The column is a write-back cache of those properties, inherited values included. A pass changes
/// a node's own scalar in the column only, and `write_back_cell` updates the property when it is
/// next read. Items never move while a pass has the column pinned: a removed row stays as a
/// tombstone.
class ComponentColumn {
public:
    /// A multiple of `pass_batch_size`.
    static constexpr ColumnRow page_size = 1024;

    ComponentColumn(ComponentType component_type, ComponentSchema component_schema,
                    std::vector<ColumnField> column_fields);

    const ComponentType type;
    const ComponentSchema schema;
    std::vector<ColumnField> fields;

    /// `no_row` unless `node` is alive and has the component.
    [[nodiscard]] ColumnRow find_row(Ref node) const {
        return node.slot < rows_by_slot_.size() &&
                       rows_by_slot_[node.slot].generation == node.generation
                   ? rows_by_slot_[node.slot].row
                   : no_row;
    }
    [[nodiscard]] void* get_item(ColumnRow row) const {
        return static_cast<std::byte*>(pages_[row / page_size].get()) + row % page_size * type.size;
    }
    [[nodiscard]] const std::vector<Ref>& get_refs() const { return refs_; }
    [[nodiscard]] const std::vector<RowStatus>& get_statuses() const { return statuses_; }
    /// Includes tombstones.
    [[nodiscard]] ColumnRow get_row_count() const { return static_cast<ColumnRow>(refs_.size()); }
    [[nodiscard]] std::size_t get_node_count() const { return refs_.size() - removed_count_; }
    /// Whether the rows are in the creation order of their nodes.
    [[nodiscard]] bool is_sorted() const { return sorted_count_ == refs_.size(); }
    /// Changes whenever a node gains a row, and when rows move.
    [[nodiscard]] std::uint64_t get_revision() const { return revision_; }
    /// Sorts `rows`, which must not be tombstones, in creation order and removes duplicates.
    void sort_rows(const Graph& graph, std::vector<ColumnRow>& rows) const;

    /// Adds, updates or removes the row of the live node in `slot`, to match its properties.
    void update_row(const Graph& graph, Slot slot) noexcept;
    void remove_row(const Graph& graph, Slot slot) noexcept;
    /// Stores the column's scalar in the property, if it is newer.
    void write_back_cell(const Graph& graph, ColumnRow row, ColumnField& field) const noexcept;
    void write_back_row(const Graph& graph, Slot slot) noexcept;

    /// Whether an update ran out of memory, so that rows may be missing or outdated.
    [[nodiscard]] bool is_stale() const { return is_stale_; }
    void mark_stale() noexcept { is_stale_ = true; }
    /// Updates the row of every node. Throws if the column is still stale.
    void rebuild_rows(const Graph& graph);

    /// Registers a pass, and gives it an array for snapshots. May first compact the rows.
    void pin(const Graph& graph, PassColumn& pass);
    void unpin(const PassColumn& pass) noexcept;

private:
    using ItemArray = std::unique_ptr<void, void (*)(void*)>;
    struct SlotRow {
        std::uint32_t generation = 0;  ///< 0 if the row is a tombstone.
        ColumnRow row = no_row;
    };

    [[nodiscard]] ItemArray create_items(std::size_t count) const;
    ColumnRow insert_row(const Graph& graph, Ref node);
    ColumnRow append_row(const Graph& graph, Ref node);
    void load_fields(const Graph& graph, ColumnRow row);
    /// Drops the tombstones and sorts the rows, if they are more than an eighth of the column.
    void compact_if_fragmented(const Graph& graph);

    std::vector<ItemArray> pages_;
    std::vector<Ref> refs_;
    std::vector<RowStatus> statuses_;
    /// The value of `pass_epoch_` when each row was last removed.
    std::vector<std::uint32_t> removal_epochs_;
    std::vector<SlotRow> rows_by_slot_;
    std::size_t removed_count_ = 0;
    std::size_t sorted_count_ = 0;  ///< The length of the sorted prefix of the rows.
    Sequence last_sorted_sequence_ = 0;
    std::uint64_t revision_ = 0;
    bool is_stale_ = true;

    const PassColumn* innermost_pass_ = nullptr;
    std::size_t pass_depth_ = 0;
    std::uint32_t pass_epoch_ = 0;            ///< Counts the outermost passes.
    std::vector<ItemArray> snapshot_arrays_;  ///< One for each depth.
};

}  // namespace worldtree::detail
