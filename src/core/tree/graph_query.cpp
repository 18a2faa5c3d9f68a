// The read-only queries of `Graph`.

#include <fmt/format.h>

#include <algorithm>

#include "core/tree/graph.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {

std::string_view Graph::get_name(Slot slot) const {
    for (Slot source = slot; source != no_slot; source = get_header(source).prototype) {
        if (!table_.get_name(source).empty()) {
            return table_.get_name(source);
        }
    }
    const Slot prototype = get_header(slot).is_prototype ? slot : get_header(slot).prototype;
    return prototype != no_slot ? get_label(prototype) : std::string_view();
}

std::string_view Graph::get_label(Slot slot) const {
    const bool may_have_label = get_header(slot).may_have_feature(feature::has_label);
    const OptionalFields* fields = may_have_label ? table_.find_optional_fields(slot) : nullptr;
    return fields != nullptr ? std::string_view(fields->label) : std::string_view();
}

std::string Graph::describe_object(Slot slot) const {
    if (slot == root_slot) {
        return "the root";
    }
    if (get_header(slot).is_prototype) {
        return "prototype " + in_quotes(get_label(slot));
    }
    return fmt::format("{} {}", to_string(get_header(slot).kind), in_quotes(get_name(slot)));
}

Slot Graph::find_label(std::string_view label, Slot start) const {
    for (; start != no_slot && any_may_have_feature(feature::has_aliases);
         start = get_parent(start)) {
        if (!get_header(start).may_have_feature(feature::has_aliases)) {
            continue;
        }
        // If the alias target is destroyed, the lookup must not fall back to the original node.
        if (const auto* alias = find_record<AliasRecord>(start, label)) {
            return find_node(alias->node);
        }
    }
    refresh_indexes();
    const auto iterator = by_label_.find(label);
    return iterator == by_label_.end() ? no_slot : iterator->second;
}

Slot Graph::find_prototype(std::string_view name) const {
    refresh_indexes();
    const auto iterator = prototypes_by_name_.find(name);
    return iterator == prototypes_by_name_.end() ? no_slot : iterator->second;
}

Slot Graph::find_enclosing(Slot slot, Kind kind) const {
    while (slot != no_slot && get_header(slot).kind != kind) {
        slot = get_parent(slot);
    }
    return slot;
}

std::vector<Slot> Graph::select_children(Slot slot, const ChildQuery& query,
                                         std::size_t max_count) {
    const bool is_selective = query.compartment || query.kind || query.tag || query.name;
    if (is_selective && get_child_refs(slot).size() >= ChildIndex::min_id_count) {
        table_.get_header(slot).has_child_index = true;
        return child_indexes_[slot].select_children(*this, slot, query, max_count);
    }
    std::vector<Slot> children;
    for (const Ref child_ref : get_child_refs(slot)) {
        if (children.size() == max_count) {
            break;
        }
        if (child_ref.slot != no_slot && query.matches_child(*this, child_ref.slot)) {
            children.push_back(child_ref.slot);
        }
    }
    return children;
}

std::vector<Slot> Graph::collect_subtree(Slot subtree_root) const {
    std::vector<Slot> members;
    members.reserve(get_child_count(subtree_root) + 1);
    walk_subtree(subtree_root, [&](Slot slot) {
        members.push_back(slot);
        return true;
    });
    return members;
}

Slot Graph::resolve_link(Slot slot, Symbol key) const {
    const Value* link = find_value(slot, key);
    return link != nullptr && link->is_link() ? find_node(link->as_link().target) : no_slot;
}

std::vector<std::pair<Symbol, Value>> Graph::collect_values(Slot slot, SymbolType type) const {
    std::vector<std::pair<Symbol, Value>> entries;
    if (type == SymbolType::tag && !get_header(slot).may_have_feature(feature::has_tags)) {
        return entries;
    }
    for (Slot source = slot; source != no_slot; source = get_header(source).prototype) {
        table_.get_properties(source).for_each([&](Symbol key, const Value& stored_value) {
            if (symbols[key].type == type && find_value(slot, key) == &stored_value) {
                entries.emplace_back(key, stored_value);
            }
        });
    }
    std::ranges::sort(entries, {},
                      [&](const auto& entry) { return symbols.get_text(entry.first); });
    return entries;
}

const SlotSet& Graph::get_tagged_slots(Symbol tag) const {
    refresh_indexes();
    const auto iterator = by_tag_.find(tag);
    return iterator == by_tag_.end() ? empty_dependents_.slots : iterator->second;
}

const RecordMap& Graph::get_records(Slot slot) const {
    const OptionalFields* fields = table_.find_optional_fields(slot);
    return fields != nullptr ? fields->records : empty_records_;
}

const AttachedRecord* Graph::find_untyped_record(Slot slot, RecordType type,
                                                 std::string_view name) const {
    const RecordMap& records = get_records(slot);
    const auto iterator = records.find({type, std::string(name)});
    return iterator == records.end() ? nullptr : iterator->second.get();
}

const PrototypeDependents& Graph::get_dependent_index(Slot prototype) const {
    refresh_indexes();
    const OptionalFields* fields = table_.find_optional_fields(prototype);
    return fields != nullptr && fields->dependents ? *fields->dependents : empty_dependents_;
}

bool Graph::has_ancestor_prototype(Slot slot, Slot prototype) const {
    for (slot = get_header(slot).prototype; slot != no_slot; slot = get_header(slot).prototype) {
        if (slot == prototype) {
            return true;
        }
    }
    return false;
}

}  // namespace worldtree::detail
