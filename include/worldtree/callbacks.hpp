#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "worldtree/node.hpp"
#include "worldtree/value.hpp"

namespace worldtree {

struct Timer;

/// A value that is being written to or read from a node. The handles are unrestricted.
struct Interception {
    Node node;
    std::optional<Node> viewer;  ///< `nullopt` for a write by the engine.
    std::string_view path;
    Value value;  ///< None when a property is being erased.
};

/// Returns the value to write or to return to the reader. `nullopt` rejects the write or hides the
/// value. It may read the tree but not change it. Reads by the engine are never intercepted.
using Interceptor = std::function<std::optional<Value>(const Interception&)>;

/// The `method` operation of effects: computes the new value from `current`. `node` is the handle
/// that the effect was applied through. Side effects, such as drawing random numbers, are allowed.
using EffectMethod = std::function<Value(const Node& node, const Value& current)>;

/// The `method` operation of modifiers. Its results are cached, so it must be pure.
using StatMethod = std::function<Value(const Value& current)>;

/// Runs in its own transaction when `timer` is due.
using TimerHandler = std::function<void(const Node& node, const Timer& timer)>;

}  // namespace worldtree
