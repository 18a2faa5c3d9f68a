#include "game/engine/tree_queries.hpp"

#include <utility>

namespace worldtree::detail {

std::vector<Node> collect_ancestor_chain(const Node& node) {
    std::vector<Node> nodes;
    nodes.reserve(all_kinds.size());
    for (std::optional<Node> ancestor = node; ancestor; ancestor = ancestor->parent()) {
        nodes.push_back(*ancestor);
    }
    return nodes;
}

void append_actors(std::vector<Node>& nodes, const Node& parent) {
    const NodeList actors = parent.children({.kind = Kind::actor});
    nodes.insert(nodes.end(), actors.begin(), actors.end());
}

std::vector<Node> collect_nodes_of_kind(const Tree& tree, Kind kind) {
    std::vector<Node> level{tree.root()};
    while (!level.empty() && level.front().kind() != kind) {
        for (const Node& parent : std::exchange(level, {})) {
            const NodeList children = parent.children();
            level.insert(level.end(), children.begin(), children.end());
        }
    }
    return level;
}

}  // namespace worldtree::detail
