#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "worldtree/uuid.hpp"

namespace worldtree {

/// A saved permission on a node, or on a prototype for all its instances. Every guard that covers
/// an action must allow it, and one that cannot be evaluated denies it.
struct Guard {
    /// `read`, `write`, `move`, `add`, `destroy`, `open`, `close`, `lock`, `unlock`, `go`, or a
    /// custom action.
    std::string action{};
    /// For `read` and `write`: only this path and those below it. The name counts as the path
    /// `name`, and a tag as `tags/TAG`.
    std::string path{};
    std::string rule{};         ///< The condition on the viewer. Empty allows every viewer.
    std::string message{};      ///< The error message for a denied viewer.
    bool subtree = false;       ///< Also covers the node's descendants.
    std::string interceptor{};  ///< For `read` and `write`: a `define_interceptor` name.

    friend bool operator==(const Guard&, const Guard&) = default;
};

struct NamedGuard {
    std::string name;
    Guard guard;

    friend bool operator==(const NamedGuard&, const NamedGuard&) = default;
};

/// A viewer's access level to a node. Each level includes the lower ones.
enum class Access : std::uint8_t {
    none,
    sight,    ///< Read it.
    reach,    ///< Change it, and open, close, lock or unlock it.
    control,  ///< Also write its door, lock, capacity and concealment directly.
};

std::string_view to_string(Access access);
std::optional<Access> parse_access(std::string_view text);

/// One viewer's exception to the scope rule. `Access::none` conceals.
struct Exposure {
    Uuid node;
    Access access = Access::none;

    friend bool operator==(const Exposure&, const Exposure&) = default;
};

}  // namespace worldtree
