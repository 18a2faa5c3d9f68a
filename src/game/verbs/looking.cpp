// The verbs look, examine, read, search, inventory and equipment.

#include "game/engine/standard_verbs.hpp"
#include "game/messages/guarded_read.hpp"
#include "game/verbs/actions.hpp"
#include "game/verbs/room_description.hpp"
#include "worldtree/game/traits.hpp"

namespace worldtree::verbs {
namespace {

/// Sends the message `key` and returns true, unless `objects` is empty.
bool send_list(const VerbContext& context, std::string_view key, const std::vector<Node>& objects) {
    if (!objects.empty()) {
        context.send_message(key, {{"things", objects}});
    }
    return !objects.empty();
}

bool send_text(const VerbContext& context, std::string_view key, const std::string& text) {
    if (!text.empty()) {
        context.send_message(key, {{"description", text}});
    }
    return !text.empty();
}

/// The `text` property of `object`. It may be a number, such as a safe's combination.
std::string get_inscription(const Node& object) {
    const std::optional<Value> text = detail::find_readable_property(object, "text");
    return text && text->is_number() ? to_string(*text) : read_text(object, "text");
}

/// The visible children of an actor, grouped by compartment.
struct VisibleInventory {
    explicit VisibleInventory(const Node& owner) {
        for (const Node object : owner.children()) {
            const std::string compartment = object.compartment();
            if (has_trait(object, "scenery")) {
                continue;
            }
            if (is_held(compartment)) {
                (compartment == "held.weapon" ? wielded : held).push_back(object);
            } else {
                (is_worn(compartment) ? worn : unequipped).push_back(object);
            }
        }
    }

    /// Lists the equipment, using message keys prefixed by `verb`. Returns false if there is none.
    bool describe_equipment(const VerbContext& context, const std::string& verb) const {
        send_list(context, verb + ".wearing", worn);
        send_list(context, verb + ".wielding", wielded);
        send_list(context, verb + ".holding", held);
        return !worn.empty() || !wielded.empty() || !held.empty();
    }

    std::vector<Node> unequipped;
    std::vector<Node> worn;
    std::vector<Node> wielded;
    std::vector<Node> held;
};

bool describe_liquid(const VerbContext& context) {
    if (!has_trait(context.get_noun_node(), "drinkable")) {
        return false;
    }
    if (get_remaining_drinks(context.get_visible_noun()).value_or(1) <= 0) {
        context.send_message("contents.empty", {{"part", context.get_noun_node()}});
        return true;
    }
    const std::string liquid = read_text(context.get_visible_noun(), "liquid");
    if (!liquid.empty()) {
        context.send_message("contents.liquid", {{"liquid", liquid}});
    }
    return !liquid.empty();
}

/// Reports whether `door` is open or closed. Returns false if it has no door.
bool describe_door_state(const VerbContext& context, const CompartmentRef& door) {
    if (door.is_door()) {
        context.send_message(door.has_state("closed") ? "examine.closed" : "examine.open",
                             door.to_arguments());
    }
    return door.is_door();
}

/// Returns whether any message was sent.
bool describe_object(const VerbContext& context, const Node& object) {
    bool has_output = describe_door_state(context, {object});
    if (has_trait(object, "switchable")) {
        const bool is_on = CompartmentRef{object}.has_state("switched_on");
        context.send_message(is_on ? "examine.on" : "examine.off");
        has_output = true;
    }
    for (const std::string& compartment : named_compartments(object)) {
        const CompartmentRef compartment_ref{object, compartment};
        const bool is_closed = compartment_ref.has_state("closed");
        context.send_message(is_closed ? "examine.closed_part" : "examine.part",
                             compartment_ref.to_arguments());
        has_output = true;
    }
    has_output = describe_liquid(context) || has_output;
    return describe_contents(std::vector{object}, context.actor, context.make_message_sink()) ||
           has_output;
}

void describe_compartment(const VerbContext& context, const CompartmentRef& compartment_ref) {
    const TemplateArguments arguments = compartment_ref.to_arguments();
    if (context.require_condition(
            !compartment_ref.is_opaque() || context.actor.is_within(context.get_noun_node()),
            "search.closed", arguments) &&
        !describe_contents(compartment_ref, context.actor, context.make_message_sink())) {
        context.send_message("contents.empty", arguments);
    }
}

}  // namespace

void perform_look(const VerbContext& context) { describe_room(context.game, context.actor); }

void perform_examine(const VerbContext& context) {
    if (!context.require_light()) {
        return;
    }
    if (!context.noun) {
        return context.send_message("examine.no_exit");
    }
    if (send_text(context, "examine.description", context.noun->detail)) {
        return;
    }
    const Node object = context.get_visible_noun();
    if (object.is<Room>()) {
        return perform_look(context);
    }
    if (const auto target = context.to_restricted(CompartmentRef::from_noun(*context.noun));
        target.is_named()) {
        return target.is_opaque() ? static_cast<void>(describe_door_state(context, target))
                                  : describe_compartment(context, target);
    }
    bool has_output = send_text(context, "examine.description", read_text(object, "description")) ||
                      send_text(context, "read.text", get_inscription(object));
    if (object.is<Actor>()) {
        has_output = VisibleInventory(object).describe_equipment(context, "examine") || has_output;
        if (object != context.actor) {
            context.action.tell(context.get_noun_node(), "examine.target");
        }
    } else {
        has_output = describe_object(context, object) || has_output;
    }
    if (!has_output) {
        context.send_message(object.is<Exit>() ? "examine.no_exit" : "examine.nothing");
    }
}

void perform_read(const VerbContext& context) {
    if (!context.require_light()) {
        return;
    }
    const bool is_entire_object = context.noun->detail.empty() && context.noun->compartment.empty();
    if (is_entire_object && context.get_noun_node().has("text")) {
        const Node object = context.get_visible_noun();
        if (!context.action.allows(object.can("read", "text"), object) ||
            send_text(context, "read.text", get_inscription(object))) {
            return;
        }
    }
    context.delegate_to_verb("examine", context.noun);
}

void perform_search(const VerbContext& context) {
    if (!context.require_light()) {
        return;
    }
    if (!context.noun || !context.noun->detail.empty() ||
        !context.get_noun_node().is<GameObject>()) {
        return context.send_message("search.nothing");
    }
    const CompartmentRef target = context.to_restricted(CompartmentRef::from_noun(*context.noun));
    const Node& object = target.node;
    if (target.is_named() || target.is_opaque()) {
        describe_compartment(context, target);
    } else if (object == context.actor) {
        perform_inventory(context);
    } else if (context.require_condition(!object.is<Actor>(), "search.actor") &&
               !describe_liquid(context) &&
               !describe_contents(std::vector{object}, context.actor,
                                  context.make_message_sink())) {
        const bool is_empty = can_contain_objects(object) && named_compartments(object).empty();
        context.send_message(is_empty ? "contents.empty" : "search.nothing",
                             {{"part", context.get_noun_node()}});
    }
}

void perform_inventory(const VerbContext& context) {
    const VisibleInventory inventory(context.get_viewer());
    const bool has_unequipped = send_list(context, "inventory.carrying", inventory.unequipped);
    if (!inventory.describe_equipment(context, "inventory") && !has_unequipped) {
        context.send_message("inventory.nothing");
    }
    describe_contents(context.get_viewer().children().to_vector(), context.actor,
                      context.make_message_sink());
}

void perform_equipment(const VerbContext& context) {
    if (!VisibleInventory(context.get_viewer()).describe_equipment(context, "inventory")) {
        context.send_message("equipment.nothing");
    }
}

}  // namespace worldtree::verbs
