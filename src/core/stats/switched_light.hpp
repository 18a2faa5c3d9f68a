#pragma once

#include <optional>

#include "core/tree/graph.hpp"

namespace worldtree::detail {

/// The base of the stat `light` for a node that has both `lit` and `switched_on`: `lit` while it is
/// on, and otherwise 0. `nullopt` for any other node, whose base is its stored `light`.
[[nodiscard]] inline std::optional<Value> find_switched_light(const Graph& graph, Slot node) {
    const Value* brightness = graph.find_value(node, symbol::lit);
    const Value* state =
        brightness != nullptr ? graph.find_value(node, symbol::switched_on) : nullptr;
    if (state == nullptr) {
        return std::nullopt;
    }
    return state->is_on() ? *brightness : Value(0);
}

}  // namespace worldtree::detail
