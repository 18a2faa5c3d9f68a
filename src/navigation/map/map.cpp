#include "worldtree/map.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <queue>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "navigation/map/drawing.hpp"
#include "navigation/map/layout.hpp"
#include "navigation/route/exits.hpp"
#include "worldtree/checker.hpp"
#include "worldtree/world/exits.hpp"

namespace worldtree {
namespace navigation {
namespace {

Area require_single_area(const Node& node) {
    if (const auto area = node.enclosing(Kind::area)) {
        return area->to<Area>();
    }
    std::vector<Node> areas;
    std::ranges::copy_if(node.descendants(), std::back_inserter(areas), &Node::is<Area>);
    if (areas.size() == 1) {
        return areas[0].to<Area>();
    }
    throw Error(ErrorCode::invalid_argument,
                areas.empty() ? fmt::format("{} has no area to map", describe(node))
                              : fmt::format("{} has {} areas, and a map shows one, such as {}",
                                            describe(node), areas.size(), describe(areas[0])));
}

Door get_door_state(const Exit& exit) {
    if (find_lock(exit)) {
        return Door::locked;
    }
    return exit.has("closed") ? Door::unlocked : Door::none;
}

/// In order of precedence: compass exits keep the level, `up` and `down` change it, and other exits
/// keep it.
void assign_levels(std::vector<MapRoom>& rooms) {
    struct LevelEdge {
        int rank;
        std::size_t room;
        int level_delta;
    };
    std::vector<std::vector<LevelEdge>> level_edges(rooms.size());
    for (std::size_t from = 0; from < rooms.size(); ++from) {
        for (const MapExit& exit : rooms[from].exits) {
            const GridOffset offset = get_exit_offset(exit);
            const int rank = offset == GridOffset{} ? 2 : std::abs(offset.z);
            if (exit.to) {
                level_edges[from].push_back({rank, *exit.to, offset.z});
                level_edges[*exit.to].push_back({rank, from, -offset.z});
            }
        }
    }

    // Rank, order, room, level.
    using LevelCandidate = std::tuple<int, std::size_t, std::size_t, int>;
    std::priority_queue<LevelCandidate, std::vector<LevelCandidate>, std::greater<>> candidates;
    for (std::size_t room = 0; room < rooms.size(); ++room) {
        candidates.emplace(3, room, room, 0);
    }
    std::vector<bool> is_assigned(rooms.size());
    for (std::size_t order = 0; !candidates.empty();) {
        const auto [rank, candidate_order, room, level] = candidates.top();
        candidates.pop();
        if (!is_assigned[room]) {
            is_assigned[room] = true;
            rooms[room].level = level;
            for (const LevelEdge& edge : level_edges[room]) {
                candidates.emplace(edge.rank, order++, edge.room, level + edge.level_delta);
            }
        }
    }
}

/// Collects the exits that can be drawn as lines: opposite pairs, and one-way exits that end at an
/// unused side.
class EdgeCollector {
public:
    explicit EdgeCollector(std::vector<MapRoom>& rooms) : sides_(rooms.size()) {
        for (std::size_t room = 0; room < rooms.size(); ++room) {
            const auto sides = assign_exit_sides(rooms[room]);
            for (std::size_t i = 0; i < sides.size(); ++i) {
                if (sides[i]) {
                    get_side(room, *sides[i]) = {&rooms[room].exits[i], true};
                }
            }
        }
        for (std::size_t room = 0; room < rooms.size(); ++room) {
            for (const DirectionInfo& direction : directions) {
                try_add_edge(room, {direction.offset.x, direction.offset.y});
            }
        }
    }

    [[nodiscard]] const std::vector<LayoutEdge>& get_edges() const { return edges_; }

    void mark_straight(const LayoutEdge& edge) {
        MapExit& exit = *get_side(edge.from, edge.heading).exit;
        exit.straight = true;
        exit.one_way = !edge.is_two_way;
        if (edge.is_two_way) {
            get_side(edge.to, -edge.heading).exit->straight = true;
        }
    }

private:
    struct RoomSide {
        MapExit* exit = nullptr;
        bool is_used = false;
    };

    RoomSide& get_side(std::size_t room, Point side) {
        const int index = 3 * (side.y + 1) + (side.x + 1);
        return sides_[room].at(static_cast<std::size_t>(index));
    }

    void try_add_edge(std::size_t from, Point heading) {
        const MapExit* exit = get_side(from, heading).exit;
        if (exit == nullptr || !exit->to || *exit->to == from) {
            return;
        }
        RoomSide& opposite_side = get_side(*exit->to, -heading);
        const bool is_two_way = opposite_side.exit != nullptr && opposite_side.exit->to == from;
        if (is_two_way ? from < *exit->to : !opposite_side.is_used) {
            opposite_side.is_used = true;
            edges_.push_back({from, *exit->to, heading, is_two_way});
        }
    }

    std::vector<std::array<RoomSide, 9>> sides_;
    std::vector<LayoutEdge> edges_;
};

/// Packs the `components` of one level, tallest first, into a roughly square region.
void pack_components(std::vector<const LayoutComponent*> components,
                     const std::vector<Point>& positions, std::vector<MapRoom>& rooms) {
    std::ranges::sort(components, {}, [](const LayoutComponent* component) {
        return std::pair(-component->size.y, component);
    });
    int width = 4;
    double room_count = 0;
    for (const LayoutComponent* component : components) {
        width = std::max(width, component->size.x);
        room_count += static_cast<double>(component->rooms.size());
    }
    ShelfPacker packer(std::max(width, static_cast<int>(std::sqrt(2 * room_count))), 0);
    for (const LayoutComponent* component : components) {
        const Point corner = packer.add_rectangle(component->size);
        for (const std::size_t room : component->rooms) {
            rooms[room].x = corner.x + positions[room].x;
            rooms[room].y = corner.y + positions[room].y;
        }
    }
}

void assign_positions(std::vector<MapRoom>& rooms) {
    EdgeCollector collector(rooms);
    const GridLayout layout = compute_layout(rooms.size(), collector.get_edges());
    for (std::size_t i = 0; i < collector.get_edges().size(); ++i) {
        if (layout.is_straight[i]) {
            collector.mark_straight(collector.get_edges()[i]);
        }
    }
    std::map<int, std::vector<const LayoutComponent*>> levels;
    for (const LayoutComponent& component : layout.components) {
        levels[rooms[component.rooms[0]].level].push_back(&component);
    }
    for (const auto& [level, components] : levels) {
        pack_components(components, layout.positions, rooms);
    }
}

}  // namespace

Map lay_out_map(Map map) {
    std::vector<MapRoom> rooms = std::exchange(map.rooms, {});
    assign_levels(rooms);
    assign_positions(rooms);

    std::vector<std::size_t> order(rooms.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) {
        return std::tuple(-rooms[i].level, rooms[i].y, rooms[i].x);
    });
    std::vector<std::size_t> new_index(rooms.size());
    for (const std::size_t old_index : order) {
        new_index[old_index] = map.rooms.size();
        map.rooms.push_back(std::move(rooms[old_index]));
    }
    for (MapRoom& room : map.rooms) {
        for (MapExit& exit : room.exits) {
            exit.to = exit.to ? std::optional(new_index[*exit.to]) : std::nullopt;
        }
    }
    map.marked = map.marked ? std::optional(new_index[*map.marked]) : std::nullopt;
    return map;
}

}  // namespace navigation

Map make_map(const Node& node) {
    Map map{navigation::require_single_area(node)};
    std::unordered_map<Node, std::size_t> room_indexes;
    for (const Node room : map.area.children()) {
        room_indexes.emplace(room, map.rooms.size());
        map.rooms.push_back({room.to<Room>()});
    }
    const auto find_room_index = [&](const std::optional<Node>& room) {
        const auto entry = room ? room_indexes.find(*room) : room_indexes.end();
        return entry == room_indexes.end() ? std::nullopt : std::optional(entry->second);
    };
    for (MapRoom& room : map.rooms) {
        for (const Exit& exit : navigation::collect_exits(room.room)) {
            if (!navigation::is_scenery(exit)) {
                const auto destination = find_destination(exit);
                room.exits.push_back({exit, destination, find_room_index(destination),
                                      navigation::get_door_state(exit)});
            }
        }
    }
    map.marked = find_room_index(node.enclosing(Kind::room));
    return navigation::lay_out_map(std::move(map));
}

}  // namespace worldtree
