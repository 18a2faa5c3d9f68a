#pragma once

// The real server on loopback, and clients of its telnet port.

#include <cstdint>
#include <string>
#include <string_view>

#include "cli/shell_fixture.hpp"

namespace worldtree::test {

inline constexpr std::string_view default_password = "open sesame";

/// `worldtree serve FILE`, on an ephemeral port and with the minimum password hashing cost.
class ServeProcess {
public:
    /// Blocks until the server is listening.
    ServeProcess(const ShellFixture& shell, const std::string& file,
                 const StringList& options = {});

    [[nodiscard]] std::uint16_t get_port() const { return port_; }
    [[nodiscard]] std::string read_log() const { return read_file(streams_[2]); }
    /// Returns the exit status.
    int stop_with_signal(int signal_number);

private:
    TemporaryDirectory directory_;
    StandardStreams streams_;
    ChildProcess process_;
    std::uint16_t port_ = 0;
};

class TelnetClient {
public:
    /// Registers or logs in as `name`, and discards the login output.
    TelnetClient(const ServeProcess& server, const std::string& name);
    TelnetClient(const TelnetClient&) = delete;
    TelnetClient& operator=(const TelnetClient&) = delete;
    ~TelnetClient();

    void send_line(const std::string& line) const;
    /// Returns whether `text` was received, and if so consumes the input through it. Non-blocking.
    bool poll_for_text(std::string_view text);
    /// Blocking `poll_for_text`. Returns false on disconnection or after a 60 s timeout.
    [[nodiscard]] bool wait_for_text(std::string_view text);

private:
    int socket_;
    std::string receive_buffer_;
    std::string last_consumed_text_;
    bool is_closed_ = false;
};

}  // namespace worldtree::test
