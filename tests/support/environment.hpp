#pragma once

#include <cstdlib>
#include <string>

namespace worldtree::test {

/// The integer in the environment variable `variable_name`, or `default_value` if it is unset.
inline int get_environment_int(const char* variable_name, int default_value) {
    const char* const text = std::getenv(variable_name);
    return text == nullptr ? default_value : std::stoi(text);
}

}  // namespace worldtree::test
