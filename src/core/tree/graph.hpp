#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/tree/backlink_index.hpp"
#include "core/tree/child_index.hpp"
#include "core/tree/class_registry.hpp"
#include "core/tree/clock.hpp"
#include "core/tree/component_column.hpp"
#include "core/tree/node_table.hpp"
#include "core/tree/property_index.hpp"
#include "core/tree/symbols.hpp"
#include "core/values/text_map.hpp"
#include "utilities/link_traversal.hpp"

namespace worldtree::detail {

/// A world's state and every index over it.
///
/// Its mutators are primitive: they are unchecked and unjournaled, keep all indexes consistent, and
/// each has an inverse. `Editor` and `Journal` add validation and rollback; only they and the
/// loader call the mutators.
///
/// A change that throws `std::bad_alloc` has no effect, and reversing the latest change never
/// throws. A secondary index that cannot be updated is rebuilt when it is next read.
class Graph {
public:
    Graph();

    SymbolTable symbols;
    GlobalState global_state;
    ClassRegistry classes;
    BacklinkIndex backlinks{*this};

    // Identity

    [[nodiscard]] const NodeTable& get_table() const { return table_; }
    [[nodiscard]] const NodeHeader& get_header(Slot slot) const { return table_.get_header(slot); }
    [[nodiscard]] const Uuid& get_uuid(Slot slot) const { return table_.get_uuid(slot); }
    /// The object's position in creation order. It is the row id in a saved file.
    [[nodiscard]] Sequence get_sequence(Slot slot) const { return table_.get_sequence(slot); }
    [[nodiscard]] Ref get_ref(Slot slot) const { return {slot, get_header(slot).generation}; }
    [[nodiscard]] Ref get_ref_or_null(Slot slot) const {
        return slot != no_slot ? get_ref(slot) : no_ref;
    }
    [[nodiscard]] bool is_alive(Ref ref) const {
        return get_header(ref.slot).generation == ref.generation;
    }
    /// Whether `slot` is a tree node, and not `no_slot`, a prototype or a hidden parent.
    [[nodiscard]] bool is_node(Slot slot) const { return slot != no_slot && table_.is_node(slot); }
    /// The live node with `uuid`, or `no_slot`.
    [[nodiscard]] Slot find_node(const auto& uuid) const {
        const Ref node_ref = table_.find_node(uuid);
        return node_ref.generation != 0 ? node_ref.slot : no_slot;
    }

    /// The object's own name, or else its prototype's.
    [[nodiscard]] std::string_view get_name(Slot slot) const;
    /// Empty if the node has no label. For a prototype, its name.
    [[nodiscard]] std::string_view get_label(Slot slot) const;
    /// A description for error messages, without access checks: `item "gem"`.
    [[nodiscard]] std::string describe_object(Slot slot) const;
    /// The node with `label`, or `no_slot`. Aliases on `start` and its ancestors take precedence.
    [[nodiscard]] Slot find_label(std::string_view label, Slot start = no_slot) const;
    [[nodiscard]] Slot find_prototype(std::string_view name) const;
    [[nodiscard]] std::size_t get_kind_count(Kind kind) const {
        return kind_counts_[static_cast<std::size_t>(kind)];
    }

    // Structure

    /// `no_slot` for the tree's root and for the root of a parked subtree.
    [[nodiscard]] Slot get_parent(Slot slot) const {
        const Slot parent_slot = get_header(slot).parent;
        return parent_slot == parking_slot ? no_slot : parent_slot;
    }
    /// Whether `slot` is `subtree_root` or one of its descendants.
    [[nodiscard]] bool is_in_subtree(Slot slot, Slot subtree_root) const {
        const Kind root_kind = get_header(subtree_root).kind;
        const Kind min_kind = is_game_object(root_kind) ? Kind::item : root_kind;
        for (; slot != no_slot && get_header(slot).kind >= min_kind; slot = get_parent(slot)) {
            if (slot == subtree_root) {
                return true;
            }
        }
        return false;
    }
    /// The nearest node of `kind` among `slot` and its ancestors, or `no_slot`.
    [[nodiscard]] Slot find_enclosing(Slot slot, Kind kind) const;

    /// Indexed by child id, with `no_ref` for a free id.
    [[nodiscard]] std::span<const Ref> get_child_refs(Slot slot) const {
        return get_header(slot).children.get_refs();
    }
    [[nodiscard]] Slot get_child(Slot slot, ChildId id) const {
        return get_header(slot).children.get_ref(id).slot;
    }
    [[nodiscard]] std::size_t get_child_count(Slot slot) const {
        return get_header(slot).children.get_count();
    }
    [[nodiscard]] ChildId get_lowest_free_id(Slot slot) const {
        return get_header(slot).children.get_lowest_free_id();
    }
    template <class Visitor>
    void for_each_child(Slot slot, Visitor&& visitor) const {
        for (const Ref child_ref : get_child_refs(slot)) {
            if (child_ref.slot != no_slot) {
                visitor(child_ref.slot);
            }
        }
    }
    /// Up to `max_count` children that match `query`, in id order.
    [[nodiscard]] std::vector<Slot> select_children(
        Slot slot, const ChildQuery& query,
        std::size_t max_count = std::numeric_limits<std::size_t>::max());

    /// Traverses the subtree in address order, and descends into a node only if `visitor` returns
    /// true for it. `visitor` must not change the structure. Does not allocate.
    template <class Visitor>
    void walk_subtree(Slot subtree_root, Visitor&& visitor) const {
        if (!visitor(subtree_root)) {
            return;
        }
        Slot current = subtree_root;
        std::span<const Ref> remaining = get_child_refs(subtree_root);
        while (!remaining.empty() || current != subtree_root) {
            if (remaining.empty()) {
                const NodeHeader& finished_header = get_header(current);
                current = finished_header.parent;
                remaining = get_child_refs(current).subspan(finished_header.id + 1);
                continue;
            }
            const Slot slot = remaining.front().slot;
            remaining = remaining.subspan(1);
            if (slot != no_slot && visitor(slot) && get_header(slot).children) {
                current = slot;
                remaining = get_child_refs(slot);
            }
        }
    }
    /// `subtree_root` and its descendants, in address order.
    [[nodiscard]] std::vector<Slot> collect_subtree(Slot subtree_root) const;

    // Properties, tags and records

    /// The object's own properties, tags and masks.
    [[nodiscard]] const PropertyMap& get_own_values(Slot slot) const {
        if (may_have_dirty_cells_) {
            write_back_values(slot);
        }
        return table_.get_properties(slot);
    }
    /// The object's own or inherited value at `key`. Null if it is absent or masked.
    [[nodiscard]] const Value* find_value(Slot slot, Symbol key) const {
        if (may_have_dirty_cells_ && key != no_symbol && symbols[key].column != nullptr) {
            write_back_value(slot, key);
        }
        do {
            if (const Value* stored_value = table_.get_properties(slot).find(key)) {
                return stored_value->is_none() ? nullptr : stored_value;
            }
            slot = get_header(slot).prototype;
        } while (slot != no_slot);
        return nullptr;
    }
    [[nodiscard]] std::optional<Value> get_value(Slot slot, Symbol key) const {
        const Value* stored_value = find_value(slot, key);
        return stored_value != nullptr ? std::optional(*stored_value) : std::nullopt;
    }
    [[nodiscard]] bool is_on(Slot slot, Symbol key) const {
        const Value* stored_value = find_value(slot, key);
        return stored_value != nullptr && stored_value->is_on();
    }
    /// The live target node of the link at `key`, or `no_slot`.
    [[nodiscard]] Slot resolve_link(Slot slot, Symbol key) const;
    /// Every own or inherited value whose key is of `type`, sorted by the key's text.
    [[nodiscard]] std::vector<std::pair<Symbol, Value>> collect_values(Slot slot,
                                                                       SymbolType type) const;
    /// The live nodes and prototypes that store `tag` directly, without inheritance.
    [[nodiscard]] const SlotSet& get_tagged_slots(Symbol tag) const;
    /// Indexes the values at `path` from now on. Does nothing if they are already indexed.
    void define_property_index(Symbol path);
    /// Null if `path` has no index. Valid until the next `define_property_index`.
    [[nodiscard]] const PropertyIndex* find_property_index(Symbol path) const;

    [[nodiscard]] const RecordMap& get_records(Slot slot) const;
    template <class RecordClass>
    [[nodiscard]] const RecordClass* find_record(Slot slot, std::string_view name) const {
        return static_cast<const RecordClass*>(
            find_untyped_record(slot, RecordClass::record_type, name));
    }
    /// Calls `visitor(name, record)` for the object's own `RecordClass` records, sorted by name.
    template <class RecordClass, class Visitor>
    void for_each_record(Slot slot, Visitor&& visitor) const {
        const RecordMap& records = get_records(slot);
        for (auto iterator = records.lower_bound({RecordClass::record_type, {}});
             iterator != records.end() && iterator->first.type == RecordClass::record_type;
             ++iterator) {
            visitor(iterator->first.name, static_cast<const RecordClass&>(*iterator->second));
        }
    }
    /// Whether any object has ever had one of the features in `mask`.
    [[nodiscard]] bool any_may_have_feature(FeatureFlags mask) const {
        return (all_features_ & mask) != 0;
    }
    [[nodiscard]] const TimerQueue& get_timers() const {
        refresh_indexes();
        return timers_;
    }

    // Prototypes

    /// The live nodes and prototypes whose prototype is `prototype`.
    [[nodiscard]] const SlotSet& get_dependents(Slot prototype) const {
        return get_dependent_index(prototype).slots;
    }
    /// The number of dependents that are unparked nodes.
    [[nodiscard]] std::size_t get_instance_count(Slot prototype) const {
        return get_dependent_index(prototype).instance_count;
    }
    /// Whether `slot` inherits from `prototype`, directly or indirectly.
    [[nodiscard]] bool has_ancestor_prototype(Slot slot, Slot prototype) const;

    /// Changes whenever an object's tags or prototype do.
    [[nodiscard]] std::uint64_t get_classification_revision() const {
        return classification_revision_;
    }

    // Components

    [[nodiscard]] const std::vector<std::unique_ptr<ComponentColumn>>& get_columns() const {
        return columns_;
    }
    /// Fills `column`, and keeps it up to date from now on.
    void add_column(std::unique_ptr<ComponentColumn> column);
    /// Must precede the first write to an item of `column`.
    void enable_write_back(ComponentColumn& column);

    // Primitive mutators. Each `exchange_` function returns the old value in its argument.

    struct NodeDefinition {
        Kind kind;
        std::string_view name;
        std::optional<Uuid> uuid{};  ///< For loading. Generated if unset.
        bool is_prototype = false;
        Sequence sequence = 0;  ///< For loading. The next one if 0.
    };
    /// Creates a live object that has no parent yet.
    Slot create_object(const NodeDefinition& definition);
    /// Allocates what `insert_into_parent` needs for `id`. The capacity is never reduced.
    void reserve_child(Slot parent, ChildId id) { table_.get_header(parent).children.reserve(id); }
    /// Inserts a detached object at `placement`, whose id must be free. Its subtree inherits the
    /// parent's parked state.
    void insert_into_parent(Slot slot, const Placement& placement) {
        NodeHeader& parent_header = table_.get_header(placement.parent);
        parent_header.children.insert(placement.id, get_ref(slot));
        NodeHeader& header = table_.get_header(slot);
        header.parent = placement.parent;
        header.id = placement.id;
        header.compartment = placement.compartment;
        if (parent_header.has_child_index) {
            index_child(slot);
        }
        if (header.is_parked != parent_header.is_parked) {
            set_parked(slot, parent_header.is_parked);
        }
        if (parent_header.may_be_observed && !header.may_be_observed) {
            mark_observed(slot);
        }
    }
    /// Detaches `slot` from its parent and returns its old placement.
    Placement remove_from_parent(Slot slot) {
        const Placement old_placement = get_header(slot).get_placement();
        NodeHeader& parent_header = table_.get_header(old_placement.parent);
        if (parent_header.has_child_index) {
            unindex_child(slot);
        }
        parent_header.children.erase(old_placement.id);
        return old_placement;
    }
    /// Marks a detached subtree's `members` as destroyed, and keeps their data for `restore_slots`.
    void mark_destroyed(std::span<const Slot> members);
    void restore_slots(std::span<const Slot> members);
    /// Permanently frees `members`, which must be marked as destroyed.
    void release_slots(std::span<const Slot> members) noexcept;

    void exchange_value(Slot slot, Symbol key, std::optional<Value>& value) {
        const SymbolInfo& info = symbols[key];
        if (info.column != nullptr) {
            exchange_field_value(slot, key, value);
        } else if (info.features == 0 && !info.is_indexed &&
                   !(backlinks.is_active() && value && may_contain_links(*value))) {
            table_.get_properties(slot).exchange_value(key, value);
        } else {
            exchange_flagged_value(slot, key, value);
        }
    }
    void exchange_name(Slot slot, CompactString& name);
    /// `label` must not be in use.
    void exchange_label(Slot slot, std::string& label);
    void exchange_prototype(Slot slot, Slot& prototype);
    /// Removing a record leaves its map node in `spare_node`, and adding one reuses that.
    void exchange_record(Slot slot, const RecordKey& key, RecordPtr& record,
                         RecordMap::node_type& spare_node);
    void exchange_record(Slot slot, const RecordKey& key, RecordPtr& record) {
        RecordMap::node_type spare_node;
        exchange_record(slot, key, record, spare_node);
    }

    /// Sets `may_be_observed` on the subtree. It is never cleared, so each node is visited once.
    void mark_observed(Slot subtree_root);
    /// Flags may be set before the feature exists, since false positives are harmless.
    void add_features(Slot slot, FeatureFlags features);
    void inherit_features(Slot slot, Slot prototype) {
        add_features(slot, get_header(prototype).features & ~feature::has_label);
    }

    void reserve(std::size_t object_count) {
        table_.reserve(object_count + prototype_root_slot + 1);
    }
    void reserve_values(Slot slot, std::size_t count) {
        table_.get_properties(slot).reserve(count);
    }
    // For loading. See `NodeTable`.
    void replace_root_uuid(const Uuid& uuid) { table_.replace_uuid(root_slot, uuid); }
    void set_sequence(Slot slot, Sequence sequence) { table_.set_sequence(slot, sequence); }
    std::optional<Slot> reindex_uuids() { return table_.rebuild_uuid_index(); }

private:
    using NameIndex = TextMap<Slot>;
    class ChildReindexGuard;

    [[nodiscard]] const AttachedRecord* find_untyped_record(Slot slot, RecordType type,
                                                            std::string_view name) const;
    [[nodiscard]] const PrototypeDependents& get_dependent_index(Slot prototype) const;
    void exchange_flagged_value(Slot slot, Symbol key, std::optional<Value>& value);
    void exchange_field_value(Slot slot, Symbol key, std::optional<Value>& value);
    void write_back_value(Slot slot, Symbol key) const noexcept;
    void write_back_values(Slot slot) const noexcept;
    /// Updates the row of a node, or those of all instances of a prototype.
    void update_column(ComponentColumn& column, Slot slot) noexcept;
    void update_columns(Slot slot, bool is_insertion) noexcept;
    void update_field_domains(const AttachedRecord* record, bool is_insertion) noexcept;
    void set_parked(Slot subtree_root, bool is_parked);
    void index_child(Slot slot);
    void unindex_child(Slot slot);
    /// Runs `update` on the label, tag, prototype and timer indexes. If it throws `std::bad_alloc`,
    /// they are marked stale.
    template <class Function>
    void try_update_indexes(Function&& update) noexcept;
    /// Rebuilds those indexes if they are stale. Must precede every read of them.
    void refresh_indexes() const {
        if (are_indexes_stale_) [[unlikely]] {
            const_cast<Graph*>(this)->rebuild_indexes();
        }
    }
    void rebuild_indexes();
    [[nodiscard]] PropertyIndex build_property_index(Symbol path) const;
    /// Must follow each write to an indexed `path`.
    void update_property_index(Slot slot, Symbol path, const std::optional<Value>& old_value);
    void drop_child_index(Slot parent) noexcept;
    // Each of these adds a live object to an index if `is_insertion`, and otherwise removes it.
    void update_all_indexes(Slot slot, bool is_insertion);
    void update_secondary_indexes(Slot slot, bool is_insertion);
    void update_label_index(Slot slot, bool is_insertion);
    void update_prototype_index(Slot slot, bool is_insertion);
    void update_tag_index(Slot slot, Symbol tag, bool is_insertion);
    void update_property_indexes(Slot slot, bool is_insertion);
    void update_timer_index(Slot slot, RecordType type, const AttachedRecord* record,
                            bool is_insertion);

    NodeTable table_;
    FeatureFlags all_features_ = 0;
    std::array<std::size_t, all_kinds.size()> kind_counts_{};
    bool are_indexes_stale_ = false;
    NameIndex by_label_;
    NameIndex prototypes_by_name_;
    boost::unordered_flat_map<Symbol, SlotSet> by_tag_;
    boost::unordered_flat_map<Slot, ChildIndex> child_indexes_;
    mutable boost::unordered_flat_map<Symbol, PropertyIndex> property_indexes_;
    TimerQueue timers_;
    std::vector<std::unique_ptr<ComponentColumn>> columns_;
    bool may_have_dirty_cells_ = false;
    std::uint64_t classification_revision_ = 1;
    const PrototypeDependents empty_dependents_;
    const RecordMap empty_records_;
};

}  // namespace worldtree::detail
