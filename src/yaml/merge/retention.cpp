#include "yaml/merge/retention.hpp"

#include <optional>

namespace worldtree::yaml {
namespace {

class RetentionSearch {
public:
    RetentionSearch(MergeState& merge, const std::vector<Node>& removable) : merge_(merge) {
        for (const Node& subtree_root : removable) {
            for (const Node& node : collect_subtree(subtree_root)) {
                removable_root_by_uuid_.emplace(node.uuid(), subtree_root);
            }
            const auto destination =
                subtree_root.is<Exit>() ? subtree_root.get("destination") : std::nullopt;
            if (destination && destination->is_link()) {
                exits_by_destination_[destination->as_link().target].push_back(subtree_root);
            }
        }
    }

    RequiredObjects find_required_objects(std::vector<Node> retained,
                                          std::vector<Node>& removable) {
        queue_ = std::move(retained);
        // Visiting a subtree may append to the queue.
        for (std::size_t index = 0; index < queue_.size();) {
            for (const Node& node : collect_subtree(queue_[index++])) {
                retain_link_targets(node);
                retain_entrances(node);
            }
        }
        std::erase_if(removable, [&](const Node& node) { return retained_.contains(node.uuid()); });
        return std::move(required_);
    }

private:
    static bool is_structural(const Property& property) {
        const auto& [path, value] = property;
        return value.is_link() &&
               (path == "destination" || path == "twin" || path == "key" || path.ends_with("/key"));
    }

    void retain_link_targets(const Node& node) {
        for (const Property& property : node.properties()) {
            if (!is_structural(property)) {
                continue;
            }
            const Uuid target = property.value.as_link().target;
            required_.insert(target);
            const auto root = removable_root_by_uuid_.find(target);
            if (root != removable_root_by_uuid_.end()) {
                retain_subtree(root->second,
                               format_description(node) + " is retained and links to it");
            }
        }
    }

    void retain_entrances(const Node& room) {
        const auto exits = exits_by_destination_.find(room.uuid());
        if (exits != exits_by_destination_.end()) {
            for (const Node& exit : exits->second) {
                retain_subtree(exit, "it leads to the retained " + format_description(room));
            }
        }
    }

    void retain_subtree(const Node& subtree_root, const std::string& reason) {
        if (retained_.insert(subtree_root.uuid()).second) {
            merge_.add_removal_conflict(format_description(subtree_root), reason);
            queue_.push_back(subtree_root);
        }
    }

    MergeState& merge_;
    UuidMap<Node> removable_root_by_uuid_;
    UuidMap<std::vector<Node>> exits_by_destination_;
    UuidSet retained_;
    std::vector<Node> queue_;
    RequiredObjects required_;
};

}  // namespace

RequiredObjects retain_connected(MergeState& merge, const std::vector<Node>& retained,
                                 std::vector<Node>& removable) {
    if (retained.empty()) {
        return {};
    }
    return RetentionSearch(merge, removable).find_required_objects(retained, removable);
}

}  // namespace worldtree::yaml
