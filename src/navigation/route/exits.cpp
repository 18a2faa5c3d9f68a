#include "navigation/route/exits.hpp"

#include "worldtree/world/property_paths.hpp"

namespace worldtree::navigation {

std::optional<DoorLock> find_lock(const Object& door, std::string_view compartment) {
    if (!door.flag(make_compartment_path(compartment, "locked")) ||
        !door.flag(make_compartment_path(compartment, "closed"))) {
        return std::nullopt;
    }
    const std::optional<Value> key = door.get(make_compartment_path(compartment, "key"));
    return DoorLock{key && key->is_link() ? std::optional(key->as_link().target) : std::nullopt};
}

bool is_scenery(const Node& exit) { return !exit.has("destination") && exit.has("description"); }

std::vector<Exit> collect_exits(const Node& room) {
    std::vector<Exit> exits;
    for (const Node node : room.descendants()) {
        if (node.is<Exit>()) {
            exits.push_back(node.to<Exit>());
        }
    }
    return exits;
}

}  // namespace worldtree::navigation
