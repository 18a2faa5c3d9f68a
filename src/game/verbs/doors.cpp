// The verbs open, close, lock, unlock, switch on and switch off.

#include <utility>

#include "game/verbs/actions.hpp"
#include "game/verbs/room_description.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/world/exits.hpp"
#include "worldtree/world/properties.hpp"

namespace worldtree::verbs {
namespace {

bool require_door_state(const VerbContext& context, const CompartmentRef& door, bool condition,
                        std::string_view error_key) {
    return condition || context.require_condition(false, error_key, door.to_arguments());
}

/// The noun's door, if in reach. An object with one named compartment resolves to that one.
std::optional<CompartmentRef> resolve_door(const VerbContext& context) {
    CompartmentRef door = CompartmentRef::from_noun(*context.noun);
    if (!door.is_door() && !door.is_named()) {
        if (const auto names = named_compartments(context.get_visible_noun()); names.size() == 1) {
            door.compartment = names.front();
        }
    }
    const bool is_usable =
        require_door_state(context, door, door.is_door(), context.action.verb() + ".cannot") &&
        context.require_reach(door.node);
    return is_usable ? std::optional(std::move(door)) : std::nullopt;
}

bool require_door_permission(const VerbContext& context, const CompartmentRef& door) {
    return context.action.allows(
        context.to_restricted(door.node).can(context.action.verb(), door.compartment), door.node);
}

std::optional<Node> find_key(const VerbContext& context, const CompartmentRef& door) {
    for (const Node object : context.get_viewer().descendants()) {
        if (object.access() >= Access::reach && object.is_key_for(door.node, door.compartment)) {
            return context.to_unrestricted(object);
        }
    }
    return std::nullopt;
}

/// Sends the message `key` to the observers on the other side of `door`.
void notify_twin_observers(const VerbContext& context, const CompartmentRef& door,
                           std::string_view key) {
    const auto twin = find_mutual_twin(door.node);
    if (twin && twin->parent() != door.node.parent()) {
        context.game.tell_around(*twin, key, make_exit_arguments(*twin));
    }
}

/// Locks or unlocks `door` with the key that the player named, or else with a carried one.
void operate_lock(const VerbContext& context, const CompartmentRef& door) {
    const std::string& verb = context.action.verb();
    const std::optional<Node> key = context.second ? context.second->node : find_key(context, door);
    TemplateArguments arguments = door.to_arguments();
    if (key) {
        arguments.emplace("key", *key);
        if ((!key->is_within(context.actor) && !context.ensure_in_hand(*key)) ||
            !context.require_reach(*key) ||
            !context.require_condition(key->is_key_for(door.node, door.compartment),
                                       "lock.wrong_key", arguments)) {
            return;
        }
    } else if (!context.require_condition(context.get_visible_noun().access() == Access::control,
                                          "lock.no_key", arguments)) {
        return;
    }
    if ((verb == "lock" && !door.has_state("closed") &&
         !context.perform_implicit_action("close", door.to_noun())) ||
        !require_door_permission(context, door)) {
        return;
    }
    if (verb == "lock") {
        context.to_restricted(door.node).lock(door.compartment);
    } else {
        context.to_restricted(door.node).unlock(door.compartment);
    }
    context.report_action(verb + (key ? ".done" : ".keyless"), arguments);
}

void set_switch(const VerbContext& context, bool is_on) {
    const Node& object = context.get_noun_node();
    const std::string& verb = context.action.verb();
    if (!has_trait(object, "switchable")) {
        const bool emits_light = object.stat("light").value_or(false).is_on();
        return context.reject_action(is_on && emits_light ? "switch_on.shining" : verb + ".cannot");
    }
    if (!context.require_reach(object) ||
        !context.require_condition(object.flag("switched_on") != is_on, verb + ".already")) {
        return;
    }
    // Report while the light is on, so that the object is visible.
    const VisibilitySnapshot snapshot(context);
    if (!is_on) {
        context.report_action("switch_off.done");
    }
    set_property(context.game.tree(), object, "switched_on", is_on);
    if (is_on) {
        context.report_action("switch_on.done");
    }
    snapshot.report_change();
}

}  // namespace

void perform_open(const VerbContext& context) {
    const std::optional<CompartmentRef> door = resolve_door(context);
    if (!door || !require_door_state(context, *door, door->has_state("closed"), "open.already")) {
        return;
    }
    if (door->has_state("locked")) {
        const auto key = context.second ? context.second->node : find_key(context, *door);
        if (!require_door_state(context, *door, key.has_value(), "open.locked") ||
            !context.perform_implicit_action("unlock", door->to_noun(), Noun{*key})) {
            return;
        }
    }
    if (!require_door_permission(context, *door)) {
        return;
    }
    const VisibilitySnapshot snapshot(context);
    const bool reveals_contents = door->is_opaque() && !context.actor.is_within(door->node);
    context.to_restricted(door->node).open(door->compartment);
    std::vector<Node> revealed_objects =
        reveals_contents ? get_listed_contents(context.to_restricted(*door), context.actor)
                         : std::vector<Node>();
    const std::string_view key = revealed_objects.empty() ? "open.done" : "open.revealing";
    TemplateArguments arguments = door->to_arguments();
    arguments.emplace("things", std::move(revealed_objects));
    context.report_action(key, arguments);
    notify_twin_observers(context, *door, "open.far_side");
    snapshot.report_change();
}

void perform_close(const VerbContext& context) {
    const std::optional<CompartmentRef> door = resolve_door(context);
    if (door && require_door_state(context, *door, !door->has_state("closed"), "close.already") &&
        require_door_permission(context, *door)) {
        const VisibilitySnapshot snapshot(context);
        context.report_action("close.done", door->to_arguments());
        notify_twin_observers(context, *door, "close.far_side");
        context.to_restricted(door->node).close(door->compartment);
        snapshot.report_change();
    }
}

void perform_lock(const VerbContext& context) {
    const std::optional<CompartmentRef> door = resolve_door(context);
    if (door &&
        require_door_state(context, *door, !door->has_state("locked") || !door->has_state("closed"),
                           "lock.already") &&
        require_door_state(context, *door, door->node.has(door->make_state_path("key")),
                           "lock.cannot")) {
        operate_lock(context, *door);
    }
}

void perform_unlock(const VerbContext& context) {
    const std::optional<CompartmentRef> door = resolve_door(context);
    if (door && require_door_state(context, *door, door->has_state("locked"), "unlock.already")) {
        operate_lock(context, *door);
    }
}

void perform_switch_on(const VerbContext& context) { set_switch(context, true); }

void perform_switch_off(const VerbContext& context) { set_switch(context, false); }

}  // namespace worldtree::verbs
