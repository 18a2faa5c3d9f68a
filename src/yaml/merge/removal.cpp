// The last stage of an update, and the only one that destroys anything.

#include <algorithm>

#include "yaml/merge/merge.hpp"
#include "yaml/merge/retention.hpp"

namespace worldtree::yaml {
namespace {

class ObjectRemover {
public:
    explicit ObjectRemover(MergeState& merge)
        : merge_(merge), world_(merge.world), dropped_uuids_(collect_uuids(merge.dropped)) {
        for (const auto* entries : {&merge.next_merge_base, &merge.dropped}) {
            for (const MergeBaseEntry& entry : *entries) {
                tracked_.emplace(entry.uuid, &entry);
            }
        }
    }

    void remove_all() {
        remove_nodes();
        remove_prototypes();
        if (merge_.prefer == Prefer::world) {
            return;
        }
        for (const MergeBaseEntry& entry : merge_.dropped) {
            if (world_.find(entry.uuid) || world_.find_prototype(entry.uuid)) {
                merge_.next_merge_base.emplace_back(entry).is_removal_pending = true;
            }
        }
    }

private:
    [[nodiscard]] const MergeBaseEntry* find_entry(const Object& object) const {
        const auto iterator = tracked_.find(object.uuid());
        return iterator != tracked_.end() ? iterator->second : nullptr;
    }

    [[nodiscard]] bool is_dropped(const Node& node) const {
        return dropped_uuids_.contains(node.uuid());
    }

    [[nodiscard]] bool is_unmodified(const ObjectSnapshot& current) const {
        const MergeBaseEntry* base_entry = find_entry(current.object);
        return base_entry != nullptr && base_entry->fields == compute_fingerprints(current.fields);
    }

    [[nodiscard]] bool has_original_placement(const Node& node) const {
        const ObjectField placement = get_placement_field(node);
        const MergeBaseEntry* base_entry = find_entry(node);
        return base_entry != nullptr &&
               find_fingerprint(base_entry->fields, get_field_id(placement)) ==
                   compute_fingerprint(placement.value);
    }

    /// Any actor may be a player, unless it and its children's placements match the merge base.
    bool may_be_player(const Node& node) {
        if (!node.is<Actor>()) {
            return false;
        }
        const auto [cache_entry, is_new] = may_be_player_cache_.emplace(node.uuid(), true);
        if (is_new && is_unmodified(ObjectSnapshot::capture(world_, node)) &&
            !find_entry(node)->is_adopted && !node.has_tag("player")) {
            cache_entry->second = !std::ranges::all_of(
                node.children(), [&](const Node& child) { return has_original_placement(child); });
        }
        return cache_entry->second;
    }

    /// The reason why `subtree_root` and its descendants must be kept, or nullopt.
    std::optional<std::string> find_retention_reason(const Node& subtree_root) {
        for (auto ancestor = subtree_root.parent(); ancestor && ancestor->is<GameObject>();
             ancestor = ancestor->parent()) {
            if (may_be_player(*ancestor)) {
                return format_description(*ancestor) + " contains it";
            }
        }
        std::optional<std::string> change_reason;
        for (const Node& node : collect_subtree(subtree_root)) {
            const std::string subject = node == subtree_root ? "it" : format_description(node);
            if (may_be_player(node)) {
                return subject + (node == subtree_root ? " may be a player" : " is inside it");
            }
            if (!is_dropped(node)) {
                return subject + " is inside it";
            }
            if (!change_reason && !is_unmodified(ObjectSnapshot::capture(world_, node))) {
                change_reason = subject + (has_original_placement(node) ? " was changed in play"
                                                                        : " was moved in play");
            }
        }
        return merge_.prefer == Prefer::source ? std::nullopt : change_reason;
    }

    /// What a removed node owns may be occupied or still in the source, so it is judged separately.
    void release_owned_nodes(const Node& owner) const {
        for (const Property& property : owner.overrides().properties) {
            if (world_.get_relation_options(property.path).owning) {
                owner.reset(property.path);
            }
        }
    }

    /// A dropped subtree is removed or kept as a unit, so that no occupied room loses its exits.
    void remove_nodes() {
        std::vector<Node> removable;
        std::vector<Node> retained;
        for (const MergeBaseEntry& dropped : merge_.dropped) {
            const auto node = world_.find(dropped.uuid);
            if (!node || (node->parent() && is_dropped(*node->parent()))) {
                continue;
            }
            if (const auto reason = find_retention_reason(*node)) {
                merge_.add_removal_conflict(format_description(*node), *reason);
                retained.push_back(*node);
            } else {
                removable.push_back(*node);
            }
        }
        if (merge_.prefer != Prefer::source && !removable.empty()) {
            std::ranges::copy_if(
                collect_all_nodes(world_), std::back_inserter(retained),
                [&](const Node& node) { return node.is<Exit>() && find_entry(node) == nullptr; });
        }
        required_ = retain_connected(merge_, retained, removable);
        for (const Node& subtree_root : removable) {
            for (const Node& node : collect_subtree(subtree_root)) {
                merge_.steps.push_back({UpdateStep::Type::remove, format_description(node)});
                release_owned_nodes(node);
            }
            subtree_root.destroy();
        }
    }

    /// False if `prototype` is still in use.
    bool try_destroy_prototype(const Prototype& prototype) {
        if (required_.contains(prototype.uuid())) {
            return false;
        }
        const std::string subject = format_description(prototype);
        try {
            prototype.destroy();
        } catch (const Error& error) {
            if (error.code() != ErrorCode::in_use) {
                throw;
            }
            return false;
        }
        merge_.steps.push_back({UpdateStep::Type::remove, subject});
        return true;
    }

    void remove_prototypes() {
        std::vector<Prototype> remaining;
        for (const MergeBaseEntry& dropped : merge_.dropped) {
            const auto prototype = world_.find_prototype(dropped.uuid);
            if (!prototype) {
                continue;
            }
            if (merge_.prefer == Prefer::source ||
                is_unmodified(ObjectSnapshot::capture(*prototype))) {
                remaining.push_back(*prototype);
            } else {
                merge_.add_removal_conflict(format_description(*prototype),
                                            "it was changed in play");
            }
        }
        // A prototype may be used only by another that is also being removed.
        const auto try_destroy = [&](const Prototype& unused) {
            return try_destroy_prototype(unused);
        };
        while (std::erase_if(remaining, try_destroy) != 0) {
            std::ranges::reverse(remaining);
        }
        for (const Prototype& prototype : remaining) {
            merge_.add_removal_conflict(format_description(prototype), "it is still in use");
        }
    }

    MergeState& merge_;
    Tree& world_;
    UuidSet dropped_uuids_;
    UuidMap<const MergeBaseEntry*> tracked_;
    UuidMap<bool> may_be_player_cache_;
    RequiredObjects required_;
};

}  // namespace

void remove_dropped_objects(MergeState& merge) { ObjectRemover(merge).remove_all(); }

}  // namespace worldtree::yaml
