#include "navigation/route/key_reachability_search.hpp"

#include "worldtree/world/exits.hpp"

namespace worldtree::navigation {
namespace {

/// Returns the first non-empty contents list of `prototype` or its ancestors.
std::vector<Content> find_prototype_contents(const Prototype& prototype) {
    for (std::optional ancestor = prototype; ancestor; ancestor = ancestor->prototype()) {
        if (std::vector<Content> contents = ancestor->contents(); !contents.empty()) {
            return contents;
        }
    }
    return {};
}

/// Whether `key` is a node of a template that does not contain `door`. Players only ever get copies
/// of such a key, which do not fit.
bool is_key_template_only(const NodeOrPrototype& door, const Uuid& key) {
    const auto* const door_node = std::get_if<Node>(&door);
    const std::optional<Node> key_node = door_node != nullptr ? door_node->find(key) : std::nullopt;
    const std::optional<Node> area =
        key_node && key_node->is_parked() ? key_node->enclosing(Kind::area) : std::nullopt;
    return area && !door_node->is_within(*area);
}

/// Removes the list under `uuid`, if there is one, and returns it.
template <class Lists>
auto extract_list(Lists& lists, const Uuid& uuid) {
    typename Lists::mapped_type list;
    if (const auto entry = lists.find(uuid); entry != lists.end()) {
        list = std::move(entry->second);
        lists.erase(entry);
    }
    return list;
}

}  // namespace

const Object& as_object(const NodeOrPrototype& subject) {
    if (const auto* node = std::get_if<Node>(&subject)) {
        return *node;
    }
    return std::get<Prototype>(subject);
}

void KeyReachabilitySearch::add_spawn(const NodeOrPrototype& parent, const std::string& compartment,
                                      const Prototype& prototype) {
    pending_spawns_[as_object(parent).uuid()].push_back({parent, compartment, prototype});
}

void KeyReachabilitySearch::search_from(const Node& start) {
    if (scope_ == SearchScope::world) {
        queue_.emplace_back(start);
    } else {
        enqueue_contents(start);
    }
    process_queue();
}

void KeyReachabilitySearch::bypass_lock(const LockObstacle& obstacle) {
    queue_.push_back(obstacle.locked_object);
    process_queue();
}

void KeyReachabilitySearch::process_queue() {
    for (; !queue_.empty(); queue_.pop_front()) {
        const NodeOrPrototype subject = queue_.front();
        const Object& object = as_object(subject);
        // A prototype may be marked as found by an instance that lacks some of its contents.
        if (std::holds_alternative<Node>(subject)
                ? is_found(object.uuid())
                : !expanded_prototypes_.insert(object.uuid()).second) {
            continue;
        }
        mark_found(object);
        if (scope_ == SearchScope::world || object.kind() != Kind::actor) {
            std::visit([this](const auto& parent) { enqueue_contents(parent); }, subject);
        }
    }
}

// As in `Node::fits`, `object` matches the locks that link to it or to any ancestor prototype.
void KeyReachabilitySearch::mark_found(const Object& object) {
    for (std::optional<Object> ancestor = object; ancestor; ancestor = ancestor->prototype()) {
        const Uuid uuid = ancestor->uuid();
        if (!found_uuids_.insert(uuid).second) {
            return;
        }
        for (const NodeOrPrototype& unlocked_object : extract_list(locked_objects_, uuid)) {
            queue_.push_back(unlocked_object);
        }
        for (const PendingSpawn& spawn : extract_list(pending_spawns_, uuid)) {
            enqueue_if_accessible(spawn.parent, spawn.compartment, spawn.prototype);
        }
    }
}

void KeyReachabilitySearch::enqueue_contents(const Node& node) {
    for (const Node child : node.children()) {
        enqueue_if_accessible(node, child.compartment(), child);
    }
    if (const auto room = scope_ == SearchScope::world ? find_destination(node) : std::nullopt) {
        enqueue_if_accessible(node, std::string(inside), Node(*room));
    }
}

void KeyReachabilitySearch::enqueue_contents(const Prototype& prototype) {
    for (const Content& content : find_prototype_contents(prototype)) {
        enqueue_if_accessible(prototype, content.compartment, content.prototype);
    }
}

void KeyReachabilitySearch::enqueue_if_accessible(const NodeOrPrototype& door,
                                                  const std::string& compartment,
                                                  const NodeOrPrototype& locked_object) {
    const std::optional<DoorLock> lock = find_lock(as_object(door), compartment);
    if (lock && !lock->key && scope_ == SearchScope::inventory) {
        return;
    }
    if (lock && lock->key && is_key_template_only(door, *lock->key)) {
        obstacles_.push_back({door, compartment, *lock->key, locked_object, false});
    } else if (!lock || !lock->key || is_found(*lock->key)) {
        queue_.push_back(locked_object);
    } else {
        locked_objects_[*lock->key].push_back(locked_object);
        obstacles_.push_back({door, compartment, *lock->key, locked_object});
    }
}

}  // namespace worldtree::navigation
