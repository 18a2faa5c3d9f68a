#pragma once

#include <string>
#include <vector>

#include "support/support.hpp"

namespace worldtree::test {

using ObjectNames = std::vector<std::string>;

inline ObjectNames get_names(const NodeList& nodes) {
    ObjectNames names;
    for (const Node node : nodes) {
        names.push_back(node.name());
    }
    return names;
}

inline CallOutcome to_outcome(const Verdict& verdict) {
    return {verdict.error_code, verdict.reason};
}

/// A hero in a cellar, and a second room in the same area.
struct AccessFixture : SingleRoomFixture {
    Room hall = area.add<Room>("Hall");
    Actor hero = room.add<Actor>("hero");

    [[nodiscard]] Access get_access(const Node& node) const { return node.as(hero).access(); }

    static Container add_closed_box(const Node& parent, std::string_view name) {
        const auto box = parent.add<Container>(name);
        box.set("closed", true);
        return box;
    }
    static Container add_glass_box(const Node& parent, std::string_view name) {
        const Container box = add_closed_box(parent, name);
        box.set("transparent", true);
        return box;
    }
    /// Adds a closed two-way door from the cellar to the hall, and returns the cellar's side.
    [[nodiscard]] Exit add_door() const {
        const Exit north = room.connect("north", hall, "south");
        north.set("closed", true);
        north.twin().value().set("closed", true);
        return north;
    }
};

}  // namespace worldtree::test
