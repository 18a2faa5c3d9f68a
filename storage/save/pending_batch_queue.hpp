#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "storage/schema/rows.hpp"

namespace worldtree::storage {

/// Encoded batches that are not yet known to be durable, with sequence numbers from 1.
/// One thread may push batches while another writes them.
class PendingBatchQueue {
public:
    using BatchList = std::vector<std::shared_ptr<const RowChanges>>;

    void push_batch(RowChanges changes) {
        auto batch = std::make_shared<const RowChanges>(std::move(changes));
        const std::scoped_lock lock(mutex_);
        pending_.push_back(std::move(batch));
    }
    [[nodiscard]] std::uint64_t get_last_sequence_number() const {
        const std::scoped_lock lock(mutex_);
        return written_count_ + pending_.size();
    }

    [[nodiscard]] BatchList get_batches_up_to(std::uint64_t sequence_number) const {
        const std::scoped_lock lock(mutex_);
        const auto count = static_cast<std::ptrdiff_t>(
            sequence_number > written_count_ ? sequence_number - written_count_ : 0);
        return {pending_.begin(), pending_.begin() + count};
    }
    /// `batches` is the result of the latest `get_batches_up_to`.
    void mark_written(const BatchList& batches) {
        const std::scoped_lock lock(mutex_);
        pending_.erase(pending_.begin(), pending_.begin() + std::ssize(batches));
        written_count_ += batches.size();
    }

private:
    mutable std::mutex mutex_;
    std::deque<std::shared_ptr<const RowChanges>> pending_;
    std::uint64_t written_count_ = 0;
};

}  // namespace worldtree::storage
