#include "worldtree/world/instancing.hpp"

#include "worldtree/nodes.hpp"
#include "worldtree/world/links.hpp"

namespace worldtree {

bool is_template_room(const Node& node) {
    return node.is<Room>() && node.is_parked() && node.parent();
}

std::optional<Node> find_instance_area(const std::optional<Node>& node) {
    if (!node || !node->exists() || node->is_parked()) {
        return std::nullopt;
    }
    const std::optional<Node> area = node->enclosing(Kind::area);
    return area && area->data(instance_data::original) ? area : std::nullopt;
}

std::optional<Node> find_instance_original(const Node& node) {
    return find_link_target(node, node.data(instance_data::original));
}

std::optional<Node> find_instance_room(const std::optional<Node>& instance,
                                       const Node& template_room) {
    if (!instance || !find_instance_area(instance)) {
        return std::nullopt;
    }
    const Value template_link = template_room.link();
    for (const Node room : instance->children()) {
        if (room.data(instance_data::original) == template_link) {
            return room;
        }
    }
    return std::nullopt;
}

std::optional<Node> find_existing_instance_room(const Node& actor, const Node& template_room,
                                                bool is_player) {
    // A script in an instance may name a room of its template, and a creature follows its leader.
    if (const auto room = find_instance_room(find_instance_area(actor), template_room)) {
        return room;
    }
    const Node area = template_room.parent().value();
    if (is_player && !area.has_tag("shared") && !area.flag("shared")) {
        return std::nullopt;
    }
    return find_instance_room(find_link_target(area, area.data(instance_data::newest)),
                              template_room);
}

}  // namespace worldtree
