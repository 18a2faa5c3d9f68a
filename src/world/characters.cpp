#include "worldtree/characters.hpp"

#include <algorithm>

#include "worldtree/world/links.hpp"
#include "worldtree/world/start_room.hpp"

namespace worldtree {
namespace {

/// A link on the root.
constexpr std::string_view character_template_data = "character_template";
/// A link on a parked character.
constexpr std::string_view last_room_data = "last_room";

/// Whether the game added `actor` to a world that defines no player, and it has been played since.
/// A source can name its player only by a label.
bool is_played_placeholder(const Node& actor) { return !actor.label() && actor.has("turns"); }

std::optional<Node> find_actor_to_clone(const Tree& tree) {
    if (std::optional<Node> character_template = find_character_template(tree)) {
        return character_template;
    }
    const std::optional<Node> actor = find_player_actor(tree);
    return actor && !is_played_placeholder(*actor) ? actor : std::nullopt;
}

}  // namespace

std::optional<Prototype> find_player_prototype(const Tree& tree) {
    const std::optional<Prototype> prototype = tree.find_prototype("player");
    return prototype && prototype->kind() == Kind::actor ? prototype : std::nullopt;
}

void pin_inherited_properties(const Node& character) {
    if (!character.prototype()) {
        return;
    }
    const std::vector<Property> overridden_properties = character.overrides().properties;
    for (auto& [path, value] : character.properties()) {
        if (!std::ranges::binary_search(overridden_properties, path, {}, &Property::path)) {
            character.set(path, std::move(value));
        }
    }
}

void park_character(const Node& character) {
    if (const std::optional<Node> room = character.enclosing(Kind::room)) {
        character.set_data(last_room_data, room->link());
    }
    if (character.parent()) {
        character.park();
    }
}

std::optional<Node> find_last_room(const Node& character) {
    return find_enclosing_room(find_link_target(character, character.data(last_room_data)));
}

void unpark_character(const Node& character, const Node& room) {
    character.move_to(room);
    character.set_data(last_room_data, {});
}

void restore_default_player(const Tree& tree) {
    const std::optional<Node> actor = find_player_actor(tree);
    if (actor && actor->is_parked() && actor->data(last_room_data)) {
        const std::optional<Node> room = find_last_room(*actor);
        unpark_character(*actor, room ? *room : require_starting_room(tree));
    }
}

void preserve_character_template(Tree& tree) {
    const std::optional<Node> actor = find_player_actor(tree);
    if (!actor || actor->has("turns") || !actor->parent() || find_player_prototype(tree) ||
        find_character_template(tree)) {
        return;
    }
    tree.transact([&] {
        const Node copy = actor->clone(actor->parent().value());
        copy.park();
        set_character_template(tree, copy);
    });
}

std::optional<Node> find_character_template(const Tree& tree) {
    const std::optional<Node> actor =
        find_link_target(tree.root(), tree.root().data(character_template_data));
    return actor && actor->kind() == Kind::actor && !actor->parent() ? actor : std::nullopt;
}

void set_character_template(Tree& tree, const Node& actor) {
    tree.transact([&] {
        if (const std::optional<Node> previous = find_character_template(tree);
            previous && previous != actor) {
            previous->destroy();
        }
        tree.root().set_data(character_template_data, actor.link());
    });
}

Node create_character(Tree& tree, const Node& room, std::string_view name) {
    return tree.transact([&] {
        const std::optional<Prototype> prototype = find_player_prototype(tree);
        const std::optional<Node> source_actor = find_actor_to_clone(tree);
        const Node character = prototype      ? room.spawn(*prototype)
                               : source_actor ? source_actor->clone(room)
                                              : room.add(Kind::actor, name);
        character.rename(name);
        character.set_data(last_room_data, {});
        pin_inherited_properties(character);
        return character;
    });
}

}  // namespace worldtree
