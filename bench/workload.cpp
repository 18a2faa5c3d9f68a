#include "workload.hpp"

#include <fmt/format.h>

namespace worldtree::bench {
namespace {

NodeSpec make_node_spec(std::uint32_t serial, Kind kind, std::uint32_t parent, std::uint32_t id) {
    return {.parent = parent,
            .id = id,
            .kind = kind,
            .name = fmt::format("{} {}", to_string(kind), serial),
            .numbers = {.serial = serial,
                        .durability = serial % 101,
                        .level = serial % 60,
                        .weight = serial % 397 / 4.0}};
}

}  // namespace

WorldSpec::WorldSpec(std::size_t size) {
    WorkloadRandom rng;
    std::vector<std::uint32_t> child_counts(size + 1);
    specs.reserve(size + 1);
    specs.push_back(make_node_spec(0, Kind::root, 0, 0));

    const auto add_node = [&](Kind kind, std::uint32_t parent) {
        const auto serial = static_cast<std::uint32_t>(specs.size());
        specs.push_back(make_node_spec(serial, kind, parent, child_counts[parent]++));
        return serial;
    };
    const auto distribute_nodes = [&](Kind kind, std::size_t count,
                                      const std::vector<std::uint32_t>& parents) {
        std::vector<std::uint32_t> node_indexes;
        while (node_indexes.size() < count) {
            node_indexes.push_back(add_node(kind, parents[node_indexes.size() % parents.size()]));
        }
        return node_indexes;
    };

    const auto worlds = distribute_nodes(Kind::world, 4, {add_node(Kind::realm, 0)});
    rooms = distribute_nodes(Kind::room, size / 25, distribute_nodes(Kind::area, 40, worlds));

    std::vector<std::uint32_t> items;
    while (specs.size() <= size) {
        const bool is_nested = !items.empty() && rng.generate_index(100) < 15;
        items.push_back(add_node(Kind::item, rng.pick_element(is_nested ? items : rooms)));
    }
    for (const std::uint32_t item : items) {
        if (child_counts[item] == 0) {
            leaves.push_back(item);
        }
    }
}

std::string WorldSpec::format_address(std::uint32_t node_index) const {
    std::string text;
    for (; node_index != 0; node_index = specs[node_index].parent) {
        text.insert(0, fmt::format(":{:x}", specs[node_index].id));
    }
    return text;
}

NodeSpec make_item_spec(std::uint32_t serial) {
    return make_node_spec(serial, Kind::item, 0, NodeSpec::unassigned_id);
}

}  // namespace worldtree::bench
