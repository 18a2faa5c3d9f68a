#include "core/api/destruction.hpp"

#include "core/tree/ownership.hpp"

namespace worldtree::detail {
namespace {

struct DestructionSubscriber : Subscriber {
    DestructionObserver observer;
};

/// Calls the observers that cover `slot`, in subscription order.
void notify_destruction(TreeState& state, Slot slot) {
    SubscriberIndex& index = state.destruction_subscribers;
    if (!index.get_filter().may_match_node(slot)) {
        return;
    }
    SubscriberIndex::SubscriberList subscribers;
    index.append_covering(slot, no_symbol, subscribers);
    index.remove_expired_if_due();
    std::ranges::sort(subscribers, {}, [](const auto& subscriber) { return subscriber->sequence; });
    const Journal::ReadOnlyGuard read_only_guard(state.journal);
    for (const std::shared_ptr<const Subscriber>& subscriber : subscribers) {
        if (subscriber.use_count() > 1) {  // An earlier observer may have cancelled it.
            static_cast<const DestructionSubscriber&>(*subscriber)
                .observer(HandleAccess::make_node(state, slot));
        }
    }
}

void notify_subtree_destruction(TreeState& state, Slot subtree_root) {
    if (state.destruction_subscribers.empty() || subtree_root == root_slot) {
        return;
    }
    state.journal.check_writable();
    state.graph.walk_subtree(subtree_root, [&](Slot member) {
        notify_destruction(state, member);
        return true;
    });
}

}  // namespace

Subscription add_destruction_observer(TreeState& state, DestructionObserver observer,
                                      const ChangeTopic& topic) {
    if (!observer) {
        throw_error(ErrorCode::invalid_argument, "the observer is an empty function");
    }
    auto subscriber = std::make_shared<DestructionSubscriber>(
        DestructionSubscriber{{topic}, std::move(observer)});
    state.destruction_subscribers.add_subscriber(subscriber);
    return Subscription(std::move(subscriber));
}

void destroy_with_owned_nodes(TreeState& state, Slot slot) {
    const std::vector<Slot> subtree_roots =
        slot != root_slot ? collect_ownership_closure(state.graph, slot) : std::vector<Slot>();
    if (subtree_roots.empty()) {
        notify_subtree_destruction(state, slot);
        return state.editor.destroy_node(slot);
    }
    for (const Slot subtree_root : subtree_roots) {
        notify_subtree_destruction(state, subtree_root);
    }
    state.journal.run_transaction([&] {
        for (const Slot subtree_root : subtree_roots) {
            state.editor.destroy_node(subtree_root);
        }
    });
}

void notify_destruction_by_undo(TreeState& state) {
    Journal& journal = state.journal;
    if (state.destruction_subscribers.empty() || journal.is_in_transaction() ||
        journal.get_undo_step_count() == 0) {
        return;
    }
    journal.check_writable();
    std::vector<Slot> created_nodes;  // A copy, since an observer may call `set_undo_limit`.
    for (const JournalEntry& entry : journal.get_undo_entries()) {
        const auto* created = std::get_if<ObjectCreated>(&entry);
        if (created != nullptr && state.graph.is_node(created->slot) &&
            state.graph.get_header(created->slot).is_alive()) {
            created_nodes.push_back(created->slot);
        }
    }
    for (const Slot slot : created_nodes) {
        notify_destruction(state, slot);
    }
}

}  // namespace worldtree::detail
