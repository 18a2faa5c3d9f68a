#pragma once

#include <string>
#include <vector>

#include "worldtree/modifier.hpp"
#include "worldtree/respawn.hpp"
#include "worldtree/script.hpp"
#include "worldtree/tree.hpp"

// Converts the library's structs to and from values. A record is a list of alternating keys and
// values, with the keys of its schema in `format.hpp`. It omits defaults. Durations are integers.
namespace worldtree::yaml {

Value pack_value(const NamedGuard& named_guard);
Value pack_value(const std::vector<Modifier>& modifiers);
Value pack_value(const Collectible& collectible);
/// Stores the remaining time as the duration.
Value pack_value(const ActiveBoost& active);
Value pack_value(const Timer& timer);
Value pack_value(const std::vector<Content>& contents);
Value pack_value(const RespawnRules& rules);
/// Without its file and line, which may change while the script stays the same.
Value pack_value(const Script& script);

Guard unpack_guard(const std::string& name, const Value& value);
std::vector<Modifier> unpack_modifiers(const Value& value);
Collectible unpack_collectible(const std::string& id, const Value& value);
ActiveBoost unpack_boost(const std::string& id, const Value& value);
Timer unpack_timer(const std::string& name, const Value& value);
std::vector<Content> unpack_contents(const Tree& tree, const Value& value);
RespawnRules unpack_respawn_rules(const Value& value);
Script unpack_script(const Value& value);

/// Throws if the target of `link` no longer exists.
Prototype get_linked_prototype(const Tree& tree, const Value& link);

}  // namespace worldtree::yaml
