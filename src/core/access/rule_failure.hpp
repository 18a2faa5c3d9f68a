#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/access/rule.hpp"

namespace worldtree::detail {

/// Why a test has no answer. It points into the `Rule`, and is formatted only on demand.
struct RuleFailure {
    enum class Cause : std::uint8_t {
        none,
        unresolved_operand,  ///< The subject or prototype of `operand` does not exist.
        missing_property,    ///< At `path`.
        invalid_link,        ///< The value at `path` is not a link to a node that the reader sees.
        not_boolean,         ///< The left operand of `test`.
        not_list,            ///< The left operand of `test`.
        incomparable_types,  ///< The operands of `test`.
        list_with_scalar,    ///< The operands of `test`.
        link_with_text,      ///< The operands of `test`.
        read_error,          ///< A read threw. `RuleEvaluator` has the message.
    };

    [[nodiscard]] bool is_set() const { return cause != Cause::none; }
    [[nodiscard]] std::string format_message() const;
    /// Throws an `Error` with the message, if `is_set`.
    void throw_if_set() const;

    Cause cause = Cause::none;
    const Rule* test = nullptr;
    const RuleOperand* operand = nullptr;
    std::string_view path{};
};

}  // namespace worldtree::detail
