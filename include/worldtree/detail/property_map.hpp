#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "worldtree/value.hpp"

namespace worldtree::detail {

/// An interned property path, tag or compartment name: an index into a tree's `SymbolTable`.
using Symbol = std::uint32_t;

/// One object's own properties, with up to four keys inline in one cache line. A key that is
/// present with a none value is a mask: it hides the prototype's value.
class alignas(64) PropertyMap {
public:
    /// A copy of `NodeHeader::generation`, so that validating a handle and reading a property
    /// access only this cache line. 0 unless the slot is a live node.
    std::uint32_t generation = 0;

    /// As `find`, but searches only the inline keys.
    [[nodiscard]] const Value* find_inline(Symbol key) const {
        for (std::size_t index = 0; index < keys_.size(); ++index) {
            if (keys_[index] == key) {
                return &values_[index];
            }
        }
        return nullptr;
    }

    [[nodiscard]] const Value* find(Symbol key) const {
        const Value* inline_value = find_inline(key);
        return inline_value == nullptr && overflow_ ? find_in_overflow(key) : inline_value;
    }

    /// Stores `value`, or removes `key` if it is `nullopt`. Returns the old value in `value`.
    void exchange_value(Symbol key, std::optional<Value>& value) {
        std::size_t free_index = keys_.size();
        for (std::size_t index = keys_.size(); index-- > 0;) {
            if (keys_[index] == key) {
                return exchange_inline(index, key, value);
            }
            free_index = keys_[index] == unused_key ? index : free_index;
        }
        if (free_index == keys_.size() || (overflow_ && find_in_overflow(key) != nullptr)) {
            return exchange_in_overflow(key, value);
        }
        exchange_inline(free_index, key, value);
    }

    /// Reserves capacity for `count` keys in total.
    void reserve(std::size_t count) {
        if (count > keys_.size()) {
            reserve_overflow(count - keys_.size());
        }
    }

    /// Whether one more key would exceed `limits::properties`.
    [[nodiscard]] bool is_full() const { return overflow_ && is_overflow_full(); }

    /// Calls `visitor(key, value)` in unspecified order.
    template <class Visitor>
    void for_each(Visitor&& visitor) const {
        for (std::size_t index = 0; index < keys_.size(); ++index) {
            if (keys_[index] != unused_key) {
                visitor(keys_[index], values_[index]);
            }
        }
        if (overflow_) {
            for (const auto& [key, value] : *overflow_) {
                visitor(key, value);
            }
        }
    }

private:
    using OverflowEntries = std::vector<std::pair<Symbol, Value>>;  // Sorted by key.

    static constexpr Symbol unused_key = 0;  // The symbol of a compartment, so never a key.

    void exchange_inline(std::size_t index, Symbol key, std::optional<Value>& value) {
        const bool was_present = keys_[index] != unused_key;
        Value old_value = std::move(values_[index]);
        keys_[index] = value ? key : unused_key;
        if (value) {
            values_[index] = std::move(*value);
        }
        value.reset();
        if (was_present) {
            value.emplace(std::move(old_value));
        }
    }
    [[nodiscard]] const Value* find_in_overflow(Symbol key) const;
    void exchange_in_overflow(Symbol key, std::optional<Value>& value);
    void reserve_overflow(std::size_t count);
    [[nodiscard]] bool is_overflow_full() const;

    std::array<Symbol, 4> keys_{};
    std::array<Value, 4> values_;
    std::unique_ptr<OverflowEntries> overflow_;
};

static_assert(sizeof(PropertyMap) == 64);

}  // namespace worldtree::detail
