#include "core/tree/journal.hpp"

#include <algorithm>

#include "utilities/errors.hpp"
#include "worldtree/limits.hpp"

namespace worldtree::detail {
namespace {

/// Reverses each type of entry. Entries are reversed newest first, so the graph is in the state
/// directly after the change: every id and label that the change freed is still free.
struct EntryReverser {
    Graph& graph;

    JournalEntry operator()(ObjectCreated& entry) const { return destroy_subtree({entry.slot}); }
    JournalEntry operator()(SubtreeRestored& entry) const {
        return destroy_subtree(std::move(entry));
    }
    JournalEntry operator()(SubtreeDestroyed& entry) const {
        graph.restore_slots(entry.get_members());
        graph.insert_into_parent(entry.slot, graph.get_header(entry.slot).get_placement());
        return SubtreeRestored{std::move(entry)};
    }
    JournalEntry operator()(NodeMoved& entry) const {
        const Placement reversed_placement = graph.remove_from_parent(entry.slot);
        graph.insert_into_parent(entry.slot, entry.old_placement);
        return NodeMoved{entry.slot, reversed_placement};
    }
    JournalEntry operator()(ValueWritten& entry) const {
        graph.exchange_value(entry.slot, entry.key, entry.old_value);
        return std::move(entry);
    }
    JournalEntry operator()(ScalarsWritten& entry) const {
        std::ranges::reverse(entry.writes);
        for (ScalarWrite& write : entry.writes) {
            std::optional<Value> value = decode_scalar(entry.type, write.old_scalar);
            graph.exchange_value(write.slot, write.key, value);
            write.old_scalar = encode_scalar(*value);  // NOLINT(*-optional-access): it is own.
        }
        return std::move(entry);
    }
    JournalEntry operator()(Renamed& entry) const {
        graph.exchange_name(entry.slot, entry.old_name);
        return std::move(entry);
    }
    JournalEntry operator()(Relabelled& entry) const {
        graph.exchange_label(entry.slot, entry.old_label);
        return std::move(entry);
    }
    JournalEntry operator()(PrototypeChanged& entry) const {
        graph.exchange_prototype(entry.slot, entry.old_prototype);
        return entry;
    }
    JournalEntry operator()(RecordChanged& entry) const {
        graph.exchange_record(entry.slot, *entry.key, entry.old_record, entry.key->spare_node);
        return std::move(entry);
    }
    JournalEntry operator()(GlobalStateChanged& entry) const {
        std::swap(graph.global_state, entry.old_state);
        return entry;
    }
    JournalEntry operator()(EventEmitted& entry) const { return EventEmitted{entry.slot, {}, {}}; }
    JournalEntry operator()(ReceiptChanged& entry) const {
        std::swap(*entry.state, entry.old_state);
        return std::move(entry);
    }

    [[nodiscard]] JournalEntry destroy_subtree(SubtreeSlots subtree) const {
        graph.remove_from_parent(subtree.slot);
        graph.mark_destroyed(subtree.get_members());
        return SubtreeDestroyed{std::move(subtree)};
    }
};

}  // namespace

void Journal::process_last_entry() {
    if (change_observer_ != nullptr) {
        change_observer_->on_change(entries_.back());
    }
    if (transaction_depth_ == 0) {
        commit();
    }
}

std::size_t Journal::begin_transaction() {
    flush_deferred_writes();
    ++transaction_depth_;
    is_unobserved_ = false;
    return std::exchange(start_index_, entries_.size());
}

void Journal::end_transaction(std::size_t outer_start_index) {
    start_index_ = outer_start_index;
    --transaction_depth_;
    update_unobserved_flag();
    if (transaction_depth_ == 0 && !entries_.empty()) {
        commit();
    }
}

void Journal::roll_back_transaction(std::size_t outer_start_index) noexcept {
    if (deferred_writer_ != nullptr) {
        deferred_writer_->discard_writes();
    }
    discard_entries(std::exchange(start_index_, outer_start_index));
    --transaction_depth_;
    update_unobserved_flag();
}

void Journal::run_permanent_transaction(const std::function<void()>& function) {
    run_transaction([&] {
        function();
        is_commit_permanent_ = !entries_.empty();
    });
}

void Journal::check_outside_transaction(std::string_view operation) const {
    check_writable();
    if (is_in_transaction()) {
        throw_error(ErrorCode::in_transaction, "{} cannot be called inside a transaction",
                    operation);
    }
}

ScalarWrite* Journal::begin_scalar_writes(Value::Type type, std::size_t max_count,
                                          std::size_t expected_count) {
    // Entries of different types have different keys, so their order does not matter.
    ScalarsWritten* entry = nullptr;
    for (scalar_entry_index_ = entries_.size(); scalar_entry_index_ > start_index_;) {
        entry = std::get_if<ScalarsWritten>(&entries_[--scalar_entry_index_]);
        if (entry == nullptr || entry->type == type) {
            break;
        }
    }
    if (entry == nullptr || entry->type != type) {
        scalar_entry_index_ = entries_.size();
        entry = &std::get<ScalarsWritten>(entries_.emplace_back(ScalarsWritten{type, {}}));
    }
    const std::size_t old_size = entry->writes.size();
    if (old_size == 0 && !history_.is_enabled()) {  // An undo step would retain the spare capacity.
        entry->writes.reserve(expected_count);
    }
    entry->writes.resize(old_size + max_count);
    ++revision_;
    return &entry->writes[old_size];
}

void Journal::end_scalar_writes(const ScalarWrite* end) noexcept {
    auto& writes = std::get_if<ScalarsWritten>(&entries_[scalar_entry_index_])->writes;
    writes.resize(static_cast<std::size_t>(end - writes.data()));
    if (writes.empty() && scalar_entry_index_ + 1 == entries_.size()) {
        entries_.pop_back();
    }
}

void Journal::discard_entries(std::size_t start_index) noexcept {
    for (; entries_.size() > start_index; entries_.pop_back()) {
        discard_entry(std::move(entries_.back()));
    }
}

void Journal::discard_entry(JournalEntry entry) noexcept {
    const JournalEntry inverse_entry = reverse_entry(std::move(entry));
    release_destroyed_nodes(graph_, {&inverse_entry, 1});
}

JournalEntry Journal::reverse_entry(JournalEntry entry) noexcept {
    JournalEntry inverse_entry = std::visit(EntryReverser{graph_}, entry);
    ++revision_;
    if (change_observer_ != nullptr) {
        change_observer_->on_change(inverse_entry);
    }
    return inverse_entry;
}

void Journal::commit() {
    const bool is_permanent = std::exchange(is_commit_permanent_, false);
    try {
        prepare_commit();
        if (history_.is_enabled() && !is_permanent) {
            history_.push_step(entries_);
        }
    } catch (...) {
        cancel_commit();
        discard_entries(0);
        throw;
    }
    finish_commit();
}

void Journal::prepare_commit() {
    // Runs first, so that `cancel_commit` always refers to this commit.
    if (commit_observer_ != nullptr) {
        commit_observer_->prepare_notifications(entries_);
    }
    // Slots that stay marked after a failure are harmless: a store saves their current contents.
    if (!change_sets_.empty()) {
        for (const JournalEntry& entry : entries_) {
            std::visit([&](const auto& typed_entry) { add_to_change_sets(typed_entry); }, entry);
        }
    }
}

void Journal::cancel_commit() noexcept {
    if (commit_observer_ != nullptr) {
        commit_observer_->cancel_notifications();
    }
}

void Journal::finish_commit() {
    release_destroyed_nodes(graph_, entries_);
    entries_.clear();
    if (commit_observer_ != nullptr) {
        commit_observer_->notify_committed();
    }
}

void Journal::set_undo_limit(std::size_t max_steps, std::size_t max_bytes) {
    history_.set_limits(max_steps, max_bytes);
    update_unobserved_flag();
}

bool Journal::undo_commit() {
    check_writable();
    if (is_in_transaction()) {
        throw_error(ErrorCode::in_transaction, "cannot undo inside a transaction");
    }
    if (history_.get_step_count() == 0) {
        return false;
    }
    // Both vectors have the capacity for the step, so neither direction allocates.
    const auto reverse_all = [&](std::vector<JournalEntry>& source,
                                 std::vector<JournalEntry>& destination) {
        for (; !source.empty(); source.pop_back()) {
            destination.push_back(reverse_entry(std::move(source.back())));
        }
    };
    std::vector<JournalEntry>& step = history_.get_newest_step();
    entries_.reserve(step.size());
    reverse_all(step, entries_);
    try {
        prepare_commit();
    } catch (...) {
        cancel_commit();
        reverse_all(entries_, step);
        throw;
    }
    history_.pop_step();
    finish_commit();
    return true;
}

std::shared_ptr<ChangeSet> Journal::create_change_set() {
    std::erase_if(change_sets_, [](const auto& changes) { return changes.use_count() == 1; });
    return change_sets_.emplace_back(std::make_shared<ChangeSet>());
}

bool Journal::is_tracking(const ChangeSet& changes) const {
    return std::ranges::any_of(
        change_sets_, [&](const auto& tracked_set) { return tracked_set.get() == &changes; });
}

void Journal::set_change_observer(ChangeObserver* observer) {
    change_observer_ = observer;
    update_unobserved_flag();
}

void Journal::set_commit_observer(CommitObserver* observer, const ChangeFilter* filter) {
    commit_observer_ = observer;
    commit_filter_ = filter;
}

void Journal::update_unobserved_flag() {
    is_unobserved_ = !is_rollback_possible() && change_observer_ == nullptr;
}

void Journal::throw_read_only() {
    throw_error(ErrorCode::conflict,
                "a destruction observer, an interceptor or a stat method must not change the tree");
}

Journal::ReadOnlyGuard::ReadOnlyGuard(Journal& journal) : journal_(journal) {
    if (journal.read_only_depth_ >= limits::callback_depth) {
        throw_error(ErrorCode::limit, "interceptor or method calls are nested more than {} deep",
                    limits::callback_depth);
    }
    ++journal.read_only_depth_;
}

}  // namespace worldtree::detail
