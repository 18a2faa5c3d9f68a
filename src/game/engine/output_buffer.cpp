#include "game/engine/output_buffer.hpp"

#include <algorithm>

namespace worldtree::detail {

void GameOutputBuffer::roll_back(OutputCheckpoint checkpoint) {
    entries_.resize(checkpoint.message_count);
    suppressed_senders_.resize(checkpoint.suppressed_count);
}

Output GameOutputBuffer::take_output() {
    Output output{.faults = std::exchange(errors_, {})};
    output.messages.reserve(entries_.size());
    std::ranges::sort(suppressed_senders_);
    for (BufferedMessage& entry : entries_) {
        if (!std::ranges::binary_search(suppressed_senders_, entry.sender)) {
            output.messages.push_back(std::move(entry.message));
        }
    }
    roll_back({0, 0});
    return output;
}

}  // namespace worldtree::detail
