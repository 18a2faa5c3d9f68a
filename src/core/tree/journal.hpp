#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/tree/change_filter.hpp"
#include "core/tree/change_set.hpp"
#include "core/tree/entry.hpp"
#include "core/tree/graph.hpp"
#include "core/tree/undo_history.hpp"

namespace worldtree::detail {

/// Notified immediately of each change, committed or not, and of each reversal. Used by caches.
class ChangeObserver {
public:
    virtual ~ChangeObserver() = default;
    virtual void on_change(const JournalEntry& entry) noexcept = 0;
};

/// Notified of each commit.
class CommitObserver {
public:
    virtual ~CommitObserver() = default;
    /// Called while the nodes that `entries` destroyed are readable. Must not change the tree.
    virtual void prepare_notifications(std::span<const JournalEntry> entries) = 0;
    /// Discards what the latest `prepare_notifications` queued, because the commit threw.
    virtual void cancel_notifications() noexcept = 0;
    /// Called after the commit is complete, so it may change the tree, and may throw.
    virtual void notify_committed() = 0;
};

/// Holds writes that are applied but not journaled yet, as a running `Tree::for_each` does.
class DeferredWriter {
public:
    virtual ~DeferredWriter() = default;
    /// Journals them. Called before any other read or change.
    virtual void flush_writes() = 0;
    /// Reverses them. Called before a rollback.
    virtual void discard_writes() noexcept = 0;
};

/// The single log of changes. Rollback, undo, saving, events and caches all read it.
///
/// Reversing an entry never fails, even when memory is exhausted. A change that cannot be recorded
/// or committed is therefore reversed, and the exception propagates to the caller.
class Journal {
public:
    explicit Journal(Graph& graph) : graph_(graph), history_(graph) {}

    /// Records a change that was just applied. Outside a transaction this commits it and runs the
    /// listeners, which may change the tree: hold no reference into the graph across this call.
    template <class EntryType>
    void append_entry(EntryType entry) {
        ++revision_;
        if (!is_unobserved_ || (commit_filter_ != nullptr && commit_filter_->may_match(entry))) {
            return append_observed_entry(std::move(entry));
        }
        // Fast path: with no transaction, undo history or matching observer, the entry is not
        // stored.
        try {
            add_to_change_sets(entry);
        } catch (...) {
            discard_entry(std::move(entry));
            throw;
        }
        release_entry(entry);
    }

    /// Runs `function` atomically: if it throws, its changes are rolled back.
    template <class Function>
    void run_transaction(Function&& function) {
        const std::size_t outer_start_index = begin_transaction();
        try {
            std::forward<Function>(function)();
        } catch (...) {
            roll_back_transaction(outer_start_index);
            throw;
        }
        end_transaction(outer_start_index);
    }
    /// As an outermost `run_transaction`, but its commit is not an undo step.
    void run_permanent_transaction(const std::function<void()>& function);
    /// Throws inside a transaction, or while the tree is read-only. `operation` names the caller.
    void check_outside_transaction(std::string_view operation) const;
    /// Drops the newest undo step that has an entry for which `is_conflict` is true, and all older
    /// ones.
    void drop_conflicting_undo_steps(const std::function<bool(const JournalEntry&)>& is_conflict) {
        history_.drop_conflicting_steps(is_conflict);
    }

    /// Returns the previous writer, which may be null.
    DeferredWriter* exchange_deferred_writer(DeferredWriter* writer) noexcept {
        return std::exchange(deferred_writer_, writer);
    }
    [[nodiscard]] bool has_deferred_writer() const { return deferred_writer_ != nullptr; }
    void flush_deferred_writes() {
        if (deferred_writer_ != nullptr) [[unlikely]] {
            deferred_writer_->flush_writes();
        }
    }
    /// Returns space for `max_count` writes of `type` in the open transaction, having reserved
    /// `expected_count` for later calls. `end_scalar_writes` must follow, with the end of those
    /// used.
    ScalarWrite* begin_scalar_writes(Value::Type type, std::size_t max_count,
                                     std::size_t expected_count);
    void end_scalar_writes(const ScalarWrite* end) noexcept;

    [[nodiscard]] bool is_in_transaction() const { return transaction_depth_ > 0; }
    /// The entries of the open transaction, oldest first.
    [[nodiscard]] std::span<const JournalEntry> get_pending_entries() const { return entries_; }
    /// Whether a change made now could be rolled back or undone.
    [[nodiscard]] bool is_rollback_possible() const {
        return transaction_depth_ > 0 || history_.is_enabled();
    }
    /// Incremented by every change and every reversal.
    [[nodiscard]] std::uint64_t get_revision() const { return revision_; }

    /// Invalidates revision-based caches without a change, as when a stat method is redefined.
    void increment_revision() { ++revision_; }

    void set_undo_limit(std::size_t max_steps, std::size_t max_bytes);
    [[nodiscard]] std::size_t get_undo_step_count() const { return history_.get_step_count(); }
    /// The entries that `undo_commit` would reverse. There must be an undo step.
    [[nodiscard]] std::span<const JournalEntry> get_undo_entries() {
        return history_.get_newest_step();
    }
    bool undo_commit();

    /// Creates a set that accumulates every later commit until the caller releases it. A use count
    /// of 1 means that the tree has been destroyed.
    [[nodiscard]] std::shared_ptr<ChangeSet> create_change_set();
    [[nodiscard]] bool is_tracking(const ChangeSet& changes) const;

    void set_change_observer(ChangeObserver* observer);
    /// A commit of one entry that does not match `filter` may bypass `observer`.
    void set_commit_observer(CommitObserver* observer, const ChangeFilter* filter);

    /// Throws while a `ReadOnlyGuard` exists. Every change calls this first.
    void check_writable() const {
        if (read_only_depth_ > 0) {
            throw_read_only();
        }
    }

    /// Makes the tree read-only while a user callback runs inside an API call.
    class ReadOnlyGuard {
    public:
        explicit ReadOnlyGuard(Journal& journal);
        ReadOnlyGuard(const ReadOnlyGuard&) = delete;
        ReadOnlyGuard& operator=(const ReadOnlyGuard&) = delete;
        ~ReadOnlyGuard() { --journal_.read_only_depth_; }

    private:
        Journal& journal_;
    };

private:
    template <class EntryType>
    [[gnu::noinline]] void append_observed_entry(EntryType&& entry) {
        try {
            entries_.emplace_back(std::forward<EntryType>(entry));
        } catch (...) {
            // NOLINTNEXTLINE(bugprone-use-after-move): a failed reallocation has not moved from it.
            discard_entry(std::forward<EntryType>(entry));
            throw;
        }
        process_last_entry();
    }
    void process_last_entry();
    std::size_t begin_transaction();
    void end_transaction(std::size_t outer_start_index);
    void roll_back_transaction(std::size_t outer_start_index) noexcept;
    /// Reverses and removes the pending entries at `start_index` and above.
    void discard_entries(std::size_t start_index) noexcept;
    void discard_entry(JournalEntry entry) noexcept;
    void commit();
    /// Passes the pending entries to the change sets and the commit observer. May throw.
    void prepare_commit();
    void cancel_commit() noexcept;
    void finish_commit();
    /// Reverses `entry` and returns the inverse entry.
    JournalEntry reverse_entry(JournalEntry entry) noexcept;
    void update_unobserved_flag();
    [[noreturn]] static void throw_read_only();

    void add_to_change_sets(const auto& entry) {
        for (const std::shared_ptr<ChangeSet>& changes : change_sets_) {
            changes->add_entry(entry);
        }
    }
    /// Called when `entry` can no longer be reversed.
    void release_entry(const SubtreeDestroyed& entry) noexcept {
        graph_.release_slots(entry.get_members());
    }
    void release_entry(const auto& /*entry*/) noexcept {}

    Graph& graph_;
    std::uint64_t revision_ = 1;
    bool is_unobserved_ = true;
    const ChangeFilter* commit_filter_ = nullptr;
    std::size_t read_only_depth_ = 0;
    std::size_t transaction_depth_ = 0;
    std::size_t start_index_ = 0;         ///< The first entry of the innermost transaction.
    std::size_t scalar_entry_index_ = 0;  ///< The entry that `begin_scalar_writes` extended.
    bool is_commit_permanent_ = false;
    DeferredWriter* deferred_writer_ = nullptr;
    std::vector<JournalEntry> entries_;
    std::vector<std::shared_ptr<ChangeSet>> change_sets_;
    UndoHistory history_;
    ChangeObserver* change_observer_ = nullptr;
    CommitObserver* commit_observer_ = nullptr;
};

}  // namespace worldtree::detail
