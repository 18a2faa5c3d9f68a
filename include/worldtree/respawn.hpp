#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "worldtree/tree.hpp"

// Rules that populate an area, initially and periodically. Part of `worldtree::content`.
// Rules are plain data, and name nodes and prototypes by link: `{.prototype = rat.link()}`.
namespace worldtree {

/// The actor that the area's rules spawned last in this run.
struct LastActor {
    friend bool operator==(const LastActor&, const LastActor&) = default;
};

/// The instance of `prototype` that this run spawned last. Otherwise the last one in address order:
/// in the area if it has one, or else in the world.
struct NewestOf {
    Link prototype{};

    friend bool operator==(const NewestOf&, const NewestOf&) = default;
};

/// The target node of a rule: a link, or a node that earlier rules spawned.
using RespawnTarget = std::variant<Link, LastActor, NewestOf>;

/// Adds instances of `prototype` to the target. Fails if `max` allows none.
struct SpawnRule {
    Link prototype{};
    std::string compartment = "inside";
    std::uint32_t count = 1;  ///< The number of instances to add per run, subject to `max`.
    /// Spawns only while the whole world has fewer than this: see `Prototype::instance_count`.
    std::optional<std::size_t> max{};
    /// For a single-item compartment, such as `worn.head`. If it is occupied, no node is spawned,
    /// but the rule succeeds and counts towards `max` for this run.
    bool exclusive = false;

    friend bool operator==(const SpawnRule&, const SpawnRule&) = default;
};

/// Destroys one instance of `prototype` among the target's children, with its contents. Also
/// succeeds if there is none, so that "remove, then spawn" replaces an object without duplicates.
struct RemoveRule {
    Link prototype{};
    bool newest = false;  ///< Selects the newest instance rather than the oldest.

    friend bool operator==(const RemoveRule&, const RemoveRule&) = default;
};

/// Sets properties of the target, such as `closed` and `locked` on one side of a door.
struct SetRule {
    std::vector<Property> properties{};

    friend bool operator==(const SetRule&, const SetRule&) = default;
};

/// One step. It fails, and changes nothing, if its target or prototype is destroyed or parked.
struct RespawnRule {
    std::variant<SpawnRule, RemoveRule, SetRule> action{};
    RespawnTarget target{};
    /// Runs only if the previous rule ran and succeeded, e.g. to equip a newly spawned actor.
    bool if_previous = false;

    friend bool operator==(const RespawnRule&, const RespawnRule&) = default;
};

/// An area's rules. `respawn` reads only `rules`; a game loop schedules it by the other two fields.
struct RespawnRules {
    std::vector<RespawnRule> rules{};    ///< Run in order.
    std::optional<Duration> interval{};  ///< Game time between runs. Without one, they run once.
    bool only_when_empty = false;        ///< Defers a due run until the area has no player.

    friend bool operator==(const RespawnRules&, const RespawnRules&) = default;
};

/// The `Object::data` name under which an area's rules are stored.
inline constexpr std::string_view respawn_data = "respawn";

/// Replaces the area's rules; `{}` removes them. They are saved with the area, and a clone of it
/// gets rules for its own rooms. Throws if `interval` is not positive, or a `count` is 0 or above
/// `limits::spawned_nodes`.
void set_respawn_rules(const Area& area, const RespawnRules& rules);
[[nodiscard]] RespawnRules respawn_rules(const Area& area);

/// The node counts of one run.
struct RespawnSummary {
    std::size_t spawned = 0;  ///< Not counting the contents that their prototypes list.
    std::size_t removed = 0;  ///< Not counting their contents.
    std::size_t wasted = 0;   ///< See `SpawnRule::exclusive`.

    friend bool operator==(const RespawnSummary&, const RespawnSummary&) = default;
};

/// Runs the rules of an area once, or those of every area in a world, a realm or the root, in
/// address order. Parked areas are skipped. A run is one transaction, and is deterministic.
RespawnSummary respawn(Tree& tree, const Node& subtree_root);
inline RespawnSummary respawn(Tree& tree) { return respawn(tree, tree.root()); }

/// Whether the rules of `area` have ever run. This is stored in its data, as `respawned`.
[[nodiscard]] bool has_respawned(const Area& area);

}  // namespace worldtree
