#pragma once

#include <optional>

#include "worldtree/nodes.hpp"

// Exit queries. Part of `worldtree::content`. A property of the wrong type counts as missing.
namespace worldtree {

/// The room that `exit` leads to. A parked result is a template room (see `instancing.hpp`), unless
/// `exit` is parked too. `nullopt` if `exit` is not an exit, or its `destination` is not such a
/// room.
[[nodiscard]] std::optional<Room> find_destination(const Node& exit);

/// The other side of `exit`, if the two are exits whose `twin` properties link to each other.
[[nodiscard]] std::optional<Exit> find_mutual_twin(const Node& exit);

/// Whether the `blocked` property of `exit` stops travellers: it is on, or a non-empty message.
[[nodiscard]] bool is_exit_blocked(const Node& exit);

}  // namespace worldtree
