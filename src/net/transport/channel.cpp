#include "net/transport/channel.hpp"

namespace worldtree::net {
namespace {

constexpr std::chrono::seconds close_timeout{5};
constexpr std::size_t max_retained_buffer_bytes = std::size_t{16} << 10U;

}  // namespace

void Channel::open() {
    socket_->cancel_close_timeout();
    host_.on_opened(shared_from_this());
    start_write();
    start_read();
}

void Channel::send(Delivery delivery) {
    if (is_open()) {
        encode(delivery);
        start_write();
    }
}

void Channel::close() {
    if (!is_open()) {
        return;
    }
    state_ = ChannelState::closing;
    socket_->set_close_timeout(close_timeout);
    start_write();
    start_read();
    if (write_buffer_.empty()) {
        socket_->post_task([self = shared_from_this()] { self->finish_closing(); });
    }
}

void Channel::abort() {
    if (state_ == ChannelState::open || state_ == ChannelState::closing) {
        state_ = ChannelState::aborted;
        socket_->close();
        socket_->post_task([self = shared_from_this()] { self->report_closed(); });
    }
}

void Channel::resume_reading() {
    is_paused_ = false;
    start_read();
}

void Channel::start_read() {
    if (!can_start_read_ || (is_paused_ && is_open())) {
        return;
    }
    can_start_read_ = false;
    read_some(input_, [self = shared_from_this()](const SocketError& error, std::size_t size) {
        self->finish_read(error, size);
    });
}

void Channel::finish_read(const SocketError& error, std::size_t byte_count) {
    if (Socket::is_end_of_input(error)) {
        if (is_open()) {
            host_.on_input_ended(*this);
        }
        return;
    }
    if (error) {
        return abort();
    }
    if (is_open()) {
        decode({input_.data(), byte_count});
        start_write();
    }
    // Set last, or the host could start a read into `input_` during decoding.
    can_start_read_ = true;
    start_read();
}

void Channel::start_write() {
    if (write_buffer_.empty() && !output_.empty()) {
        write_buffer_.swap(output_);
        write_remaining();
    }
}

void Channel::write_remaining() {
    const std::string_view bytes = std::string_view(write_buffer_).substr(write_offset_);
    write_some(bytes, [self = shared_from_this()](const SocketError& error, std::size_t size) {
        self->finish_write(error, size);
    });
}

void Channel::finish_write(const SocketError& error, std::size_t byte_count) {
    if (error) {
        return abort();
    }
    write_offset_ += byte_count;
    if (write_offset_ < write_buffer_.size()) {
        return write_remaining();
    }
    write_offset_ = 0;
    write_buffer_.clear();
    if (write_buffer_.capacity() > max_retained_buffer_bytes) {
        write_buffer_.shrink_to_fit();
    }
    start_write();
    finish_closing();
}

void Channel::finish_closing() {
    if (state_ == ChannelState::closing && write_buffer_.empty()) {
        shutdown_output();
        report_closed();
    }
}

void Channel::report_closed() {
    state_ = ChannelState::closed;
    host_.on_closed(*this);
}

}  // namespace worldtree::net
