#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

#include "utilities/errors.hpp"

namespace worldtree::storage {

using detail::throw_error;

/// Throws `ErrorCode::file_damaged`. The formatted reason names the row, if any.
template <class... Args>
[[noreturn]] void throw_file_damaged(fmt::format_string<Args...> format, Args&&... args) {
    throw_error(ErrorCode::file_damaged, "it is damaged: {}",
                fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] void throw_row_too_large();

/// Throws `std::system_error` with `errno` as its code and `operation` as its message.
[[noreturn]] void throw_errno(const char* operation);

/// Rethrows the current exception as an `Error` that names `operation` and `file`.
[[noreturn]] void rethrow_with_file_context(std::string_view operation,
                                            const std::filesystem::path& file);

template <class Function>
auto with_file_context(std::string_view operation, const std::filesystem::path& file,
                       Function&& function) {
    try {
        return std::forward<Function>(function)();
    } catch (...) {
        rethrow_with_file_context(operation, file);
    }
}

}  // namespace worldtree::storage
