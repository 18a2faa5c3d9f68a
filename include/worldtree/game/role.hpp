#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Part of `worldtree::game`.
namespace worldtree {

/// The permission level of an account. Each role includes the preceding ones.
enum class Role : std::uint8_t { player, builder, admin };

std::string_view to_string(Role role);
std::optional<Role> parse_role(std::string_view name);

}  // namespace worldtree
