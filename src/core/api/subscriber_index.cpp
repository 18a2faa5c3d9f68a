#include "core/api/subscriber_index.hpp"

namespace worldtree::detail {

void SubscriberIndex::add_subscriber(const std::shared_ptr<Subscriber>& subscriber) {
    remove_expired_if_due();
    const ChangeTopic& topic = subscriber->topic;
    if (topic.slot != no_slot) {
        subscriber->generation = graph_.get_ref(topic.slot).generation;
        graph_.mark_observed(topic.slot);
    }
    subscriber->sequence = ++last_sequence_;
    filter_.add_topic(topic);
    buckets_[make_bucket_key(topic.slot, topic.key)].push_back(subscriber);
    ++entry_count_;
    ++work_count_;
}

std::shared_ptr<const Subscriber> SubscriberIndex::lock_subscriber(
    const std::weak_ptr<const Subscriber>& weak_subscriber) const noexcept {
    std::shared_ptr<const Subscriber> subscriber = weak_subscriber.lock();
    if (!subscriber || subscriber->topic.slot == no_slot || subscriber->topic.slot == root_slot) {
        return subscriber;
    }
    // A destroyed node that an undo may restore keeps its kind, and its generation is 1 higher.
    const NodeHeader& header = graph_.get_header(subscriber->topic.slot);
    const bool is_released =
        header.kind == Kind::root || header.generation - subscriber->generation > 1;
    return is_released ? nullptr : subscriber;
}

void SubscriberIndex::append_subscribers(Slot topic_slot, Symbol key, bool requires_descendants,
                                         SubscriberList& subscribers) {
    const auto bucket = buckets_.find(make_bucket_key(topic_slot, key));
    if (bucket == buckets_.end()) {
        return;
    }
    for (const std::weak_ptr<const Subscriber>& weak_subscriber : bucket->second) {
        std::shared_ptr<const Subscriber> subscriber = lock_subscriber(weak_subscriber);
        if (!subscriber) {
            ++work_count_;
        } else if (!requires_descendants || subscriber->topic.includes_descendants) {
            subscribers.push_back(std::move(subscriber));
        }
    }
}

void SubscriberIndex::append_covering(Slot slot, Symbol key, SubscriberList& subscribers) {
    append_subscribers(no_slot, key, false, subscribers);
    filter_.for_each_topic_node(slot, key, [&](Slot topic_slot) {
        append_subscribers(topic_slot, key, topic_slot != slot, subscribers);
    });
}

void SubscriberIndex::remove_expired_if_due() noexcept {
    if (2 * work_count_ <= entry_count_) {
        return;
    }
    work_count_ = 0;
    filter_.clear();
    for (auto bucket = buckets_.begin(); bucket != buckets_.end();) {
        entry_count_ -= std::erase_if(bucket->second, [&](const auto& weak_subscriber) {
            const std::shared_ptr<const Subscriber> subscriber = lock_subscriber(weak_subscriber);
            if (subscriber) {
                filter_.add_topic(subscriber->topic);
            }
            return !subscriber;
        });
        const auto current = bucket++;
        if (current->second.empty()) {
            buckets_.erase(current);
        }
    }
}

}  // namespace worldtree::detail
