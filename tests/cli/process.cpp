#include "cli/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <system_error>

namespace worldtree::test {
namespace {

std::vector<char*> make_pointer_array(StringList& strings) {
    std::vector<char*> pointers;
    for (std::string& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

}  // namespace

ChildProcess::ChildProcess(const std::filesystem::path& directory, StringList arguments,
                           StringList environment, const StandardStreams& streams) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int descriptor = 0;
    for (const std::filesystem::path& stream : streams) {
        posix_spawn_file_actions_addopen(&actions, descriptor++, stream.c_str(), O_RDWR | O_NOCTTY,
                                         0);
    }
    posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());

    arguments.insert(arguments.begin(), WORLDTREE_PROGRAM);
    // So that `ShellFixture::read_files` also lists leaked temporary files.
    environment.push_back("TMPDIR=" + directory.string());
    // A sanitizer error exits at once with its own status, so status 1 or a kill cannot mask it.
    for (const char* sanitizer : {"ASAN", "UBSAN", "TSAN"}) {
        environment.push_back(std::string(sanitizer) + "_OPTIONS=halt_on_error=1:exitcode=66");
    }
    const int error_number =
        posix_spawn(&process_id_, WORLDTREE_PROGRAM, &actions, nullptr,
                    make_pointer_array(arguments).data(), make_pointer_array(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error_number != 0) {
        throw std::system_error(error_number, std::generic_category(), WORLDTREE_PROGRAM);
    }
}

ChildProcess::~ChildProcess() {
    send_signal(SIGKILL);
    wait_for_exit();
}

void ChildProcess::send_signal(int signal_number) const {
    if (!exit_status_) {
        kill(process_id_, signal_number);
    }
}

bool ChildProcess::has_exited() {
    reap_child(WNOHANG);
    return exit_status_.has_value();
}

int ChildProcess::wait_for_exit() {
    reap_child(0);
    return exit_status_.value_or(-1);
}

void ChildProcess::reap_child(int wait_options) {
    if (int wait_status = 0;
        !exit_status_ && waitpid(process_id_, &wait_status, wait_options) == process_id_) {
        exit_status_ = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
    }
}

}  // namespace worldtree::test
