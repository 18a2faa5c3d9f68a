#include "core/access/obstacles.hpp"

#include <algorithm>

namespace worldtree::detail {
namespace {

using Type = Obstacle::Type;

/// Explains why `subject` is inaccessible. The caller must check that `obstacle` may be revealed.
std::string describe_obstacle(const Viewer& viewer, const std::string& subject, Slot target,
                              const Obstacle& obstacle) {
    const SymbolTable& symbols = viewer.context.graph.symbols;
    const std::string actor = viewer.format_own_name();
    const std::string container =
        obstacle.node == no_slot ? "" : viewer.format_definite_name(obstacle.node);
    const auto format_compartment = [&] {
        return format_compartment_name(viewer, obstacle.node, obstacle.compartment);
    };
    const std::string subject_clause =
        obstacle.node == target ? subject + " is"
                                : fmt::format("{} is in {}, which is", subject, container);
    switch (obstacle.type) {
        case Type::viewer_absent:
            return fmt::format("{} is parked", actor);
        case Type::parked:
            return fmt::format("{} is parked", subject);
        case Type::outside_room:
            return fmt::format("{} is not where {} is", subject, actor);
        case Type::closed:
            return fmt::format("{} is in {}, which is closed", subject, format_compartment());
        case Type::viewer_enclosed:
            return fmt::format("{} is in {}, which is closed", actor, format_compartment());
        case Type::hidden:
            return subject_clause + " hidden";
        case Type::hidden_compartment:
            return fmt::format("{} is in {}, which is hidden", subject, format_compartment());
        case Type::equipped:
            return fmt::format("{} is {} by {}", subject,
                               symbols[obstacle.compartment].is_worn ? "worn" : "held", container);
        case Type::carried:
            return fmt::format("{} is carried by {}", subject, container);
        case Type::concealed:
            return fmt::format("{} concealed from {}", subject_clause, actor);
        case Type::dark:
            return fmt::format("it is too dark in {} to see {}", container, subject);
        case Type::exposed:
        case Type::none:
            break;
    }
    return fmt::format("{} is out of reach", subject);
}

bool can_reveal_obstacle(const Viewer& viewer, const Obstacle& obstacle) {
    return viewer.reveals_cause() ||
           (viewer.can_see(obstacle.node) &&
            viewer.is_compartment_known(obstacle.node, obstacle.compartment));
}

/// Whether `compartment` exists implicitly on every node, as `inside` does.
bool is_standard_compartment(const SymbolInfo& compartment) {
    return compartment.is_equipped || compartment.text == "on";
}

bool has_compartment(const Viewer& viewer, Slot node, Symbol compartment) {
    Graph& graph = viewer.context.graph;
    if (compartment == symbol::inside || is_standard_compartment(graph.symbols[compartment])) {
        return true;
    }
    const auto is_compartment_state = [&](const auto& entry) {
        return graph.symbols[entry.first].compartment == compartment;
    };
    return std::ranges::any_of(graph.collect_values(node, SymbolType::path),
                               is_compartment_state) ||
           std::ranges::any_of(graph.select_children(node, {.compartment = compartment}),
                               [&](Slot child) { return viewer.can_see(child); });
}

}  // namespace

Verdict make_out_of_scope_denial() {
    return Verdict::deny(ErrorCode::out_of_scope, "there is no such thing here");
}

std::string format_compartment_name(const Viewer& viewer, Slot node, Symbol compartment) {
    if (compartment == symbol::inside) {
        return viewer.format_definite_name(node);
    }
    const std::string_view name = viewer.context.graph.symbols.get_text(compartment);
    // "The drawer of the table" is grammatical, and "the on of the table" is not.
    const bool is_noun = !is_standard_compartment(viewer.context.graph.symbols[compartment]);
    return fmt::format("the {} of {}", is_noun ? std::string(name) : "place " + in_quotes(name),
                       viewer.format_definite_name(node));
}

Verdict check_access(const Viewer& viewer, Slot node, Access required_access) {
    const Access access = viewer.get_access(node);
    if (access >= required_access) {
        return Verdict::allow();
    }
    if (access == Access::none && !viewer.reveals_cause()) {
        return make_out_of_scope_denial();
    }
    if (access == Access::reach) {
        return make_denial(ErrorCode::denied, "{} has no control over {}", viewer.format_own_name(),
                           viewer.format_definite_name(node));
    }
    const Obstacle obstacle = viewer.context.scope.explain_access(viewer.view, node).obstacle;
    return Verdict::deny(
        access == Access::none ? ErrorCode::out_of_scope : ErrorCode::out_of_reach,
        describe_obstacle(viewer, viewer.format_definite_name(node), node,
                          can_reveal_obstacle(viewer, obstacle) ? obstacle : Obstacle()));
}

Verdict check_compartment_known(const Viewer& viewer, Slot node, Symbol compartment) {
    const bool is_hidden = !viewer.is_compartment_known(node, compartment);
    if (is_hidden && viewer.reveals_cause()) {
        return make_denial(ErrorCode::out_of_scope, "{} is hidden",
                           format_compartment_name(viewer, node, compartment));
    }
    if (is_hidden || (viewer.get_access(node) != Access::control &&
                      !has_compartment(viewer, node, compartment))) {
        return make_denial(ErrorCode::out_of_scope, "{} has no compartment {}",
                           viewer.format_definite_name(node),
                           in_quotes(viewer.context.graph.symbols.get_text(compartment)));
    }
    return Verdict::allow();
}

Verdict check_compartment_access(const Viewer& viewer, Slot node, Symbol compartment) {
    if (Verdict verdict = check_compartment_known(viewer, node, compartment); !verdict) {
        return verdict;
    }
    const AccessResult result =
        viewer.context.scope.get_compartment_access(viewer.view, node, compartment);
    if (result.access >= Access::reach) {
        return Verdict::allow();
    }
    if (Verdict reach_verdict = check_access(viewer, node, Access::reach); !reach_verdict) {
        return reach_verdict;
    }
    const Obstacle& obstacle = result.obstacle;
    const bool is_closed = obstacle.type == Type::closed || obstacle.type == Type::viewer_enclosed;
    if ((is_closed || obstacle.type == Type::hidden_compartment) &&
        can_reveal_obstacle(viewer, obstacle)) {
        return make_denial(is_closed ? ErrorCode::closed : ErrorCode::out_of_reach, "{} is {}",
                           format_compartment_name(viewer, obstacle.node, obstacle.compartment),
                           is_closed ? "closed" : "hidden");
    }
    return make_denial(ErrorCode::out_of_reach, "what {} has is out of reach",
                       viewer.format_definite_name(node));
}

}  // namespace worldtree::detail
