#pragma once

#include "worldtree/value.hpp"

namespace worldtree::detail {

/// Whether the type of `value` is a link or a collection.
inline bool may_contain_links(const Value& value) { return value.type() >= Value::Type::link; }

/// Calls `visitor(link)` for `value` if it is a link, or else for each link nested in it, in order.
/// `link` is a `Value`. Recurses at most `limits::list_depth` deep.
template <class Visitor>
void for_each_link(const Value& value, const Visitor& visitor) {
    if (value.is_link()) {
        visitor(value);
    } else if (value.is_list()) {
        for (const Value& element : value.as_list()) {
            for_each_link(element, visitor);
        }
    } else if (value.is_map()) {
        for (const auto& [key, element] : value.as_map()) {
            for_each_link(element, visitor);
        }
    }
}

/// Returns `value` with the target of each link, at any depth, replaced by `map_target(target)`.
template <class Mapper>
Value transform_links(const Value& value, const Mapper& map_target) {
    if (value.is_link()) {
        return Link{map_target(value.as_link().target)};
    }
    if (value.is_list()) {
        Value::List list = value.as_list();
        for (Value& element : list) {
            element = transform_links(element, map_target);
        }
        return list;
    }
    if (value.is_map()) {
        Value::Map map = value.as_map();
        for (auto& [key, element] : map) {
            element = transform_links(element, map_target);
        }
        return map;
    }
    return value;
}

inline bool contains_link(const Value& value, const Uuid& target) {
    bool is_found = false;
    for_each_link(
        value, [&](const Value& link) { is_found = is_found || link.as_link().target == target; });
    return is_found;
}

}  // namespace worldtree::detail
