#include "storage/save/row_encoder.hpp"

#include <algorithm>
#include <bit>

#include "storage/file/read_ahead_queue.hpp"
#include "storage/schema/record_json.hpp"
#include "worldtree/json.hpp"

namespace worldtree::storage {

using namespace detail;

class RowEncoder::RowChangesBuilder {
public:
    RowChangesBuilder(RowEncoder& encoder, const Graph& graph)
        : encoder_(encoder), graph_(graph), ids_(encoder.row_ids_) {
        for (auto symbol = static_cast<Symbol>(encoder.member_prefixes_.size());
             symbol < graph.symbols.size(); ++symbol) {
            std::string member;
            append_json_text(member, graph.symbols.get_text(symbol));
            encoder.member_prefixes_.push_back(member + ':');
        }
    }

    [[nodiscard]] std::size_t get_object_count() const { return changes_.object_count; }

    void clear_records(Slot slot) {
        changes_.cleared_owners.add(ids_.get_row_id(slot));
        changes_.cleared_owners.end_row();
    }
    /// Deletes the row of `slot`, unless its UUID is that of the object now in the slot.
    void delete_stale_row(Slot slot) {
        changes_.stale_rows.add(ids_.get_row_id(slot));
        changes_.stale_rows.add(graph_.get_header(slot).is_alive() ? graph_.get_uuid(slot).text()
                                                                   : "");
        changes_.stale_rows.end_row();
    }

    void add_slot(Slot slot, ChangeSet::DirtyFlags dirty_flags) {
        ++changes_.object_count;
        if ((dirty_flags & ChangeSet::row_dirty) != 0) {
            add_object(slot);
        }
        if ((dirty_flags & ChangeSet::all_records_dirty) != 0 &&
            graph_.get_table().find_optional_fields(slot) != nullptr) {
            for (const auto& [key, record] : graph_.get_records(slot)) {
                add_record(slot, key, *record);
            }
        }
    }

    /// Replaces the row of one record, or deletes it if `slot` no longer has that record.
    void update_record(Slot slot, const RecordKey& key) {
        RowBuffer& cleared_keys = changes_.cleared_records;
        add_record_key(cleared_keys, slot, key);
        cleared_keys.end_row();
        if (key.name.empty()) {  // The loader reads a NULL name, from an SQL edit, as empty.
            cleared_keys.add(graph_.get_sequence(slot));
            cleared_keys.add(to_string(key.type));
            cleared_keys.add_null();
            cleared_keys.end_row();
        }
        const RecordMap& records = graph_.get_records(slot);
        if (const auto iterator = records.find(key); iterator != records.end()) {
            add_record(slot, key, *iterator->second);
        }
    }

    void add_private_record(const PrivateRecords& records, std::string_view key) {
        const auto iterator = records.find(key);
        RowBuffer& rows =
            iterator == records.end() ? changes_.erased_private : changes_.private_records;
        rows.add(key);
        if (iterator != records.end()) {
            rows.add(iterator->second);
            rows.add_checksum();
        }
        rows.end_row();
    }

    /// Returns the accumulated changes, and resets the builder.
    RowChanges take_changes(const PrivateRecords& private_records) {
        std::size_t node_count = 0;
        for (const Kind kind : all_kinds) {
            node_count += graph_.get_kind_count(kind);
        }
        RowBuffer& world = changes_.world;
        world.add(graph_.global_state.now.count());
        world.add(std::bit_cast<std::int64_t>(graph_.global_state.random_state));
        world.add_checksum();
        world.add(static_cast<std::int64_t>(node_count));
        world.add(static_cast<std::int64_t>(graph_.get_child_count(prototype_root_slot)));
        world.add(std::ssize(private_records));
        world.add(highest_child_id_);
        world.end_row();
        return std::exchange(changes_, {});
    }

private:
    void add_object(Slot slot) {
        const NodeHeader& header = graph_.get_header(slot);
        RowBuffer& rows = header.is_prototype ? changes_.prototypes : changes_.nodes;
        encode_values(slot);
        rows.add(graph_.get_sequence(slot));
        rows.add(graph_.get_uuid(slot).text());
        rows.add(to_string(header.kind));
        rows.add(graph_.get_table().get_name(slot));
        rows.add_unless_empty(graph_.get_label(slot));
        header.prototype == no_slot ? rows.add_null()
                                    : rows.add(graph_.get_sequence(header.prototype));
        rows.add_unless_empty(encoder_.tags_);
        rows.add_unless_empty(encoder_.properties_);
        if (!header.is_prototype) {
            add_placement(rows, slot);
        }
        rows.add_checksum();
        rows.end_row();
    }

    void add_placement(RowBuffer& rows, Slot slot) {
        if (graph_.get_parent(slot) == no_slot) {
            for (int index = column::parent; index <= column::compartment; ++index) {
                rows.add_null();
            }
            return;
        }
        const NodeHeader& header = graph_.get_header(slot);
        rows.add(graph_.get_sequence(header.parent));
        rows.add(header.id);
        rows.add(graph_.symbols.get_text(header.compartment));
        highest_child_id_ = std::max(highest_child_id_, header.id);
    }

    void encode_values(Slot slot) const {
        std::string& tags = encoder_.tags_;
        std::string& properties = encoder_.properties_;
        tags.clear();
        properties.clear();
        graph_.get_own_values(slot).for_each([&](Symbol key, const Value& value) {
            std::string& json = graph_.symbols[key].type == SymbolType::tag ? tags : properties;
            json += json.empty() ? '{' : ',';
            json += encoder_.member_prefixes_[key];
            append_json(json, value);
        });
        for (std::string* json : {&tags, &properties}) {
            if (!json->empty()) {
                *json += '}';
            }
        }
    }

    void add_record(Slot slot, const RecordKey& key, const AttachedRecord& record) {
        RowBuffer& rows = changes_.records;
        add_record_key(rows, slot, key);
        rows.add_serialized(
            [&](std::string& json) { append_record(json, graph_, key.type, record); });
        rows.add_checksum();
        rows.end_row();
    }

    void add_record_key(RowBuffer& rows, Slot slot, const RecordKey& key) const {
        rows.add(graph_.get_sequence(slot));
        rows.add(to_string(key.type));
        rows.add(key.name);
    }

    RowEncoder& encoder_;
    const Graph& graph_;
    const RowIds& ids_;
    RowChanges changes_;
    ChildId highest_child_id_ = 0;
};

void RowEncoder::encode_all(const Graph& graph, const PrivateRecords& private_records,
                            const std::function<void(const RowChanges&)>& consume_chunk) {
    constexpr std::size_t objects_per_chunk = 256;
    unused_ids_.check_all(graph);
    const std::size_t slot_count = graph.get_table().get_slot_count();
    const auto is_object = [&](Slot slot) {
        const NodeHeader& header = graph.get_header(slot);
        return header.is_alive() && (header.is_prototype || graph.is_node(slot));
    };
    for (Slot slot = 0; slot < slot_count; ++slot) {
        if (is_object(slot)) {
            row_ids_.set_row_id(slot, graph.get_sequence(slot));
        }
    }

    struct EncodedChunk {
        RowChanges changes;
        bool is_last = false;
    };
    RowChangesBuilder builder(*this, graph);
    Slot next_slot = 0;
    ReadAheadQueue<EncodedChunk, 8> chunks([&](EncodedChunk& chunk) {
        for (; next_slot < slot_count && builder.get_object_count() < objects_per_chunk;
             ++next_slot) {
            if (is_object(next_slot)) {
                builder.add_slot(next_slot, ChangeSet::row_dirty | ChangeSet::all_records_dirty);
            }
        }
        chunk.is_last = next_slot == slot_count;
        if (chunk.is_last) {
            for (const auto& record : private_records) {
                builder.add_private_record(private_records, record.first);
            }
        }
        chunk.changes = builder.take_changes(private_records);
        return !chunk.is_last;
    });
    const EncodedChunk* chunk = &chunks.get_next_batch();
    for (; !chunk->is_last; chunk = &chunks.get_next_batch()) {
        chunks.start_producer();
        consume_chunk(chunk->changes);
    }
    consume_chunk(chunk->changes);
}

RowChanges RowEncoder::encode_changes(const Graph& graph, const ChangeSet& changes,
                                      const PrivateRecordState& private_state) {
    unused_ids_.check_changes(graph, changes.get_slots());
    row_ids_.grow_to(graph.get_table().get_slot_count());
    // Slots are mostly in the order of their rows, so this visits each page of the file once.
    std::vector<Slot> slots(changes.get_slots().begin(), changes.get_slots().end());
    std::ranges::sort(slots);

    RowChangesBuilder builder(*this, graph);
    for (const Slot slot : slots) {
        if (row_ids_.get_row_id(slot) != RowIds::none &&
            (changes.get_dirty_flags(slot) & ChangeSet::all_records_dirty) != 0) {
            builder.clear_records(slot);
            builder.delete_stale_row(slot);
        }
        if (graph.get_header(slot).is_alive()) {
            builder.add_slot(slot, changes.get_dirty_flags(slot));
        }
    }
    for (const auto& [slot, key] : changes.get_record_keys()) {
        if ((changes.get_dirty_flags(slot) & ChangeSet::all_records_dirty) == 0) {
            builder.update_record(slot, key);
        }
    }
    for (const std::string& key : private_state.changed_keys) {
        builder.add_private_record(private_state.records, key);
    }
    return builder.take_changes(private_state.records);
}

void RowEncoder::record_saved_rows(const Graph& graph, const ChangeSet& changes) noexcept {
    for (const Slot slot : changes.get_slots()) {
        row_ids_.set_row_id(
            slot, graph.get_header(slot).is_alive() ? graph.get_sequence(slot) : RowIds::none);
    }
}

}  // namespace worldtree::storage
