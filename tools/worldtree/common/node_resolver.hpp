#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/worldtree/common/command.hpp"
#include "worldtree/tree.hpp"

namespace worldtree::cli {

/// Resolves nodes with the engine's viewpoint, or with that of the viewer given by `--as`.
class NodeResolver {
public:
    NodeResolver(const Tree& tree, const CommandArguments& arguments);

    /// A relative address starts at `--from`, or else at the viewer. A node that the viewer cannot
    /// see throws the same error as one that does not exist.
    [[nodiscard]] Node resolve_node(std::string_view reference) const;
    /// The root, or the viewer's outermost visible ancestor.
    [[nodiscard]] Node get_outermost_node() const;
    /// The nodes in the world, or in the viewer's scope, that match `rule`.
    [[nodiscard]] NodeList query_nodes(std::string_view rule) const;
    /// Absolute, or relative to the viewer. Empty if `node` has no such address.
    [[nodiscard]] std::string format_address(const Node& node) const;
    /// Relative to `--from`, which must be given. Empty if `node` has no such address.
    [[nodiscard]] std::string format_relative_address(const Node& node) const;

private:
    const Tree* tree_;
    // Both are the engine's handles.
    std::optional<Node> viewer_;
    std::optional<Node> start_;

    [[nodiscard]] Node resolve_engine_node(std::string_view reference) const;
    [[nodiscard]] std::string format_address_from(const Node& node, const Node& start) const;
};

}  // namespace worldtree::cli
