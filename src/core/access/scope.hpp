#pragma once

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/stats/stats.hpp"
#include "core/tree/graph.hpp"
#include "core/tree/journal.hpp"
#include "worldtree/guard.hpp"

namespace worldtree::detail {

/// The cause that limits a viewer's access.
struct Obstacle {
    enum class Type : std::uint8_t {
        none,
        viewer_absent,    ///< The viewer is destroyed or parked.
        parked,           ///< The target is parked.
        outside_room,     ///< Outside the viewer's room.
        closed,           ///< In a closed compartment of `node`.
        viewer_enclosed,  ///< The viewer is in a closed compartment of `node`.
        hidden,           ///< `node` is hidden.
        hidden_compartment,
        equipped,  ///< Worn or held by the actor `node`.
        carried,   ///< In any other compartment of the actor `node`.
        concealed,
        dark,
        exposed,  ///< Limited by the level of an exposure of `node`.
    };

    Type type = Type::none;
    Slot node = no_slot;
    Symbol compartment = symbol::inside;
};

/// An access level, and the last obstacle that reduced it.
struct AccessResult {
    Access access = Access::none;
    Obstacle obstacle{};

    [[nodiscard]] AccessResult restrict_to(const AccessResult& other) const {
        return other.access < access ? other : *this;
    }
};

/// Implements the scope rule: what a viewer sees and reaches. `docs/guards.md` specifies it.
///
/// Access is computed top-down, each node's from its parent's, and cached until the world or the
/// viewer changes. One lookup is O(depth), and a listing is linear in its length.
class Scope {
public:
    Scope(const Graph& graph, const Journal& journal, StatEvaluator& stats)
        : graph_(graph), journal_(journal), stats_(stats) {}

    /// `view` must not be the engine's. A destroyed `target` is evaluated at its last position.
    [[nodiscard]] Access get_access(Viewpoint view, Slot target) {
        select_viewpoint(view);
        return is_trivially_reachable(target) ? Access::reach : compute_access(target).access;
    }
    /// Fast path: true only if cached state shows that `get_access` would return `reach`.
    [[nodiscard]] bool is_cached_as_reachable(Viewpoint view, Slot target) const {
        return is_cache_valid(view) && (view.needs_light == 0 || is_dark_ == false) &&
               is_trivially_visible(target);
    }
    [[nodiscard]] AccessResult explain_access(Viewpoint view, Slot target);
    /// The access to an ordinary item in `compartment` of `node`.
    [[nodiscard]] AccessResult get_compartment_access(Viewpoint view, Slot node,
                                                      Symbol compartment);
    /// Whether lists include `target`: it is visible, and not a usable but hidden exit.
    [[nodiscard]] bool is_listed(Viewpoint view, Slot target);
    /// Whether `compartment` is hidden from the viewer, and so treated as nonexistent.
    [[nodiscard]] bool is_compartment_hidden(Viewpoint view, Slot node, Symbol compartment);
    /// The nodes of the subtree for which `is_listed` is true, in address order.
    [[nodiscard]] std::vector<Slot> collect_listed_subtree(Viewpoint view, Slot subtree_root);
    /// As `collect_listed_subtree`, but appends to `listed_slots`.
    void append_listed_subtree(Viewpoint view, Slot subtree_root, std::vector<Slot>& listed_slots);
    /// All nodes for which `is_listed` is true, in address order.
    [[nodiscard]] std::vector<Slot> collect_listed_nodes(Viewpoint view);
    [[nodiscard]] bool is_in_darkness(Viewpoint view);
    /// Whether a concealment applies to `target`, which may be outside the viewer's room.
    [[nodiscard]] bool is_concealed(Viewpoint view, Slot target);
    /// The listed elements of `exits`, which are children of `room`. A room other than the viewer's
    /// is evaluated as if the viewer had sight of it, with the light of that room.
    [[nodiscard]] std::vector<Slot> filter_exits(Viewpoint view, Slot room,
                                                 std::vector<Slot> exits);

    /// Adds an exposure that is not journaled or saved. Returns the id for `remove_grant`.
    std::uint64_t add_grant(Viewpoint view, const Uuid& node, Access access);
    void remove_grant(std::uint64_t id) noexcept;

private:
    struct TemporaryGrant {
        std::uint64_t id;
        Viewpoint view;
        Uuid node;
        Access access;
    };

    struct NodeAccessState {
        AccessResult direct{};  ///< By sight and reach from the viewer, before light and exposures.
        /// The access passed to its compartments. Less than `direct` for a closed enclosure.
        AccessResult propagated{};
        AccessResult exposed{};  ///< From an exposure of the node or an ancestor.
        Slot concealed_by = no_slot;
        Symbol viewer_compartment = no_symbol;  ///< Set for an ancestor of the viewer.
        bool needs_light = true;
        bool is_carried = false;  ///< The viewer or one of its descendants.
        bool is_unlisted = false;
    };

    [[nodiscard]] bool is_cache_valid(Viewpoint view) const {
        return std::bit_cast<std::uint64_t>(view) == std::bit_cast<std::uint64_t>(view_) &&
               journal_.get_revision() == revision_;
    }
    void select_viewpoint(Viewpoint view) {
        if (!is_cache_valid(view)) {
            reset_cache(view);
        }
    }
    [[nodiscard]] bool is_trivially_reachable(Slot target) {
        return is_trivially_visible(target) && !is_blinded_by_darkness();
    }
    /// Fast path that uses only feature flags: `target` is a sibling of the viewer, or is nested in
    /// siblings that have no door and are not hidden or actors. Nodes deeper than `max_depth` use
    /// `states_`, so that listing a long chain is not quadratic.
    [[nodiscard]] bool is_trivially_visible(Slot target) const {
        constexpr int max_depth = 8;
        Slot slot = target;
        for (int depth = 0; depth < max_depth && slot != view_.slot && fast_path_parent_ != no_slot;
             ++depth) {
            const NodeHeader& header = graph_.get_header(slot);
            if (header.may_have_feature(feature::has_door) || !is_game_object(header.kind) ||
                (slot != target && header.kind == Kind::actor)) {
                break;
            }
            if (header.parent == fast_path_parent_) {
                return header.compartment == fast_path_compartment_;
            }
            slot = header.parent;
        }
        return false;
    }

    void reset_cache(Viewpoint view);
    void compute_ancestor_states();
    NodeAccessState compute_state(Slot target);
    [[nodiscard]] NodeAccessState derive_child_state(const NodeAccessState& parent_state,
                                                     Slot slot) const;
    [[nodiscard]] NodeAccessState derive_compartment_state(const NodeAccessState& parent_state,
                                                           Slot parent, Symbol compartment) const;
    void apply_exposure(NodeAccessState& state, Slot slot) const;
    [[nodiscard]] AccessResult get_door_access(Slot node, Symbol compartment,
                                               Obstacle::Type type) const;
    [[nodiscard]] bool has_inventory_grant(Slot actor) const;
    [[nodiscard]] AccessResult get_entry_access(Slot node, Symbol compartment) const;
    [[nodiscard]] AccessResult compute_access(Slot target);
    [[nodiscard]] AccessResult resolve_access(const NodeAccessState& state);
    /// Evaluated last, since in a dark room it may search for a light source.
    [[nodiscard]] bool is_blinded_by_darkness() {
        return view_.needs_light != 0 && (is_dark_ ? *is_dark_ : is_dark());
    }
    [[nodiscard]] bool is_dark();
    [[nodiscard]] bool is_room_dark(Slot room);
    [[nodiscard]] bool emits_light(Slot slot);
    /// Whether light reaches `observer`, a game object at any depth in `room`.
    [[nodiscard]] bool has_light(Slot observer, Slot room);

    const Graph& graph_;
    const Journal& journal_;
    StatEvaluator& stats_;
    std::vector<TemporaryGrant> grants_;
    std::uint64_t last_grant_id_ = 0;

    // Cached for `view_` at `revision_`.
    Viewpoint view_;
    std::uint64_t revision_ = 0;
    Slot fast_path_parent_ = no_slot;
    Symbol fast_path_compartment_ = 0;
    bool is_present_ = false;
    bool is_world_object_ = false;
    Slot room_ = no_slot;
    std::optional<bool> is_dark_;
    /// Keyed by UUID, so that a destroyed node is still concealed when listeners are notified.
    boost::unordered_flat_map<Uuid, Access, std::hash<Uuid>> exposures_;
    boost::unordered_flat_map<Slot, NodeAccessState> states_;
    std::vector<Slot> path_;
    Ref last_light_{no_slot, 0};
};

}  // namespace worldtree::detail
