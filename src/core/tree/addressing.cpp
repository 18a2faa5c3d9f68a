#include "core/tree/addressing.hpp"

#include <algorithm>
#include <array>

#include "utilities/errors.hpp"
#include "worldtree/text.hpp"

namespace worldtree::detail {
namespace {

/// Formats the ids on the path from `ancestor` (exclusive) to `slot` at the end of `buffer`.
/// Returns `nullopt` if `buffer` is too small.
std::optional<std::string_view> format_ids(const Graph& graph, Slot slot, Slot ancestor,
                                           std::span<char> buffer) {
    char* const end = buffer.data() + buffer.size();
    char* start = end;
    for (; slot != ancestor; slot = graph.get_header(slot).parent) {
        if (start < buffer.data() + AddressWriter::max_id_length) {
            return std::nullopt;
        }
        start = AddressWriter::prepend_id(start, graph.get_header(slot).id);
    }
    return std::string_view(start, end);
}

Slot get_ancestor(const Graph& graph, Slot slot, std::size_t distance) {
    for (; distance > 0; --distance) {
        slot = graph.get_header(slot).parent;
    }
    return slot;
}

}  // namespace

// Without `flatten`, `format_address` takes 6-18% longer.
[[gnu::flatten]] Address get_relative_address(const Graph& graph, Slot slot, Slot ancestor) {
    const std::size_t level = ancestor == root_slot ? 0 : get_depth(graph, ancestor);
    std::array<char, 128> stack_buffer;  // NOLINT(*-member-init): written before it is read.
    if (const auto ids = format_ids(graph, slot, ancestor, stack_buffer)) {
        return AddressWriter::make_address(level, *ids);
    }
    std::string heap_buffer((get_depth(graph, slot) - level) * AddressWriter::max_id_length, ' ');
    return AddressWriter::make_address(level,
                                       format_ids(graph, slot, ancestor, heap_buffer).value_or(""));
}

std::size_t get_depth(const Graph& graph, Slot slot) {
    std::size_t level = 0;
    for (; slot != root_slot; slot = graph.get_header(slot).parent) {
        ++level;
    }
    return level;
}

Slot find_common_ancestor(const Graph& graph, Slot left, Slot right) {
    const std::size_t left_depth = get_depth(graph, left);
    const std::size_t right_depth = get_depth(graph, right);
    const std::size_t level = std::min(left_depth, right_depth);
    left = get_ancestor(graph, left, left_depth - level);
    right = get_ancestor(graph, right, right_depth - level);
    while (left != right) {
        left = graph.get_header(left).parent;
        right = graph.get_header(right).parent;
    }
    return left;
}

Slot resolve_prefix(const Graph& graph, Slot start, const AddressReader& reader) {
    const std::optional<std::size_t> level = reader.get_level();
    if (!level) {
        return start;
    }
    if (*level == 0) {
        return root_slot;
    }
    if (graph.get_header(start).is_parked) {
        return no_slot;
    }
    const std::size_t start_level = get_depth(graph, start);
    return *level <= start_level ? get_ancestor(graph, start, start_level - *level) : no_slot;
}

bool is_address(std::string_view reference) {
    return !reference.starts_with('@') &&
           (reference.find(':') != std::string_view::npos ||
            reference.find_first_not_of("RWArc.") == std::string_view::npos);
}

Slot find_reference(const Graph& graph, std::string_view reference, Slot start) {
    if (reference.starts_with('@')) {
        return graph.find_label(reference.substr(1), start);
    }
    if (is_address(reference)) {
        AddressReader reader(reference);
        if (start == no_slot && reader.get_level() != 0) {
            resolve_ids(graph, no_ref, reader);
            throw_error(ErrorCode::syntax,
                        "{} is a relative address, which needs a node to start from",
                        in_quotes(reference));
        }
        const Ref origin = graph.get_ref_or_null(resolve_prefix(graph, start, reader));
        return resolve_ids(graph, origin, reader).slot;
    }
    if (const auto uuid = Uuid::parse(reference)) {
        return graph.find_node(*uuid);
    }
    if (const auto short_uuid = ShortUuid::parse(reference)) {
        return graph.find_node(*short_uuid);
    }
    throw_error(ErrorCode::syntax,
                "malformed reference {}: a node is named by an address such as :0:2:3, a UUID, a "
                "short UUID such as 4e71fff5-1757-4dc0, or a @label",
                in_quotes(reference));
}

void sort_by_address(const Graph& graph, std::vector<Slot>& slots) {
    // Each address comparison would be O(depth). Instead, build the subtree that spans the root and
    // `slots`, and traverse it in preorder.
    struct SortNode {
        std::vector<std::pair<ChildId, Slot>> children;
        bool is_selected = false;
    };
    boost::unordered_flat_map<Slot, SortNode> sort_nodes{{root_slot, {}}};
    for (const Slot selected_slot : slots) {
        bool is_new = sort_nodes.try_emplace(selected_slot).second;
        sort_nodes[selected_slot].is_selected = true;
        for (Slot slot = selected_slot; is_new; slot = graph.get_header(slot).parent) {
            const auto parent_insertion = sort_nodes.try_emplace(graph.get_header(slot).parent);
            parent_insertion.first->second.children.emplace_back(graph.get_header(slot).id, slot);
            is_new = parent_insertion.second;
        }
    }
    slots.clear();
    std::vector<Slot> pending{root_slot};
    while (!pending.empty()) {
        const Slot slot = pending.back();
        pending.pop_back();
        SortNode& sort_node = sort_nodes[slot];
        if (sort_node.is_selected) {
            slots.push_back(slot);
        }
        std::ranges::sort(sort_node.children, std::greater());
        for (const auto& [id, child] : sort_node.children) {
            pending.push_back(child);
        }
    }
}

}  // namespace worldtree::detail
