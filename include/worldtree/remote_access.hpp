#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/nodes.hpp"

// The guard and scope rules for nodes outside the viewer's room, used by routes, maps and twin
// exits. Part of `worldtree::core`. All functions except `find_viewer` take engine handles.
namespace worldtree {

/// The UUID of the viewer of `handle`; `nullopt` for an engine handle or a destroyed viewer.
[[nodiscard]] std::optional<Uuid> find_viewer(const Node& handle);

/// Whether the guards that cover `action` on `target` allow `actor` now, whatever its scope.
/// `path` applies to `read` and `write`.
Verdict check_remote_guards(const Node& actor, std::string_view action, const Node& target,
                            std::string_view path = {});

/// Whether `traveller` could enter `room` through an open exit now: its own `move` guards, and the
/// room's `enter` guards, `capacity` and `max_weight`.
Verdict check_room_entry(const Node& traveller, const Node& room);

/// Whether `Node::conceal` excludes `target` from the scope of `viewer`, in every location.
[[nodiscard]] bool is_concealed(const Node& viewer, const Node& target);

/// An exit as a viewer reads it, after read guards and interceptors.
struct VisibleExit {
    Exit exit;
    std::string name;
    bool is_closed = false;
};

/// The exits of `room` that `viewer` sees and whose `destination` it may read, in id order. A room
/// other than the viewer's is seen from outside: if it is dark, it needs a light of its own.
[[nodiscard]] std::vector<VisibleExit> list_visible_exits(const Node& viewer, const Node& room);

}  // namespace worldtree
