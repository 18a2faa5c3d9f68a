#include "tools/worldtree/common/password_prompt.hpp"

#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <iostream>

#include "worldtree/net/accounts.hpp"

namespace worldtree::cli {
namespace {

/// Turns the terminal's echo off for its lifetime. It also restores the terminal before a signal
/// terminates or stops the process. Only one may exist at a time.
class EchoSuppressor {
public:
    explicit EchoSuppressor(const termios& original_mode) {
        modes = {.original = original_mode, .without_echo = original_mode};
        modes.without_echo.c_lflag = (original_mode.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
        struct sigaction action{};
        action.sa_handler = handle_signal;
        action.sa_flags = SA_RESTART | SA_NODEFER;
        for (std::size_t index = 0; index < signals.size(); ++index) {
            sigaction(signals.at(index), nullptr, &original_actions.at(index));
            if (original_actions.at(index).sa_handler != SIG_IGN) {
                sigaction(signals.at(index), &action, nullptr);
            }
        }
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &modes.without_echo);
    }
    EchoSuppressor(const EchoSuppressor&) = delete;
    EchoSuppressor& operator=(const EchoSuppressor&) = delete;

    ~EchoSuppressor() {
        restore_terminal();
        for (std::size_t index = 0; index < signals.size(); ++index) {
            sigaction(signals.at(index), &original_actions.at(index), nullptr);
        }
    }

private:
    struct TerminalModes {
        termios original;
        termios without_echo;
    };

    /// Discards unread input, or the shell would display and run the rest of a password.
    static void restore_terminal() { tcsetattr(STDIN_FILENO, TCSAFLUSH, &modes.original); }

    static void handle_signal(int signal_number) {
        const int saved_errno = errno;
        restore_terminal();
        const auto index = std::ranges::find(signals, signal_number) - signals.begin();
        struct sigaction installed_action{};
        sigaction(signal_number, original_actions.data() + index, &installed_action);
        static_cast<void>(std::raise(signal_number));
        if (signal_number == SIGTSTP) {  // The process has been stopped and continued.
            sigaction(signal_number, &installed_action, nullptr);
            tcsetattr(STDIN_FILENO, TCSANOW, &modes.without_echo);
        }
        errno = saved_errno;
    }

    static constexpr std::array signals{SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP};
    // Static, for the signal handler.
    static inline TerminalModes modes;
    static inline std::array<struct sigaction, signals.size()> original_actions;
};

std::string read_password_line(std::string_view prompt) {
    std::cerr << prompt << std::flush;
    std::string line;
    std::getline(std::cin, line);
    if (line.ends_with('\r')) {
        line.pop_back();
    }
    constexpr std::string_view utf8_bom = "\uFEFF";
    return line.starts_with(utf8_bom) ? line.substr(utf8_bom.size()) : line;
}

std::string read_valid_password(std::string_view prompt, std::string_view name) {
    std::string password = read_password_line(prompt);
    check_password(password, name).throw_if_error();
    return password;
}

}  // namespace

std::string read_new_password(std::string_view name) {
    termios original_mode{};
    if (tcgetattr(STDIN_FILENO, &original_mode) != 0) {
        return read_valid_password({}, name);
    }
    const EchoSuppressor suppressor(original_mode);
    std::string password = read_valid_password("Password: ", name);
    if (read_password_line("Repeat password: ") != password) {
        throw Error(ErrorCode::invalid_argument, "the passwords do not match");
    }
    return password;
}

}  // namespace worldtree::cli
