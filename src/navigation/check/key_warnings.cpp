#include "navigation/check/key_warnings.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "worldtree/respawn.hpp"
#include "worldtree/text.hpp"

namespace worldtree::navigation {
namespace {

/// Adds to `search` each prototype that the respawn rules of `area` spawn, with its parent.
void add_respawn_spawns(KeyReachabilitySearch& search, const Tree& tree, const Area& area) {
    std::optional<NodeOrPrototype> last_actor_parent;
    for (const RespawnRule& rule : respawn_rules(area).rules) {
        const auto* spawn = std::get_if<SpawnRule>(&rule.action);
        const auto prototype = spawn ? tree.find_prototype(spawn->prototype.target) : std::nullopt;
        if (!prototype) {
            continue;
        }
        // An object spawned in an actor is reachable wherever that actor spawns.
        std::optional<NodeOrPrototype> parent = last_actor_parent;
        if (const auto* link = std::get_if<Link>(&rule.target)) {
            parent = find_node_or_prototype(tree, link->target);
        } else if (const auto* newest = std::get_if<NewestOf>(&rule.target)) {
            parent = find_node_or_prototype(tree, newest->prototype.target);
        }
        if (parent) {
            search.add_spawn(*parent, spawn->compartment, *prototype);
        }
        if (prototype->kind() == Kind::actor) {
            last_actor_parent = parent;
        }
    }
}

Warning make_key_warning(const Tree& tree, const LockObstacle& obstacle, WarningType type) {
    const std::string prefix = obstacle.compartment == inside
                                   ? ""
                                   : "compartment " + in_quotes(obstacle.compartment) + " of ";
    return {
        type, as_object(obstacle.door).uuid(),
        fmt::format("{}{} is locked, and its key {}: {}", prefix, describe_object(obstacle.door),
                    type == WarningType::key_behind_door ? "is behind that lock"
                                                         : "is nowhere within reach",
                    describe_object(*find_node_or_prototype(tree, obstacle.key)))};
}

}  // namespace

std::optional<NodeOrPrototype> find_node_or_prototype(const Tree& tree, const Uuid& uuid) {
    if (const auto node = tree.find(uuid)) {
        return *node;
    }
    return tree.find_prototype(uuid);
}

std::string describe_object(const NodeOrPrototype& subject) {
    if (const auto* prototype = std::get_if<Prototype>(&subject)) {
        const std::string instance_name = prototype->instance_name();
        return "prototype " + in_quotes(prototype->name()) +
               (instance_name.empty() || instance_name == prototype->name()
                    ? ""
                    : " (" + in_quotes(instance_name) + ")");
    }
    return worldtree::describe(std::get<Node>(subject));
}

std::vector<Warning> collect_key_warnings(const Tree& tree, const Room& start,
                                          const std::vector<Area>& areas) {
    KeyReachabilitySearch search(KeyReachabilitySearch::SearchScope::world);
    for (const Area& area : areas) {
        add_respawn_spawns(search, tree, area);
    }
    search.search_from(start);
    for (const Node parked : tree.parked()) {
        if (parked.is<Actor>()) {
            search.search_from(parked);  // An offline player returns with their keys.
        }
    }

    // Bypass each remaining lock. If its key is then found, the key was behind that lock.
    std::vector<Warning> warnings;
    for (std::size_t i = 0; i < search.get_obstacles().size(); ++i) {
        const LockObstacle obstacle = search.get_obstacles()[i];  // Copied: the list grows.
        if (!search.has_key_for(obstacle)) {
            search.bypass_lock(obstacle);
            if (search.has_key_for(obstacle)) {
                warnings.push_back(make_key_warning(tree, obstacle, WarningType::key_behind_door));
            }
        }
    }

    // A destroyed key is reported as a dangling link, and a prototype through its instances.
    std::set<std::pair<Uuid, std::string>> reported;
    for (const LockObstacle& obstacle : search.get_obstacles()) {
        const auto* prototype = std::get_if<Prototype>(&obstacle.door);
        if (!search.has_key_for(obstacle) && find_node_or_prototype(tree, obstacle.key) &&
            (prototype == nullptr || prototype->instance_count() == 0) &&
            reported.emplace(as_object(obstacle.door).uuid(), obstacle.compartment).second) {
            warnings.push_back(make_key_warning(tree, obstacle, WarningType::missing_key));
        }
    }
    return warnings;
}

}  // namespace worldtree::navigation
