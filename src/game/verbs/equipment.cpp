// The verbs wear, wield, hold and remove.

#include "game/messages/characters.hpp"
#include "game/verbs/actions.hpp"
#include "worldtree/game/traits.hpp"

namespace worldtree::verbs {
namespace {

constexpr std::string_view wear_prefix = "wear-";

/// The compartments for the trait `wear-<body_part>`. Finger, wrist and neck have two each.
std::vector<std::string> get_worn_compartments(const std::string& body_part) {
    if (body_part == "finger" || body_part == "wrist") {
        return {"worn.right-" + body_part, "worn.left-" + body_part};
    }
    if (body_part == "neck") {
        return {"worn.neck-1", "worn.neck-2"};
    }
    return {"worn." + body_part};
}

/// The body parts on which `object` can be worn, such as `head`.
std::vector<std::string> get_body_parts(const Node& object) {
    std::vector<std::string> traits = object.tags();
    for (Property& property : object.properties()) {
        if (property.value.is_on()) {
            traits.push_back(std::move(property.path));
        }
    }
    std::vector<std::string> body_parts;
    for (const std::string& trait : traits) {
        if (trait.starts_with(wear_prefix) && trait.size() > wear_prefix.size()) {
            body_parts.push_back(trait.substr(wear_prefix.size()));
        }
    }
    return body_parts;
}

std::optional<Node> find_occupant(const VerbContext& context, std::string_view compartment) {
    const NodeList objects = context.actor.children({.compartment = compartment});
    return objects.empty() ? std::nullopt : std::optional(objects[0]);
}

void equip_noun(const VerbContext& context, const std::string& compartment) {
    const Node& object = context.get_noun_node();
    if (context.ensure_in_hand(object) &&
        context.require_move_allowed(object, {context.actor, compartment})) {
        object.move_to(context.actor, compartment);
        context.report_action(context.action.verb() + ".done");
    }
}

/// Moves the noun into the compartment `hand`, after unequipping its occupant.
void equip_in_hand(const VerbContext& context, const std::string& hand) {
    const std::optional<Node> occupant = find_occupant(context, hand);
    const Node& object = context.get_noun_node();
    if (context.require_condition(occupant != object, context.action.verb() + ".already") &&
        context.ensure_in_hand(object) &&
        (!occupant || !occupant->exists() || context.ensure_in_hand(*occupant))) {
        equip_noun(context, hand);
    }
}

}  // namespace

void perform_wear(const VerbContext& context) {
    const Node& object = context.get_noun_node();
    if (!context.require_condition(!context.is_carrying(object) || !is_worn(object.compartment()),
                                   "wear.already")) {
        return;
    }
    std::vector<std::string> body_parts = get_body_parts(object);
    if (body_parts.empty()) {
        if (has_trait(object, "wearable")) {
            return equip_noun(context, "worn");
        }
        if (has_trait(object, "wieldable")) {
            return context.delegate_to_verb("wield", context.noun);
        }
        return has_trait(object, "holdable") ? context.delegate_to_verb("hold", context.noun)
                                             : context.reject_action("wear.cannot");
    }
    const std::string requested_part =
        fold_text(language::strip_control_characters(context.action.text()));
    std::erase_if(body_parts, [&](const std::string& body_part) {
        return !requested_part.empty() && fold_text(body_part) != requested_part;
    });
    std::vector<Node> blocking_objects;
    for (const std::string& body_part : body_parts) {
        for (const std::string& compartment : get_worn_compartments(body_part)) {
            const std::optional<Node> occupant = find_occupant(context, compartment);
            if (!occupant) {
                return equip_noun(context, compartment);
            }
            blocking_objects.push_back(*occupant);
        }
    }
    context.reject_action(body_parts.empty() ? "wear.not_there" : "wear.taken",
                          {{"things", blocking_objects}});
}

void perform_wield(const VerbContext& context) {
    if (context.require_condition(has_trait(context.get_noun_node(), "wieldable"),
                                  "wield.cannot")) {
        equip_in_hand(context, "held.weapon");
    }
}

void perform_hold(const VerbContext& context) {
    const Node& object = context.get_noun_node();
    if (read_text(object, "type") == "light") {
        equip_in_hand(context, "held.light");
    } else if (has_trait(object, "holdable")) {
        equip_in_hand(context, "held");
    } else {
        context.delegate_to_verb(has_trait(object, "wieldable") ? "wield" : "take", context.noun);
    }
}

void perform_remove(const VerbContext& context) {
    const Node& object = context.get_noun_node();
    const std::string compartment = context.is_carrying(object) ? object.compartment() : "";
    if (context.require_condition(is_equipment(compartment), "remove.not_worn") &&
        context.require_move_allowed(object, {context.actor})) {
        context.report_action(is_worn(compartment) ? "remove.worn" : "remove.held");
        object.move_to(context.actor);
    }
}

}  // namespace worldtree::verbs
