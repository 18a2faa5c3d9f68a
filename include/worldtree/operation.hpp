#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "worldtree/value.hpp"

namespace worldtree {

/// The operation of an effect or a modifier. `inc_p` and `dec_p` take a percentage, and `method`
/// takes the name of a function registered with the tree.
enum class Op : std::uint8_t { inc, dec, mul, div, inc_p, dec_p, set, method };

std::string_view to_string(Op op);

/// Also parses `set_n` as `set`, `add` as `inc` and `mult` as `mul`. Throws on an unknown name.
Op parse_op(std::string_view text);

/// Bounds on a result, applied in this order. Each is optional.
struct Limits {
    Value min{};
    Value max{};
    std::string min_property{};
    std::string max_property{};

    friend bool operator==(const Limits&, const Limits&) = default;
};

}  // namespace worldtree
