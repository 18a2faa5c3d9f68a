#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <deque>
#include <string>
#include <variant>
#include <vector>

#include "navigation/route/exits.hpp"
#include "worldtree/prototype.hpp"

namespace worldtree::navigation {

/// A node, or a prototype that a respawn rule will spawn.
using NodeOrPrototype = std::variant<Node, Prototype>;

struct LockObstacle {
    NodeOrPrototype door;
    std::string compartment;
    Uuid key;
    NodeOrPrototype locked_object;
    bool is_key_obtainable = true;  ///< False if players can only get copies of the key.
};

/// Breadth-first search over reachable objects. Each object is a potential key, and a lock is
/// opened as soon as its key is found. Each object is visited once.
class KeyReachabilitySearch {
public:
    enum class SearchScope : std::uint8_t {
        /// The contents of one traveller, excluding those of other actors.
        inventory,
        /// Also follows exits. A lock without a key is assumed to be opened by a script.
        world,
    };

    explicit KeyReachabilitySearch(SearchScope scope) : scope_(scope) {}

    /// Declares that `prototype` spawns in `parent` or its instances. Call it before the search.
    void add_spawn(const NodeOrPrototype& parent, const std::string& compartment,
                   const Prototype& prototype);
    /// Searches from `start` until no more locks open.
    void search_from(const Node& start);
    /// Opens `obstacle` without its key, and continues the search.
    void bypass_lock(const LockObstacle& obstacle);

    /// Whether the node `key`, or an instance of the prototype `key`, was found.
    [[nodiscard]] bool is_found(const Uuid& key) const { return found_uuids_.contains(key); }
    /// Whether a key that opens `obstacle` was found.
    [[nodiscard]] bool has_key_for(const LockObstacle& obstacle) const {
        return obstacle.is_key_obtainable && is_found(obstacle.key);
    }
    /// The locks that were reached before their keys, in search order.
    [[nodiscard]] const std::vector<LockObstacle>& get_obstacles() const { return obstacles_; }

private:
    struct PendingSpawn {
        NodeOrPrototype parent;
        std::string compartment;
        Prototype prototype;
    };

    template <class T>
    using ListsByUuid = boost::unordered_flat_map<Uuid, std::vector<T>, std::hash<Uuid>>;

    void process_queue();
    void mark_found(const Object& object);
    void enqueue_contents(const Node& node);
    void enqueue_contents(const Prototype& prototype);
    void enqueue_if_accessible(const NodeOrPrototype& door, const std::string& compartment,
                               const NodeOrPrototype& locked_object);

    SearchScope scope_;
    std::deque<NodeOrPrototype> queue_;
    boost::unordered_flat_set<Uuid, std::hash<Uuid>> found_uuids_;
    boost::unordered_flat_set<Uuid, std::hash<Uuid>> expanded_prototypes_;
    ListsByUuid<NodeOrPrototype> locked_objects_;  // By key.
    ListsByUuid<PendingSpawn> pending_spawns_;     // By parent.
    std::vector<LockObstacle> obstacles_;
};

const Object& as_object(const NodeOrPrototype& subject);

}  // namespace worldtree::navigation
