#pragma once

#include <boost/asio/buffer.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/beast/core/buffer_traits.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/role.hpp>
#include <memory>
#include <string>
#include <utility>

#include "net/transport/socket.hpp"

namespace worldtree::net {

/// Adapts a `Socket` to Beast's asynchronous stream concept.
class SocketStream {
public:
    using executor_type = boost::asio::io_context::executor_type;

    SocketStream(executor_type executor, std::shared_ptr<Socket> socket)
        : executor_(std::move(executor)), socket_(std::move(socket)) {}

    [[nodiscard]] executor_type get_executor() const { return executor_; }
    [[nodiscard]] const std::shared_ptr<Socket>& get_socket() const { return socket_; }

    template <typename Buffers, typename Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        std::span<char> first_buffer;
        for (const boost::asio::mutable_buffer buffer : boost::beast::buffers_range_ref(buffers)) {
            if (first_buffer.empty()) {
                first_buffer = {static_cast<char*>(buffer.data()), buffer.size()};
            }
        }
        socket_->read_some(first_buffer, make_copyable_handler(std::forward<Handler>(handler)));
    }

    /// Concatenates `buffers`, so that a frame's header and payload are sent in one write.
    template <typename Buffers, typename Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        constexpr std::size_t max_write_bytes = std::size_t{16} << 10U;
        write_buffer_->resize(std::min(boost::beast::buffer_bytes(buffers), max_write_bytes));
        boost::asio::buffer_copy(boost::asio::buffer(*write_buffer_), buffers);
        socket_->write_some(*write_buffer_, make_copyable_handler(std::forward<Handler>(handler)));
    }

    template <typename Handler>
    friend void async_teardown(boost::beast::role_type /*role*/, SocketStream& stream,
                               Handler&& handler) {
        stream.socket_->shutdown_output();
        stream.socket_->post_task([handler = make_shared_handler(std::forward<Handler>(handler))] {
            (*handler)(SocketError());
        });
    }

    friend void beast_close_socket(SocketStream& stream) { stream.socket_->close(); }

private:
    template <typename Handler>
    static auto make_shared_handler(Handler&& handler) {
        return std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler));
    }

    /// The result also owns the socket and the write buffer: Beast's pings may outlive the stream.
    template <typename Handler>
    Socket::IoHandler make_copyable_handler(Handler&& handler) {
        return [handler = make_shared_handler(std::forward<Handler>(handler)), socket = socket_,
                write_buffer = write_buffer_](const SocketError& error, std::size_t byte_count) {
            (*handler)(error, byte_count);
        };
    }

    executor_type executor_;
    std::shared_ptr<Socket> socket_;
    std::shared_ptr<std::string> write_buffer_ = std::make_shared<std::string>();
};

}  // namespace worldtree::net
