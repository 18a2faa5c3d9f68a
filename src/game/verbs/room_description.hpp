#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "game/verbs/object_queries.hpp"
#include "worldtree/game/wording.hpp"

// Describes rooms and contents. All handles are restricted to the viewer.
namespace worldtree::verbs {

using MessageSink = std::function<void(std::string_view key, const TemplateArguments& arguments)>;

/// The contents of `source`, excluding exits, scenery and `viewer`.
[[nodiscard]] std::vector<Node> get_listed_contents(const CompartmentRef& source,
                                                    const Node& viewer);

/// Describes the visible contents of `containers` recursively. Returns false if there are none.
bool describe_contents(const std::vector<Node>& containers, const Node& viewer,
                       const MessageSink& send_message);
/// As above, for one compartment.
bool describe_contents(const CompartmentRef& source, const Node& viewer,
                       const MessageSink& send_message);

/// "south, west". Empty if `exits` is empty.
[[nodiscard]] std::string format_exit_names(const std::vector<Node>& exits);
/// The exits of the room of `viewer`, and those of its parent.
[[nodiscard]] std::vector<Node> get_visible_exits(const Node& viewer);

}  // namespace worldtree::verbs
