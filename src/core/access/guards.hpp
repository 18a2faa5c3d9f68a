#pragma once

#include <optional>
#include <string_view>

#include "core/access/viewer.hpp"

// The guards that cover a node are its own and its prototypes', then the subtree guards of each
// ancestor, nearest first. The guards of one object are evaluated in order of name.
namespace worldtree::detail {

/// Checks `viewer` against every rule that covers `action` on `node`. The engine always passes.
Verdict check_guards(const Viewer& viewer, Slot node, std::string_view action,
                     std::string_view path = {});

/// Passes `value` through the read interceptors. `nullopt` if one hides it. Throws if one fails.
std::optional<Value> intercept_read(const Viewer& viewer, Slot node, std::string_view path,
                                    Value value);

/// Passes `value`, which is none for erasure, through the write interceptors. Throws if one rejects
/// it, fails or is not defined.
Value intercept_write(const Viewer& viewer, Slot node, std::string_view path, Value value);

/// Whether a read guard covers any path of `node`.
bool has_read_guard(const Graph& graph, Slot node);

bool has_read_interceptor(const Graph& graph, Slot node, std::string_view path);

/// Whether a write interceptor may apply to `node`. Can be a false positive.
inline bool may_intercept_writes(const Graph& graph, Slot node) {
    return graph.get_header(node).may_have_feature(feature::has_write_interceptor) ||
           graph.any_may_have_feature(feature::has_subtree_interceptor);
}

}  // namespace worldtree::detail
