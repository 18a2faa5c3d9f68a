#pragma once

#include "game/verbs/verb_context.hpp"

// The handlers of the standard verbs. `standard.cpp` defines their grammar and required nouns.
namespace worldtree::verbs {

// looking.cpp
void perform_look(const VerbContext& context);
void perform_examine(const VerbContext& context);
void perform_read(const VerbContext& context);
void perform_search(const VerbContext& context);
void perform_inventory(const VerbContext& context);
void perform_equipment(const VerbContext& context);

// travel.cpp
void perform_go(const VerbContext& context);
void perform_enter(const VerbContext& context);
void perform_leave(const VerbContext& context);
void perform_stand(const VerbContext& context);

// exploring.cpp
void perform_exits(const VerbContext& context);
void perform_map(const VerbContext& context);
/// Adds the room of `actor` to its visited rooms, if the room is visible to it.
void record_visited_room(const Node& actor);

// carrying.cpp
void perform_take(const VerbContext& context);
void perform_drop(const VerbContext& context);
void perform_put_in(const VerbContext& context);
void perform_put_on(const VerbContext& context);
void perform_give(const VerbContext& context);

// doors.cpp
void perform_open(const VerbContext& context);
void perform_close(const VerbContext& context);
void perform_lock(const VerbContext& context);
void perform_unlock(const VerbContext& context);
void perform_switch_on(const VerbContext& context);
void perform_switch_off(const VerbContext& context);

// equipment.cpp
void perform_wear(const VerbContext& context);
void perform_wield(const VerbContext& context);
void perform_hold(const VerbContext& context);
void perform_remove(const VerbContext& context);

// consuming.cpp
void perform_eat(const VerbContext& context);
void perform_drink(const VerbContext& context);
/// The `drinks` property of `vessel`, or `nullopt` if it is missing or unlimited.
[[nodiscard]] std::optional<double> get_remaining_drinks(const Node& vessel);

// status.cpp
void perform_stats(const VerbContext& context);
void perform_score(const VerbContext& context);
void perform_help(const VerbContext& context);

}  // namespace worldtree::verbs
