#pragma once

#include <string>
#include <vector>

#include "worldtree/condition.hpp"
#include "worldtree/operation.hpp"
#include "worldtree/value.hpp"

namespace worldtree {

/// An immediate change to a stored property, such as damage or healing. Plain data, reusable on any
/// node through `Node::apply`. Conditions and limits read effective stats.
struct Effect {
    std::string property{};
    Op op = Op::inc;
    Value value{};
    std::string base_property{};  ///< Defaults to `property`.
    /// Computes from `base_property`. A percentage of it is added to the property being written.
    bool read_base = false;
    bool write_base = false;              ///< Writes the result to `base_property`.
    std::vector<Condition> conditions{};  ///< All must be true.
    Limits limits{};

    [[nodiscard]] const std::string& read_path() const {
        return read_base && !base_property.empty() ? base_property : property;
    }
    [[nodiscard]] const std::string& written_path() const {
        return write_base && !base_property.empty() ? base_property : property;
    }

    friend bool operator==(const Effect&, const Effect&) = default;
};

}  // namespace worldtree
