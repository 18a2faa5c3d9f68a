#include "storage/schema/unused_ids.hpp"

#include "storage/file/file_errors.hpp"

namespace worldtree::storage {

using namespace detail;

namespace {

std::size_t count_unused_ids(const Graph& graph, Slot parent) {
    std::span ids = graph.get_child_refs(parent);
    while (!ids.empty() && ids.back().slot == no_slot) {
        ids = ids.first(ids.size() - 1);
    }
    return ids.size() - graph.get_child_count(parent);
}

}  // namespace

void UnusedIdValidator::check_all(const Graph& graph) {
    std::size_t total = 0;
    for (Slot slot = 0; slot < graph.get_table().get_slot_count(); ++slot) {
        if (graph.get_header(slot).is_alive() && graph.is_node(slot)) {
            total += count_unused_ids(graph, slot);
        }
    }
    upper_bound_ = total;
    if (total > max_count_) {
        throw_error(
            ErrorCode::limit,
            "the world has {} unused child ids below used ones, and the limit is {}; move nodes "
            "with high ids out of their parents and back, which gives them the lowest free ids",
            total, max_count_);
    }
}

void UnusedIdValidator::check_changes(const Graph& graph, std::span<const Slot> changed_slots) {
    for (const Slot slot : changed_slots) {
        ++upper_bound_;  // The slot may have freed an id, and any gap in its parent may be new.
        const Slot parent = graph.get_header(slot).is_alive() ? graph.get_parent(slot) : no_slot;
        if (graph.is_node(parent)) {
            upper_bound_ += graph.get_child_refs(parent).size() - graph.get_child_count(parent);
        }
    }
    if (upper_bound_ > max_count_) {
        check_all(graph);
    }
}

}  // namespace worldtree::storage
