#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/access/viewer.hpp"

// Open, close, lock and unlock, for containers, their compartments and exits.
namespace worldtree::detail {

enum class DoorAction : std::uint8_t { open, close, lock, unlock };

std::optional<DoorAction> parse_door_action(std::string_view text);

struct Door {
    Slot node;
    Symbol compartment;
};

bool is_matching_key(const Graph& graph, Slot key, Door door);

/// `key` is the key to use, or `no_slot` for any key that the viewer carries.
Verdict check_door_action(const Viewer& viewer, DoorAction action, Door door, Slot key = no_slot);

/// Applies `action` to `door` and its twin, if any. Both keep the invariant that a locked door is
/// closed.
void apply_door_action(const Viewer& viewer, DoorAction action, Door door);

}  // namespace worldtree::detail
