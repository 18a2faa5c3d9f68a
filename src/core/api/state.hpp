#pragma once

#include <algorithm>
#include <span>

#include "core/access/viewer.hpp"
#include "core/api/listeners.hpp"
#include "core/api/row_selection.hpp"
#include "worldtree/tree.hpp"

namespace worldtree::detail {

/// Everything that a `Tree` owns. Its address is stable, so handles can point to it.
struct TreeState {
    Graph graph;
    Journal journal{graph};
    Editor editor{graph, journal};
    StatEvaluator stats{graph, journal};
    Scope scope{graph, journal, stats};
    FunctionRegistry<SlotInterceptor> interceptors{"interceptor"};
    AccessContext access_context{graph, journal, editor, stats, scope, interceptors};
    FunctionRegistry<EffectMethod> effect_methods{"effect method"};
    FunctionRegistry<TimerHandler> timer_handlers{"timer handler"};
    ListenerDispatcher listeners{*this, graph};
    SubscriberIndex destruction_subscribers{graph};
    TextMap<BehaviorTable> behaviors;
    RowSelectionCache row_selections;
    std::size_t effect_method_depth = 0;
    const Handle root{this, graph.get_ref(root_slot), {}};
    bool is_advancing = false;
};

/// Converts between the public handle classes and their internal representation.
struct HandleAccess {
    static TreeState& get_state(const Tree& tree) {
        tree.state_->journal.flush_deferred_writes();
        return *tree.state_;
    }
    static const Handle& get_handle(const Object& object) { return object.handle_; }

    static Node make_node(const Handle& handle) { return Node(handle); }
    static Node make_node(TreeState& state, Slot slot, Viewpoint view = {}) {
        const Ref ref = state.graph.get_ref(slot);
        return Node(view.is_engine() ? state.root.with_ref(ref) : Handle(&state, ref, view));
    }
    static std::optional<Node> make_optional_node(TreeState& state, Slot slot,
                                                  Viewpoint view = {}) {
        if (slot == no_slot) {
            return std::nullopt;
        }
        return make_node(state, slot, view);
    }
    static Prototype make_prototype(const Handle& handle) { return Prototype(handle); }
    static std::optional<Prototype> make_optional_prototype(TreeState& state, Slot slot,
                                                            Viewpoint view = {}) {
        return slot != no_slot
                   ? std::optional(make_prototype({&state, state.graph.get_ref(slot), view}))
                   : std::nullopt;
    }

    static NodeList make_list(TreeState& state, std::span<const Slot> slots, Viewpoint view = {}) {
        NodeList list(state.root, state.graph.get_table().get_property_column());
        assign_list(list, state, slots, view);
        return list;
    }
    /// Replaces the contents of `list`, a list of the same tree, and reuses its memory.
    static void assign_list(NodeList& list, TreeState& state, std::span<const Slot> slots,
                            Viewpoint view) {
        list.origin_ = view.is_engine() ? state.root : Handle(&state, {}, view);
        list.heap_refs_.clear();
        // Reads the generation from the property row, which the caller usually accesses next.
        std::ranges::transform(slots, resize_list(list, slots.size()), [&](Slot slot) {
            return Ref{slot, state.graph.get_table().get_properties(slot).generation};
        });
    }
    /// `refs` must be live nodes.
    static NodeList make_list_of_refs(TreeState& state, std::span<const Ref> refs, Viewpoint view) {
        NodeList list(Handle(&state, {}, view), state.graph.get_table().get_property_column());
        list.size_ = refs.size();
        if (refs.size() <= list.inline_refs_.size()) {
            std::ranges::copy(refs, list.inline_refs_.begin());
        } else {
            list.heap_refs_.assign(refs.begin(), refs.end());
        }
        return list;
    }
    /// Lists `children` with the engine's viewpoint.
    static NodeList make_list(TreeState& state, const ChildCache& children) {
        NodeList list(state.root, state.graph.get_table().get_property_column());
        const std::span<const Ref> child_refs = children.get_refs();
        Ref* output = resize_list(list, children.get_count());
        // Properties are usually read next: `iterate_room` takes 18-50% longer without a prefetch.
        const PropertyMap* const rows = state.graph.get_table().get_property_column();
        for (const Ref child : child_refs) {
            if (child.slot != no_slot) {
                __builtin_prefetch(rows + child.slot);
                *output++ = child;
            }
        }
        return list;
    }

    /// Throws unless `list` has unrestricted handles of `state`.
    static std::span<const Ref> get_engine_refs(const TreeState& state, const NodeList& list) {
        if (list.origin_.state != &state || !list.origin_.has_engine_viewpoint()) {
            throw_error(ErrorCode::invalid_argument,
                        "expected a list of this tree's unrestricted handles, got {}",
                        list.origin_.state != &state ? "another tree's" : "restricted ones");
        }
        return {list.get_refs(), list.size_};
    }

private:
    static Ref* resize_list(NodeList& list, std::size_t size) {
        list.size_ = size;
        if (size <= list.inline_refs_.size()) {
            return list.inline_refs_.data();
        }
        list.heap_refs_.resize(size);
        return list.heap_refs_.data();
    }
};

}  // namespace worldtree::detail
