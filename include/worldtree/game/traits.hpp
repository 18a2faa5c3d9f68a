#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "worldtree/node.hpp"

// The traits that the standard actions use. Part of `worldtree::game`; see docs/actions.md.
//
// A trait is a tag, or a property of the same name that is on.
//   fixed        cannot be taken. Nor can actors, exits and scenery
//   scenery      fixed, and not listed by `look`
//   supporter    objects go `on` it             enterable   actors go in it, or on a supporter
//   wearable     goes in `worn`                 wear-head   goes in `worn.head`, of capacity 1
//   wieldable    goes in `held.weapon`          holdable    goes in `held`
//   edible, drinkable   consumed, or `drinks` is decremented. It applies its `effects`, a list of
//                `[property, op, value]` with an optional fourth item, a maximum or its path. Its
//                modifiers under the source `consumed` become a boost for `boost_seconds`
//   switchable   has `switched_on`. Its `light` is the number `lit` while it is on, else 0
//   guessable    a hidden exit that door verbs find by its `keywords` or its `door`
//   plural       its name is plural             shared      a template with one copy for all
//
// Properties of objects and rooms: `description`, `appearance`, `details`, `keywords`,
// `adjectives`, `text` (shown by `read`), `article`, `plural_name`, and `messages/KEY`, which
// overrides a template if the node is the noun, the second noun or an ancestor of the actor.
// Of exits: `door` (its name, such as "oak door") and `blocked` (the rejection message).
// An exit into a parked area leads to a new copy of that area, which is destroyed when empty.
// Of actors: `score`, `turns`. Of the root: see `Game`.
namespace worldtree {

[[nodiscard]] bool has_trait(const Node& node, std::string_view trait);

/// Whether `object` matches the slot kind `kind`, as in `[things:carried]`.
///   loose      portable, and not carried by the actor or by anyone else
///   carried    directly on the actor, and not worn
///   worn       worn or held by the actor
///   actor      another actor
///   container, door, closed, open, locked, key, wearable, wieldable, readable: as named
/// Any other `kind` is a trait, and an empty one matches every object.
[[nodiscard]] bool matches_slot_kind(const Node& object, std::string_view kind, const Node& actor);

/// The compartments of `node` that a player can name, such as `drawer`: those that the handle
/// can see, apart from `inside`, `on`, `worn` and `held`.
[[nodiscard]] std::vector<std::string> named_compartments(const Node& node);

}  // namespace worldtree
