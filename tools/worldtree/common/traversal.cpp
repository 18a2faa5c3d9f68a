#include "tools/worldtree/common/traversal.hpp"

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <vector>

namespace worldtree::cli {
namespace {

/// A node whose children are being visited.
struct TraversalFrame {
    Node parent;
    NodeList children;
    std::size_t address_size;
    std::size_t next_index = 0;
    ChildId id = 0;
};

/// Changes `address` from that of any node in `frame.parent` to that of `child`, without
/// traversing the ancestors.
void append_child_id(std::string& address, TraversalFrame& frame, const Node& child) {
    while (frame.parent.child(frame.id) != child) {
        ++frame.id;
    }
    address.resize(frame.address_size);
    address += fmt::format("{}{:x}", address == ":" ? "" : ":", frame.id++);
}

}  // namespace

void traverse_subtree(const NodeResolver& resolver, const Node& subtree_root, std::size_t max_depth,
                      const std::function<void(const TraversalEntry&)>& visitor) {
    std::string address = resolver.format_address(subtree_root);
    std::vector<TraversalFrame> stack;
    const auto visit_node = [&](const Node& node, bool is_last) {
        const std::size_t depth = stack.size();
        visitor({node, address, depth, is_last, depth == max_depth ? node.child_count() : 0});
        if (depth < max_depth) {
            stack.push_back({node, node.children(), address.size()});
        }
    };

    visit_node(subtree_root, true);
    while (!stack.empty()) {
        TraversalFrame& frame = stack.back();
        if (frame.next_index == frame.children.size()) {
            stack.pop_back();
            continue;
        }
        const Node child = frame.children[frame.next_index++];
        if (child.is_restricted()) {
            address = resolver.format_address(child);
        } else if (!address.empty()) {
            append_child_id(address, frame, child);
        }
        visit_node(child, frame.next_index == frame.children.size());
    }
}

}  // namespace worldtree::cli
