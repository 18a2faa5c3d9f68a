#pragma once

#include "core/api/state.hpp"

// A running boost consists of a modifier source, an expiry timer, and a timer for its periodic
// effect. All three are saved, so it needs no setup after a load.
namespace worldtree::detail {

bool is_boost_timer(std::string_view name);

void fire_boost_timer(TreeState& state, Slot node, const TimerRecord& timer);

void end_boost(TreeState& state, Slot node, std::string_view id);

}  // namespace worldtree::detail
