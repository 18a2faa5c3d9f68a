// `PropertyIndex`, and the members of `Graph` that maintain it.

#include "core/tree/property_index.hpp"

#include <new>

#include "core/tree/graph.hpp"
#include "core/values/comparison.hpp"

namespace worldtree::detail {
namespace {

Value::Type get_key_type(const Value& key) {
    return key.is_number() ? Value::Type::integer : key.type();
}

/// A total order on bools, numbers, texts and links: by type, then by value.
std::partial_ordering compare_index_keys(const Value& left, const Value& right) {
    if (get_key_type(left) != get_key_type(right)) {
        return get_key_type(left) <=> get_key_type(right);
    }
    if (left.is_number()) {
        return compare_numbers(left, right);
    }
    if (left.is_text()) {
        return left.as_text() <=> right.as_text();
    }
    return left.is_link() ? left.as_link().target <=> right.as_link().target
                          : left.as_bool() <=> right.as_bool();
}

void for_each_index_key(const Value* value, const auto& visitor) {
    const auto visit_if_scalar = [&](const Value& key) {
        if (key.is_bool() || key.is_number() || key.is_text() || key.is_link()) {
            visitor(key);
        }
    };
    if (value != nullptr && value->is_list()) {
        for (const Value& element : value->as_list()) {
            visit_if_scalar(element);
        }
    } else if (value != nullptr) {
        visit_if_scalar(*value);
    }
}

bool is_below_bound(const Value& value, const ValueRange::Bound& lower) {
    const std::partial_ordering order = compare_index_keys(value, *lower.value);
    return lower.is_inclusive ? std::is_lt(order) : std::is_lteq(order);
}

bool is_above_bound(const Value& value, const ValueRange::Bound& upper) {
    const std::partial_ordering order = compare_index_keys(value, *upper.value);
    return upper.is_inclusive ? std::is_gt(order) : std::is_gteq(order);
}

}  // namespace

void ValueRange::intersect_with(Compare comparison, const Value& value) {
    const Bound bound{&value, comparison != Compare::lt && comparison != Compare::gt};
    if (comparison != Compare::lt && comparison != Compare::le &&
        (lower.value == nullptr || !is_below_bound(value, lower))) {
        lower = bound;
    }
    if (comparison != Compare::gt && comparison != Compare::ge &&
        (upper.value == nullptr || !is_above_bound(value, upper))) {
        upper = bound;
    }
}

bool PropertyIndex::EntryOrder::operator()(const IndexEntry& left, const IndexEntry& right) const {
    const std::partial_ordering order = compare_index_keys(left.value, right.value);
    return std::is_eq(order) ? left.slot < right.slot : std::is_lt(order);
}

void PropertyIndex::replace_value(Slot slot, const Value* old_value,
                                  const Value* new_value) noexcept {
    if (is_stale_) {
        return;
    }
    decltype(entries_)::node_type spare_node;  // Overwriting a scalar does not allocate.
    for_each_index_key(old_value,
                       [&](const Value& key) { spare_node = entries_.extract({key, slot}); });
    try {
        for_each_index_key(new_value, [&](const Value& key) {
            if (spare_node) {
                spare_node.value().value = key;
                entries_.insert(std::exchange(spare_node, {}));
            } else {
                entries_.insert({key, slot});
            }
        });
    } catch (const std::bad_alloc&) {
        entries_.clear();
        is_stale_ = true;
    }
}

bool PropertyIndex::append_interval(const auto& is_below, const auto& is_above,
                                    std::size_t max_count, std::vector<Slot>& slots) const {
    for (auto entry = entries_.lower_bound(is_below);
         entry != entries_.end() && !is_above(entry->value); ++entry) {
        if (slots.size() >= max_count) {
            return false;
        }
        slots.push_back(entry->slot);
    }
    return true;
}

bool PropertyIndex::append_range(const ValueRange& range, std::size_t max_count,
                                 std::vector<Slot>& slots) const {
    const bool has_lower = range.lower.value != nullptr;
    const bool has_upper = range.upper.value != nullptr;
    const Value::Type type = get_key_type(has_lower ? *range.lower.value : *range.upper.value);
    return append_interval(
        [&](const Value& key) {
            return has_lower ? is_below_bound(key, range.lower) : get_key_type(key) < type;
        },
        [&](const Value& key) {
            return has_upper ? is_above_bound(key, range.upper) : get_key_type(key) > type;
        },
        max_count, slots);
}

bool PropertyIndex::append_links(const Uuid& target, std::size_t max_count,
                                 std::vector<Slot>& slots) const {
    return append_interval(
        [&](const Value& key) {
            return key.is_link() ? key.as_link().target < target : key.type() < Value::Type::link;
        },
        [&](const Value& key) { return !key.is_link() || key.as_link().target != target; },
        max_count, slots);
}

PropertyIndex Graph::build_property_index(Symbol path) const {
    PropertyIndex index;
    for (Slot slot = 0; slot < table_.get_slot_count(); ++slot) {
        if (get_header(slot).is_alive()) {
            index.replace_value(slot, nullptr, get_own_values(slot).find(path));
        }
    }
    if (index.is_stale()) {
        throw std::bad_alloc();
    }
    return index;
}

void Graph::define_property_index(Symbol path) {
    if (!property_indexes_.contains(path)) {
        property_indexes_.emplace(path, build_property_index(path));
        symbols.mark_indexed(path);
    }
}

const PropertyIndex* Graph::find_property_index(Symbol path) const {
    const auto entry = property_indexes_.find(path);
    if (entry == property_indexes_.end()) {
        return nullptr;
    }
    if (entry->second.is_stale()) {
        entry->second = build_property_index(path);
    }
    return &entry->second;
}

void Graph::update_property_index(Slot slot, Symbol path, const std::optional<Value>& old_value) {
    if (const auto entry = property_indexes_.find(path); entry != property_indexes_.end()) {
        entry->second.replace_value(slot, old_value ? &*old_value : nullptr,
                                    get_own_values(slot).find(path));
    }
}

void Graph::update_property_indexes(Slot slot, bool is_insertion) {
    for (auto& [path, index] : property_indexes_) {
        const Value* value = get_own_values(slot).find(path);
        index.replace_value(slot, is_insertion ? nullptr : value, is_insertion ? value : nullptr);
    }
}

}  // namespace worldtree::detail
