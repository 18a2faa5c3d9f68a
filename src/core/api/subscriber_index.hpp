#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/tree/change_filter.hpp"

namespace worldtree::detail {

/// The base of a registered callback. Its `Subscription` owns it.
struct Subscriber {
    ChangeTopic topic;
    std::uint32_t generation = 0;  ///< Of the topic's node. Set by `add_subscriber`.
    std::uint64_t sequence = 0;    ///< Its position in subscription order. Set by `add_subscriber`.
};

/// Subscribers by the node and key of their topic. It holds weak references, since a subscription
/// may outlive the tree, and removes the expired ones in amortized O(1).
class SubscriberIndex {
public:
    using SubscriberList = std::vector<std::shared_ptr<const Subscriber>>;

    explicit SubscriberIndex(Graph& graph) : graph_(graph), filter_(graph) {}

    /// Expired subscribers count until they are removed.
    [[nodiscard]] bool empty() const { return entry_count_ == 0; }
    [[nodiscard]] const ChangeFilter& get_filter() const { return filter_; }

    void add_subscriber(const std::shared_ptr<Subscriber>& subscriber);
    /// Appends the subscribers with exactly `key` whose topic covers `slot`.
    void append_covering(Slot slot, Symbol key, SubscriberList& subscribers);
    /// Appends the subscribers with exactly `key` whose topic's node is `topic_slot`.
    void append_subscribers(Slot topic_slot, Symbol key, bool requires_descendants,
                            SubscriberList& subscribers);
    /// Removes the expired subscribers, once the work since the last removal amortizes that.
    void remove_expired_if_due() noexcept;

private:
    static std::uint64_t make_bucket_key(Slot slot, Symbol key) {
        return std::uint64_t{slot} << 32U | key;
    }
    /// Null if the subscription has ended, or the slot of its node has been released.
    [[nodiscard]] std::shared_ptr<const Subscriber> lock_subscriber(
        const std::weak_ptr<const Subscriber>& weak_subscriber) const noexcept;

    Graph& graph_;
    ChangeFilter filter_;
    boost::unordered_flat_map<std::uint64_t, std::vector<std::weak_ptr<const Subscriber>>> buckets_;
    std::size_t entry_count_ = 0;
    /// The insertions, and the lookups of expired subscribers, since the last removal.
    std::size_t work_count_ = 0;
    std::uint64_t last_sequence_ = 0;
};

}  // namespace worldtree::detail
