#pragma once

#include <optional>
#include <string_view>

// Handlers for signals whose default action terminates the process without saving.
namespace worldtree::cli {

/// For every command: a write past the file size limit fails with an error instead of raising
/// SIGXFSZ, and SIGHUP is handled as `stop_input_on_signal` describes.
void install_signal_handlers();

/// Makes `signal_number` (SIGHUP or SIGTERM) end standard input instead of the process, unless it
/// is ignored. A command then completes the work that it has begun, and reads nothing more.
void stop_input_on_signal(int signal_number);

/// The name of the signal that has ended standard input, if one has.
[[nodiscard]] std::optional<std::string_view> get_stop_signal();

}  // namespace worldtree::cli
