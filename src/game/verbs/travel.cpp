// The verbs go, enter, leave and stand.

#include "game/verbs/actions.hpp"
#include "game/verbs/room_description.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/world/exits.hpp"

namespace worldtree::verbs {
namespace {

bool is_inside_object(const Node& actor) { return actor.parent().value().is<GameObject>(); }

/// Implicitly leaves each object that encloses the actor but not `target`.
bool leave_enclosures(const VerbContext& context, const Node& target) {
    while (is_inside_object(context.actor)) {
        const Node enclosure = *context.actor.parent();
        if (target.is_within(enclosure)) {
            break;
        }
        if (!context.perform_implicit_action("leave", {enclosure}) ||
            !context.require_condition(!context.actor.is_within(enclosure), "")) {
            return false;
        }
    }
    return true;
}

/// If no exit matches, `out` leaves any enclosing object, and `up` or `down` leaves a supporter.
void go_without_exit(const VerbContext& context) {
    const std::string& direction = context.action.text();
    const bool is_on_top = context.actor.compartment() == surface_compartment;
    if (is_inside_object(context.actor) &&
        (direction == "out" || (is_on_top && (direction == "up" || direction == "down")))) {
        context.delegate_to_verb("leave", Noun{*context.actor.parent()});
    } else {
        context.reject_action("go.no_exit");
    }
}

/// For `enter` or `leave` without a noun: the exit `name`, if it is visible to the actor.
std::optional<Noun> find_exit_noun(const VerbContext& context, std::string_view name) {
    const std::optional<Exit> exit = context.to_restricted(*context.actor.parent()).exit(name);
    return exit ? std::optional(Noun{context.to_unrestricted(*exit)}) : std::nullopt;
}

}  // namespace

void perform_go(const VerbContext& context) {
    if (!context.noun) {
        return go_without_exit(context);
    }
    const Node& exit = context.get_noun_node();
    if (!exit.is<Exit>()) {
        return context.delegate_to_verb("enter", context.noun);
    }
    if (is_exit_blocked(exit)) {
        const std::string message = read_text(exit, "blocked");
        return context.reject_action(message.empty() ? "go.no_exit" : message);
    }
    if (!context.require_condition(exit.has("destination"), "go.no_exit") ||
        !leave_enclosures(context, exit) || !context.ensure_open({exit})) {
        return;
    }
    record_visited_room(context.actor);
    if (context.action.go(exit) && context.actor.exists()) {
        record_visited_room(context.actor);
    }
}

void perform_enter(const VerbContext& context) {
    if (!context.noun) {
        const std::optional<Noun> in_exit = find_exit_noun(context, "in");
        return in_exit ? context.delegate_to_verb("go", in_exit)
                       : context.reject_action("enter.what");
    }
    const Node& object = context.get_noun_node();
    if (object.is<Exit>()) {
        return context.delegate_to_verb("go", context.noun);
    }
    CompartmentRef enclosure = CompartmentRef::from_noun(*context.noun);
    if (!enclosure.is_named() && !can_contain_objects(object) && is_supporter(object)) {
        enclosure.compartment = surface_compartment;
    }
    const bool is_on_top = enclosure.compartment == surface_compartment;
    if (context.require_condition(!context.actor.is_within(object),
                                  is_on_top ? "enter.already_on" : "enter.already") &&
        context.require_condition(has_trait(object, "enterable"), "enter.cannot") &&
        context.require_condition(!object.is_within(context.actor), "enter.carried") &&
        leave_enclosures(context, object) && context.require_reach(object) &&
        context.ensure_open(enclosure) && context.require_move_allowed(context.actor, enclosure)) {
        context.report_action(is_on_top ? "enter.on" : "enter.in");
        context.actor.move_to(object, enclosure.compartment);
        describe_contents(context.to_restricted(enclosure), context.actor,
                          context.make_message_sink());
    }
}

void perform_leave(const VerbContext& context) {
    if (!is_inside_object(context.actor) && (!context.noun || context.get_noun_node().is<Room>())) {
        std::optional<Noun> out_exit = find_exit_noun(context, "out");
        if (const auto exits = get_visible_exits(context.get_viewer());
            !out_exit && exits.size() == 1) {
            out_exit = Noun{context.to_unrestricted(exits.front())};
        }
        return out_exit ? context.delegate_to_verb("go", out_exit)
                        : context.reject_action("leave.which_way");
    }
    if (!context.noun) {  // So that the hooks of the enclosing object run.
        return context.delegate_to_verb("leave", Noun{*context.actor.parent()});
    }
    const Node& object = context.get_noun_node();
    if (!context.require_condition(context.actor.is_within(object) && object.is<GameObject>(),
                                   "leave.not_in")) {
        return;
    }
    while (context.actor.parent() != object) {
        const Node inner_enclosure = *context.actor.parent();
        if (!context.perform_implicit_action("leave", {inner_enclosure}) ||
            !context.require_condition(
                !context.actor.is_within(inner_enclosure) && context.actor.is_within(object), "")) {
            return;
        }
    }
    const CompartmentRef enclosure = CompartmentRef::from_child(context.actor);
    if (context.ensure_open(enclosure) &&
        context.require_move_allowed(context.actor, CompartmentRef::from_child(object))) {
        context.actor.move_to(*object.parent(), object.compartment());
        context.report_action(enclosure.compartment == surface_compartment ? "leave.on"
                                                                           : "leave.in");
    }
}

void perform_stand(const VerbContext& context) {
    if (context.require_condition(is_inside_object(context.actor), "stand.already")) {
        context.delegate_to_verb("leave", Noun{*context.actor.parent()});
    }
}

}  // namespace worldtree::verbs
