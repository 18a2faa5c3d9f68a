#include "worldtree/world/exits.hpp"

#include "worldtree/world/instancing.hpp"

namespace worldtree {

std::optional<Room> find_destination(const Node& exit) {
    const std::optional<Room> room = exit.is<Exit>() ? exit.to<Exit>().destination() : std::nullopt;
    const bool is_usable =
        room && (!room->is_parked() || is_template_room(*room) || exit.is_parked());
    return is_usable ? room : std::nullopt;
}

std::optional<Exit> find_mutual_twin(const Node& exit) {
    const std::optional<Exit> twin = exit.is<Exit>() ? exit.to<Exit>().twin() : std::nullopt;
    return twin && twin->twin() == exit ? twin : std::nullopt;
}

bool is_exit_blocked(const Node& exit) {
    const std::optional<Value> blocked = exit.get("blocked");
    return blocked && (blocked->is_text() ? !blocked->as_text().empty() : blocked->is_on());
}

}  // namespace worldtree
