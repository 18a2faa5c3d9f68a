#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "utilities/scoped_assignment.hpp"
#include "worldtree/game/game.hpp"

namespace worldtree::detail {

/// Buffers output until `take_output`. It is append-only, so a rollback is a truncation.
class GameOutputBuffer {
public:
    /// The id of the action whose verb sends a message, or 0.
    using SenderId = std::uint64_t;
    struct OutputCheckpoint {
        std::size_t message_count;
        std::size_t suppressed_count;
    };

    void append_message(Message message) {
        entries_.push_back({std::move(message), current_sender});
    }
    /// Errors are not rolled back.
    void record_error(std::string error_message) { errors_.push_back(std::move(error_message)); }

    [[nodiscard]] SenderId allocate_sender_id() { return ++last_sender_id_; }
    void suppress_sender(SenderId sender) { suppressed_senders_.push_back(sender); }

    [[nodiscard]] OutputCheckpoint get_checkpoint() const {
        return {entries_.size(), suppressed_senders_.size()};
    }
    void roll_back(OutputCheckpoint checkpoint);
    [[nodiscard]] Output take_output();

    SenderId current_sender = 0;  ///< The sender to which appended messages are attributed.

private:
    struct BufferedMessage {
        Message message;
        SenderId sender;
    };

    std::vector<BufferedMessage> entries_;
    std::vector<SenderId> suppressed_senders_;
    std::vector<std::string> errors_;
    SenderId last_sender_id_ = 0;
};

using ScopedSender = ScopedAssignment<GameOutputBuffer::SenderId>;

}  // namespace worldtree::detail
