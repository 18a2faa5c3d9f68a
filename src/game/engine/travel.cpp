#include "game/engine/travel.hpp"

#include "game/engine/action_execution.hpp"
#include "game/engine/tree_queries.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/world/exits.hpp"

namespace worldtree::detail {
namespace {

/// The direction from which an actor arrives through `exit`: "the south", "above".
std::string format_origin(const Exit& exit) {
    const std::optional<Exit> twin = exit.twin();
    const std::optional<Direction> direction = parse_direction(twin.value_or(exit).name());
    if (!direction) {
        return "elsewhere";
    }
    const Direction origin = twin ? *direction : opposite(*direction);
    if (origin == Direction::up || origin == Direction::down) {
        return origin == Direction::up ? "above" : "below";
    }
    if (origin == Direction::in || origin == Direction::out) {
        return origin == Direction::in ? "inside" : "outside";
    }
    return "the " + std::string(to_string(origin));
}

/// Runs the departure or arrival hooks for the room of `actor`. `other_location` is the destination
/// or origin. Returns false if a hook rejected the action or moved `actor` out of the room.
bool run_travel_hooks(GameState& state, Stage stage, const Node& actor,
                      const std::optional<Node>& other_location, const std::string& direction) {
    if (actor.is_parked() || !state.registry.has_hooks(stage)) {
        return true;
    }
    const Node room = actor.enclosing(Kind::room).value();
    std::vector<Node> owners{room};
    append_actors(owners, room);
    if (actor.parent() != room) {
        owners.push_back(actor);
    }
    for (const Node& ancestor : collect_ancestor_chain(room)) {
        const bool contains_both =
            other_location && other_location->exists() &&
            (ancestor == *other_location || other_location->is_within(ancestor));
        if (ancestor != room && !ancestor.is<Root>() && !contains_both) {
            owners.push_back(ancestor);
        }
    }
    const Command command{stage == Stage::departure ? "depart" : "arrive", {{room}}, {}, direction};
    return ActionExecution::run_event_hooks(state, stage, actor, command, owners) &&
           actor.exists() && actor.enclosing(Kind::room) == room;
}

bool run_departure(GameState& state, const Node& actor, const Node& destination,
                   const std::string& direction = {}) {
    // A template is instantiated in the actor's current world.
    const auto location = destination.is_parked() ? actor.enclosing(Kind::world) : destination;
    return run_travel_hooks(state, Stage::departure, actor, location, direction);
}

void run_arrival(GameState& state, const Node& actor, const std::optional<Node>& origin,
                 const std::string& direction = {}) {
    state.instances.on_actor_moved(actor, origin);
    const ScopedSender no_sender(state.output_buffer.current_sender, 0);
    state.game.show_room(actor);
    run_travel_hooks(state, Stage::arrival, actor, origin, direction);
}

/// Undoes a redirection of `exit`, so that it inherits its destination again if it did before.
void restore_destination(const Exit& exit, const Value& destination) {
    exit.reset("destination");
    if (exit.get("destination") != destination) {
        exit.set("destination", destination);
    }
}

/// The destination of `exit`, which may be in a template, if `actor` may traverse it.
std::optional<Node> resolve_exit_destination(const GameState& state, Action& action,
                                             const Node& actor, const Exit& exit) {
    if (!exit.exists()) {
        action.refuse("game.unseen");
        return std::nullopt;
    }
    const Node restricted_exit = exit.as(actor);
    const Verdict verdict = restricted_exit.can("go");
    const std::optional<Node> destination = find_destination(exit);
    // The core reports an exit into a template as having no destination.
    const bool is_instanced = verdict.error_code == ErrorCode::not_found && destination &&
                              state.instances.can_enter_instance(actor, *destination);
    return is_instanced || action.allows(verdict, restricted_exit) ? destination : std::nullopt;
}

}  // namespace

bool traverse_exit(GameState& state, Action& action, const Node& actor, const Node& exit) {
    const Exit typed_exit = exit.to<Exit>();
    const std::string direction = typed_exit.name();
    std::optional<Node> destination = resolve_exit_destination(state, action, actor, typed_exit);
    if (!destination || !run_departure(state, actor, *destination, direction)) {
        return false;
    }
    // A hook may have closed the door.
    destination = resolve_exit_destination(state, action, actor, typed_exit);
    if (!destination) {
        return false;
    }

    const TemplateArguments arguments{{"direction", direction},
                                      {"from", format_origin(typed_exit)}};
    const std::optional<Node> origin = actor.enclosing(Kind::room);
    const Value room_link = state.instances.resolve_room(actor, *destination).link();
    const std::optional<Value> original_link = exit.get("destination");
    if (original_link != room_link) {
        exit.set("destination", room_link);
    }
    const bool is_allowed = action.allows(typed_exit.as(actor).can("go"), typed_exit.as(actor));
    if (is_allowed) {
        action.tell_others("go.leaves", arguments);
        action.actor().go(typed_exit);
    }
    if (original_link && original_link != room_link) {
        restore_destination(typed_exit, *original_link);
    }
    if (is_allowed) {
        action.tell_others("go.arrives", arguments);
        run_arrival(state, actor, origin, direction);
    }
    return is_allowed;
}

bool send_to_room(GameState& state, const Node& actor, const Node& room) {
    const auto can_enter = [&] {
        return room.exists() &&
               (!room.is_parked() || state.instances.can_enter_instance(actor, room));
    };
    if (!can_enter() || !run_departure(state, actor, room) || !can_enter()) {
        return false;
    }
    const auto origin = actor.is_parked() ? std::nullopt : actor.enclosing(Kind::room);
    actor.move_to(state.instances.resolve_room(actor, room));
    run_arrival(state, actor, origin);
    return true;
}

}  // namespace worldtree::detail
