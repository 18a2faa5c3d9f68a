#include "server/sessions/output_queue.hpp"

#include <fmt/format.h>

namespace worldtree::net {

Delivery& OutputQueue::get_open_delivery(ClientSession& session) {
    auto& pending = session.pending_deliveries;
    if (pending.empty()) {
        pending_ids_.push_back(session.id);
    }
    if (pending.empty() || pending.back().batch != current_batch_ ||
        pending.back().delivery.prompt) {
        pending.push_back({current_batch_});
    }
    has_new_output_ = true;
    return pending.back().delivery;
}

void OutputQueue::add_text(ClientSession& session, std::string text, Message::Type type) {
    if (!session.is_open()) {
        return;
    }
    const std::size_t byte_count = sizeof(Paragraph) + text.size();
    Delivery& delivery = get_open_delivery(session);
    delivery.paragraphs.push_back({std::move(text), type});
    delivery.byte_count += byte_count;
    session.pending_bytes += byte_count;
    is_full_ = is_full_ || session.pending_bytes >= limits_.unsent_bytes;
}

void OutputQueue::add_prompt(ClientSession& session) {
    if (session.state == ClientSession::State::ready) {
        Delivery& delivery = get_open_delivery(session);
        delivery.prompt = session.prompt;
        delivery.line_count = session.input_queue.get_popped_count();
    }
}

void OutputQueue::flush_immediately(ClientSession& session) {
    const auto& pending = session.pending_deliveries;
    if (pending.size() == 1 && pending.front().batch == current_batch_ && !pending_ids_.empty() &&
        pending_ids_.back() == session.id) {
        send_pending(session, current_batch_);
        pending_ids_.pop_back();
    }
}

void OutputQueue::close_session(ClientSession& session) {
    if (!session.is_open()) {
        return;
    }
    session.state = ClientSession::State::closing;
    if (session.pending_deliveries.empty()) {
        session.connection->close();
    }
}

std::uint64_t OutputQueue::seal_batch(const std::function<void(ClientSession&)>& finalize_output) {
    for (const SessionId id : pending_ids_) {
        ClientSession* const session = find_session(sessions_, id);
        if (session == nullptr || !session->is_open()) {
            continue;
        }
        const auto& [batch, delivery] = session->pending_deliveries.back();
        if (batch == current_batch_ && !delivery.prompt) {
            finalize_output(*session);
            if (!delivery.paragraphs.empty()) {
                add_prompt(*session);
            }
        }
    }
    has_new_output_ = false;
    return current_batch_++;
}

void OutputQueue::release_batch(std::uint64_t batch) {
    is_full_ = false;
    std::erase_if(pending_ids_, [&](SessionId id) {
        ClientSession* const session = find_session(sessions_, id);
        if (session == nullptr) {
            return true;
        }
        send_pending(*session, batch);
        is_full_ = is_full_ || session->pending_bytes >= limits_.unsent_bytes;
        return session->pending_deliveries.empty();
    });
}

void OutputQueue::send_pending(ClientSession& session, std::uint64_t batch) {
    using enum ClientSession::State;
    Connection& connection = *session.connection;
    // Checked before sending, so that one long reply does not disconnect a responsive client.
    if (session.state != closed && connection.get_unsent_bytes() > limits_.unsent_bytes) {
        runtime_.write_log(fmt::format("{}: dropped, with more than {} bytes of output unsent",
                                       session.peer, limits_.unsent_bytes));
        session.state = closed;
        connection.abort();
    }
    auto& pending = session.pending_deliveries;
    for (; !pending.empty() && pending.front().batch <= batch; pending.pop_front()) {
        session.pending_bytes -= pending.front().delivery.byte_count;
        if (session.state != closed) {
            connection.send(std::move(pending.front().delivery));
        }
    }
    if (session.state == closing && pending.empty()) {
        connection.close();
    }
}

}  // namespace worldtree::net
