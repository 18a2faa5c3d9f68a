#include "core/api/checked_handle.hpp"

#include "core/access/obstacles.hpp"
#include "core/access/permissions.hpp"

namespace worldtree::detail {
namespace {

[[noreturn]] void throw_unavailable(Viewpoint view) {
    if (view.is_engine()) {
        throw_error(ErrorCode::gone,
                    "the object is gone: it was destroyed, or its creation was rolled back");
    }
    throw Error(ErrorCode::out_of_scope, make_out_of_scope_denial().reason);
}

}  // namespace

void validate_handle(TreeState& state, Ref ref, Viewpoint view) {
    if (!state.graph.is_alive(ref)) {
        throw_unavailable(view);
    }
    if (state.graph.get_header(ref.slot).is_prototype) {
        throw_error(ErrorCode::denied, "a restricted handle cannot read or edit a prototype");
    }
    if (state.scope.get_access(view, ref.slot) == Access::none) {
        throw_unavailable(view);
    }
}

CheckedHandle CheckedHandle::require_engine(const Object& object, std::string_view operation) {
    const CheckedHandle checked(object);
    if (!checked.is_engine()) {
        throw_error(ErrorCode::denied, "a restricted handle cannot {}", operation);
    }
    return checked;
}

CheckedHandle CheckedHandle::check_for_identity(const Object& object) {
    const Handle& handle = HandleAccess::get_handle(object);
    const Graph& graph = handle.state->graph;
    return graph.is_alive(handle.get_ref()) && graph.get_header(handle.get_ref().slot).is_prototype
               ? CheckedHandle(handle, Unchecked())
               : CheckedHandle(handle);
}

void CheckedHandle::throw_tree_mismatch() {
    throw_error(ErrorCode::invalid_argument, "the two handles belong to different trees");
}

Slot CheckedHandle::resolve_argument(const Prototype& prototype) const {
    if (HandleAccess::get_handle(prototype).state != &state) {
        throw_tree_mismatch();
    }
    return check_for_identity(prototype).slot;
}

NodeList CheckedHandle::make_visible_list(std::vector<Slot> slots) const {
    if (!is_engine()) {
        std::erase_if(slots, [&](Slot node) { return !state.scope.is_listed(view, node); });
    }
    return make_list(slots);
}

std::string CheckedHandle::describe_object() const {
    return is_engine() ? graph.describe_object(slot) : get_viewer().format_definite_name(slot);
}

Value CheckedHandle::authorize_write(std::string_view path, Value value) const {
    if (!is_engine()) {
        check_write_permission(get_viewer(), slot, path).throw_if_error();
        check_ownership_permission(get_viewer(), path, value).throw_if_error();
    }
    if (graph.get_header(slot).is_prototype || !may_intercept_writes(graph, slot)) {
        return value;
    }
    return intercept_write(get_viewer(), slot, path, std::move(value));
}

}  // namespace worldtree::detail
