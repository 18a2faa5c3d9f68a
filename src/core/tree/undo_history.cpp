#include "core/tree/undo_history.hpp"

namespace worldtree::detail {
namespace {

/// Estimates the memory that journal entries keep allocated. A shared value counts each time it
/// occurs, so the result is an overestimate.
class RetainedSizeEstimator {
public:
    /// Lists are not traversed once the total exceeds `max_bytes`.
    RetainedSizeEstimator(const Graph& graph, std::size_t max_bytes)
        : graph_(graph), max_bytes_(max_bytes) {}

    std::size_t byte_count = 0;

    void operator()(const SubtreeDestroyed& entry) {
        for (const Slot slot : entry.get_members()) {
            byte_count += node_bytes + graph_.get_table().get_name(slot).size();
            graph_.get_table().get_properties(slot).for_each(
                [&](Symbol /*key*/, const Value& value) { add_value(value); });
            for (const auto& [key, record] : graph_.get_records(slot)) {
                add_record(key, record.get());
            }
        }
    }
    void operator()(const ValueWritten& entry) {
        if (entry.old_value) {
            add_value(*entry.old_value);
        }
    }
    void operator()(const ScalarsWritten& entry) {
        byte_count += entry.writes.capacity() * sizeof(ScalarWrite);
    }
    void operator()(const Renamed& entry) { byte_count += entry.old_name.get_view().size(); }
    void operator()(const RecordChanged& entry) { add_record(*entry.key, entry.old_record.get()); }
    void operator()(const EventEmitted& entry) {
        add_value(entry.name);
        add_value(entry.value);
    }
    void operator()(const auto& /*entry*/) {}

private:
    static constexpr std::size_t node_bytes = 148;      // Its row, UUID index entry and child ref.
    static constexpr std::size_t record_bytes = 288;    // A timer, with its key and map node.
    static constexpr std::size_t box_bytes = 48;        // The header of a heap-allocated value.
    static constexpr std::size_t map_entry_bytes = 80;  // A map node with its key.

    void add_value(const Value& value) {
        byte_count += sizeof(Value) + (value.type() >= Value::Type::text ? box_bytes : 0);
        if (value.is_text()) {
            byte_count += value.as_text().size();
        } else if (value.is_list() && byte_count <= max_bytes_) {
            for (const Value& element : value.as_list()) {
                add_value(element);  // Recurses at most `limits::list_depth` deep.
            }
        } else if (value.is_map() && byte_count <= max_bytes_) {
            for (const auto& [key, element] : value.as_map()) {
                byte_count += map_entry_bytes + key.size();
                add_value(element);
            }
        }
    }

    void add_record(const RecordKey& key, const AttachedRecord* record) {
        byte_count += record_bytes + key.name.size();
        if (record != nullptr && key.type == RecordType::data) {
            add_value(static_cast<const DataRecord*>(record)->get_value_if_decoded());
        } else if (record != nullptr && key.type == RecordType::timer) {
            add_value(static_cast<const TimerRecord*>(record)->data);
        }
    }

    const Graph& graph_;
    std::size_t max_bytes_;
};

}  // namespace

void release_destroyed_nodes(Graph& graph, std::span<const JournalEntry> entries) noexcept {
    for (const JournalEntry& entry : entries) {
        if (const auto* destroyed = std::get_if<SubtreeDestroyed>(&entry)) {
            graph.release_slots(destroyed->get_members());
        }
    }
}

void UndoHistory::set_limits(std::size_t max_steps, std::size_t max_bytes) noexcept {
    max_steps_ = max_steps;
    max_bytes_ = max_bytes;
    drop_oldest_steps();
}

void UndoHistory::push_step(std::vector<JournalEntry>& entries) {
    RetainedSizeEstimator estimator(graph_, max_bytes_);
    for (const JournalEntry& entry : entries) {
        std::visit(estimator, entry);
    }
    UndoStep& step = steps_.emplace_back();
    step.entries.swap(entries);
    step.byte_count =
        sizeof(UndoStep) + step.entries.capacity() * sizeof(JournalEntry) + estimator.byte_count;
    byte_count_ += step.byte_count;
    drop_oldest_steps();
}

void UndoHistory::pop_step() noexcept {
    byte_count_ -= steps_.back().byte_count;
    steps_.pop_back();
}

void UndoHistory::drop_conflicting_steps(
    const std::function<bool(const JournalEntry&)>& is_conflict) {
    const auto newest_conflict = std::find_if(
        steps_.rbegin(), steps_.rend(),
        [&](const UndoStep& step) { return std::ranges::any_of(step.entries, is_conflict); });
    const std::size_t max_steps =
        std::exchange(max_steps_, static_cast<std::size_t>(newest_conflict - steps_.rbegin()));
    drop_oldest_steps();
    max_steps_ = max_steps;
}

void UndoHistory::drop_oldest_steps() noexcept {
    while (steps_.size() > max_steps_ || (steps_.size() > 1 && byte_count_ > max_bytes_)) {
        release_destroyed_nodes(graph_, steps_.front().entries);
        byte_count_ -= steps_.front().byte_count;
        steps_.pop_front();
    }
}

}  // namespace worldtree::detail
