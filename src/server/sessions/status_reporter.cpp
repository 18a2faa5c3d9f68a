#include "server/sessions/status_reporter.hpp"

#include <algorithm>
#include <cstdlib>

#include "navigation/map/layout.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/game/traits.hpp"
#include "worldtree/markup.hpp"
#include "worldtree/remote_access.hpp"
#include "worldtree/world/exits.hpp"

namespace worldtree::net {
namespace {

constexpr std::size_t max_vitals = 32;
constexpr std::size_t max_reported_exits = 64;
constexpr std::size_t max_map_rooms = std::size_t{2 * map_radius + 1} * (2 * map_radius + 1);

std::string_view get_last_path_segment(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::optional<double> read_numeric_stat(const Node& actor, std::string_view path) {
    try {
        const std::optional<Value> value = actor.stat(path);
        return value && value->is_number() ? std::optional(value->as_number()) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;  // A guard denies the read, or a script's method failed.
    }
}

/// Returns the paths in the root's `vitals`, or else the default paths and all under `stats/`.
std::vector<std::string> list_vital_paths(const Node& actor, const Node& root) {
    std::vector<std::string> paths;
    if (const auto configured_paths = root.get("vitals");
        configured_paths && configured_paths->is_list()) {
        for (const Value& path : configured_paths->as_list()) {
            if (path.is_text()) {
                paths.push_back(path.as_text());
            }
        }
        return paths;
    }
    paths = {"hp", "mana"};
    for (Property& property : actor.properties()) {
        if (property.path.starts_with("stats/") &&
            !get_last_path_segment(property.path).starts_with("max_")) {
            paths.push_back(std::move(property.path));
        }
    }
    paths.insert(paths.end(), {"level", "gold", "score"});
    return paths;
}

Vitals collect_vitals(const Node& character, const Node& root) {
    const Node character_view = character.as(character);
    Vitals vitals;
    for (const std::string& path : list_vital_paths(character_view, root)) {
        const std::string_view name = get_last_path_segment(path);
        const std::optional<double> value = read_numeric_stat(character_view, path);
        if (value && vitals.size() < max_vitals &&
            std::ranges::count(vitals, name, &Vital::name) == 0) {
            const auto max_path = std::string(path).insert(path.size() - name.size(), "max_");
            const std::optional<double> maximum = read_numeric_stat(character_view, max_path);
            vitals.push_back({std::string(name), *value, maximum});
        }
    }
    return vitals;
}

std::string read_environment(const Node& room) {
    const auto value = room.can("read", "sector") ? room.get("sector") : std::nullopt;
    return value && value->is_text() ? strip_markup(value->as_text()) : std::string();
}

bool is_in_map_range(const NearbyRoom& room) {
    return std::max(std::abs(room.x), std::abs(room.y)) <= map_radius;
}

/// Returns the room one step from `origin` through `exit`, if that is an open compass exit.
std::optional<NearbyRoom> find_neighbour(const NearbyRoom& origin, const RoomExit& exit) {
    const std::optional<Direction> direction = parse_direction(exit.name);
    const GridOffset offset = direction ? grid_offset(*direction) : GridOffset{};
    if ((offset.x == 0 && offset.y == 0) || exit.is_closed || exit.destination_number == 0) {
        return std::nullopt;
    }
    return NearbyRoom{exit.destination_number, origin.x + offset.x, origin.y + offset.y};
}

/// Returns the marked room and those that straight exits connect it to, in breadth-first order.
/// The layout positions the others separately, so their offsets from it are arbitrary.
std::vector<const MapRoom*> collect_marked_component(const Map& map) {
    std::vector<const MapRoom*> rooms{&map.rooms[map.marked.value()]};
    for (std::size_t index = 0; index < rooms.size(); ++index) {
        for (const MapExit& exit : rooms[index]->exits) {
            if (exit.straight && std::ranges::count(rooms, &map.rooms[exit.to.value()]) == 0) {
                rooms.push_back(&map.rooms[exit.to.value()]);
            }
        }
    }
    return rooms;
}

}  // namespace

void StatusReporter::update_status(ClientSession& session, Time now) {
    const ClientCapability capability = session.connection->get_capability();
    const std::optional<Node>& character = session.character;
    if (capability == ClientCapability::text || !session.is_open() || !character ||
        !character->exists() || character->is_parked()) {
        return;
    }

    // The map is expensive, so while the room is unchanged it is rebuilt once per interval.
    const bool is_due = now >= session.status_due_at;
    RoomInfo room = build_room_info(*character);
    if (session.room) {
        room.map = session.room->map;
    }
    if (capability == ClientCapability::map && (is_due || room != session.room)) {
        room.map = build_map(*character, room);
    }
    if (is_due) {
        session.status_due_at = now + report_interval;
    }

    if (room != session.room) {
        session.room = room;
        output_queue_.get_open_delivery(session).room = std::move(room);
    }
    if (Vitals vitals = collect_vitals(*character, game_.tree().root()); vitals != session.vitals) {
        session.vitals = vitals;
        output_queue_.get_open_delivery(session).vitals = std::move(vitals);
    }
}

RoomInfo StatusReporter::build_room_info(const Node& character) {
    const Node room = character.enclosing(Kind::room).value();
    const Node room_view = room.as(character);
    RoomInfo info{.number = room_numbers_.get_number(room), .name = "Darkness"};
    if (!room_view.exists()) {
        if (const Node enclosure = character.parent().value().as(character); enclosure.exists()) {
            info.name = strip_markup(enclosure.name());
        }
        return info;
    }
    info.area = strip_markup(room.parent().value().name());
    if (!character.is_in_darkness()) {
        info.name = strip_markup(room_view.name());
        info.environment = read_environment(room_view);
    }
    info.exits = report_exits(character, room).exits;
    return info;
}

std::vector<NearbyRoom> StatusReporter::build_map(const Node& character, const RoomInfo& info) {
    // Until the layout runs, `x` and `y` are sums of exit directions, which only bound the search.
    std::vector<NearbyRoom> rooms{{.number = info.number, .exits = info.exits}};
    if (info.exits.empty() || character.is_in_darkness()) {
        return rooms;
    }
    const auto find_index = [&](int number) {
        return static_cast<std::size_t>(std::ranges::find(rooms, number, &NearbyRoom::number) -
                                        rooms.begin());
    };
    const Room current_room = character.enclosing(Kind::room).value().to<Room>();
    const Area area = current_room.parent().value().to<Area>();
    Map map{.area = area, .rooms = {{current_room}}, .marked = 0};
    for (std::size_t index = 0; index < rooms.size(); ++index) {
        auto [exits, map_exits] = report_exits(character, map.rooms[index].room);
        for (std::size_t exit_index = 0; exit_index < exits.size(); ++exit_index) {
            const std::size_t destination_index = find_index(exits[exit_index].destination_number);
            if (destination_index == rooms.size()) {
                const auto neighbour = find_neighbour(rooms[index], exits[exit_index]);
                if (!neighbour || !is_in_map_range(*neighbour) || rooms.size() == max_map_rooms) {
                    continue;
                }
                rooms.push_back(*neighbour);
                map.rooms.push_back({map_exits[exit_index].destination.value()});
            }
            map_exits[exit_index].to = destination_index;
        }
        rooms[index].exits = std::move(exits);
        map.rooms[index].exits = std::move(map_exits);
    }

    map = navigation::lay_out_map(std::move(map));
    const MapRoom& centre = map.rooms[map.marked.value()];
    std::vector<NearbyRoom> visible_rooms;
    for (const MapRoom* const map_room : collect_marked_component(map)) {
        NearbyRoom& room = rooms[find_index(room_numbers_.get_number(map_room->room))];
        room.x = map_room->x - centre.x;
        room.y = map_room->y - centre.y;
        if (is_in_map_range(room)) {
            visible_rooms.push_back(std::move(room));
        }
    }
    return visible_rooms;
}

StatusReporter::ExitReport StatusReporter::report_exits(const Node& character, const Node& room) {
    ExitReport report;
    for (const auto& [exit, name, is_closed] : list_visible_exits(character, room)) {
        if (report.exits.size() == max_reported_exits || has_trait(exit, "scenery")) {
            continue;
        }
        // A template room has no number, since each instance has rooms of its own.
        std::optional<Room> destination = find_destination(exit);
        if (destination && (destination->is_parked() || is_concealed(character, *destination))) {
            destination.reset();
        }
        const int number = destination ? room_numbers_.get_number(*destination) : 0;
        report.exits.push_back({strip_markup(name), number, is_closed});
        report.map_exits.push_back(
            {.exit = exit, .destination = destination, .name = report.exits.back().name});
    }
    return report;
}

}  // namespace worldtree::net
