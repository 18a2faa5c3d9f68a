#include "core/tree/ownership.hpp"

#include <algorithm>

#include "utilities/link_traversal.hpp"

namespace worldtree::detail {
namespace {

std::vector<Symbol> collect_owning_paths(const Graph& graph) {
    std::vector<Symbol> paths;
    for (const Value& path_value : get_owning_path_values(graph)) {
        const Symbol path = path_value.is_text()
                                ? graph.symbols.find_symbol(SymbolType::path, path_value.as_text())
                                : no_symbol;
        if (path != no_symbol) {
            paths.push_back(path);
        }
    }
    return paths;
}

void append_ownable_targets(const Graph& graph, const Value& value, std::vector<Slot>& targets) {
    for_each_link(value, [&](const Value& link) {
        const Slot target = graph.find_node(link.as_link().target);
        if (target != no_slot && target != root_slot) {
            targets.push_back(target);
        }
    });
}

void append_owned_nodes(const Graph& graph, Slot owner, std::span<const Symbol> paths,
                        std::vector<Slot>& targets) {
    for (const Symbol path : paths) {
        if (const Value* value = graph.get_own_values(owner).find(path)) {
            append_ownable_targets(graph, *value, targets);
        }
    }
}

}  // namespace

std::span<const Value> get_owning_path_values(const Graph& graph) {
    const auto* record = graph.get_records(root_slot).empty()
                             ? nullptr
                             : graph.find_record<DataRecord>(root_slot, owning_paths_record_name);
    if (record == nullptr || !record->get_value().is_list()) {
        return {};
    }
    return record->get_value().as_list();
}

bool is_owning_path(const Graph& graph, std::string_view path) {
    return std::ranges::any_of(get_owning_path_values(graph), [&](const Value& path_value) {
        return path_value.is_text() && path_value.as_text() == path;
    });
}

std::vector<Slot> collect_ownable_targets(const Graph& graph, const Value& value) {
    std::vector<Slot> targets;
    append_ownable_targets(graph, value, targets);
    return targets;
}

std::vector<Slot> collect_owned_nodes(const Graph& graph, std::span<const Slot> owners) {
    const std::vector<Symbol> paths = collect_owning_paths(graph);
    std::vector<Slot> targets;
    for (const Slot owner : owners) {
        append_owned_nodes(graph, owner, paths, targets);
    }
    return targets;
}

std::vector<Slot> collect_ownership_closure(const Graph& graph, Slot slot) {
    const std::vector<Symbol> paths = collect_owning_paths(graph);
    std::vector<Slot> queue;
    // Most subtrees own nothing, and need no visited set.
    graph.walk_subtree(slot, [&](Slot member) {
        append_owned_nodes(graph, member, paths, queue);
        return !paths.empty() && queue.empty();
    });
    if (queue.empty()) {
        return {};
    }
    queue.assign(1, slot);
    SlotSet visited;
    std::vector<Slot> subtree_roots;
    for (std::size_t index = 0; index < queue.size(); ++index) {
        if (!visited.contains(queue[index])) {
            subtree_roots.push_back(queue[index]);
        }
        graph.walk_subtree(queue[index], [&](Slot member) {
            const bool is_new = visited.insert(member).second;
            if (is_new) {
                append_owned_nodes(graph, member, paths, queue);
            }
            return is_new;
        });
    }
    std::erase_if(subtree_roots, [&](Slot subtree_root) {
        return visited.contains(graph.get_parent(subtree_root));
    });
    return subtree_roots;
}

}  // namespace worldtree::detail
