#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/access/guards.hpp"
#include "core/api/state.hpp"

namespace worldtree::detail {

/// Throws if the object of `ref` is destroyed or is not accessible from `view`.
[[gnu::noinline]] void validate_handle(TreeState& state, Ref ref, Viewpoint view);

/// A handle validated for one API call: its object is alive and visible to its viewer.
class CheckedHandle {
public:
    explicit CheckedHandle(const Object& object)
        : CheckedHandle(HandleAccess::get_handle(object)) {}
    explicit CheckedHandle(const Handle& handle) : CheckedHandle(handle, Unchecked()) {
        state.journal.flush_deferred_writes();
        if (!handle.has_engine_viewpoint() || !graph.is_alive(handle.get_ref())) [[unlikely]] {
            validate_handle(state, handle.get_ref(), view);
        }
    }

    /// Throws if `object` is restricted. `operation` completes "a restricted handle cannot".
    static CheckedHandle require_engine(const Object& object, std::string_view operation);
    /// Also accepts a restricted prototype handle, whose name, kind and UUID are readable.
    static CheckedHandle check_for_identity(const Object& object);
    /// Validates `node` as an argument of a call on `receiver`, using its tree and viewpoint.
    static CheckedHandle check_argument(const Handle& receiver, const Node& node) {
        const Handle& other = HandleAccess::get_handle(node);
        if (other.state != receiver.state) {
            throw_tree_mismatch();
        }
        return CheckedHandle(receiver.with_ref(other.get_ref()));
    }

    TreeState& state;
    Graph& graph;
    const Slot slot;
    const Viewpoint view;

    [[nodiscard]] bool is_engine() const { return view.is_engine(); }
    [[nodiscard]] Viewer get_viewer() const { return {state.access_context, view}; }
    [[nodiscard]] const NodeHeader& get_header() const { return graph.get_header(slot); }
    void set_record(RecordType type, std::string_view name, RecordPtr record) const {
        state.editor.set_record(slot, type, name, std::move(record));
    }
    template <class RecordClass>
    void for_each_record(const auto& visitor) const {
        graph.for_each_record<RecordClass>(slot, visitor);
    }

    /// Validates a handle argument with this call's viewpoint, and returns its slot.
    [[nodiscard]] Slot resolve_argument(const Node& node) const {
        return check_argument({&state, {}, view}, node).slot;
    }
    [[nodiscard]] Slot resolve_argument(const Prototype& prototype) const;
    [[nodiscard]] const Uuid& resolve_uuid(const Node& node) const {
        return graph.get_uuid(resolve_argument(node));
    }

    // Handles created from this one inherit its viewpoint.

    [[nodiscard]] Node make_node(Ref ref) const {
        return HandleAccess::make_node({&state, ref, view});
    }
    [[nodiscard]] Node make_node(Slot node) const { return make_node(graph.get_ref(node)); }
    [[nodiscard]] NodeList make_list(std::span<const Slot> slots) const {
        return HandleAccess::make_list(state, slots, view);
    }
    [[nodiscard]] std::optional<Node> make_node_if_visible(Slot node) const {
        return HandleAccess::make_optional_node(
            state, is_engine() ? node : get_viewer().filter_visible(node), view);
    }
    /// The elements of `slots` that the viewer can list.
    [[nodiscard]] NodeList make_visible_list(std::vector<Slot> slots) const;

    [[nodiscard]] std::string describe_object() const;

    /// Whether a write needs neither permission checks nor interceptors.
    [[nodiscard]] bool can_write_directly() const {
        return is_engine() && !may_intercept_writes(graph, slot);
    }
    /// Throws unless the viewer may write `value` at `path`. Returns the value after the write
    /// interceptors have run. A none value means erasure.
    [[nodiscard, gnu::noinline]] Value authorize_write(std::string_view path, Value value) const;

private:
    struct Unchecked {};
    CheckedHandle(const Handle& handle, Unchecked /*tag*/)
        : state(*handle.state),
          graph(state.graph),
          slot(handle.get_ref().slot),
          view(handle.get_viewpoint()) {}
    [[noreturn]] static void throw_tree_mismatch();
};

}  // namespace worldtree::detail
