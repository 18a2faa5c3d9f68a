#pragma once

#include <string>
#include <string_view>

namespace worldtree::cli {

/// Reads a password for the account `name`: twice without echo on a terminal, and otherwise as one
/// line of standard input. Throws `Error` if `check_password` rejects it or the two differ.
std::string read_new_password(std::string_view name);

}  // namespace worldtree::cli
