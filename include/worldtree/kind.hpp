#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace worldtree {

/// A node's class. The root and the four world objects come first, in nesting order.
enum class Kind : std::uint8_t { root, realm, world, area, room, item, container, actor, exit };

inline constexpr std::array all_kinds{Kind::root,      Kind::realm, Kind::world,
                                      Kind::area,      Kind::room,  Kind::item,
                                      Kind::container, Kind::actor, Kind::exit};

constexpr bool is_game_object(Kind kind) { return kind > Kind::room; }
constexpr bool is_world_object(Kind kind) { return kind != Kind::root && kind <= Kind::room; }

/// The nesting rule: world objects strictly in order, game objects in rooms and in each other.
constexpr bool can_contain(Kind parent, Kind child) {
    return is_game_object(child) ? parent >= Kind::room && child <= all_kinds.back()
                                 : static_cast<int>(child) == static_cast<int>(parent) + 1;
}

/// The class in lower case, such as "room".
std::string_view to_string(Kind kind);
std::optional<Kind> parse_kind(std::string_view text);

}  // namespace worldtree
