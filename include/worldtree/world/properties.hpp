#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "worldtree/tree.hpp"

// Reading and editing a node by path, as the command line, builders and scripts do. Part of
// `worldtree::content`. `name`, `label` and `tags/TAG` mean the node's name, label and tags.
namespace worldtree {

/// The value at `path`, as `node`'s viewpoint reads it. For `tags/TAG` it is `true` or `nullopt`.
[[nodiscard]] std::optional<Value> get_property(const Node& node, std::string_view path);

/// Sets `path` to `value`, or removes it if `value` is `Value()`, with the rights of `node`'s
/// viewpoint. Throws `Error` and changes nothing if that is denied, or if `value` does not have the
/// type that `get_property_type` returns.
///
/// Related state stays consistent. Locking a door closes it, and opening one unlocks it. An exit's
/// twin gets the same `closed` and `locked`, and the same `key` unless it has a different one; its
/// `write` guards apply. On a node with `lit`, `light` and `switched_on` follow each other.
void set_property(Tree& tree, const Node& node, std::string_view path, Value value);

/// The part of `set_property` that writes one path: no type is checked and nothing else changes.
void store_property(const Node& node, std::string_view path, Value value);

/// A front end's parsers for values in user input.
struct ValueSyntax {
    /// Returns `nullopt` if the text is not JSON.
    std::function<std::optional<Value>(std::string_view)> parse_json;
    /// Resolves text that starts with `@`, or throws.
    std::function<Link(std::string_view)> resolve_link;
};

/// Parses `input` as a value for `path` on `node`. If the path has the type `text`, the result is
/// `input` itself, or a JSON string. Otherwise it is a link if `input` starts with `@`, JSON if it
/// parses, or else text. Throws for input that would be stored but have no effect.
[[nodiscard]] Value parse_property_value(const Node& node, std::string_view path,
                                         std::string_view input, const ValueSyntax& syntax);

}  // namespace worldtree
