// The primitive mutators of `Graph`, and index maintenance.

#include <new>
#include <random>

#include "core/tree/graph.hpp"

namespace worldtree::detail {

/// Keeps the child indexes consistent across a change to an object's name or tags.
class Graph::ChildReindexGuard {
public:
    ChildReindexGuard(Graph& graph, Slot slot) : graph_(graph), slot_(slot) {
        const NodeHeader& header = graph.get_header(slot);
        if (header.is_prototype) {
            // Any child of any parent may inherit from it. The indexes are rebuilt on demand.
            for (const auto& [parent, index] : graph.child_indexes_) {
                graph.table_.get_header(parent).has_child_index = false;
            }
            graph.child_indexes_.clear();
        } else if (header.parent != no_slot && graph.get_header(header.parent).has_child_index) {
            graph.unindex_child(slot);
            is_indexed_ = true;
        }
    }
    ChildReindexGuard(const ChildReindexGuard&) = delete;
    ChildReindexGuard& operator=(const ChildReindexGuard&) = delete;
    ~ChildReindexGuard() {
        if (is_indexed_) {
            graph_.index_child(slot_);
        }
    }

private:
    Graph& graph_;
    Slot slot_;
    bool is_indexed_ = false;
};

template <class Function>
void Graph::try_update_indexes(Function&& update) noexcept {
    if (are_indexes_stale_) {
        return;
    }
    try {
        std::forward<Function>(update)();
    } catch (const std::bad_alloc&) {
        are_indexes_stale_ = true;
    }
}

void Graph::rebuild_indexes() {
    by_label_.clear();
    prototypes_by_name_.clear();
    by_tag_.clear();
    timers_.clear();
    for (Slot slot = 0; slot < table_.get_slot_count(); ++slot) {
        if (table_.find_optional_fields(slot) != nullptr) {
            table_.ensure_optional_fields(slot).dependents.reset();
        }
    }
    are_indexes_stale_ = false;
    for (Slot slot = 0; slot < table_.get_slot_count() && !are_indexes_stale_; ++slot) {
        if (get_header(slot).is_alive()) {
            update_secondary_indexes(slot, true);
        }
    }
    if (are_indexes_stale_) {
        throw std::bad_alloc();
    }
}

Graph::Graph() {
    std::random_device entropy;
    global_state.random_state = std::uint64_t{entropy()} << 32U | entropy();
    for (Slot slot = root_slot; slot <= prototype_root_slot; ++slot) {
        table_.allocate_slot(std::nullopt, {}, slot == root_slot ? 1 : 0);
        table_.increment_generation(slot, 1);
    }
    table_.get_header(parking_slot).is_parked = true;
    kind_counts_[static_cast<std::size_t>(Kind::root)] = 1;
}

Slot Graph::create_object(const NodeDefinition& definition) {
    const Slot slot = table_.allocate_slot(
        definition.uuid, definition.name,
        definition.sequence != 0 ? definition.sequence : table_.get_next_sequence());
    NodeHeader& header = table_.get_header(slot);
    header.kind = definition.kind;
    header.is_prototype = definition.is_prototype;
    table_.increment_generation(slot, 1);
    // No other index applies yet, and testing the fields just written would cause a store stall.
    kind_counts_[static_cast<std::size_t>(definition.kind)] += definition.is_prototype ? 0 : 1;
    return slot;
}

void Graph::mark_destroyed(std::span<const Slot> members) {
    for (const Slot slot : members) {
        update_all_indexes(slot, false);
        table_.increment_generation(slot, 1);
    }
}

void Graph::restore_slots(std::span<const Slot> members) {
    for (const Slot slot : members) {
        table_.increment_generation(slot, -1);
        update_all_indexes(slot, true);
    }
}

void Graph::release_slots(std::span<const Slot> members) noexcept {
    for (const Slot slot : members) {
        if (get_header(slot).has_child_index) {
            child_indexes_.erase(slot);
        }
    }
    table_.release_slots(members);
}

void Graph::exchange_flagged_value(Slot slot, Symbol key, std::optional<Value>& value) {
    add_features(slot, symbols[key].features);
    if (symbols[key].type != SymbolType::tag) {
        table_.get_properties(slot).exchange_value(key, value);
        if (backlinks.is_active()) {
            backlinks.update_value(slot, key, value);
        }
        if (symbols[key].is_indexed) {
            update_property_index(slot, key, value);
        }
        return;
    }
    const ChildReindexGuard reindex_guard(*this, slot);
    ++classification_revision_;
    const bool is_tagged = value && !value->is_none();
    table_.get_properties(slot).exchange_value(key, value);
    update_tag_index(slot, key, is_tagged);
}

void Graph::exchange_name(Slot slot, CompactString& name) {
    const ChildReindexGuard reindex_guard(*this, slot);
    table_.exchange_name(slot, name);
}

void Graph::exchange_label(Slot slot, std::string& label) {
    const ChildReindexGuard reindex_guard(*this, slot);
    OptionalFields& fields = table_.ensure_optional_fields(slot);
    update_label_index(slot, false);
    fields.label.swap(label);
    table_.get_header(slot).features |= feature::has_label;
    update_label_index(slot, true);
}

void Graph::exchange_prototype(Slot slot, Slot& prototype) {
    const ChildReindexGuard reindex_guard(*this, slot);
    update_prototype_index(slot, false);
    std::swap(table_.get_header(slot).prototype, prototype);
    update_prototype_index(slot, true);
    ++classification_revision_;
    update_columns(slot, true);
}

void Graph::exchange_record(Slot slot, const RecordKey& key, RecordPtr& record,
                            RecordMap::node_type& spare_node) {
    if (record) {
        add_features(slot, record->features);
    }
    RecordMap& records = table_.ensure_optional_fields(slot).records;
    const auto entry = spare_node ? records.insert(std::move(spare_node)).position
                                  : records.try_emplace(key).first;
    update_timer_index(slot, key.type, entry->second.get(), false);
    entry->second.swap(record);
    if (key.type == RecordType::components) {
        update_field_domains(record.get(), false);
        update_field_domains(entry->second.get(), true);
    }
    update_timer_index(slot, key.type, entry->second.get(), true);
    if (!entry->second) {
        spare_node = records.extract(entry);
    }
}

void Graph::add_features(Slot slot, FeatureFlags features) {
    NodeHeader& header = table_.get_header(slot);
    if ((header.features & features) == features) {
        return;
    }
    if (header.is_prototype) {
        for (const Slot dependent : get_dependents(slot)) {
            add_features(dependent, features);  // Recurses at most `limits::prototype_depth` deep.
        }
    }
    header.features |= features;
    all_features_ |= features;
    if ((features & feature::has_write_interceptor) != 0 && !header.is_prototype) {
        update_columns(slot, true);
    }
}

void Graph::mark_observed(Slot subtree_root) {
    walk_subtree(subtree_root, [&](Slot slot) {
        NodeHeader& header = table_.get_header(slot);
        const bool was_observed = header.may_be_observed;
        header.may_be_observed = true;
        return !was_observed;
    });
}

void Graph::set_parked(Slot subtree_root, bool is_parked) {
    walk_subtree(subtree_root, [&](Slot slot) {
        update_prototype_index(slot, false);
        table_.get_header(slot).is_parked = is_parked;
        update_columns(slot, true);
        update_prototype_index(slot, true);
        return true;
    });
}

void Graph::index_child(Slot slot) {
    const Slot parent = get_header(slot).parent;
    try {
        if (get_header(parent).has_child_index) {
            child_indexes_[parent].insert(*this, slot);
        }
    } catch (const std::bad_alloc&) {
        drop_child_index(parent);
    }
}

void Graph::unindex_child(Slot slot) {
    const Slot parent = get_header(slot).parent;
    try {
        child_indexes_[parent].erase(*this, slot);
    } catch (const std::bad_alloc&) {
        drop_child_index(parent);
    }
}

void Graph::drop_child_index(Slot parent) noexcept {
    table_.get_header(parent).has_child_index = false;
    child_indexes_.erase(parent);
}

inline void Graph::update_all_indexes(Slot slot, bool is_insertion) {
    const NodeHeader& header = get_header(slot);
    if (!header.is_prototype) {
        std::size_t& count = kind_counts_[static_cast<std::size_t>(header.kind)];
        count = is_insertion ? count + 1 : count - 1;
    }
    if (backlinks.is_active()) {
        backlinks.update_object(slot, is_insertion);
    }
    if (header.prototype != no_slot || header.features != 0) {
        update_secondary_indexes(slot, is_insertion);
    }
    if (!columns_.empty()) {
        update_columns(slot, is_insertion);
    }
    if (!property_indexes_.empty()) [[unlikely]] {
        update_property_indexes(slot, is_insertion);
    }
}

void Graph::update_secondary_indexes(Slot slot, bool is_insertion) {
    const NodeHeader& header = get_header(slot);
    if (header.prototype != no_slot) {
        update_prototype_index(slot, is_insertion);
    }
    if (header.may_have_feature(feature::has_label)) {
        update_label_index(slot, is_insertion);
    }
    if (header.may_have_feature(feature::has_tags)) {
        table_.get_properties(slot).for_each([&](Symbol key, const Value& stored_value) {
            if (symbols[key].type == SymbolType::tag && !stored_value.is_none()) {
                update_tag_index(slot, key, is_insertion);
            }
        });
    }
    if (header.may_have_feature(feature::has_timers)) {
        for (const auto& [key, record] : get_records(slot)) {
            update_timer_index(slot, key.type, record.get(), is_insertion);
        }
    }
}

void Graph::update_label_index(Slot slot, bool is_insertion) {
    const std::string_view current_label = get_label(slot);
    NameIndex& index = get_header(slot).is_prototype ? prototypes_by_name_ : by_label_;
    try_update_indexes([&] {
        if (!is_insertion) {
            index.erase(current_label);
        } else if (!current_label.empty()) {
            index.emplace(current_label, slot);
        }
    });
}

void Graph::update_prototype_index(Slot slot, bool is_insertion) {
    const NodeHeader& header = get_header(slot);
    if (header.prototype == no_slot) {
        return;
    }
    if (is_insertion && !header.is_prototype) {
        inherit_features(slot, header.prototype);  // No dependents, so no index is read.
    }
    const std::size_t instance_count = header.is_prototype || header.is_parked ? 0 : 1;
    try_update_indexes([&] {
        std::unique_ptr<PrototypeDependents>& dependents =
            table_.ensure_optional_fields(header.prototype).dependents;
        if (!dependents) {
            dependents = std::make_unique<PrototypeDependents>();
        }
        if (is_insertion) {
            dependents->slots.insert(slot);
            dependents->instance_count += instance_count;
            inherit_features(slot, header.prototype);
        } else {
            dependents->slots.erase(slot);
            dependents->instance_count -= instance_count;
        }
    });
}

void Graph::update_tag_index(Slot slot, Symbol tag, bool is_insertion) {
    try_update_indexes([&] {
        if (is_insertion) {
            by_tag_[tag].insert(slot);
        } else {
            by_tag_[tag].erase(slot);
        }
    });
}

void Graph::update_timer_index(Slot slot, RecordType type, const AttachedRecord* record,
                               bool is_insertion) {
    if (type != RecordType::timer || record == nullptr) {
        return;
    }
    const auto& timer = static_cast<const TimerRecord&>(*record);
    try_update_indexes([&] {
        if (is_insertion) {
            timers_.insert(slot, timer);
        } else {
            timers_.erase(slot, timer);
        }
    });
}

}  // namespace worldtree::detail
