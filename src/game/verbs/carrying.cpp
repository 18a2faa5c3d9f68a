// The verbs take, drop, put and give.

#include "game/verbs/actions.hpp"
#include "worldtree/game/traits.hpp"

namespace worldtree::verbs {
namespace {

bool is_occupied(const VerbContext& context, const Node& object) {
    return has_trait(object, "enterable") &&
           !context.to_restricted(object).children({.kind = Kind::actor}).empty();
}

bool require_portable(const VerbContext& context) {
    const Node& object = context.get_noun_node();
    return context.require_condition(object != context.actor, "take.self") &&
           context.require_condition(!object.is<Actor>(), "take.actor") &&
           context.require_condition(context.noun->compartment.empty(), "take.part") &&
           context.require_condition(!context.actor.is_within(object), "take.inside") &&
           context.require_condition(context.is_carrying(object) || !is_fixed(object),
                                     "take.fixed");
}

/// Rejects the action if the noun is the actor or a compartment.
bool require_entire_object(const VerbContext& context) {
    return context.require_condition(context.get_noun_node() != context.actor, "drop.self") &&
           context.require_condition(context.noun->compartment.empty(), "take.part");
}

void put_object(const VerbContext& context, const CompartmentRef& destination,
                const std::string& verb) {
    const Node& object = context.get_noun_node();
    const TemplateArguments arguments = destination.to_arguments();
    const bool is_cycle = destination.node == object || destination.node.is_within(object);
    if (require_entire_object(context) && context.require_condition(!is_cycle, verb + ".itself") &&
        context.require_condition(
            !object.is<GameObject>() || CompartmentRef::from_child(object) != destination,
            verb + ".already", arguments) &&
        context.require_reach(destination.node) && context.ensure_in_hand(object) &&
        context.ensure_open(destination) && context.require_move_allowed(object, destination)) {
        context.report_action(verb + ".done", arguments);
        object.move_to(destination.node, destination.compartment);
    }
}

}  // namespace

void perform_take(const VerbContext& context) {
    const Node& object = context.get_noun_node();
    if (!require_portable(context) ||
        !context.require_condition(!context.second || object.is_within(context.second->node),
                                   "take.not_there") ||
        !context.require_condition(!context.is_carrying(object), "take.already") ||
        !context.require_condition(!is_occupied(context, object), "take.occupied")) {
        return;
    }
    const Verdict verdict = context.to_restricted(object).can("take");
    const Node& obstacle = verdict.error_code == ErrorCode::full ? context.actor : object;
    if (!context.action.allows(verdict, obstacle)) {
        return;
    }
    // Report before the move, after which observers cannot see the object.
    const CompartmentRef source = CompartmentRef::from_child(object);
    if (source.node.is<GameObject>() && context.to_restricted(source.node).exists()) {
        const bool is_carried = source.node.is_within(context.actor);
        if (is_carried) {
            object.move_to(context.actor);
        }
        context.report_action(is_carried ? "take.out" : "take.from", source.to_arguments());
    } else {
        context.report_action("take.done");
    }
    object.move_to(context.actor);
    if (object.has("first_appearance")) {
        object.erase("first_appearance");
    }
}

void perform_drop(const VerbContext& context) {
    const Node& object = context.get_noun_node();
    if (!require_entire_object(context) ||
        !context.require_condition(object.is_within(context.actor), "drop.not_carried") ||
        !context.ensure_in_hand(object)) {
        return;
    }
    const CompartmentRef destination = CompartmentRef::from_child(context.actor);
    if (!context.require_move_allowed(object, destination)) {
        return;
    }
    // In darkness the object is visible to the actor only while carried, so report before the move.
    const bool is_dark = context.actor.is_in_darkness();
    if (is_dark) {
        context.report_action("drop.done");
    }
    object.move_to(destination.node, destination.compartment);
    if (!is_dark) {
        context.report_action("drop.done");
    }
}

void perform_put_in(const VerbContext& context) {
    CompartmentRef destination = CompartmentRef::from_noun(*context.second);
    if (!destination.is_named() && !can_contain_objects(destination.node)) {
        const auto names = named_compartments(context.to_restricted(destination.node));
        if (!context.require_condition(names.size() == 1 && !destination.node.is<Actor>(),
                                       "put_in.cannot")) {
            return;
        }
        destination.compartment = names.front();
    }
    put_object(context, destination, "put_in");
}

void perform_put_on(const VerbContext& context) {
    const CompartmentRef destination = CompartmentRef::from_noun(*context.second);
    if (destination.node == context.actor) {
        context.delegate_to_verb("wear", context.noun);
    } else if (destination.is_named()) {
        put_object(context, destination, "put_on");
    } else if (context.require_condition(is_supporter(destination.node), "put_on.cannot")) {
        put_object(context, {destination.node, std::string(surface_compartment)}, "put_on");
    }
}

void perform_give(const VerbContext& context) {
    const Node& object = context.get_noun_node();
    const Node& recipient = context.second->node;
    if (!require_entire_object(context) ||
        !context.require_condition(recipient != context.actor, "give.self") ||
        !context.require_condition(recipient.is<Actor>(), "give.not_actor") ||
        !context.require_reach(recipient) || !context.ensure_in_hand(object) ||
        !context.require_reach(recipient)) {
        return;
    }
    std::optional<Loan> reach_grant = context.grant_access(recipient, Access::reach);
    if (context.require_move_allowed(object, {recipient})) {
        reach_grant.reset();
        context.report_action("give.done");
        object.move_to(recipient);
    }
}

}  // namespace worldtree::verbs
