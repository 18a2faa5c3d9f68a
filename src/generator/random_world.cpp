#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "generator/location_names.hpp"
#include "generator/random_generator.hpp"
#include "generator/room_populator.hpp"
#include "worldtree/direction.hpp"
#include "worldtree/generator.hpp"
#include "worldtree/limits.hpp"

namespace worldtree {
namespace generator {
namespace {

constexpr std::size_t area_width = 5;
constexpr std::size_t rooms_per_area = area_width * area_width;
constexpr std::size_t rooms_per_world = 10 * rooms_per_area;
constexpr std::size_t rooms_per_realm = 8 * rooms_per_world;

/// The node quota of a room. It must cover the room itself, the exits to two neighbours and back,
/// and a new realm, world and area.
constexpr std::size_t nodes_per_room = 20;

/// Adds rooms in row-major order to square areas, each connected to an earlier room.
class RoomGridBuilder {
public:
    RoomGridBuilder(Tree& tree, RandomGenerator& random) : tree_(&tree), random_(&random) {}

    /// For a world too small to have a room.
    void add_empty_hierarchy(std::size_t node_count) {
        Node parent = tree_->root();
        for (std::size_t level = 1; level <= node_count; ++level) {
            parent = add_location(parent, all_kinds.at(level));
        }
    }

    Room add_room() {
        const bool starts_area = room_count_ % rooms_per_area == 0;
        if (starts_area) {
            add_area();
        }
        const Room room = add_location(area_, Kind::room).to<Room>();
        if (room_count_ == 0) {
            room.set_label("start");
            tree_->root().set("start", room.link());
        } else if (starts_area) {
            connect_rooms(room, Direction::up, grid_.back());
            grid_.clear();
        } else {
            connect_neighbours(room);
        }
        grid_.push_back(room);
        ++room_count_;
        return room;
    }

private:
    Node add_location(const Node& parent, Kind kind) {
        return parent.add(kind, generate_location_name(kind, *random_));
    }

    void add_area() {
        if (room_count_ % rooms_per_realm == 0) {
            realm_ = add_location(tree_->root(), Kind::realm);
        }
        if (room_count_ % rooms_per_world == 0) {
            static constexpr std::array weather{"clear", "fog", "rain", "snow", "wind"};
            world_ = add_location(realm_, Kind::world);
            world_.set("weather", random_->pick_element(weather));
        }
        area_ = add_location(world_, Kind::area);
    }

    /// Connects `room` to the west, the north or both, which makes a maze with a few cycles.
    void connect_neighbours(const Room& room) {
        const std::size_t cell = grid_.size();
        bool connects_west = cell % area_width > 0;
        bool connects_north = cell >= area_width;
        if (connects_west && connects_north && !random_->draw_one_in(4)) {
            connects_west = random_->draw_one_in(2);
            connects_north = !connects_west;
        }
        if (connects_west) {
            connect_rooms(room, Direction::west, grid_[cell - 1]);
        }
        if (connects_north) {
            connect_rooms(room, Direction::north, grid_[cell - area_width]);
        }
    }

    void connect_rooms(const Room& room, Direction direction, const Room& neighbour) {
        const Exit exit =
            room.connect(to_string(direction), neighbour, to_string(opposite(direction)));
        if (random_->draw_one_in(8)) {
            exit.set("closed", true);
            exit.twin().value().set("closed", true);
        }
    }

    Tree* tree_;
    RandomGenerator* random_;
    Node realm_ = tree_->root();
    Node world_ = realm_;
    Node area_ = realm_;
    std::vector<Room> grid_;  ///< The rooms of the latest area.
    std::size_t room_count_ = 0;
};

void validate_options(const RandomWorldOptions& options) {
    // Leaves capacity for the root and the prototypes.
    constexpr std::size_t max_node_count = 1'000'000'000;
    static_assert(max_node_count < limits::nodes);
    if (options.max_nodes > max_node_count) {
        throw Error(ErrorCode::limit, fmt::format("cannot generate {} nodes: the limit is {}",
                                                  options.max_nodes, max_node_count));
    }
    if (options.min_nodes > options.max_nodes) {
        throw Error(ErrorCode::invalid_argument, fmt::format("min_nodes {} exceeds max_nodes {}",
                                                             options.min_nodes, options.max_nodes));
    }
}

}  // namespace
}  // namespace generator

Tree generate_random_world(const RandomWorldOptions& options) {
    using namespace generator;
    validate_options(options);
    RandomGenerator random(options.seed);
    const std::size_t total_count = random.generate_integer(options.min_nodes, options.max_nodes);

    Tree tree;
    tree.seed_random(options.seed);
    RoomPopulator populator(tree, random);
    tree.reserve(total_count);
    RoomGridBuilder builder(tree, random);
    if (total_count < static_cast<std::size_t>(Kind::room)) {
        builder.add_empty_hierarchy(total_count);
        return tree;
    }

    const std::size_t room_count = std::max<std::size_t>(total_count / nodes_per_room, 1);
    for (std::size_t remaining_rooms = room_count; remaining_rooms-- > 0;) {
        const Room room = builder.add_room();
        // Unused quota carries over to the next room. The last room uses all that remains.
        const std::size_t quota = total_count - remaining_rooms * nodes_per_room - tree.size();
        const auto count = remaining_rooms == 0 ? quota : random.generate_integer(quota / 2, quota);
        populator.populate_room(room, count);
        if (options.progress) {
            options.progress(tree.size(), total_count);
        }
    }
    return tree;
}

}  // namespace worldtree
