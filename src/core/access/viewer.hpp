#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/access/guard_record.hpp"
#include "core/access/scope.hpp"
#include "core/tree/editor.hpp"
#include "core/values/function_registry.hpp"

namespace worldtree::detail {

/// An interceptor that takes slots instead of handles. `viewer` is `no_slot` for the engine.
using SlotInterceptor = std::function<std::optional<Value>(
    Slot node, Slot viewer, std::string_view path, const Value& value)>;

/// The references that access checks need.
struct AccessContext {
    Graph& graph;
    Journal& journal;
    Editor& editor;
    StatEvaluator& stats;
    Scope& scope;
    FunctionRegistry<SlotInterceptor>& interceptors;
    std::optional<Link> principal{};  ///< See `Principal`.
};

/// Read access to the world from one viewpoint. Every read for a handle, a query or a message goes
/// through this class, so visibility is decided only here. The engine's reads are unfiltered.
class Viewer {
public:
    /// With `should_reveal_cause`, messages state the real cause, as they do for the engine.
    Viewer(const AccessContext& access_context, Viewpoint viewpoint,
           bool should_reveal_cause = false)
        : context(access_context),
          view(viewpoint),
          reveals_cause_(should_reveal_cause || viewpoint.is_engine()) {}

    const AccessContext& context;
    const Viewpoint view;

    [[nodiscard]] bool is_engine() const { return view.is_engine(); }
    [[nodiscard]] bool reveals_cause() const { return reveals_cause_; }
    [[nodiscard]] Slot get_slot() const { return is_engine() ? no_slot : Slot{view.slot}; }
    [[nodiscard]] Viewer make_engine_viewer() const { return {context, {}}; }

    [[nodiscard]] Access get_access(Slot node) const {
        return is_engine() ? Access::control : context.scope.get_access(view, node);
    }
    [[nodiscard]] bool can_see(Slot node) const {
        return node != no_slot && get_access(node) != Access::none;
    }
    [[nodiscard]] bool is_listed(Slot node) const {
        return is_engine() || context.scope.is_listed(view, node);
    }
    [[nodiscard]] Slot filter_visible(Slot node) const { return can_see(node) ? node : no_slot; }
    [[nodiscard]] bool is_compartment_known(Slot node, Symbol compartment) const {
        return is_engine() || !context.scope.is_compartment_hidden(view, node, compartment);
    }

    /// Whether the viewer may use addresses relative to `origin`: a visible node, or one in its
    /// room.
    [[nodiscard]] bool can_address_from(Slot origin) const;
    /// As the free function `find_reference`, but `no_slot` unless the viewer sees the node and may
    /// use that address.
    [[nodiscard]] Slot find_reference(std::string_view reference, Slot start) const;

    // These require `node` to be visible.

    /// Whether the viewer reads the stored value at `key` without filtering.
    [[nodiscard]] bool is_read_unfiltered(Slot node, Symbol key) const {
        return is_engine() ||
               (!is_guarded(node) &&
                (key == no_symbol || context.graph.symbols[key].compartment == no_symbol));
    }
    /// Whether `key` belongs to a compartment that is hidden from the viewer.
    [[nodiscard]] bool is_hidden_state(Slot node, Symbol key) const {
        const Symbol compartment =
            key == no_symbol ? no_symbol : context.graph.symbols[key].compartment;
        return compartment != no_symbol && !is_compartment_known(node, compartment);
    }
    /// The value that the viewer reads for the real `value` at `path`, or `nullopt` if it is
    /// hidden. Throws if a guard denies the read.
    [[nodiscard]] std::optional<Value> filter_value(Slot node, const Key& path,
                                                    std::optional<Value> value) const;
    [[nodiscard]] std::optional<Value> get_stored_value(Slot node, const Key& path) const;
    [[nodiscard]] std::optional<Value> get_stat(Slot node, const Key& path,
                                                const Value* default_value = nullptr) const;
    [[nodiscard]] bool has_tag(Slot node, std::string_view tag) const;
    /// Empty if `node` is visible through an exposure but its compartment is not.
    [[nodiscard]] std::string_view get_compartment_name(Slot node) const;
    /// "something" if the viewer may not read it.
    [[nodiscard]] std::string get_name(Slot node) const;
    /// The name of `node` with its article, for messages: "the gem", "Bob".
    [[nodiscard]] std::string format_definite_name(Slot node) const;
    [[nodiscard]] std::string format_own_name() const { return format_definite_name(get_slot()); }

    /// Whether any guard may cover the node.
    [[nodiscard]] bool is_guarded(Slot node) const {
        const Graph& graph = context.graph;
        if (graph.get_header(node).may_have_feature(feature::has_guards)) {
            return true;
        }
        for (Slot ancestor = node;
             ancestor != no_slot && graph.any_may_have_feature(feature::has_subtree_guards);
             ancestor = graph.get_header(ancestor).parent) {
            if (graph.get_header(ancestor).may_have_feature(feature::has_subtree_guards)) {
                return true;
            }
        }
        return false;
    }

private:
    bool reveals_cause_;
};

/// Runs `read`, and returns an empty result if a guard denies it. For lists, which omit such items.
template <class Read>
auto try_read(Read&& read) -> decltype(read()) {
    try {
        return std::forward<Read>(read)();
    } catch (const Error& error) {
        if (error.code() != ErrorCode::denied) {
            throw;
        }
        return {};
    }
}

/// The path that guards use for `tag`.
inline std::string make_tag_path(std::string_view tag) { return "tags/" + std::string(tag); }

}  // namespace worldtree::detail
