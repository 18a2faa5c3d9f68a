#pragma once

#include <functional>
#include <optional>
#include <string>

#include "server/sessions/runtime.hpp"
#include "worldtree/store.hpp"

namespace worldtree::net {

/// Writes a tree's changes on the disk thread, one batch at a time, retrying until each commits.
class Committer {
public:
    static constexpr std::chrono::seconds retry_interval{1};

    struct CommitCallbacks {
        Task on_committed;
        /// Called after each failed attempt. A permanent failure, such as a change to the file by
        /// another program, is not retried.
        std::function<void(const std::string& reason, bool is_permanent)> on_failed;
    };

    Committer(const Tree& tree, Store& store, Runtime& runtime, CommitCallbacks callbacks)
        : tree_(tree), store_(store), runtime_(runtime), callbacks_(std::move(callbacks)) {}

    /// Starts writing all unsaved changes. Returns false, and invokes no callback, if there are
    /// none. Requires `!is_busy()`.
    bool start_commit();
    /// Retries a failed batch if `retry_interval` has elapsed.
    void retry_if_due();
    /// Retries a failed batch immediately.
    void retry_now();

    /// True from `start_commit` until the batch is committed, including all retries.
    [[nodiscard]] bool is_busy() const { return batch_.has_value(); }

private:
    void write_batch(const SaveBatch& batch);

    const Tree& tree_;
    Store& store_;
    Runtime& runtime_;
    CommitCallbacks callbacks_;
    std::optional<SaveBatch> batch_;
    std::optional<Time> retry_at_;
};

}  // namespace worldtree::net
