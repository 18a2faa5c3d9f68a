// Converts a denying `Verdict` to a message for the player.

#include "game/engine/standard_verbs.hpp"
#include "game/verbs/object_queries.hpp"

namespace worldtree::verbs {
namespace {

/// The message that explains why `viewer` cannot reach the visible `object`.
UnformattedMessage describe_obstacle(const Node& object, const Node& viewer) {
    for (Node node = object; node.parent() && !viewer.is_within(node); node = *node.parent()) {
        const CompartmentRef parent = CompartmentRef::from_child(node);
        if (viewer.is_within(parent.node) && parent.node != viewer.parent()) {
            break;
        }
        if (parent.node.is<Actor>() && parent.node != viewer) {
            return {"refusal.belongs", {{"about", object}, {"owner", parent.node}}};
        }
        if (parent.has_state("closed")) {
            return {"refusal.closed", {{"about", parent.to_template_argument()}}};
        }
    }
    for (Node node = viewer; node.parent() && !object.is_within(*node.parent());
         node = *node.parent()) {
        if (const auto parent = CompartmentRef::from_child(node); parent.has_state("closed")) {
            return {"refusal.closed", {{"about", parent.to_template_argument()}}};
        }
    }
    return {"refusal.out_of_reach", {{"about", object}}};
}

/// False for the default `reason` of a guard without a message, which is not for players.
bool is_custom_guard_message(std::string_view reason) {
    return reason.find(" is guarded against \"") == std::string_view::npos &&
           reason.find(" has no control over ") == std::string_view::npos;
}

}  // namespace

UnformattedMessage make_denial_message(const Verdict& verdict, const Node& obstacle,
                                       const Node& actor) {
    const TemplateArguments arguments{{"about", obstacle}};
    switch (verdict.error_code.value_or(ErrorCode::conflict)) {
        case ErrorCode::gone:
        case ErrorCode::out_of_scope:
            return {"refusal.unseen"};
        case ErrorCode::out_of_reach: {
            const Node viewer = actor.as(actor);
            const auto handle = obstacle.exists() ? viewer.find(obstacle.uuid()) : std::nullopt;
            return handle ? describe_obstacle(*handle, viewer)
                          : UnformattedMessage{"refusal.unseen"};
        }
        case ErrorCode::closed:
            return {"refusal.closed", arguments};
        case ErrorCode::locked:
            return {"refusal.locked", arguments};
        case ErrorCode::full:
            if (obstacle == actor || obstacle.is<Actor>()) {
                return {"refusal.burdened", arguments};
            }
            return {obstacle.is<Exit>() ? "refusal.crowded" : "refusal.full", arguments};
        case ErrorCode::not_found:
            return {"go.no_exit"};
        case ErrorCode::denied:
            if (is_custom_guard_message(verdict.reason)) {
                return {"refusal.guard", {{"message", verdict.reason}}};
            }
            return {"refusal.denied", arguments};
        default:
            return {"refusal.other", arguments};
    }
}

}  // namespace worldtree::verbs
