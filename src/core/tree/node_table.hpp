#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/tree/child_cache.hpp"
#include "core/tree/columns.hpp"
#include "core/tree/records.hpp"
#include "core/tree/slot.hpp"
#include "core/tree/uuid_index.hpp"
#include "core/values/compact_string.hpp"
#include "worldtree/kind.hpp"
#include "worldtree/uuid.hpp"

namespace worldtree::detail {

class UuidGenerator;

/// The fields that handle checks, moves and address lookups use. Half a cache line.
struct NodeHeader {
    /// Odd while the object is alive. Creation and destruction each increment it, and rolling back
    /// a destruction decrements it, so no `Ref` ever matches two objects.
    std::uint32_t generation = 0;
    Slot parent = no_slot;  ///< A destroyed node keeps its last parent.
    ChildId id = 0;
    Symbol compartment = 0;
    Slot prototype = no_slot;
    Kind kind = Kind::root;
    bool has_optional_fields : 1 = false;
    bool is_prototype : 1 = false;
    bool is_parked : 1 = false;
    bool has_child_index : 1 = false;
    /// It is or was in the subtree of a subscribed node. If set, it is set on its descendants too.
    bool may_be_observed : 1 = false;
    FeatureFlags features = 0;
    ChildCache children{};

    [[nodiscard]] bool is_alive() const { return (generation & 1U) != 0; }
    [[nodiscard]] bool may_have_feature(FeatureFlags mask) const { return (features & mask) != 0; }
    [[nodiscard]] Placement get_placement() const { return {parent, id, compartment}; }
};

static_assert(sizeof(NodeHeader) == 32);

using SlotSet = boost::unordered_flat_set<Slot>;

/// The live nodes and prototypes that inherit directly from one prototype.
struct PrototypeDependents {
    SlotSet slots;
    std::size_t instance_count = 0;  ///< The number that are unparked nodes.
};

/// Fields that few objects have, allocated on demand.
struct OptionalFields {
    std::string label;  ///< For a prototype, its name.
    RecordMap records;
    std::unique_ptr<PrototypeDependents> dependents;
};

/// The storage of a tree: a column for each group of fields that are accessed together, and the
/// UUID index. It allocates and frees slots, and does not interpret the fields.
class NodeTable {
public:
    NodeTable();
    NodeTable(const NodeTable&) = delete;
    NodeTable& operator=(const NodeTable&) = delete;
    ~NodeTable();

    /// Allocates an empty slot that is not alive yet. Without `uuid`, a random one is generated.
    /// An explicit `uuid` is not indexed until `rebuild_uuid_index`.
    Slot allocate_slot(const std::optional<Uuid>& uuid, std::string_view name, Sequence sequence);
    /// Frees `slots`, whose objects must be destroyed and no longer restorable.
    void release_slots(std::span<const Slot> slots) noexcept;
    /// `delta` is 1 to create or destroy the object in `slot`, and -1 to reverse that.
    void increment_generation(Slot slot, int delta) {
        NodeHeader& header = get_header(slot);
        header.generation += static_cast<std::uint32_t>(delta);
        get_properties(slot).generation =
            header.is_alive() && is_node(slot) ? header.generation : 0;
    }
    /// For loading. Must be followed by `rebuild_uuid_index`.
    void replace_uuid(Slot slot, const Uuid& uuid) { columns_.get_cell<Uuid>(slot) = uuid; }
    [[nodiscard]] Sequence get_next_sequence() const { return last_sequence_ + 1; }
    void set_sequence(Slot slot, Sequence sequence);
    /// Indexes every UUID in one loop, so that the cache misses overlap. No slot may be free.
    /// Stops at the first slot whose short UUID duplicates an earlier one, and returns it.
    std::optional<Slot> rebuild_uuid_index();
    void reserve(std::size_t slot_count);

    /// One more than the highest slot ever used.
    [[nodiscard]] std::size_t get_slot_count() const { return columns_.size(); }

    [[nodiscard]] std::size_t capacity() const { return columns_.capacity(); }

    /// Whether `slot` is a tree node, and not a prototype or a hidden parent.
    [[nodiscard]] bool is_node(Slot slot) const {
        return slot != parking_slot && slot != prototype_root_slot &&
               !get_header(slot).is_prototype;
    }

    /// The live node or prototype with `identity` (a `Uuid` or `ShortUuid`), or `no_slot`.
    [[nodiscard]] Slot find_object(const auto& identity) const {
        const Slot slot = find_slot(identity);
        return slot != no_slot && get_header(slot).is_alive() ? slot : no_slot;
    }
    /// As `find_object`, for nodes only. The result has generation 0 if there is none.
    [[nodiscard]] Ref find_node(const auto& identity) const {
        const Slot slot = find_slot(identity);
        return slot != no_slot ? Ref{slot, get_properties(slot).generation} : no_ref;
    }

    /// Indexed by slot. See `ColumnTable::get_array`.
    [[nodiscard]] PropertyMap* const& get_property_column() const {
        return columns_.get_array<PropertyMap>();
    }

    // The returned references are valid until the next `allocate_slot`.
    [[nodiscard]] const NodeHeader& get_header(Slot slot) const {
        return columns_.get_cell<NodeHeader>(slot);
    }
    [[nodiscard]] NodeHeader& get_header(Slot slot) { return columns_.get_cell<NodeHeader>(slot); }
    [[nodiscard]] const PropertyMap& get_properties(Slot slot) const {
        return columns_.get_cell<PropertyMap>(slot);
    }
    [[nodiscard]] PropertyMap& get_properties(Slot slot) {
        return columns_.get_cell<PropertyMap>(slot);
    }
    [[nodiscard]] const Uuid& get_uuid(Slot slot) const { return columns_.get_cell<Uuid>(slot); }
    [[nodiscard]] Sequence get_sequence(Slot slot) const {
        const Sequence high_half = slot < high_sequences_.size() ? high_sequences_[slot] : 0;
        return high_half << 32U | columns_.get_cell<HalfSequence>(slot);
    }
    [[nodiscard]] std::string_view get_name(Slot slot) const {
        return columns_.get_cell<CompactString>(slot).get_view();
    }
    void exchange_name(Slot slot, CompactString& name) noexcept {
        std::swap(columns_.get_cell<CompactString>(slot), name);
    }
    [[nodiscard]] const OptionalFields* find_optional_fields(Slot slot) const {
        return get_header(slot).has_optional_fields ? optional_fields_.find(slot)->second.get()
                                                    : nullptr;
    }
    OptionalFields& ensure_optional_fields(Slot slot);

private:
    using HalfSequence = std::uint32_t;

    [[nodiscard]] Slot find_slot(const Uuid& uuid) const {
        return by_uuid_.find_slot(uuid.shortened(),
                                  [&](Slot slot) { return get_uuid(slot) == uuid; });
    }
    [[nodiscard]] Slot find_slot(ShortUuid short_uuid) const {
        return by_uuid_.find_slot(
            short_uuid, [&](Slot slot) { return get_uuid(slot).shortened() == short_uuid; });
    }
    void grow_columns();
    /// A UUID whose short form is not in the index.
    Uuid generate_unique_uuid();

    ColumnTable<PropertyMap, NodeHeader, Uuid, CompactString, HalfSequence> columns_;
    /// Includes destroyed nodes until they are released, which reserves their short UUIDs.
    UuidIndex by_uuid_;
    std::vector<Slot> free_slots_;
    /// The high halves of the sequences, by slot. Empty until a sequence needs more than 32 bits.
    std::vector<HalfSequence> high_sequences_;
    Sequence last_sequence_ = 0;
    boost::unordered_flat_map<Slot, std::unique_ptr<OptionalFields>> optional_fields_;
    std::unique_ptr<UuidGenerator> uuid_generator_;
    Uuid next_uuid_;  ///< Generated in advance, so that its bucket can be prefetched.
};

}  // namespace worldtree::detail
