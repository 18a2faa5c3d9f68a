#include "core/api/listeners.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <exception>
#include <map>

#include "core/api/change_builder.hpp"
#include "utilities/scoped_assignment.hpp"

namespace worldtree::detail {
namespace {

/// Distributes the entries of one commit to the subscribers that they match.
class ChangeRouter {
public:
    struct ChangeBatch {
        std::shared_ptr<const ChangeSubscriber> subscriber;
        std::vector<Change> changes;
        std::size_t last_entry_number = 0;  ///< An entry is reported once to each subscriber.
    };

    ChangeRouter(TreeState& state, SubscriberIndex& index)
        : state_(state), index_(index), filter_(index.get_filter()) {}

    std::map<std::uint64_t, ChangeBatch> batches_by_sequence;

    void operator()(const ScalarsWritten& entry) {
        for (const ScalarWrite& write : entry.writes) {
            if (filter_.may_match_write(write.slot, write.key)) [[unlikely]] {
                (*this)(entry.unpack_write(write));
            }
        }
    }
    void operator()(const GlobalStateChanged& /*entry*/) {}
    void operator()(const ReceiptChanged& /*entry*/) {}
    void operator()(const auto& entry) {
        if (filter_.may_match(entry)) {
            ++entry_number_;
            route_entry(entry);
        }
    }

private:
    void route_entry(const ValueWritten& entry) {
        index_.append_covering(entry.slot, no_symbol, matches_);
        if (filter_.may_match_key(entry.slot, entry.key) &&
            (state_.graph.symbols[entry.key].type != SymbolType::tag || is_net_tag_change(entry))) {
            index_.append_covering(entry.slot, entry.key, matches_);
        }
        report_to_matches(entry);
    }
    void route_entry(const NodeMoved& entry) {
        report_to_covering(entry);
        index_.append_covering(entry.old_placement.parent, no_symbol, matches_);
        report_to_matches(entry, true);
    }
    void route_entry(const SubtreeDestroyed& entry) { route_subtree_entry(entry); }
    void route_entry(const SubtreeRestored& entry) { route_subtree_entry(entry); }
    void route_entry(const auto& entry) { report_to_covering(entry); }

    /// A subscriber of a descendant receives the change for that descendant.
    template <class EntryType>
    void route_subtree_entry(const EntryType& entry) {
        for (const Slot member : entry.members) {
            if (filter_.is_topic_node(member)) {
                index_.append_subscribers(member, no_symbol, false, matches_);
                report_to_matches(EntryType{{member}});
            }
        }
        report_to_covering(entry);
    }

    void report_to_covering(const auto& entry) {
        index_.append_subscribers(no_slot, structure_key, false, matches_);
        index_.append_covering(entry.slot, no_symbol, matches_);
        report_to_matches(entry);
    }

    /// Empties `matches_`. With `requires_origin`, skips a viewer that cannot see `Change::from`.
    void report_to_matches(const auto& entry, bool requires_origin = false) {
        for (const std::shared_ptr<const Subscriber>& match : matches_) {
            ChangeBatch& batch = batches_by_sequence[match->sequence];
            if (std::exchange(batch.last_entry_number, entry_number_) == entry_number_) {
                continue;
            }
            if (!batch.subscriber) {
                batch.subscriber = std::static_pointer_cast<const ChangeSubscriber>(match);
            }
            std::optional<Change> change = ChangeBuilder(state_, batch.subscriber->view)(entry);
            if (change && (!requires_origin || change->from)) {
                batch.changes.push_back(std::move(*change));
            }
        }
        matches_.clear();
    }

    /// Whether `entry` is the commit's first write to its tag, and the tag's state now differs.
    bool is_net_tag_change(const ValueWritten& entry) {
        if (!written_tags_.insert({entry.slot, entry.key}).second) {
            return false;
        }
        const Graph& graph = state_.graph;
        const Slot prototype = graph.get_header(entry.slot).prototype;
        const bool had_tag =
            entry.old_value
                ? !entry.old_value->is_none()
                : prototype != no_slot && graph.find_value(prototype, entry.key) != nullptr;
        return had_tag != (graph.find_value(entry.slot, entry.key) != nullptr);
    }

    TreeState& state_;
    SubscriberIndex& index_;
    const ChangeFilter& filter_;
    SubscriberIndex::SubscriberList matches_;
    boost::unordered_flat_set<std::pair<Slot, Symbol>> written_tags_;
    std::size_t entry_number_ = 0;
};

std::string describe_exception(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "it threw an object not derived from std::exception";
    }
}

}  // namespace

Subscription ListenerDispatcher::add_listener(Listener listener, const ChangeTopic& topic,
                                              Viewpoint view) {
    if (!listener) {
        throw_error(ErrorCode::invalid_argument, "the listener is an empty function");
    }
    auto subscriber =
        std::make_shared<ChangeSubscriber>(ChangeSubscriber{{topic}, std::move(listener), view});
    subscribers_.add_subscriber(subscriber);
    state_.journal.set_commit_observer(this, &subscribers_.get_filter());
    return Subscription(std::move(subscriber));
}

void ListenerDispatcher::prepare_notifications(std::span<const JournalEntry> entries) {
    ++commit_count_;
    earlier_delivery_count_ = deliveries_.size();
    ChangeRouter router(state_, subscribers_);
    for (const JournalEntry& entry : entries) {
        std::visit(router, entry);
    }
    for (auto& [sequence, batch] : router.batches_by_sequence) {
        if (!batch.changes.empty()) {
            deliveries_.emplace_back(batch.subscriber, std::move(batch.changes));
        }
    }
    subscribers_.remove_expired_if_due();
    if (subscribers_.empty()) {
        state_.journal.set_commit_observer(nullptr, nullptr);
    }
}

void ListenerDispatcher::cancel_notifications() noexcept {
    while (deliveries_.size() > earlier_delivery_count_) {
        deliveries_.pop_back();
    }
}

void ListenerDispatcher::notify_committed() {
    if (is_notifying_) {
        return;  // Reentrant commit from a listener: the outer call's loop delivers it.
    }
    const ScopedAssignment notifying_guard(is_notifying_, true);
    commit_count_ = 0;
    std::exception_ptr failure;
    for (; !deliveries_.empty() && commit_count_ <= limits::listener_commits;
         deliveries_.pop_front()) {
        try {
            if (const auto subscriber = deliveries_.front().first.lock()) {
                subscriber->listener(deliveries_.front().second);
            }
        } catch (...) {
            failure = failure ? failure : std::current_exception();
        }
    }
    const bool exceeds_limit = !deliveries_.empty();
    deliveries_.clear();
    if (exceeds_limit || failure) {
        throw_error(ErrorCode::listener_failed, "the change was made, but a listener failed: {}",
                    exceeds_limit ? fmt::format("listeners made more than {} commits",
                                                limits::listener_commits)
                                  : describe_exception(failure));
    }
}

}  // namespace worldtree::detail
