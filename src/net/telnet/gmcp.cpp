#include "net/telnet/gmcp.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "storage/json/json_writer.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/text.hpp"

namespace worldtree::net {

bool is_gmcp_ping(std::string_view message) {
    return boost::iequals(message.substr(0, message.find(' ')), gmcp_ping, std::locale::classic());
}

std::string format_gmcp_message(const RoomInfo& room) {
    std::string message = "Room.Info ";
    JsonWriter(message).write_object([&](JsonWriter& json) {
        json.add_number("num", room.number);
        json.add_text("name", printable(room.name));
        json.add_text("area", printable(room.area));
        json.add_text("environment", printable(room.environment));
        json.add_object("exits", [&](JsonWriter& exits) {
            for (const RoomExit& exit : room.exits) {
                if (exit.destination_number != 0) {
                    const std::optional<Direction> direction = parse_direction(exit.name);
                    exits.add_number(printable(direction ? abbreviation(*direction) : exit.name),
                                     exit.destination_number);
                }
            }
        });
    });
    return message;
}

std::string format_gmcp_message(const Vitals& vitals) {
    std::string message = "Char.Vitals ";
    JsonWriter(message).write_object([&](JsonWriter& json) {
        for (const Vital& vital : vitals) {
            json.add_number(printable(vital.name), vital.value);
            if (vital.max) {
                json.add_number(printable("max" + vital.name), *vital.max);
            }
        }
    });
    return message;
}

}  // namespace worldtree::net
