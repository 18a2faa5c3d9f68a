#pragma once

#include <optional>
#include <string_view>

#include "worldtree/node.hpp"

// Queries on instances and their templates. A template is a parked area, and an instance is a
// temporary copy of it in the world. Part of `worldtree::content`. Functions take engine handles.
namespace worldtree {

/// Names for `Object::data`. Each value is a link.
namespace instance_data {
/// On an instance and on each of its rooms: the area or room that it is a copy of.
inline constexpr std::string_view original = "instance_of";
/// On a template: its newest instance.
inline constexpr std::string_view newest = "instance";
}  // namespace instance_data

/// Whether `node` is a room of a parked area.
[[nodiscard]] bool is_template_room(const Node& node);

/// The instance that is `node` or contains it. `nullopt` if `node` is destroyed or parked.
[[nodiscard]] std::optional<Node> find_instance_area(const std::optional<Node>& node);

/// The area or room that `node` is a copy of, if `node` is an instance or one of its rooms.
[[nodiscard]] std::optional<Node> find_instance_original(const Node& node);

/// The copy of `template_room` in the area `instance`.
[[nodiscard]] std::optional<Node> find_instance_room(const std::optional<Node>& instance,
                                                     const Node& template_room);

/// The existing copy of `template_room` that `actor` would enter: the one in the instance around
/// `actor`, or else the newest, if the template is `shared` or `is_player` is false.
[[nodiscard]] std::optional<Node> find_existing_instance_room(const Node& actor,
                                                              const Node& template_room,
                                                              bool is_player);

}  // namespace worldtree
