#pragma once

#include <cstddef>
#include <memory>
#include <tuple>

#include "core/values/block_allocator.hpp"

namespace worldtree::detail {

/// A structure of arrays with one array per type in `Fields`. The arrays share one allocation, and
/// so its huge pages. `Fields` must be in order of decreasing alignment.
template <class... Fields>
class ColumnTable {
public:
    ColumnTable() = default;
    ColumnTable(const ColumnTable&) = delete;
    ColumnTable& operator=(const ColumnTable&) = delete;
    ~ColumnTable() { destroy_arrays(); }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }

    template <class Field>
    [[nodiscard]] Field& get_cell(std::size_t row) {
        return std::get<Field*>(arrays_)[row];
    }
    template <class Field>
    [[nodiscard]] const Field& get_cell(std::size_t row) const {
        return std::get<Field*>(arrays_)[row];
    }

    /// Returns a reference to the array pointer, which remains valid across reallocation.
    template <class Field>
    [[nodiscard]] Field* const& get_array() const {
        return std::get<Field*>(arrays_);
    }

    /// Requires `size() < capacity()`.
    void add_row() {
        (std::construct_at(&get_cell<Fields>(size_)), ...);
        ++size_;
    }

    void reset_row(std::size_t row) noexcept {
        (std::destroy_at(&get_cell<Fields>(row)), ...);
        (std::construct_at(&get_cell<Fields>(row)), ...);
    }

    /// `capacity` must be at least `size()`.
    void reallocate(std::size_t capacity) {
        void* next_array = allocate_block(capacity * row_bytes);
        const auto move_array = [&]<class Field>(Field* source) {
            auto* const destination = static_cast<Field*>(next_array);
            std::uninitialized_move_n(source, size_, destination);
            next_array = destination + capacity;
            return destination;
        };
        const std::tuple<Fields*...> new_arrays{move_array(std::get<Fields*>(arrays_))...};
        destroy_arrays();
        arrays_ = new_arrays;
        capacity_ = capacity;
    }

private:
    static constexpr std::size_t row_bytes = (sizeof(Fields) + ...);

    void destroy_arrays() noexcept {
        (std::destroy_n(std::get<Fields*>(arrays_), size_), ...);
        free_block(std::get<0>(arrays_), capacity_ * row_bytes);
    }

    std::tuple<Fields*...> arrays_{};
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace worldtree::detail
