#include "game/engine/instances.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>

#include "game/engine/respawning.hpp"
#include "worldtree/world/instancing.hpp"
#include "worldtree/world/links.hpp"
#include "worldtree/world/start_room.hpp"

namespace worldtree::detail {
namespace {

/// Actor data: a link to the room from which it entered an instance.
constexpr std::string_view entrance_key = "instance_entered_at";

constexpr Duration sweep_period = std::chrono::minutes(1);

/// A reservation is a one-shot timer on the instance, named by this prefix and the player's UUID.
constexpr std::string_view reservation_prefix = "instance_wait:";

std::string format_reservation_name(const Node& actor) {
    return std::string(reservation_prefix) + actor.uuid().text();
}

bool is_reserved(const Node& instance) {
    return std::ranges::any_of(instance.timers(), [](const Timer& timer) {
        return timer.name.starts_with(reservation_prefix);
    });
}

/// A disconnection cannot be rejected, so a value that is not a number selects the default.
Duration get_reservation_timeout(const Tree& tree) {
    constexpr double default_seconds = 60.0 * 60;
    constexpr double min_seconds = 0.001;
    constexpr double max_seconds = 365.0 * 24 * 60 * 60;
    const std::optional<Value> setting = tree.root().get("instance_wait_seconds");
    const double seconds = setting && setting->is_number() ? setting->as_number() : default_seconds;
    return std::chrono::round<Duration>(
        std::chrono::duration<double>(std::clamp(seconds, min_seconds, max_seconds)));
}

std::optional<Node> follow_data_link(const Tree& tree, const Node& node, std::string_view key) {
    return find_link_target(tree.root(), node.data(key));
}

}  // namespace

bool InstanceManager::can_enter_instance(const Node& actor, const Node& room) const {
    return is_template_room(room) &&
           (players_.contains(actor) || find_existing_instance_room(actor, room, false));
}

Node InstanceManager::resolve_room(const Node& actor, const Node& room) {
    if (!room.is_parked()) {
        return room;
    }
    if (const auto copy = find_existing_instance_room(actor, room, players_.contains(actor))) {
        return *copy;
    }
    return find_instance_room(create_instance(room.parent().value(), actor), room).value();
}

Node InstanceManager::create_instance(const Node& original, const Node& actor) {
    const Node reference_node = actor.is_parked() ? require_starting_room(tree_) : actor;
    const Node instance = original.clone(reference_node.enclosing(Kind::world).value());
    const NodeList rooms = original.children();
    const NodeList copied_rooms = instance.children();
    for (std::size_t index = 0; index < rooms.size(); ++index) {
        copied_rooms[index].set_data(instance_data::original, rooms[index].link());
    }
    instance.set_data(instance_data::original, original.link());
    instance.set_data(instance_data::newest, {});
    original.set_data(instance_data::newest, instance.link());
    instance.start_timer({.handler = std::string(instance_sweep_handler),
                          .delay = sweep_period,
                          .period = sweep_period});
    start_respawning(tree_, instance.to<Area>());
    schedule_empty_check(instance);  // The actor may still be denied entry.
    return instance;
}

void InstanceManager::on_actor_moved(const Node& actor, const std::optional<Node>& origin) {
    const std::optional<Node> old_instance = find_instance_area(origin);
    const std::optional<Node> new_instance = find_instance_area(actor);
    if (old_instance == new_instance) {
        return;
    }
    if (old_instance) {
        schedule_empty_check(*old_instance);
    }
    if (!new_instance) {
        actor.set_data(entrance_key, {});
    } else if (!old_instance || !actor.data(entrance_key)) {
        actor.set_data(entrance_key, (origin ? *origin : require_starting_room(tree_)).link());
    }
}

void InstanceManager::evict_actor(const Node& actor) {
    if (const std::optional<Node> instance = find_instance_area(actor)) {
        move_to_entrance(actor, *instance);
        schedule_empty_check(*instance);
    }
}

void InstanceManager::reserve_instance(const Node& actor) const {
    if (const std::optional<Node> instance = find_instance_area(actor)) {
        instance->start_timer({.handler = std::string(instance_sweep_handler),
                               .delay = get_reservation_timeout(tree_),
                               .name = format_reservation_name(actor)});
    }
}

void InstanceManager::cancel_reservation(const Node& actor) {
    if (const std::optional<Node> instance = find_instance_area(actor)) {
        instance->cancel_timer(format_reservation_name(actor));
    } else if (!actor.is_parked()) {
        actor.set_data(entrance_key, {});
    }
}

std::optional<Node> InstanceManager::find_entrance(const Node& actor) const {
    return follow_data_link(tree_, actor, entrance_key);
}

void InstanceManager::destroy_empty_instances() {
    for (const Node& instance : std::exchange(pending_checks_, {})) {
        if (find_instance_area(instance) && !is_reserved(instance)) {
            destroy_if_empty(instance);
        }
    }
}

void InstanceManager::destroy_if_empty(const Node& instance) {
    const NodeList contents = instance.descendants();
    if (std::ranges::any_of(contents, [&](const Node& node) { return players_.contains(node); })) {
        return;
    }
    for (const Node& node : contents) {
        if (node.data(entrance_key) && node.is_within(instance)) {
            move_to_entrance(node, instance);
        }
    }
    const std::optional<Node> original = follow_data_link(tree_, instance, instance_data::original);
    if (original && follow_data_link(tree_, *original, instance_data::newest) == instance) {
        original->set_data(instance_data::newest, {});
    }
    instance.destroy();
}

void InstanceManager::move_to_entrance(const Node& actor, const Node& instance) {
    const std::optional<Node> room = find_entrance(actor);
    const bool is_usable =
        room && room->is<Room>() && !room->is_parked() && !room->is_within(instance);
    actor.move_to(is_usable ? *room : require_starting_room(tree_));
    actor.set_data(entrance_key, {});
}

}  // namespace worldtree::detail
