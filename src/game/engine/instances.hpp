#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "game/engine/player_registry.hpp"
#include "worldtree/tree.hpp"

namespace worldtree::detail {

/// The handler of an instance's timer, which detects that it was emptied without travel.
inline constexpr std::string_view instance_sweep_handler = "instance";

/// Manages the instances (copies) of parked areas. Their state is tree data, so it is journaled.
class InstanceManager {
public:
    InstanceManager(Tree& tree, const PlayerRegistry& players) : tree_(tree), players_(players) {}

    /// Whether `room` is in a parked area that `actor` can enter. Only players create instances.
    [[nodiscard]] bool can_enter_instance(const Node& actor, const Node& room) const;
    /// `room`, or its copy if it is parked, which requires `can_enter_instance`. May create it.
    [[nodiscard]] Node resolve_room(const Node& actor, const Node& room);
    /// Records that `actor` moved from the room `origin`, which is empty if it was parked.
    void on_actor_moved(const Node& actor, const std::optional<Node>& origin);
    /// If `actor` is in an instance, moves it back to the room from which it entered.
    void evict_actor(const Node& actor);
    /// Retains the instance of `actor`, if any, for the root's `instance_wait_seconds` (game time).
    void reserve_instance(const Node& actor) const;
    /// Cancels the reservation of `actor` after it reconnects.
    static void cancel_reservation(const Node& actor);
    /// The room from which `actor` entered an instance, unless it has since left.
    [[nodiscard]] std::optional<Node> find_entrance(const Node& actor) const;

    /// Queues `instance` for the next `destroy_empty_instances`.
    void schedule_empty_check(const Node& instance) { pending_checks_.push_back(instance); }
    void destroy_empty_instances();

private:
    [[nodiscard]] Node create_instance(const Node& original, const Node& actor);
    void destroy_if_empty(const Node& instance);
    void move_to_entrance(const Node& actor, const Node& instance);

    Tree& tree_;
    const PlayerRegistry& players_;
    std::vector<Node> pending_checks_;
};

}  // namespace worldtree::detail
