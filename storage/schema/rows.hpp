#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace worldtree::storage {

/// Rows of integer, text and NULL cells, packed to avoid an allocation per row.
class RowBuffer {
public:
    enum class Type : std::uint8_t { null, integer, text };
    struct RowCell {
        Type type = Type::null;
        std::uint32_t size = 0;
        std::int64_t number = 0;  ///< For text, its offset in `texts_`.
    };

    void add_null() { cells_.emplace_back(); }
    void add(std::int64_t number) { add_cell(Type::integer, 0, number); }
    void add(std::string_view text) {
        add_serialized([&](std::string& out) { out += text; });
    }
    void add_unless_empty(std::string_view text) { text.empty() ? add_null() : add(text); }
    /// Adds the text that `serialize` appends to its argument.
    void add_serialized(const auto& serialize) {
        const std::size_t start = texts_.size();
        serialize(texts_);
        add_cell(Type::text, static_cast<std::uint32_t>(texts_.size() - start),
                 static_cast<std::int64_t>(start));
    }
    /// Adds the checksum of the row's cells so far.
    void add_checksum() { add(compute_checksum(get_cells().subspan(row_start_))); }
    /// Throws if the row exceeds SQLite's size limit, since it would block all later batches.
    void end_row();
    /// Removes all rows, and keeps the capacity.
    void clear();

    [[nodiscard]] std::span<const RowCell> get_cells() const { return cells_; }
    [[nodiscard]] std::span<RowCell> get_cells() { return cells_; }
    [[nodiscard]] std::int32_t compute_checksum(std::span<const RowCell> row) const;
    [[nodiscard]] std::string_view get_text(const RowCell& cell) const {
        return {texts_.data() + cell.number, cell.size};
    }
    [[nodiscard]] std::size_t get_byte_count() const {
        return cells_.size() * sizeof(RowCell) + texts_.size();
    }

private:
    /// Assigns in place: copying a cell that was just assembled causes a store-forwarding stall.
    void add_cell(Type type, std::uint32_t size, std::int64_t number) {
        cells_.emplace_back() = {type, size, number};
    }

    std::vector<RowCell> cells_;
    std::string texts_;
    std::size_t row_start_ = 0;
    std::size_t row_text_start_ = 0;
};

/// Encoded changes to a file, independent of their tree. Writing a sequence of them produces the
/// same rows whether or not a prefix of it was already written.
struct RowChanges {
    RowBuffer cleared_owners;   ///< Owner ids whose records are all deleted.
    RowBuffer cleared_records;  ///< The owner, facet and name of each deleted record.
    RowBuffer stale_rows;       ///< Row ids to delete, each with the UUID that exempts its row.
    RowBuffer prototypes;
    RowBuffer nodes;
    RowBuffer records;
    RowBuffer erased_private;
    RowBuffer private_records;
    RowBuffer world;  ///< The clock, the random state, their checksum, three counts, a child id.
    std::size_t object_count = 0;

    [[nodiscard]] std::size_t get_byte_count() const;
};

}  // namespace worldtree::storage
