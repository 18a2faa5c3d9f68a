#include "navigation/route/route_obstacles.hpp"

#include <utility>

#include "worldtree/remote_access.hpp"
#include "worldtree/world/exits.hpp"
#include "worldtree/world/property_paths.hpp"

// With no traveller, an exit is the `actor` of guard rules. Unlike the starting room, it does not
// contain the objects in that room.
namespace worldtree::navigation {

ObstacleDetector::ObstacleDetector(const Node& traveller) {
    if (traveller.is<GameObject>()) {
        traveller_ = traveller;
        key_search_.search_from(traveller);
        for (const Exposure& exposure : traveller.exposures()) {
            if (exposure.access >= Access::reach) {
                exposed_nodes_.insert(exposure.node);
            }
        }
    }
}

std::optional<RouteObstacle> ObstacleDetector::find_obstacle(const Node& node,
                                                             std::string_view compartment,
                                                             const Node& next) const {
    if (!next.is<Room>() && is_out_of_scope(node, compartment, next)) {
        return RouteObstacle{next, ErrorCode::out_of_scope, "it is hidden from the traveller"};
    }
    Verdict verdict = check_door(node, compartment, next);
    if (verdict && next.is<Room>()) {
        verdict = check_exit(node, next);
    }
    if (!verdict.error_code) {
        return std::nullopt;
    }
    return RouteObstacle{node, *verdict.error_code, std::move(verdict.reason)};
}

bool ObstacleDetector::is_out_of_scope(const Node& parent, std::string_view compartment,
                                       const Node& child) const {
    if (traveller_ && is_concealed(*traveller_, child)) {
        return true;
    }
    if (exposed_nodes_.contains(child.uuid())) {
        return false;
    }
    // A hidden exit can be taken while it is open, and a guessable one can be opened.
    const bool is_usable_exit =
        child.is<Exit>() &&
        (!child.flag("closed") || child.has_tag("guessable") || child.flag("guessable"));
    const bool is_hidden =
        (child.flag("hidden") && !is_usable_exit) ||
        (compartment != inside && parent.flag(make_compartment_path(compartment, "hidden")));
    return is_hidden && !(traveller_ && (*traveller_ == child || traveller_->is_within(child)));
}

Verdict ObstacleDetector::check_door(const Node& node, std::string_view compartment,
                                     const Node& next) const {
    if (!node.flag(make_compartment_path(compartment, "closed"))) {
        return Verdict::allow();
    }
    const Node actor = traveller_.value_or(next.is<Room>() ? node : next);
    if (const std::optional<DoorLock> lock = find_lock(node, compartment)) {
        if (!lock->key || !key_search_.is_found(*lock->key)) {
            return Verdict::deny(ErrorCode::locked, "it is locked");
        }
        if (Verdict verdict = check_remote_guards(actor, "unlock", node); !verdict) {
            return verdict;
        }
    }
    return check_remote_guards(actor, "open", node);
}

Verdict ObstacleDetector::check_exit(const Node& exit, const Node& room) const {
    if (is_exit_blocked(exit)) {
        return Verdict::deny(ErrorCode::denied, "its property \"blocked\" is set");
    }
    if (Verdict verdict = check_remote_guards(traveller_.value_or(exit), "go", exit); !verdict) {
        return verdict;
    }
    return traveller_ ? check_room_entry(*traveller_, room)
                      : check_remote_guards(exit, "enter", room);
}

}  // namespace worldtree::navigation
