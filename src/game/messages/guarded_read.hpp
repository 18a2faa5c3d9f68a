#pragma once

#include <optional>

#include "worldtree/node.hpp"

namespace worldtree::detail {

/// The result of `function`, or a value-initialized result if a guard denies the read.
auto read_unless_guarded(const auto& function) -> decltype(function()) {
    try {
        return function();
    } catch (const Error& error) {
        if (error.code() != ErrorCode::denied) {
            throw;
        }
        return {};
    }
}

/// The property `key` of `node`. A property that a guard denies is treated as missing.
[[nodiscard]] inline std::optional<Value> find_readable_property(const Node& node, const Key& key) {
    return read_unless_guarded([&] { return node.get(key); });
}

}  // namespace worldtree::detail
