#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/tree.hpp"

namespace worldtree::test {

/// An index into `ScopeModel::entries`. Parents precede their children.
using ModelIndex = std::size_t;

struct ModelCompartment {
    bool is_closed = false;
    bool is_locked = false;
    bool is_transparent = false;
    bool is_hidden = false;
};

struct ScopeModelNode {
    Kind kind = Kind::root;
    ModelIndex parent = 0;
    std::string compartment = "inside";
    ModelCompartment inside_state{};
    std::optional<ModelCompartment> drawer{};
    bool is_dark = false;
    bool emits_light = false;
    bool is_parked = false;
    std::optional<Access> exposure{};
    ModelIndex link = 0;  ///< The link target: for an exit, the destination room.
    std::optional<ModelIndex> twin{};
};

/// A small world as plain data, with a naive implementation of the scope rule: each query
/// recomputes the path between two nodes. It shares no code with the library.
struct ScopeModel {
    static constexpr ModelIndex first_room = 5;
    static constexpr ModelIndex structural_node_count =
        8;  ///< The root, a realm, a world, two areas, three rooms.

    /// Each of `node_seeds` generates one node, and 0 a default node, so that failures shrink well.
    ScopeModel(std::uint64_t world_seed, const std::vector<std::uint64_t>& node_seeds);

    std::vector<ScopeModelNode> entries;
    ModelIndex viewer = 0;
    Light light = Light::needed;

    [[nodiscard]] Access get_access(ModelIndex target) const;
    [[nodiscard]] bool can_see(ModelIndex target) const {
        return get_access(target) != Access::none;
    }
    [[nodiscard]] bool is_listed(ModelIndex target) const;
    /// The access to a default item in `compartment` of `parent_index`, ignoring darkness.
    [[nodiscard]] Access get_compartment_access(ModelIndex parent_index,
                                                std::string_view compartment) const;
    [[nodiscard]] bool is_drawer_hidden(ModelIndex parent_index) const;
    [[nodiscard]] bool is_in_darkness() const;
    /// The nodes at or below `subtree_root`, in address order.
    [[nodiscard]] std::vector<ModelIndex> collect_subtree(ModelIndex subtree_root) const;
    [[nodiscard]] bool is_at_or_below(ModelIndex index, ModelIndex subtree_root) const;

    /// Builds the world in `tree`, and returns the node for each entry.
    std::vector<Node> build_tree(Tree& tree) const;
    [[nodiscard]] std::string format_description() const;

private:
    enum class PropagationType : std::uint8_t { sight, light };

    /// Returns `index` and its ancestors, up to the root or the root of a parked subtree.
    [[nodiscard]] std::vector<ModelIndex> collect_ancestors(ModelIndex index) const;
    [[nodiscard]] ModelCompartment get_enclosing_state(ModelIndex child) const;
    [[nodiscard]] Access get_door_access(ModelIndex child) const;
    [[nodiscard]] Access get_entry_access(ModelIndex child) const;
    [[nodiscard]] Access propagate_access(ModelIndex target, PropagationType propagation) const;
    [[nodiscard]] Access get_direct_access(ModelIndex target) const;
    [[nodiscard]] Access get_exposed_access(ModelIndex target) const;
};

}  // namespace worldtree::test
