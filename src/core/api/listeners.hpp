#pragma once

#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "core/api/subscriber_index.hpp"
#include "core/tree/journal.hpp"
#include "worldtree/change.hpp"

namespace worldtree::detail {

struct ChangeSubscriber : Subscriber {
    Listener listener;
    Viewpoint view;
};

/// Converts each commit's entries to `Change`s and notifies the subscribers in commit order.
class ListenerDispatcher final : public CommitObserver {
public:
    ListenerDispatcher(TreeState& state, Graph& graph) : state_(state), subscribers_(graph) {}

    /// `listener` receives the changes that match `topic` and are visible from `view`.
    Subscription add_listener(Listener listener, const ChangeTopic& topic, Viewpoint view);

    void prepare_notifications(std::span<const JournalEntry> entries) override;
    void cancel_notifications() noexcept override;
    void notify_committed() override;

private:
    using Delivery = std::pair<std::weak_ptr<const ChangeSubscriber>, std::vector<Change>>;

    TreeState& state_;
    SubscriberIndex subscribers_;
    std::deque<Delivery> deliveries_;
    std::size_t earlier_delivery_count_ = 0;  ///< Queued before the latest commit.
    bool is_notifying_ = false;
    std::size_t commit_count_ = 0;  ///< Since the current notification loop started.
};

}  // namespace worldtree::detail
