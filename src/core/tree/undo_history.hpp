#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "core/tree/entry.hpp"
#include "core/tree/graph.hpp"

namespace worldtree::detail {

/// Frees the nodes that `entries` destroyed, once the entries can no longer be reversed.
void release_destroyed_nodes(Graph& graph, std::span<const JournalEntry> entries) noexcept;

/// The commits that can be undone, bounded in count and in retained memory.
class UndoHistory {
public:
    explicit UndoHistory(Graph& graph) : graph_(graph) {}

    void set_limits(std::size_t max_steps, std::size_t max_bytes) noexcept;
    [[nodiscard]] bool is_enabled() const { return max_steps_ > 0; }
    [[nodiscard]] std::size_t get_step_count() const { return steps_.size(); }

    /// Moves `entries` into a new step and drops the steps past the limits. If it throws, `entries`
    /// is unchanged.
    void push_step(std::vector<JournalEntry>& entries);
    [[nodiscard]] std::vector<JournalEntry>& get_newest_step() { return steps_.back().entries; }
    /// Removes the newest step, whose entries have been reversed.
    void pop_step() noexcept;
    /// Drops the newest step that has a conflicting entry, and all older ones.
    void drop_conflicting_steps(const std::function<bool(const JournalEntry&)>& is_conflict);

private:
    struct UndoStep {
        std::vector<JournalEntry> entries;
        std::size_t byte_count = 0;
    };

    void drop_oldest_steps() noexcept;

    Graph& graph_;
    std::deque<UndoStep> steps_;
    std::size_t byte_count_ = 0;
    std::size_t max_steps_ = 0;
    std::size_t max_bytes_ = 0;
};

}  // namespace worldtree::detail
