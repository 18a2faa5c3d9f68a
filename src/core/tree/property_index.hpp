#pragma once

#include <concepts>
#include <cstddef>
#include <set>
#include <vector>

#include "core/tree/slot.hpp"
#include "worldtree/condition.hpp"

namespace worldtree::detail {

/// An interval of values of one type, where all numbers count as one type. It points to its bounds.
struct ValueRange {
    struct Bound {
        const Value* value = nullptr;  ///< Null if this side is unbounded.
        bool is_inclusive = true;
    };

    /// Intersects the range with the values `x` for which `x comparison value` is true.
    /// `comparison` must not be `Compare::ne`.
    void intersect_with(Compare comparison, const Value& value);

    Bound lower;
    Bound upper;
};

/// The live objects that store one path themselves, ordered by value. A list has an entry for each
/// of its elements. Inherited values have none: a lookup expands a prototype to its dependents.
class PropertyIndex {
public:
    /// Replaces the entries of `slot`. Either value may be null or a mask. If memory is exhausted,
    /// the index becomes stale.
    void replace_value(Slot slot, const Value* old_value, const Value* new_value) noexcept;
    /// A stale index is empty and ignores updates.
    [[nodiscard]] bool is_stale() const { return is_stale_; }

    // Each appends the matching objects to `slots`, and returns false if that would make `slots`
    // longer than `max_count`.

    /// `range` must have a bound.
    bool append_range(const ValueRange& range, std::size_t max_count,
                      std::vector<Slot>& slots) const;
    bool append_links(const Uuid& target, std::size_t max_count, std::vector<Slot>& slots) const;

private:
    struct IndexEntry {
        Value value;
        Slot slot;
    };
    struct EntryOrder {
        using is_transparent = void;
        bool operator()(const IndexEntry& left, const IndexEntry& right) const;
        /// Lets `lower_bound` take a predicate that is true for a prefix of the entries.
        bool operator()(const IndexEntry& entry,
                        const std::predicate<const Value&> auto& is_in_prefix) const {
            return is_in_prefix(entry.value);
        }
    };

    bool append_interval(const auto& is_below, const auto& is_above, std::size_t max_count,
                         std::vector<Slot>& slots) const;

    std::set<IndexEntry, EntryOrder> entries_;
    bool is_stale_ = false;
};

}  // namespace worldtree::detail
