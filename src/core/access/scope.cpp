#include "core/access/scope.hpp"

#include <algorithm>
#include <ranges>

#include "core/access/guard_record.hpp"
#include "core/tree/addressing.hpp"

namespace worldtree::detail {
namespace {

using Type = Obstacle::Type;

constexpr AccessResult full_access{Access::control};

AccessResult make_blocked_result(Type type, Slot node = no_slot,
                                 Symbol compartment = symbol::inside) {
    return {Access::none, {type, node, compartment}};
}

/// Clears `table`, and frees it if it is large, since `clear` is linear in the bucket count.
void clear_and_shrink(auto& table) {
    constexpr std::size_t max_retained_buckets = 256;
    if (table.bucket_count() > max_retained_buckets) {
        table = std::remove_reference_t<decltype(table)>();
    } else if (!table.empty()) {
        table.clear();
    }
}

}  // namespace

std::uint64_t Scope::add_grant(Viewpoint view, const Uuid& node, Access access) {
    grants_.push_back({++last_grant_id_, view, node, access});
    view_ = {};  // Invalidates the cache.
    return last_grant_id_;
}

void Scope::remove_grant(std::uint64_t id) noexcept {
    std::erase_if(grants_, [&](const TemporaryGrant& grant) { return grant.id == id; });
    view_ = {};
}

bool Scope::has_inventory_grant(Slot actor) const {
    return std::ranges::any_of(grants_, [&](const TemporaryGrant& grant) {
        return grant.view == view_ && grant.access >= Access::reach &&
               grant.node == graph_.get_uuid(actor);
    });
}

void Scope::reset_cache(Viewpoint view) {
    view_ = view;
    revision_ = journal_.get_revision();
    fast_path_parent_ = no_slot;
    is_dark_.reset();
    clear_and_shrink(exposures_);
    clear_and_shrink(states_);

    const NodeHeader& viewer = graph_.get_header(view.slot);
    is_present_ = viewer.generation == view.generation && !viewer.is_parked;
    if (!is_present_) {
        return;
    }
    is_world_object_ = !is_game_object(viewer.kind);
    room_ = is_world_object_ ? no_slot : graph_.find_enclosing(view.slot, Kind::room);
    if (viewer.may_have_feature(feature::has_exposures)) {
        graph_.for_each_record<ExposureRecord>(
            view.slot, [&](const std::string& uuid, const auto& exposure) {
                exposures_[Uuid::parse(uuid).value_or(Uuid())] = exposure.access;
            });
    }
    for (const TemporaryGrant& grant : grants_) {
        if (grant.view == view && grant.access != Access::none) {
            exposures_[grant.node] = std::max(exposures_[grant.node], grant.access);
        }
    }
    if (!is_world_object_ && exposures_.empty()) {
        fast_path_parent_ = viewer.parent;
        fast_path_compartment_ = viewer.compartment;
    }
}

/// Computes the state of the viewer and its ancestors: access bottom-up, then exposures top-down.
void Scope::compute_ancestor_states() {
    states_[parking_slot] = {};  // A destroyed node's last parent may have been parked since.
    path_.clear();
    NodeAccessState state{.needs_light = false, .is_carried = true};
    state.direct = state.propagated = {is_world_object_ ? Access::control : Access::reach};
    for (Slot slot = view_.slot; slot != no_slot; slot = graph_.get_parent(slot)) {
        states_[slot] = state;
        path_.push_back(slot);
        const NodeHeader& header = graph_.get_header(slot);
        state.is_carried = false;
        state.viewer_compartment = header.compartment;
        state.direct = state.propagated;
        if (is_game_object(header.kind)) {
            state.propagated = state.direct.restrict_to(
                get_door_access(header.parent, header.compartment, Type::viewer_enclosed));
        } else {
            state.direct = state.propagated = make_blocked_result(Type::outside_room);
        }
    }
    if (exposures_.empty()) {
        return;
    }
    for (const Slot slot : path_ | std::views::reverse) {
        NodeAccessState& own_state = states_[slot];
        if (slot != root_slot) {
            const NodeAccessState inherited_state =
                derive_child_state(states_[graph_.get_parent(slot)], slot);
            own_state.exposed = inherited_state.exposed;
            own_state.concealed_by = slot == view_.slot ? no_slot : inherited_state.concealed_by;
        }
        apply_exposure(own_state, slot);
    }
}

Scope::NodeAccessState Scope::compute_state(Slot target) {
    if (states_.empty()) {
        compute_ancestor_states();
    }
    path_.clear();
    auto cached_state = states_.find(target);
    for (Slot slot = target; cached_state == states_.end(); cached_state = states_.find(slot)) {
        path_.push_back(slot);
        slot = graph_.get_header(slot).parent;
    }
    NodeAccessState state = cached_state->second;
    for (const Slot slot : path_ | std::views::reverse) {
        state = derive_child_state(state, slot);
        apply_exposure(state, slot);
        if (graph_.get_header(slot).children) {
            states_.emplace(slot, state);
        }
    }
    return state;
}

AccessResult Scope::get_door_access(Slot node, Symbol compartment, Type type) const {
    const CompartmentKeys& keys = graph_.symbols[compartment].keys;
    if (!graph_.get_header(node).may_have_feature(feature::has_door) ||
        !graph_.is_on(node, keys.closed)) {
        return full_access;
    }
    return {graph_.is_on(node, keys.transparent) ? Access::sight : Access::none,
            {type, node, compartment}};
}

AccessResult Scope::get_entry_access(Slot node, Symbol compartment) const {
    const SymbolInfo& info = graph_.symbols[compartment];
    if (compartment != symbol::inside && graph_.is_on(node, info.keys.hidden)) {
        return make_blocked_result(Type::hidden_compartment, node, compartment);
    }
    const AccessResult door_result = get_door_access(node, compartment, Type::closed);
    if (graph_.get_header(node).kind != Kind::actor || node == view_.slot ||
        has_inventory_grant(node)) {
        return door_result;
    }
    return door_result.restrict_to(
        info.is_equipped ? AccessResult{Access::sight, {Type::equipped, node, compartment}}
                         : make_blocked_result(Type::carried, node, compartment));
}

Scope::NodeAccessState Scope::derive_compartment_state(const NodeAccessState& parent_state,
                                                       Slot parent, Symbol compartment) const {
    NodeAccessState state{.concealed_by = parent_state.concealed_by,
                          .needs_light = !parent_state.is_carried,
                          .is_carried = parent_state.is_carried};
    const AccessResult entry_result = get_entry_access(parent, compartment);
    const bool is_on_viewer_side = compartment == parent_state.viewer_compartment ||
                                   (is_world_object_ && parent_state.is_carried);
    state.direct = state.propagated =
        is_on_viewer_side ? parent_state.direct : parent_state.propagated.restrict_to(entry_result);
    state.exposed = parent_state.exposed.restrict_to(entry_result);
    return state;
}

Scope::NodeAccessState Scope::derive_child_state(const NodeAccessState& parent_state,
                                                 Slot slot) const {
    const NodeHeader& header = graph_.get_header(slot);
    NodeAccessState state =
        derive_compartment_state(parent_state, header.parent, header.compartment);
    if (header.kind == Kind::exit && parent_state.viewer_compartment != no_symbol) {
        state.needs_light = false;
    }
    if (!header.may_have_feature(feature::has_door) || !graph_.is_on(slot, symbol::hidden)) {
        return state;
    }
    const AccessResult hidden_result = make_blocked_result(Type::hidden, slot);
    state.exposed = state.exposed.restrict_to(hidden_result);
    if (!is_world_object_ || !parent_state.is_carried) {
        state.propagated = state.propagated.restrict_to(hidden_result);
        state.is_unlisted = true;
        if (header.kind != Kind::exit || graph_.is_on(slot, symbol::closed)) {
            state.direct = state.propagated;
        }
    }
    return state;
}

void Scope::apply_exposure(NodeAccessState& state, Slot slot) const {
    const auto iterator =
        exposures_.empty() ? exposures_.end() : exposures_.find(graph_.get_uuid(slot));
    if (iterator == exposures_.end()) {
        return;
    }
    if (iterator->second == Access::none) {
        state.concealed_by = slot;
        state.exposed = {};
    } else {
        state.is_unlisted = false;
        if (iterator->second > state.exposed.access) {
            state.exposed = {iterator->second, {Type::exposed, slot}};
        }
    }
}

/// Applies concealment, light and exposures to the direct access in `state`.
AccessResult Scope::resolve_access(const NodeAccessState& state) {
    AccessResult result = state.direct;
    if (state.concealed_by != no_slot) {
        result = make_blocked_result(Type::concealed, state.concealed_by);
    } else if (result.access != Access::none && state.needs_light && is_blinded_by_darkness()) {
        result = make_blocked_result(Type::dark, room_);
    }
    return state.exposed.access > result.access ? state.exposed : result;
}

AccessResult Scope::compute_access(Slot target) {
    if (!is_present_) {
        return make_blocked_result(Type::viewer_absent);
    }
    if (graph_.get_header(target).is_parked) {
        return make_blocked_result(Type::parked);
    }
    return target == view_.slot ? full_access : resolve_access(compute_state(target));
}

AccessResult Scope::explain_access(Viewpoint view, Slot target) {
    select_viewpoint(view);
    return compute_access(target);
}

AccessResult Scope::get_compartment_access(Viewpoint view, Slot node, Symbol compartment) {
    select_viewpoint(view);
    if (!is_present_ || graph_.get_header(node).is_parked) {
        return compute_access(node);
    }
    const NodeAccessState parent_state = compute_state(node);
    NodeAccessState state = derive_compartment_state(parent_state, node, compartment);
    state.needs_light = parent_state.needs_light;  // Dropping an item does not require light.
    return resolve_access(state);
}

bool Scope::is_listed(Viewpoint view, Slot target) {
    select_viewpoint(view);
    return is_trivially_reachable(target) ||
           (compute_access(target).access != Access::none && !compute_state(target).is_unlisted);
}

bool Scope::is_compartment_hidden(Viewpoint view, Slot node, Symbol compartment) {
    if (compartment == symbol::inside ||
        !graph_.is_on(node, graph_.symbols[compartment].keys.hidden)) {
        return false;
    }
    const Access node_access = get_access(view, node);
    const bool contains_viewer =
        node_access != Access::none && compute_state(node).viewer_compartment == compartment;
    return node_access != Access::control && !contains_viewer;
}

std::vector<Slot> Scope::collect_listed_subtree(Viewpoint view, Slot subtree_root) {
    std::vector<Slot> listed_slots;
    append_listed_subtree(view, subtree_root, listed_slots);
    return listed_slots;
}

void Scope::append_listed_subtree(Viewpoint view, Slot subtree_root,
                                  std::vector<Slot>& listed_slots) {
    select_viewpoint(view);
    if (!is_present_ || graph_.get_header(subtree_root).is_parked) {
        return;
    }
    graph_.walk_subtree(subtree_root, [&](Slot slot) {
        if (is_listed(view, slot)) {
            listed_slots.push_back(slot);
            return true;
        }
        return !exposures_.empty() || compute_state(slot).viewer_compartment != no_symbol;
    });
}

std::vector<Slot> Scope::collect_listed_nodes(Viewpoint view) {
    select_viewpoint(view);
    if (!is_present_) {
        return {};
    }
    std::vector<Slot> listed_slots =
        collect_listed_subtree(view, is_world_object_ ? Slot{view.slot} : room_);
    if (!exposures_.empty()) {
        for (const auto& [uuid, granted_access] : exposures_) {
            const Slot exposed_slot = graph_.find_node(uuid);
            if (exposed_slot != no_slot && granted_access != Access::none) {
                std::ranges::copy(collect_listed_subtree(view, exposed_slot),
                                  std::back_inserter(listed_slots));
            }
        }
        sort_by_address(graph_, listed_slots);
    }
    return listed_slots;
}

bool Scope::is_in_darkness(Viewpoint view) {
    select_viewpoint(view);
    return is_present_ && is_dark();
}

bool Scope::is_concealed(Viewpoint view, Slot target) {
    select_viewpoint(view);
    if (!is_present_ || exposures_.empty()) {
        return false;
    }
    const NodeAccessState state = compute_state(target);
    return state.concealed_by != no_slot && state.exposed.access == Access::none;
}

std::vector<Slot> Scope::filter_exits(Viewpoint view, Slot room, std::vector<Slot> exits) {
    select_viewpoint(view);
    if (!is_present_ || graph_.get_header(room).is_parked) {
        return {};
    }
    if (room == room_ || exits.empty()) {
        std::erase_if(exits, [&](Slot exit) { return !is_listed(view, exit); });
        return exits;
    }
    const bool is_unlit =
        view.needs_light != 0 && is_room_dark(room) && !has_light(exits.front(), room);
    NodeAccessState room_state = compute_state(room);
    room_state.direct = room_state.propagated = {is_unlit ? Access::none : Access::sight};
    std::erase_if(exits, [&](Slot exit) {
        NodeAccessState state = derive_child_state(room_state, exit);
        apply_exposure(state, exit);
        state.needs_light = false;  // `is_unlit` replaces the light in the viewer's own room.
        return resolve_access(state).access == Access::none || state.is_unlisted;
    });
    return exits;
}

bool Scope::is_dark() {
    if (!is_dark_) {
        is_dark_ = !is_world_object_ && is_room_dark(room_) && !has_light(view_.slot, room_);
    }
    return *is_dark_;
}

// If a stat cannot be derived, these return the result that reveals less.

bool Scope::is_room_dark(Slot room) try {
    return stats_.get_value(room, symbol::dark).value_or(false).is_on();
} catch (const Error&) {
    return true;
}

bool Scope::emits_light(Slot slot) try {
    return (graph_.get_header(slot).may_have_feature(feature::has_light) ||
            graph_.symbols.has_usage(symbol::light, path_usage::has_modifiers)) &&
           stats_.get_value(slot, symbol::light).value_or(false).is_on();
} catch (const Error&) {
    return false;
}

/// Only a closed, opaque compartment blocks light, so all viewers in one enclosure have the same
/// light, whether or not its source is visible to them.
bool Scope::has_light(Slot observer, Slot room) {
    const auto is_in_opaque_enclosure = [&](Slot slot) {
        const NodeHeader& header = graph_.get_header(slot);
        return get_door_access(header.parent, header.compartment, Type::closed).access ==
               Access::none;
    };
    Slot outermost = observer;
    while (graph_.get_parent(outermost) != room && !is_in_opaque_enclosure(outermost)) {
        outermost = graph_.get_parent(outermost);
    }
    const Slot enclosure = graph_.get_parent(outermost);
    const auto is_in_same_enclosure = [&](Slot slot) {
        const NodeHeader& header = graph_.get_header(slot);
        return header.parent == enclosure && is_in_opaque_enclosure(outermost)
                   ? header.compartment == graph_.get_header(outermost).compartment
                   : !is_in_opaque_enclosure(slot);
    };

    // The previous light source is usually still valid, which avoids searching a large room.
    if (last_light_.slot != no_slot && graph_.is_alive(last_light_)) {
        Slot slot = last_light_.slot;
        while (slot != enclosure && is_game_object(graph_.get_header(slot).kind) &&
               is_in_same_enclosure(slot)) {
            slot = graph_.get_header(slot).parent;
        }
        if (slot == enclosure && emits_light(last_light_.slot)) {
            return true;
        }
    }
    bool is_lit = false;
    graph_.walk_subtree(enclosure, [&](Slot slot) {
        if (is_lit || (slot != enclosure && !is_in_same_enclosure(slot))) {
            return false;
        }
        is_lit = emits_light(slot);
        last_light_ = is_lit ? graph_.get_ref(slot) : last_light_;
        return !is_lit;
    });
    return is_lit;
}

}  // namespace worldtree::detail
