#pragma once

#include <fmt/format.h>

#include <utility>

#include "worldtree/error.hpp"

namespace worldtree::detail {

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void throw_error(ErrorCode code,
                                                        fmt::format_string<Args...> format,
                                                        Args&&... args) {
    throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
Verdict make_denial(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
    return Verdict::deny(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace worldtree::detail
