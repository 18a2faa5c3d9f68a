#include "worldtree/world/start_room.hpp"

#include <string_view>

#include "worldtree/characters.hpp"
#include "worldtree/world/instancing.hpp"
#include "worldtree/world/links.hpp"

namespace worldtree {
namespace {

/// Data of the player actor: a link to the room that it was in before it was first played.
constexpr std::string_view initial_room_data = "initial_room";

std::optional<Room> find_permanent_room(const std::optional<Node>& node) {
    return find_instance_area(node) ? std::nullopt : find_enclosing_room(node);
}

std::optional<Room> find_declared_start(const Tree& tree) {
    const Node root = tree.root();
    const std::optional<Room> room = find_permanent_room(find_link_target(root, root.get("start")));
    return room ? room : find_permanent_room(tree.find("@start"));
}

std::optional<Room> find_initial_room(const Node& actor) {
    for (const std::optional<Node>& node : {find_link_target(actor, actor.data(initial_room_data)),
                                            std::optional(actor), find_last_room(actor)}) {
        if (const std::optional<Room> room = find_permanent_room(node)) {
            return room;
        }
    }
    return std::nullopt;
}

/// The recursion depth is at most that of a room.
std::optional<Room> find_first_room(const Node& parent) {
    for (const Node child : parent.children()) {
        const auto room = child.is<Room>() ? find_permanent_room(child) : find_first_room(child);
        if (room) {
            return room;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Room> find_enclosing_room(const std::optional<Node>& node) {
    if (!node || !node->exists() || node->is_parked()) {
        return std::nullopt;
    }
    const std::optional<Node> room = node->enclosing(Kind::room);
    return room ? std::optional(room->to<Room>()) : std::nullopt;
}

std::optional<Node> find_player_actor(const Tree& tree) {
    const Node root = tree.root();
    for (const std::optional<Node>& node :
         {find_link_target(root, root.get("player")), tree.find("@player")}) {
        if (node && node->is<Actor>()) {
            return node;
        }
    }
    return std::nullopt;
}

std::optional<Room> starting_room(const Tree& tree) {
    if (const std::optional<Room> room = find_declared_start(tree)) {
        return room;
    }
    const std::optional<Node> actor = find_player_actor(tree);
    const std::optional<Room> room = actor ? find_initial_room(*actor) : std::nullopt;
    return room ? room : find_first_room(tree.root());
}

Room require_starting_room(const Tree& tree) {
    const std::optional<Room> room = starting_room(tree);
    if (!room) {
        throw Error(ErrorCode::not_found, "the world has no room to start in; add one");
    }
    return *room;
}

void record_starting_room(const Tree& tree) {
    const std::optional<Node> actor = find_player_actor(tree);
    if (!actor || find_declared_start(tree)) {
        return;
    }
    const std::optional<Room> room = find_initial_room(*actor);
    if (room && actor->data(initial_room_data) != Value(room->link())) {
        actor->set_data(initial_room_data, room->link());
    }
}

}  // namespace worldtree
