#include "tools/worldtree/common/signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

// NOLINTBEGIN(cppcoreguidelines-pro-type-vararg,cppcoreguidelines-pro-type-union-access): POSIX.
namespace worldtree::cli {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): set by the signal handler.
std::atomic<int> received_stop_signal = 0;

/// Replaces standard input with a write-only descriptor, so that a blocked read fails when it is
/// restarted. A flag alone would not do: iostreams and libedit retry after EINTR.
void handle_stop_signal(int signal_number) {
    const int saved_errno = errno;
    received_stop_signal = signal_number;
    if (const int descriptor = open("/dev/null", O_WRONLY); descriptor > STDIN_FILENO) {
        dup2(descriptor, STDIN_FILENO);
        close(descriptor);
    }
    errno = saved_errno;
}

}  // namespace

void install_signal_handlers() {
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    stop_input_on_signal(SIGHUP);
}

void stop_input_on_signal(int signal_number) {
    struct sigaction action{};
    if (sigaction(signal_number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
        action.sa_handler = handle_stop_signal;
        action.sa_flags = SA_RESTART;
        sigaction(signal_number, &action, nullptr);
    }
}

std::optional<std::string_view> get_stop_signal() {
    if (received_stop_signal == 0) {
        return std::nullopt;
    }
    return received_stop_signal == SIGHUP ? "SIGHUP" : "SIGTERM";
}

}  // namespace worldtree::cli
// NOLINTEND(cppcoreguidelines-pro-type-vararg,cppcoreguidelines-pro-type-union-access)
