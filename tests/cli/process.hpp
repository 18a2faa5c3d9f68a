#pragma once

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace worldtree::test {

using StringList = std::vector<std::string>;

/// The files for standard input, output and error.
using StandardStreams = std::array<std::filesystem::path, 3>;

/// The `worldtree` program, running in `working_directory`. The destructor kills it.
class ChildProcess {
public:
    ChildProcess(const std::filesystem::path& working_directory, StringList arguments,
                 StringList environment, const StandardStreams& streams);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    void send_signal(int signal_number) const;
    [[nodiscard]] bool has_exited();
    /// Returns the exit status, or -1 if a signal terminated the process.
    int wait_for_exit();

private:
    void reap_child(int wait_options);

    pid_t process_id_ = 0;
    std::optional<int> exit_status_;
};

}  // namespace worldtree::test
