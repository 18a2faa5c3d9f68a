#include "worldtree/remote_access.hpp"

#include "core/access/permissions.hpp"
#include "core/api/checked_handle.hpp"

namespace worldtree {
using namespace detail;
namespace {

/// The node of `checked` as a viewer. With `reveals_cause`, its errors name the guard that denies.
Viewer make_self_viewer(const CheckedHandle& checked, bool reveals_cause) {
    const Node node = checked.make_node(checked.slot);
    return {checked.state.access_context, HandleAccess::get_handle(node.as(node)).get_viewpoint(),
            reveals_cause};
}

}  // namespace

std::optional<Uuid> find_viewer(const Node& handle) {
    const Handle& raw_handle = HandleAccess::get_handle(handle);
    const Ref viewer{raw_handle.get_viewpoint().slot, raw_handle.get_viewpoint().generation};
    const Graph& graph = raw_handle.state->graph;
    if (raw_handle.has_engine_viewpoint() || !graph.is_alive(viewer)) {
        return std::nullopt;
    }
    return graph.get_uuid(viewer.slot);
}

Verdict check_remote_guards(const Node& actor, std::string_view action, const Node& target,
                            std::string_view path) {
    const auto checked = CheckedHandle::require_engine(actor, "check remote guards");
    return check_guards(make_self_viewer(checked, true), checked.resolve_argument(target), action,
                        path);
}

Verdict check_room_entry(const Node& traveller, const Node& room) {
    const auto checked = CheckedHandle::require_engine(traveller, "check entry into a remote room");
    return check_enter_permission(make_self_viewer(checked, true), checked.slot,
                                  checked.resolve_argument(room));
}

bool is_concealed(const Node& viewer, const Node& target) {
    const auto checked = CheckedHandle::require_engine(viewer, "test concealment");
    return checked.state.scope.is_concealed(make_self_viewer(checked, false).view,
                                            checked.resolve_argument(target));
}

std::vector<VisibleExit> list_visible_exits(const Node& viewer, const Node& room) {
    const auto checked = CheckedHandle::require_engine(viewer, "list the exits of a remote room");
    const Viewer reader = make_self_viewer(checked, false);
    const Slot room_slot = checked.resolve_argument(room.to<Room>());
    std::vector<VisibleExit> exits;
    for (const Slot exit : checked.state.scope.filter_exits(
             reader.view, room_slot,
             checked.graph.select_children(room_slot, {.kind = Kind::exit}))) {
        const auto read_property = [&](Symbol path) {
            return try_read([&] {
                return reader.get_stored_value(exit, checked.graph.symbols.make_key(path));
            });
        };
        if (read_property(symbol::destination)) {
            exits.push_back({checked.make_node(exit).to<Exit>(), reader.get_name(exit),
                             read_property(symbol::closed).value_or(false).is_on()});
        }
    }
    return exits;
}

}  // namespace worldtree
