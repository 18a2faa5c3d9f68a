#include "server/sessions/committer.hpp"

#include <exception>

namespace worldtree::net {
namespace {

bool is_permanent_failure(const std::exception& failure) {
    const auto* error = dynamic_cast<const Error*>(&failure);
    return error != nullptr &&
           (error->code() == ErrorCode::file_changed || error->code() == ErrorCode::file_damaged ||
            error->code() == ErrorCode::file_newer);
}

}  // namespace

bool Committer::start_commit() {
    const SaveBatch batch = store_.take_changes(tree_);
    if (batch.empty()) {
        return false;
    }
    batch_ = batch;
    write_batch(batch);
    return true;
}

void Committer::retry_if_due() {
    if (retry_at_ && runtime_.now() >= *retry_at_) {
        retry_now();
    }
}

void Committer::retry_now() {
    if (batch_ && retry_at_) {
        retry_at_.reset();
        write_batch(*batch_);
    }
}

void Committer::write_batch(const SaveBatch& batch) {
    runtime_.run_on_worker(Runtime::Worker::disk, [this, batch]() -> Task {
        try {
            store_.write(batch);
        } catch (const std::exception& error) {
            return [this, reason = std::string(error.what()),
                    is_permanent = is_permanent_failure(error)] {
                if (!is_permanent) {
                    retry_at_ = runtime_.now() + retry_interval;
                }
                callbacks_.on_failed(reason, is_permanent);
            };
        }
        return [this] {
            batch_.reset();
            callbacks_.on_committed();
        };
    });
}

}  // namespace worldtree::net
