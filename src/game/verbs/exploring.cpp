// The verbs exits and map, which use only an actor's visited rooms and their visible exits.

#include <algorithm>
#include <limits>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "game/verbs/actions.hpp"
#include "game/verbs/room_description.hpp"
#include "navigation/map/layout.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/map.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/world/exits.hpp"

namespace worldtree::verbs {
namespace {

/// Actor data: a map from the short UUID of each recently discovered room to its sequence number.
/// It is bounded because the entire actor is saved on every move.
constexpr std::string_view visited_rooms_key = "rooms_seen";
constexpr std::size_t max_visited_rooms = 200;

/// Storage format 1 holds the short UUIDs as text, oldest first, each followed by a space.
Value convert_format_1_visited_rooms(const std::string& text) {
    Value::Map rooms;
    std::istringstream stream(text);
    for (std::string short_uuid; stream >> short_uuid;) {
        rooms.emplace(short_uuid, rooms.size());
    }
    return rooms;
}

Value get_visited_rooms(const Node& actor) {
    const Value stored_value = actor.data(visited_rooms_key).value_or(Value());
    if (stored_value.is_text()) {
        return convert_format_1_visited_rooms(stored_value.as_text());
    }
    return stored_value.is_map() ? stored_value : Value(Value::Map{});
}

bool contains_room(const Value& visited_rooms, const Node& room) {
    return visited_rooms.as_map().contains(room.uuid().short_text());
}

/// Returns 0 for an entry that an edit left without a valid sequence number.
std::int64_t get_sequence_number(const Value::Map::value_type& entry) {
    const std::int64_t number = entry.second.is_integer() ? entry.second.as_integer() : 0;
    return number < std::numeric_limits<std::int64_t>::max() ? number : 0;
}

std::optional<Node> find_visible_room(const Node& actor) {
    const std::optional<Node> room = actor.enclosing(Kind::room);
    return room && room->as(actor).exists() && !actor.is_in_darkness() ? room : std::nullopt;
}

std::string read_visited_room_name(const VerbContext& context, const Node& room) {
    const Loan sight_grant = context.grant_access(room, Access::sight);
    return context.to_restricted(room).name();
}

/// Adds the visible exits of the rooms of `map`, whose indexes are `room_indexes`. An exit to any
/// other room, or to none, leads to a placeholder that is named `?` and has only reverse exits.
void add_visible_exits(const VerbContext& context, Map& map,
                       const std::unordered_map<Node, std::size_t>& room_indexes) {
    std::unordered_map<Node, std::size_t> placeholder_indexes;
    for (std::size_t from = 0; from < room_indexes.size(); ++from) {
        const Room room = map.rooms[from].room;
        const Loan sight_grant = context.grant_access(room, Access::sight);
        for (const Node& visible_exit : get_listed_exits(context.to_restricted(room))) {
            MapExit exit{
                .exit = context.to_unrestricted(visible_exit).to<Exit>(),
                .door = CompartmentRef{visible_exit}.is_door() ? Door::unlocked : Door::none,
                .name = visible_exit.name()};
            const std::optional<Room> destination = find_destination(exit.exit);
            if (destination && room_indexes.contains(*destination)) {
                exit.to = room_indexes.at(*destination);
            } else {
                const auto [entry, is_new] =
                    placeholder_indexes.emplace(destination.value_or(room), map.rooms.size());
                if (is_new) {
                    map.rooms.push_back({.room = room, .name = "?", .label = std::nullopt});
                }
                exit.to = entry->second;
                if (const std::optional<Direction> direction = parse_direction(exit.name)) {
                    const std::string name(to_string(opposite(*direction)));
                    map.rooms[*exit.to].exits.push_back(
                        {.exit = exit.exit, .to = from, .name = name});
                }
            }
            map.rooms[from].exits.push_back(std::move(exit));
        }
    }
}

/// Draws only the visited rooms of the actor's area, as markup. A layout of the entire area would
/// disclose secret rooms through its gaps.
std::string draw_visited_rooms(const VerbContext& context, const Node& current_room) {
    const Area area = current_room.parent().value().to<Area>();
    const Value visited_rooms = get_visited_rooms(context.actor);
    Map map{.area = area, .name = strip_markup(area.name()), .label = std::nullopt};
    std::unordered_map<Node, std::size_t> room_indexes;
    for (const Node room : area.children()) {
        if (room == current_room || contains_room(visited_rooms, room)) {
            room_indexes.emplace(room, map.rooms.size());
            map.rooms.push_back({.room = room.to<Room>(),
                                 .name = strip_markup(read_visited_room_name(context, room)),
                                 .label = {}});
        }
    }
    map.marked = room_indexes.at(current_room);
    add_visible_exits(context, map, room_indexes);

    std::string text;
    for (const char byte : draw_text(navigation::lay_out_map(std::move(map)))) {
        text.append(byte == '{' ? 2 : 1, byte);
    }
    text.erase(text.find_last_not_of('\n') + 1);
    return text;
}

}  // namespace

void record_visited_room(const Node& actor) {
    const std::optional<Node> room = find_visible_room(actor);
    const Value visited_rooms = get_visited_rooms(actor);
    if (!room || contains_room(visited_rooms, *room)) {
        return;
    }
    Value::Map rooms = visited_rooms.as_map();
    const auto newest_entry = std::ranges::max_element(rooms, {}, get_sequence_number);
    rooms.emplace(room->uuid().short_text(),
                  rooms.empty() ? 0 : get_sequence_number(*newest_entry) + 1);
    if (rooms.size() > max_visited_rooms) {
        rooms.erase(std::ranges::min_element(rooms, {}, get_sequence_number));
    }
    actor.set_data(visited_rooms_key, std::move(rooms));
}

void perform_exits(const VerbContext& context) {
    const std::vector<Node> visible_exits = get_visible_exits(context.get_viewer());
    context.send_message(visible_exits.empty() ? "look.no_exits" : "look.exits",
                         {{"exits", format_exit_names(visible_exits)}});
    if (context.actor.is_in_darkness()) {
        return;
    }
    const Value visited_rooms = get_visited_rooms(context.actor);
    for (const Node& exit : visible_exits) {
        const std::optional<Room> room = find_destination(context.to_unrestricted(exit));
        if (room && !room->is_parked() && contains_room(visited_rooms, *room)) {
            const std::string name = read_visited_room_name(context, *room);
            context.send_message("exits.known", {{"direction", exit.name()}, {"place", name}});
        }
        if (CompartmentRef{exit}.has_state("closed")) {
            context.send_message("exits.closed", make_exit_arguments(exit));
        }
    }
}

void perform_map(const VerbContext& context) {
    const std::optional<Node> current_room = find_visible_room(context.actor);
    if (context.require_condition(current_room.has_value(), "map.lost")) {
        const TemplateArguments arguments{{"map", draw_visited_rooms(context, *current_room)}};
        context.game.tell(context.actor, "map.drawing", arguments, Message::Type::preformatted);
    }
}

}  // namespace worldtree::verbs
