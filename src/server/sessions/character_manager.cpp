#include "server/sessions/character_manager.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "worldtree/characters.hpp"
#include "worldtree/text.hpp"
#include "worldtree/world/start_room.hpp"

namespace worldtree::net {
namespace {

/// Guards identify a builder by its tags, so a builder's script must not be able to change them.
/// Players get no such guards, since they cannot build and guards would slow their commands.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> tag_guard_rules{{
    {"tags", "actor has tag admin or not actor has tag builder"},
    {"tags/builder", "actor has tag admin"},
    {"tags/admin", "actor has tag admin"},
}};

}  // namespace

CharacterManager::CharacterManager(Game& game, std::string_view start_reference)
    : game_(game), tree_(game.tree()) {
    if (!start_reference.empty()) {
        configured_start_ = tree_.at(start_reference);
        if (find_enclosing_room(configured_start_) != configured_start_) {
            throw Error(ErrorCode::invalid_argument,
                        "start must be a room in the world, got " + in_quotes(start_reference));
        }
    }
    static_cast<void>(get_start_room());
}

Node CharacterManager::create_at_start(std::string_view name) const {
    const Node room = get_start_room();
    return tree_.transact([&] {
        const Node character = create_character(tree_, room, name);
        character.add_tag("player");
        return character;
    });
}

void CharacterManager::unpark_to_last_room(const Node& character) const {
    if (!character.is_parked()) {
        return;
    }
    std::optional<Node> room = find_last_room(character);
    if (!room) {
        room = find_enclosing_room(game_.find_instance_entrance(character));
    }
    unpark_character(character, room ? *room : get_start_room());
}

void CharacterManager::apply_role(const Node& character, Role role) {
    for (const Role tag_role : {Role::builder, Role::admin}) {
        const std::string_view tag = to_string(tag_role);
        if (const bool is_required = role >= tag_role; is_required != character.has_tag(tag)) {
            is_required ? character.add_tag(tag) : character.remove_tag(tag);
        }
    }
    for (const auto& [path, rule] : tag_guard_rules) {
        const std::string name = fmt::format("role/{}", path);
        if (role == Role::player) {
            character.remove_guard(name);
        } else {
            character.set_guard(name, {.action = "write",
                                       .path = std::string(path),
                                       .rule = std::string(rule),
                                       .message = "Only an admin can change a builder's tags."});
        }
    }
}

Node CharacterManager::get_start_room() const {
    const std::optional<Room> configured_room = find_enclosing_room(configured_start_);
    return configured_room ? *configured_room : require_starting_room(tree_);
}

}  // namespace worldtree::net
