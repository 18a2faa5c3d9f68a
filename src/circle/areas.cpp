// Converts zones to areas, with their rooms and exits.

#include <fmt/format.h>

#include <map>
#include <ranges>

#include "circle/importer.hpp"
#include "worldtree/direction.hpp"

namespace worldtree::circle {
namespace {

std::optional<Direction> to_direction(Number number) {
    return number >= 0 && number <= static_cast<Number>(Direction::southwest)
               ? std::optional(static_cast<Direction>(number))
               : std::nullopt;
}

void add_room(Importer& importer, const RoomRecord& record, const Area& area) {
    with_record_context(record, [&] {
        const Room room =
            area.add<Room>(importer.convert_name(record.name, fmt::format("room {}", record.vnum)));
        room.set_label(fmt::format("room-{}", record.vnum));
        importer.set_text(room, "description", record.description);
        importer.set_details(room, record.details);
        room.set("sector", importer.get_enum_name(sectors, record.sector, record.flags_origin));

        constexpr std::size_t dark_bit = 0;
        if (record.flags[dark_bit]) {
            room.set("dark", true);
        }
        importer.add_tags(room, FlagBitset(record.flags).reset(dark_bit), room_flags,
                          record.flags_origin);
        importer.attach_triggers(room, record.triggers);
        importer.rooms.emplace(record.vnum, room);
    });
}

void set_door(const Importer& importer, const ExitRecord& record, const Exit& exit) {
    const bool is_door = has_door(record, importer.records.dialect);
    if (is_door) {
        exit.set("closed", false);
        exit.set("locked", false);
        if (record.door % 2 == 0) {
            exit.add_tag("pickproof");
        }
        if (record.door > 2) {
            exit.set("hidden", true);
            exit.add_tag("guessable");
        }
    } else if (record.door > 0) {
        importer.report.add_warning_once(
            record.origin, fmt::format("door kind {} is unknown and is ignored", record.door));
        importer.report.count_omitted("doors of an unknown kind");
    }
    if (!importer.set_key(exit, record.key) && is_door && importer.records.objects.has_files) {
        const std::string message =
            fmt::format("the door's key, object {}, does not exist and is omitted", record.key);
        if (record.key == 0) {  // World editors write 0 if the builder set no key.
            importer.report.add_warning_once(record.origin, message);
        } else {
            importer.report.add_warning(record.origin, "{}", message);
        }
    }
}

void set_destination(const Importer& importer, const ExitRecord& record, const Exit& exit) {
    if (const auto room = importer.rooms.find(record.destination); room != importer.rooms.end()) {
        exit.set("destination", room->second.link());
    } else if (record.destination != no_vnum) {
        importer.report.add_warning(record.origin,
                                    "room {} does not exist, so the exit {} leads nowhere",
                                    record.destination, exit.name());
        importer.report.count_omitted("destinations that name no room");
    }
}

/// Links `exit` to the opposite exit of its destination, if that exists and leads to `room`.
void link_twin(const Exit& exit, Direction direction, const Room& room) {
    const std::optional<Room> destination = exit.destination();
    const auto reverse_exit =
        destination ? destination->exit(to_string(opposite(direction))) : std::nullopt;
    if (reverse_exit && reverse_exit->destination() == room) {
        exit.set("twin", reverse_exit->link());
        reverse_exit->set("twin", exit.link());
    }
}

void add_exits(const Importer& importer, const RoomRecord& record) {
    const Room& room = importer.rooms.at(record.vnum);
    for (const auto& [number, exit_record] : record.exits) {
        const Exit exit = room.add<Exit>(get_exit_name(number));
        importer.set_text(exit, "description", exit_record.description);
        importer.set_keywords(exit, exit_record.keywords);
        set_door(importer, exit_record, exit);
        set_destination(importer, exit_record, exit);
        if (const std::optional<Direction> direction = to_direction(number)) {
            link_twin(exit, *direction, room);
        } else {
            importer.report.add_warning_once(
                exit_record.origin,
                fmt::format("direction {} is unknown and is kept as \"{}\"", number, exit.name()));
        }
    }
}

void set_area_properties(const Importer& importer, const ZoneRecord& zone, const Area& area) {
    area.rename(importer.convert_name(zone.name, area.name()));
    area.set_label(fmt::format("zone-{}", zone.vnum));
    importer.set_text(area, "builders", zone.builders);
    importer.add_tags(area, zone.flags, zone_flags, zone.flags_origin);
    if (zone.min_level >= 0) {
        area.set("min_level", zone.min_level);
    }
    if (zone.max_level >= 0) {
        area.set("max_level", zone.max_level);
    }
    area.set_data("circle/range", Value::List{zone.bottom, zone.top});
}

}  // namespace

std::string get_exit_name(Number direction) {
    const auto known = to_direction(direction);
    return known ? std::string(to_string(*known)) : fmt::format("direction-{}", direction);
}

std::vector<Area> add_areas(Importer& importer, const World& world) {
    const WorldRecords& records = importer.records;
    std::map<Number, const RoomRecord*> unassigned_rooms;
    for (const auto& [vnum, room] : records.rooms.by_vnum) {
        unassigned_rooms.emplace_hint(unassigned_rooms.end(), vnum, &room);
    }

    std::vector<Area> areas;
    for (const Number vnum : records.zones.order) {
        const ZoneRecord& zone = records.zones.by_vnum.at(vnum);
        areas.push_back(world.add<Area>(fmt::format("zone {}", vnum)));
        with_record_context(zone, [&] { set_area_properties(importer, zone, areas.back()); });
        for (auto room = unassigned_rooms.lower_bound(zone.bottom);
             room != unassigned_rooms.end() && room->first <= zone.top;
             room = unassigned_rooms.erase(room)) {
            add_room(importer, *room->second, areas.back());
        }
    }
    if (!unassigned_rooms.empty()) {
        const Area fallback_area = world.add<Area>("Rooms in no zone");
        fallback_area.set_label("zone-none");
        for (const auto& [vnum, room] : unassigned_rooms) {
            importer.report.add_warning(
                room->origin, "room {} is in no zone's range, and is added to @zone-none", vnum);
            add_room(importer, *room, fallback_area);
        }
    }

    for (const RoomRecord& room : std::views::values(records.rooms.by_vnum)) {
        with_record_context(room, [&] { add_exits(importer, room); });
    }
    return areas;
}

}  // namespace worldtree::circle
