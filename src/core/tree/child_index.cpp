#include "core/tree/child_index.hpp"

#include "core/tree/graph.hpp"

namespace worldtree::detail {

bool ChildQuery::matches_child(const Graph& graph, Slot child) const {
    const NodeHeader& header = graph.get_header(child);
    return (!compartment || header.compartment == *compartment) &&
           (!kind || header.kind == *kind) && (!tag || graph.find_value(child, *tag) != nullptr) &&
           (!name || graph.get_name(child) == *name);
}

void ChildIndex::update_index(AttributeIndex& index, const Graph& graph, Slot child,
                              ChildAttribute attribute, bool is_insertion) {
    const NodeHeader& header = graph.get_header(child);
    const auto update_key = [&](AttributeKey key) {
        std::set<ChildId>& ids = index[key];
        if (is_insertion) {
            ids.insert(ids.end(), header.id);
        } else if (ids.erase(header.id); ids.empty()) {
            index.erase(key);
        }
    };
    switch (attribute) {
        case ChildAttribute::name:
            return update_key(TextHash()(graph.get_name(child)));
        case ChildAttribute::compartment:
            return update_key(header.compartment);
        case ChildAttribute::kind:
            return update_key(static_cast<AttributeKey>(header.kind));
        case ChildAttribute::tag:
            break;
    }
    for (const auto& [tag, value] : graph.collect_values(child, SymbolType::tag)) {
        update_key(tag);
    }
}

void ChildIndex::insert(const Graph& graph, Slot child) {
    for (auto& [attribute, index] : indexes_) {
        update_index(index, graph, child, attribute, true);
    }
}

void ChildIndex::erase(const Graph& graph, Slot child) {
    for (auto& [attribute, index] : indexes_) {
        update_index(index, graph, child, attribute, false);
    }
}

const ChildIndex::AttributeIndex& ChildIndex::get_or_build_index(const Graph& graph, Slot parent,
                                                                 ChildAttribute attribute) {
    for (const auto& [indexed_attribute, index] : indexes_) {
        if (indexed_attribute == attribute) {
            return index;
        }
    }
    AttributeIndex index;
    graph.for_each_child(parent,
                         [&](Slot child) { update_index(index, graph, child, attribute, true); });
    return indexes_.emplace_back(attribute, std::move(index)).second;
}

std::vector<Slot> ChildIndex::select_children(const Graph& graph, Slot parent,
                                              const ChildQuery& query, std::size_t max_count) {
    // Use the attribute that is likely to be the most selective.
    const auto [attribute, key] = [&]() -> std::pair<ChildAttribute, AttributeKey> {
        if (query.name) {
            return {ChildAttribute::name, TextHash()(*query.name)};
        }
        if (query.tag) {
            return {ChildAttribute::tag, *query.tag};
        }
        if (query.kind && query.compartment.value_or(symbol::inside) == symbol::inside) {
            return {ChildAttribute::kind, static_cast<std::size_t>(*query.kind)};
        }
        return {ChildAttribute::compartment, query.compartment.value_or(symbol::inside)};
    }();

    const AttributeIndex& index = get_or_build_index(graph, parent, attribute);
    const auto ids = index.find(key);
    std::vector<Slot> children;
    if (ids == index.end()) {
        return children;
    }
    for (auto id = ids->second.begin(); id != ids->second.end() && children.size() < max_count;
         ++id) {
        const Slot child = graph.get_child(parent, *id);
        if (query.matches_child(graph, child)) {
            children.push_back(child);
        }
    }
    return children;
}

}  // namespace worldtree::detail
