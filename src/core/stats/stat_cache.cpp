#include "core/stats/stat_cache.hpp"

#include <algorithm>
#include <new>

#include "core/values/comparison.hpp"

namespace worldtree::detail {

constexpr FeatureFlags descendant_affecting_features =
    feature::has_modifiers | feature::has_aliases;

template <class Visitor>
void StatCache::for_each_ancestor_version(Slot node, Visitor&& visitor) const {
    for (Slot ancestor = graph_.get_parent(node); ancestor != no_slot;
         ancestor = graph_.get_parent(ancestor)) {
        if (graph_.get_header(ancestor).may_have_feature(descendant_affecting_features)) {
            const auto iterator = versions_.find(ancestor);
            visitor(AncestorVersion{graph_.get_ref(ancestor),
                                    iterator == versions_.end() ? 0 : iterator->second});
        }
    }
}

bool StatCache::is_entry_valid(Slot node, const CacheEntry& entry) const {
    std::size_t count = 0;
    bool is_same = true;
    for_each_ancestor_version(node, [&](const AncestorVersion& version) {
        is_same = is_same && count < entry.ancestors.size() && entry.ancestors[count++] == version;
    });
    return is_same && count == entry.ancestors.size() &&
           std::ranges::all_of(entry.inputs, [&](const auto& input) {
               return are_identical(graph_.get_value(node, input.first), input.second);
           });
}

const std::optional<Value>* StatCache::find_result(Slot node, Symbol stat,
                                                   const std::optional<Value>& base) {
    const auto node_entries = entries_by_node_.find(node);
    if (node_entries == entries_by_node_.end()) {
        return nullptr;
    }
    const auto iterator = std::ranges::find(node_entries->second, stat, &CacheEntry::stat);
    if (iterator == node_entries->second.end() || !are_identical(iterator->base, base) ||
        (iterator->validated_revision != journal_.get_revision() &&
         !is_entry_valid(node, *iterator))) {
        return nullptr;
    }
    iterator->validated_revision = journal_.get_revision();
    return &iterator->result;
}

void StatCache::store_result(Slot node, Symbol stat, const std::optional<Value>& base,
                             const std::vector<Symbol>& inputs,
                             const std::optional<Value>& result) {
    journal_.set_change_observer(this);  // Deferred until there is an entry to invalidate.
    CacheEntry entry{stat, journal_.get_revision(), base, result, {}, {}};
    for (const Symbol key : inputs) {
        entry.inputs.emplace_back(key, graph_.get_value(node, key));
    }
    for_each_ancestor_version(
        node, [&](const AncestorVersion& version) { entry.ancestors.push_back(version); });
    std::vector<CacheEntry>& entries = entries_by_node_[node];
    std::erase_if(entries, [&](const CacheEntry& old_entry) { return old_entry.stat == stat; });
    entries.push_back(std::move(entry));
}

void StatCache::clear() { entries_by_node_.clear(); }

void StatCache::invalidate_carrier(Slot slot) {
    const NodeHeader& header = graph_.get_header(slot);
    if (header.is_prototype) {
        for (const Slot dependent : graph_.get_dependents(slot)) {
            invalidate_carrier(dependent);  // Recurses at most `limits::prototype_depth` deep.
        }
    } else if (header.may_have_feature(descendant_affecting_features)) {
        versions_[slot] = journal_.get_revision();
        entries_by_node_.erase(slot);
        entries_by_node_.erase(header.parent);
    }
}

void StatCache::invalidate_holder(Slot slot, Slot holder) {
    if (graph_.get_header(slot).may_have_feature(feature::has_modifiers)) {
        entries_by_node_.erase(holder);
    }
}

void StatCache::on_change(const JournalEntry& entry) noexcept try {
    const auto get_parent_slot = [&](Slot slot) { return graph_.get_header(slot).parent; };
    std::visit(Overloaded{
                   [&](const ObjectCreated& created) { invalidate_carrier(created.slot); },
                   [&](const SubtreeRestored& restored) {
                       for (const Slot member : restored.get_members()) {
                           invalidate_carrier(member);
                       }
                   },
                   [&](const SubtreeDestroyed& destroyed) {
                       invalidate_holder(destroyed.slot, get_parent_slot(destroyed.slot));
                       for (const Slot member : destroyed.get_members()) {
                           entries_by_node_.erase(member);
                           versions_.erase(member);
                       }
                   },
                   [&](const NodeMoved& moved) {
                       invalidate_holder(moved.slot, moved.old_placement.parent);
                       invalidate_holder(moved.slot, get_parent_slot(moved.slot));
                   },
                   [&](const ValueWritten& written) {
                       if (graph_.symbols.has_usage(written.key, path_usage::scales_modifiers)) {
                           invalidate_carrier(written.slot);
                       }
                   },
                   [&](const ScalarsWritten& written) {
                       for (const ScalarWrite& write : written.writes) {
                           if (graph_.symbols.has_usage(write.key, path_usage::scales_modifiers)) {
                               invalidate_carrier(write.slot);
                           }
                       }
                   },
                   [&](const Relabelled& relabelled) { entries_by_node_.erase(relabelled.slot); },
                   [&](const PrototypeChanged& changed) { invalidate_carrier(changed.slot); },
                   [&](const RecordChanged& changed) {
                       if (changed.key->type == RecordType::source ||
                           changed.key->type == RecordType::alias) {
                           invalidate_carrier(changed.slot);
                       }
                   },
                   [](const auto& /*other*/) {},
               },
               entry);
} catch (const std::bad_alloc&) {
    clear();
}

}  // namespace worldtree::detail
