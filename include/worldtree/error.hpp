#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace worldtree {

/// The machine-readable cause of an error. The message is the human-readable one.
enum class ErrorCode : std::uint8_t {
    invalid_argument,  ///< A name, path or value that is not allowed.
    syntax,            ///< Text that does not parse: an address, a UUID, a rule, a source file.
    limit,             ///< One of the limits in `limits.hpp` was exceeded.
    not_found,
    gone,  ///< The handle's object was destroyed, or its creation was rolled back.
    wrong_nesting,
    cycle,
    duplicate,
    in_use,
    no_address,  ///< The node is parked.
    type_mismatch,
    arithmetic,  ///< Overflow, division by zero, or a result that is not finite.
    conflict,    ///< The world is not in the state that the call requires.
    in_transaction,
    listener_failed,  ///< The change was committed, and then a listener threw.

    out_of_scope,  ///< Not in the viewer's scope. Also reported to a viewer for a destroyed node.
    out_of_reach,
    closed,
    locked,
    full,
    denied,  ///< Denied by a guard, an interceptor or the handle's restriction.

    file_missing,
    file_exists,
    file_foreign,
    file_newer,
    file_damaged,
    file_locked,
    file_changed,  ///< Another program wrote to the file since it was loaded.
    disk_full,
    io,
};

/// The exception of every failed call. The message names the object and the cause.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
};

/// The result of a permission check: success, or the error that the operation would throw.
struct [[nodiscard]] Verdict {
    std::optional<ErrorCode> error_code{};
    std::string reason{};

    static Verdict allow() { return {}; }
    static Verdict deny(ErrorCode code, std::string reason) { return {code, std::move(reason)}; }

    explicit operator bool() const noexcept { return !error_code; }

    /// Throws `Error` with `error_code` and `reason` if this is a denial.
    void throw_if_error() const {
        if (error_code) {
            throw Error(*error_code, reason);
        }
    }
};

}  // namespace worldtree
