#pragma once

#include <string_view>

#include "worldtree/node.hpp"

// Compartment names that are significant to a game.
namespace worldtree::detail {

inline constexpr std::string_view surface_compartment = "on";

[[nodiscard]] inline bool is_worn(std::string_view compartment) {
    return compartment == "worn" || compartment.starts_with("worn.");
}

[[nodiscard]] inline bool is_held(std::string_view compartment) {
    return compartment == "held" || compartment.starts_with("held.");
}

[[nodiscard]] inline bool is_equipment(std::string_view compartment) {
    return is_worn(compartment) || is_held(compartment);
}

/// Whether a player can refer to `compartment` by name, such as "drawer".
[[nodiscard]] inline bool is_nameable(std::string_view compartment) {
    return compartment != inside && compartment != surface_compartment &&
           !is_equipment(compartment);
}

}  // namespace worldtree::detail
