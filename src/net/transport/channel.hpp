#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "net/transport/socket.hpp"
#include "server/sessions/connection.hpp"

namespace worldtree::net {

/// The protocol-independent lifecycle of a connection: reads unless paused, coalesces pending
/// output into one write, and flushes it before closing.
class Channel : public Connection, public std::enable_shared_from_this<Channel> {
public:
    /// Registers the connection with the host, and starts I/O.
    void open();

    void send(Delivery delivery) final;
    void close() override;
    void abort() final;
    void pause_reading() final { is_paused_ = true; }
    void resume_reading() override;
    [[nodiscard]] std::size_t get_unsent_bytes() const final {
        return write_buffer_.size() - write_offset_ + output_.size();
    }
    [[nodiscard]] std::string get_peer_address() const final { return socket_->get_peer(); }

protected:
    Channel(std::shared_ptr<Socket> socket, TransportHost& host)
        : socket_(std::move(socket)), host_(host) {}

    [[nodiscard]] Socket& get_socket() const { return *socket_; }
    [[nodiscard]] TransportHost& get_host() const { return host_; }
    [[nodiscard]] bool is_open() const { return state_ == ChannelState::open; }
    [[nodiscard]] bool is_reading_paused() const { return is_paused_; }
    /// The data for the next write.
    [[nodiscard]] std::string& get_output_buffer() { return output_; }

private:
    enum class ChannelState : std::uint8_t { open, closing, aborted, closed };

    /// Appends `delivery` to the output buffer.
    virtual void encode(const Delivery& delivery) = 0;
    virtual void decode(std::string_view bytes) = 0;
    // These have the contracts of the `Socket` methods of the same names.
    virtual void read_some(std::span<char> buffer, Socket::IoHandler handler) = 0;
    virtual void write_some(std::string_view bytes, Socket::IoHandler handler) = 0;
    virtual void shutdown_output() = 0;

    void start_read();
    void finish_read(const SocketError& error, std::size_t byte_count);
    void start_write();
    void write_remaining();
    void finish_write(const SocketError& error, std::size_t byte_count);
    void finish_closing();
    void report_closed();

    std::shared_ptr<Socket> socket_;
    TransportHost& host_;
    ChannelState state_ = ChannelState::open;
    bool is_paused_ = false;
    bool can_start_read_ = true;  ///< No read is in progress, and none has failed.
    std::string output_;
    std::string write_buffer_;  ///< Empty unless a write is in progress.
    std::size_t write_offset_ = 0;
    std::array<char, 4096> input_{};
};

}  // namespace worldtree::net
