#include "tools/worldtree/common/node_resolver.hpp"

#include <fmt/format.h>

#include "worldtree/text.hpp"

namespace worldtree::cli {

NodeResolver::NodeResolver(const Tree& tree, const CommandArguments& arguments) : tree_(&tree) {
    if (arguments.has_value("--as")) {
        viewer_ = resolve_engine_node(arguments.get_text("--as"));
        start_ = viewer_;
    }
    if (arguments.has_value("--from")) {
        start_ = resolve_engine_node(arguments.get_text("--from"));
    }
}

Node NodeResolver::resolve_engine_node(std::string_view reference) const {
    const std::optional<Node> node = start_ ? start_->find(reference) : tree_->find(reference);
    if (!node || (viewer_ && !node->as(*viewer_).exists())) {
        throw Error(ErrorCode::not_found, fmt::format("node {} not found", in_quotes(reference)));
    }
    return *node;
}

Node NodeResolver::resolve_node(std::string_view reference) const {
    const Node node = resolve_engine_node(reference);
    return viewer_ ? node.as(*viewer_) : node;
}

NodeList NodeResolver::query_nodes(std::string_view rule) const {
    return viewer_ ? viewer_->as(*viewer_).query_scope(rule) : tree_->query(rule);
}

Node NodeResolver::get_outermost_node() const {
    if (!viewer_) {
        return tree_->root();
    }
    Node node = viewer_->as(*viewer_);
    while (const std::optional<Node> parent = node.parent()) {
        node = *parent;
    }
    return node;
}

std::string NodeResolver::format_address(const Node& node) const {
    if (viewer_) {
        return format_address_from(node, *viewer_);
    }
    return node.is_parked() ? "" : node.address().text();
}

std::string NodeResolver::format_relative_address(const Node& node) const {
    return format_address_from(node, start_.value());
}

std::string NodeResolver::format_address_from(const Node& node, const Node& start) const {
    if (node.is_parked() || start.is_parked()) {
        return {};
    }
    try {
        return node.address_from(viewer_ ? start.as(*viewer_) : start).text();
    } catch (const Error&) {
        return {};  // `node` or `start` is exposed to the viewer from outside its room.
    }
}

}  // namespace worldtree::cli
