#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worldtree/node.hpp"
#include "worldtree/operation.hpp"
#include "worldtree/value.hpp"

namespace worldtree {

/// One step of a stat's derivation.
struct StatStep {
    enum class Role : std::uint8_t {
        contribution,  ///< `op` with `value`, which is already scaled by level or stacks.
        min,           ///< A lower limit of `value`.
        max,
    };

    Role role = Role::contribution;
    Op op = Op::inc;
    Value value{};
    std::string source{};           ///< Empty where the viewer cannot see the carrier.
    std::optional<Node> carrier{};  ///< Likewise.
    std::string skipped{};          ///< The reason why the step is skipped. Empty if it applies.
};

/// The derivation of a stat.
struct StatReport {
    std::optional<Value> base;    ///< The stored value.
    std::optional<Value> value;   ///< The result of `Node::stat`.
    std::vector<StatStep> steps;  ///< The applied steps in order, then the skipped ones.
};

}  // namespace worldtree
