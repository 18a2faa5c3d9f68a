#include "cli/serve_process.hpp"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>

namespace worldtree::test {
namespace {

StringList make_serve_arguments(const std::string& file, const StringList& options) {
    StringList arguments{"serve",         file, "--port",        "0", "--json",
                         "--hash-memory", "8",  "--hash-passes", "1"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return arguments;
}

}  // namespace

ServeProcess::ServeProcess(const ShellFixture& shell, const std::string& file,
                           const StringList& options)
    : streams_{directory_.write_file("in", ""), directory_.write_file("out", ""),
               directory_.write_file("err", "")},
      process_(shell.get_directory().get_path(), make_serve_arguments(file, options), {},
               streams_) {
    while (!read_file(streams_[1]).ends_with('\n')) {
        if (process_.has_exited()) {
            FAIL("the server did not start: " << read_log());
        }
        usleep(1000);
    }
    port_ =
        static_cast<std::uint16_t>(std::stoi(get_json_value(read_file(streams_[1]), "/telnet")));
}

int ServeProcess::stop_with_signal(int signal_number) {
    process_.send_signal(signal_number);
    return process_.wait_for_exit();
}

TelnetClient::TelnetClient(const ServeProcess& server, const std::string& name)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(server.get_port());
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    REQUIRE(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0);

    REQUIRE(wait_for_text("Name: "));
    send_line(name);
    REQUIRE(wait_for_text(": "));
    if (contains(last_consumed_text_, "is new here")) {
        send_line("y");
        REQUIRE(wait_for_text("Password: "));
        send_line(std::string(default_password));
        REQUIRE(wait_for_text("Repeat password: "));
    }
    send_line(std::string(default_password));
    REQUIRE(wait_for_text("Exits:"));
}

TelnetClient::~TelnetClient() { close(socket_); }

void TelnetClient::send_line(const std::string& line) const {
    const std::string bytes = line + "\r\n";
    REQUIRE(send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
}

bool TelnetClient::poll_for_text(std::string_view text) {
    std::array<char, 4096> chunk{};
    ssize_t byte_count = 0;
    while ((byte_count = recv(socket_, chunk.data(), chunk.size(), MSG_DONTWAIT)) > 0) {
        receive_buffer_.append(chunk.data(), static_cast<std::size_t>(byte_count));
    }
    is_closed_ = byte_count == 0 || errno != EAGAIN;
    const std::size_t position = receive_buffer_.find(text);
    if (position != std::string::npos) {
        last_consumed_text_ = receive_buffer_.substr(0, position + text.size());
        receive_buffer_.erase(0, last_consumed_text_.size());
    }
    return position != std::string::npos;
}

bool TelnetClient::wait_for_text(std::string_view text) {
    constexpr int timeout_ms = 60'000;
    while (!poll_for_text(text)) {
        pollfd poll_request{.fd = socket_, .events = POLLIN, .revents = 0};
        if (is_closed_ || poll(&poll_request, 1, timeout_ms) != 1) {
            UNSCOPED_INFO("expected \"" << text << "\", received: " << receive_buffer_);
            return false;
        }
    }
    return true;
}

}  // namespace worldtree::test
