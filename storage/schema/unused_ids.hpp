#pragma once

#include <cstddef>
#include <span>

#include "core/tree/graph.hpp"
#include "worldtree/limits.hpp"

namespace worldtree::storage {

/// Each unused child id below a used one costs memory, but no space in the file. Loading rejects a
/// world with more than this many, so that a small file cannot exhaust memory.
inline constexpr std::size_t max_unused_ids = 2 * limits::children;

/// Prevents saving a tree with more unused ids than loading accepts.
class UnusedIdValidator {
public:
    explicit UnusedIdValidator(std::size_t max_count = max_unused_ids)
        : max_count_(max_count), upper_bound_(max_count) {}

    /// Throws `ErrorCode::limit` if the count exceeds `max_count`. O(size of `graph`).
    void check_all(const detail::Graph& graph);
    /// Like `check_all`, but scans `graph` only if `changed_slots` may exceed the limit.
    void check_changes(const detail::Graph& graph, std::span<const detail::Slot> changed_slots);

private:
    std::size_t max_count_;
    std::size_t upper_bound_;  ///< An upper bound on the count at the last check.
};

}  // namespace worldtree::storage
