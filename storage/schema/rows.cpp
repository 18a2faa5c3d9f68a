#include "storage/schema/rows.hpp"

#include "storage/file/checksum.hpp"
#include "storage/file/file_errors.hpp"

namespace worldtree::storage {

/// SQLite's limit, minus a margin for a row's header and integers.
constexpr std::size_t max_row_bytes = 1'000'000'000 - 1'000;

std::int32_t RowBuffer::compute_checksum(std::span<const RowCell> row) const {
    Checksum checksum;
    for (const RowCell& cell : row) {
        if (cell.type == Type::text) {
            checksum.add(get_text(cell));
        } else if (cell.type == Type::integer) {
            checksum.add(cell.number);
        } else {
            checksum.add_null();
        }
    }
    return checksum.get_value();
}

void RowBuffer::end_row() {
    if (texts_.size() - row_text_start_ > max_row_bytes) {
        throw_row_too_large();
    }
    row_start_ = cells_.size();
    row_text_start_ = texts_.size();
}

void RowBuffer::clear() {
    cells_.clear();
    texts_.clear();
    row_start_ = 0;
    row_text_start_ = 0;
}

std::size_t RowChanges::get_byte_count() const {
    std::size_t total = sizeof(RowChanges);
    for (const RowBuffer* rows : {&cleared_owners, &cleared_records, &stale_rows, &prototypes,
                                  &nodes, &records, &erased_private, &private_records, &world}) {
        total += rows->get_byte_count();
    }
    return total;
}

}  // namespace worldtree::storage
