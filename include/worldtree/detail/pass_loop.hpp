#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "worldtree/node_filter.hpp"

// The part of `Tree::for_each` that is compiled with the caller's callback: the loop over a batch.
namespace worldtree::detail {

class ComponentColumn;
class Pass;

inline constexpr std::size_t pass_batch_size = 128;

// NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): the arrays are filled for each batch.

/// The progress of a pass through its current batch.
struct PassCursor {
    Pass* pass;
    /// The items from `begin` to `end` have snapshots, and may have writes that are not journaled.
    std::uint16_t begin;
    std::uint16_t end;
    /// Whether the callback has called the tree, which may have changed later nodes of the batch.
    bool has_reentered;
    /// Null unless the batch is full and contiguous. Then the items of the next such batch, or its
    /// own.
    const void* next_items;
    /// Whether the next three members are valid, so that no other item or word has changed.
    bool lists_changes;
    std::uint64_t changed_words;  ///< A bit for each 8 bytes of the component.
    std::uint16_t changed_count;
    std::array<std::uint16_t, pass_batch_size> changed_indexes;
    std::array<Ref, pass_batch_size> refs;
};

/// One component's items in the current batch.
struct PassColumn {
    const std::type_info* id;
    bool is_writable;
    ComponentColumn* column;
    void* snapshots;  ///< If writable: each item before the callback received it.
    const PassCursor* cursor;
    const PassColumn* outer_pass;  ///< The enclosing pass over the same column, if any.
    std::array<std::uint32_t, pass_batch_size> rows;
    std::array<void*, pass_batch_size> items;
};

// NOLINTEND(cppcoreguidelines-pro-type-member-init)

struct PassRequest {
    const NodeFilter* filter;  ///< May be null.
    const NodeList* nodes;     ///< Null for the whole tree.
    ClassId node_class;
    bool needs_refs;
    std::span<PassColumn> columns;
    PassCursor& cursor;
    const void* loop;
    void (*run_loop)(const void* loop, std::size_t item_count);
};

/// Calls `request.run_loop` for each batch, and journals its writes, in one transaction.
void run_pass(TreeState& state, const PassRequest& request);

/// Journals the writes so far, and returns whether the item at `index` is still to be visited.
bool advance_pass(PassCursor& cursor, std::size_t index);

/// Whether `Callback` is known not to write. A generic lambda cannot be tested without compiling
/// it.
template <class Callback, class... Parameters>
concept ReadOnlyCallback = requires { &std::remove_cvref_t<Callback>::operator(); } &&
                           std::is_invocable_v<Callback&, const Parameters&...>;

/// The largest component whose changes a pass detects in its loop.
inline constexpr std::size_t max_array_item_bytes = 128;

/// The 8 bytes of `item` from `8 * index` on, or fewer at its end.
template <std::size_t index, class Component>
std::uint64_t load_word(const Component& item) {
    constexpr std::size_t remaining_bytes = sizeof(Component) - 8 * index;
    std::uint64_t word = 0;
    std::memcpy(&word, static_cast<const char*>(static_cast<const void*>(&item)) + 8 * index,
                remaining_bytes < 8 ? remaining_bytes : 8);
    return word;
}

/// Visits a contiguous batch until the callback calls the tree, and returns the next index. Items
/// are compared here, where the compiler knows which words the callback cannot change.
template <class Component, class Callback, std::size_t... words>
std::size_t visit_array(PassCursor& cursor, const PassColumn& column, std::size_t item_count,
                        Callback& callback, std::index_sequence<words...> /*words*/) {
    auto* const items = static_cast<Component*>(column.items.front());
    std::size_t index = 0;
    if constexpr (std::is_const_v<Component>) {
        for (; index < item_count && !cursor.has_reentered; ++index) {
            callback(items[index]);
        }
    } else {
        std::memcpy(column.snapshots, items, item_count * sizeof(Component));
        const auto* const next_items = static_cast<const Component*>(cursor.next_items);
        std::uint64_t changed_words = 0;
        std::size_t changed_count = 0;
        for (; index < item_count && !cursor.has_reentered; ++index) {
            __builtin_prefetch(next_items + index);  // For the next snapshot: 20% of a pass.
            cursor.end = static_cast<std::uint16_t>(index + 1);
            Component& item = items[index];
            const std::array old_words{load_word<words>(item)...};
            callback(item);
            if (((load_word<words>(item) != old_words[words]) || ...)) {
                changed_words |=
                    ((std::uint64_t{load_word<words>(item) != old_words[words]} << words) | ...);
                cursor.changed_indexes[changed_count++] = static_cast<std::uint16_t>(index);
            }
        }
        cursor.changed_words = changed_words;
        cursor.changed_count = static_cast<std::uint16_t>(changed_count);
        cursor.lists_changes = !cursor.has_reentered;
    }
    return index;
}

template <class NodeType, class... Components>
class PassLoop {
public:
    template <class Callback>
    static void run(const Handle& root, const NodeFilter* filter, const NodeList* nodes,
                    Callback& callback) {
        static_assert(sizeof...(Components) > 0, "for_each needs at least one component");
        if constexpr (ReadOnlyCallback<Callback, Components...> ||
                      ReadOnlyCallback<Callback, NodeType, Components...>) {
            PassLoop<NodeType, const Components...>::run_batches(root, filter, nodes, callback);
        } else {
            run_batches(root, filter, nodes, callback);
        }
    }

    template <class Callback>
    static void run_batches(const Handle& root, const NodeFilter* filter, const NodeList* nodes,
                            Callback& callback) {
        constexpr bool takes_node = !std::is_invocable_v<Callback&, Components&...>;
        PassCursor cursor;                                      // NOLINT(*-member-init)
        std::array<PassColumn, sizeof...(Components)> columns;  // NOLINT(*-member-init)
        auto column = columns.begin();
        ((column->id = &typeid(Components), column++->is_writable = !std::is_const_v<Components>),
         ...);

        const auto loop = [&](std::size_t item_count) {
            visit_items<takes_node>(root, cursor, columns.data(), item_count, callback,
                                    std::index_sequence_for<Components...>());
        };
        run_pass(*root.state, {filter, nodes, get_class_id<NodeType>(), takes_node, columns, cursor,
                               &loop, [](const void* erased_loop, std::size_t item_count) {
                                   (*static_cast<decltype(&loop)>(erased_loop))(item_count);
                               }});
    }

private:
    template <class Component>
    static void take_snapshot(const PassColumn& column, std::size_t index) {
        if constexpr (!std::is_const_v<Component>) {
            static_cast<Component*>(column.snapshots)[index] =
                *static_cast<const Component*>(column.items[index]);
        }
    }

    template <bool takes_node, class Callback, std::size_t... indexes>
    static void visit_items(Handle root, PassCursor& cursor, const PassColumn* columns,
                            std::size_t item_count, Callback& callback,
                            std::index_sequence<indexes...> /*indexes*/) {
        std::size_t index = 0;
        if constexpr (sizeof...(Components) == 1 && !takes_node &&
                      ((std::is_trivially_copyable_v<Components> &&
                        sizeof(Components) <= max_array_item_bytes) &&
                       ...)) {
            if (cursor.next_items != nullptr) {
                index = visit_array<Components...>(
                    cursor, columns[0], item_count, callback,
                    std::make_index_sequence<((sizeof(Components) + 7) + ...) / 8>());
            }
        }
        while (index < item_count) {
            if (cursor.has_reentered && !advance_pass(cursor, index)) {
                ++index;
                continue;
            }
            do {  // With no call of its own, so that the callback's state can stay in registers.
                if constexpr (!(std::is_const_v<Components> && ...)) {
                    (take_snapshot<Components>(columns[indexes], index), ...);
                    cursor.end = static_cast<std::uint16_t>(index + 1);
                }
                if constexpr (takes_node) {
                    NodeType node = make_handle<NodeType>(root.with_ref(cursor.refs[index]));
                    callback(node, *static_cast<Components*>(columns[indexes].items[index])...);
                } else {
                    callback(*static_cast<Components*>(columns[indexes].items[index])...);
                }
            } while (++index < item_count && !cursor.has_reentered);
        }
    }
};

/// The first template argument of `for_each` may be a node class.
template <class First, class... Components>
using PassLoopFor = std::conditional_t<std::is_base_of_v<Node, First>,
                                       PassLoop<std::remove_const_t<First>, Components...>,
                                       PassLoop<Node, First, Components...>>;

}  // namespace worldtree::detail
