#include "worldtree/detail/property_map.hpp"

#include <algorithm>

#include "worldtree/limits.hpp"

namespace worldtree::detail {

namespace {

/// The lower bound of `key`. Keys are often inserted in ascending order, so the end is tried first.
auto find_sorted_position(auto& entries, Symbol key) {
    return entries.empty() || entries.back().first < key
               ? entries.end()
               : std::ranges::lower_bound(entries, key, {}, &std::pair<Symbol, Value>::first);
}

}  // namespace

const Value* PropertyMap::find_in_overflow(Symbol key) const {
    const auto iterator = find_sorted_position(*overflow_, key);
    return iterator != overflow_->end() && iterator->first == key ? &iterator->second : nullptr;
}

void PropertyMap::reserve_overflow(std::size_t count) {
    if (!overflow_) {
        overflow_ = std::make_unique<OverflowEntries>();
    }
    overflow_->reserve(count);
}

void PropertyMap::exchange_in_overflow(Symbol key, std::optional<Value>& value) {
    if (!overflow_ || find_in_overflow(key) == nullptr) {
        if (!value) {
            return;
        }
        // Only a new key allocates, and capacity is never released, so a rollback cannot fail.
        if (const std::size_t size = overflow_ ? overflow_->size() : 0;
            !overflow_ || size == overflow_->capacity()) {
            reserve_overflow(2 * size + keys_.size());
        }
        overflow_->emplace(find_sorted_position(*overflow_, key), key, std::move(*value));
        value.reset();
    } else if (const auto iterator = find_sorted_position(*overflow_, key); value) {
        std::swap(iterator->second, *value);
    } else {
        value = std::move(iterator->second);
        overflow_->erase(iterator);
    }
}

bool PropertyMap::is_overflow_full() const {
    const auto unused_count = static_cast<std::size_t>(std::ranges::count(keys_, unused_key));
    return overflow_->size() + keys_.size() - unused_count >= limits::properties;
}

}  // namespace worldtree::detail
