#include "game/verbs/verb_context.hpp"

#include <utility>
#include <vector>

#include "game/engine/standard_verbs.hpp"

namespace worldtree::verbs {
namespace {

std::optional<Noun> replace_node(const std::optional<Noun>& noun, const std::optional<Node>& node) {
    return node ? std::optional(Noun{*node, noun->compartment, noun->detail}) : std::nullopt;
}

/// The opaque object that encloses the actor, if any. A room does not count.
std::optional<Node> find_opaque_enclosure(const VerbContext& context) {
    const auto boundary = find_visibility_boundary(context.get_viewer());
    return boundary && !boundary->is<Room>() ? boundary : std::nullopt;
}

}  // namespace

VerbContext::VerbContext(Action& current_action)
    : action(current_action),
      game(current_action.game()),
      actor(action.get_engine_actor()),
      noun(replace_node(action.noun(), action.get_engine_noun())),
      second(replace_node(action.second(), action.get_engine_second())) {}

bool VerbContext::require_condition(bool condition, std::string_view error_key,
                                    const TemplateArguments& arguments) const {
    if (!condition) {
        reject_action(error_key, arguments);
    }
    return condition;
}

bool VerbContext::require_reach(const Node& node) const {
    return action.allows(to_restricted(node).can("reach"), node);
}

bool VerbContext::require_light() const {
    return require_condition(!actor.is_in_darkness(), "refusal.dark");
}

bool VerbContext::require_move_allowed(const Node& node, const CompartmentRef& destination) const {
    const Node handle = to_restricted(node);
    const Verdict verdict = handle.can_move_to(destination.node, destination.compartment);
    const auto code = verdict.error_code;
    const bool is_destination_error =
        code == ErrorCode::full || code == ErrorCode::closed ||
        (code == ErrorCode::out_of_reach && handle.access() >= Access::reach);
    return action.allows(verdict, is_destination_error ? destination.node : node);
}

bool VerbContext::perform_implicit_action(std::string_view verb, const Noun& object,
                                          std::optional<Noun> second_noun) const {
    if (!action.first({std::string(verb), {object}, std::move(second_noun)})) {
        return false;
    }
    // The implicit action's hooks may have changed anything, and have sent their own messages.
    return require_condition(object.node.exists() && !game.has_ended(), "");
}

bool VerbContext::ensure_in_hand(const Node& node) const {
    const auto is_equipped = [&] { return is_equipment(node.compartment()); };
    if (is_carrying(node) && !is_equipped()) {
        return true;
    }
    return perform_implicit_action(is_carrying(node) ? "remove" : "take", {node}) &&
           require_condition(is_carrying(node) && !is_equipped(), "");
}

bool VerbContext::ensure_open(const CompartmentRef& compartment_ref) const {
    return !compartment_ref.has_state("closed") ||
           (perform_implicit_action("open", compartment_ref.to_noun()) &&
            require_condition(!compartment_ref.has_state("closed"), ""));
}

void VerbContext::delegate_to_verb(std::string_view verb, const std::optional<Noun>& object) const {
    Command command{.verb = std::string(verb), .text = action.text()};
    if (object) {
        command.nouns.push_back(*object);
    }
    require_condition(action.perform(command), "");
}

void VerbContext::report_action(std::string_view key, const TemplateArguments& arguments) const {
    std::vector<CompartmentRef> exposed_objects;
    for (const std::optional<Noun>* operand : {&noun, &second}) {
        if (*operand && (*operand)->node.exists() && is_carrying((*operand)->node)) {
            CompartmentRef original_placement{(*operand)->node, (*operand)->node.compartment()};
            if (!is_equipment(original_placement.compartment)) {
                original_placement.node.move_to(actor, "held");
                exposed_objects.push_back(std::move(original_placement));
            }
        }
    }
    const MessageCatalog& catalog = game.get_catalog();
    std::string implicit_key;
    if (action.is_implicit()) {
        implicit_key = std::string(key) + ".first";
        implicit_key = catalog.contains(implicit_key) ? implicit_key : action.verb() + ".first";
    }
    if (action.is_implicit() && catalog.contains(implicit_key)) {
        const std::string others_key = std::string(key) + ".others";
        send_message(implicit_key, arguments);
        action.tell_others(catalog.contains(others_key) ? others_key : key, arguments);
    } else {
        action.report(key, arguments);
    }
    for (const auto& [node, compartment] : exposed_objects) {
        node.move_to(actor, compartment);
    }
}

VisibilitySnapshot::VisibilitySnapshot(const VerbContext& context)
    : context_(context),
      was_dark_(context.actor.is_in_darkness()),
      enclosure_(find_opaque_enclosure(context)) {}

void VisibilitySnapshot::report_change() const {
    if (context_.actor.is_in_darkness()) {
        if (!was_dark_) {
            context_.send_message("look.darkness_falls");
        }
    } else if (was_dark_ || (enclosure_ && !context_.action.is_implicit() &&
                             enclosure_ != find_opaque_enclosure(context_))) {
        describe_room(context_.game, context_.actor);
    }
}

}  // namespace worldtree::verbs
