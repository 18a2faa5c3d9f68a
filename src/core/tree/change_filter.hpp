#pragma once

#include <algorithm>
#include <cstdint>

#include "core/tree/entry.hpp"
#include "core/tree/graph.hpp"
#include "core/tree/index_set.hpp"

namespace worldtree::detail {

/// The key of a tree-wide topic for every change but property and tag writes. No path has it.
inline constexpr Symbol structure_key = symbol::inside;

/// The changes that one subscriber receives.
struct ChangeTopic {
    Slot slot = no_slot;     ///< The subscribed node, or `no_slot` for the whole tree.
    Symbol key = no_symbol;  ///< A path or tag, or `no_symbol` for every type of change.
    bool includes_descendants = false;
};

/// A conservative test of whether a journal entry matches any topic: there are no false negatives.
/// It reads only bitmaps and headers, so that an unobserved change stays on the journal's fast
/// path.
class ChangeFilter {
public:
    explicit ChangeFilter(const Graph& graph) : graph_(graph) {}

    /// The topic's node must have been passed to `Graph::mark_observed`.
    /// Does not allocate for a topic that was added before the last `clear`.
    void add_topic(const ChangeTopic& topic) {
        if (topic.slot != no_slot) {
            (topic.key == no_symbol ? unkeyed_nodes_ : keyed_nodes_).add_node(graph_, topic);
        }
        if (topic.key != no_symbol) {
            (topic.slot == no_slot ? tree_keys_ : node_keys_).insert(topic.key);
        } else if (topic.slot == no_slot) {
            matches_all_ = true;
        }
    }
    void clear() noexcept {
        matches_all_ = false;
        unkeyed_nodes_.clear();
        keyed_nodes_.clear();
        tree_keys_.clear();
        node_keys_.clear();
    }

    /// Whether a topic without a path or tag may cover `slot`.
    [[nodiscard]] bool may_match_node(Slot slot) const {
        return matches_all_ || tree_keys_.contains(structure_key) ||
               unkeyed_nodes_.may_cover(graph_, slot);
    }
    /// Whether a topic with `key` may cover `slot`.
    [[nodiscard]] bool may_match_key(Slot slot, Symbol key) const {
        return tree_keys_.contains(key) ||
               (node_keys_.contains(key) && keyed_nodes_.may_cover(graph_, slot));
    }
    [[nodiscard]] bool may_match_write(Slot slot, Symbol key) const {
        if (graph_.get_header(slot).may_be_observed) [[unlikely]] {
            return may_match_observed_write(slot, key);
        }
        return matches_all_ || tree_keys_.contains(key);
    }

    [[nodiscard]] bool may_match(const ValueWritten& entry) const {
        return may_match_write(entry.slot, entry.key);
    }
    [[nodiscard]] bool may_match(const ScalarsWritten& entry) const {
        return std::ranges::any_of(entry.writes, [&](const ScalarWrite& write) {
            return may_match_write(write.slot, write.key);
        });
    }
    [[nodiscard]] bool may_match(const NodeMoved& entry) const {
        return may_match_node(entry.slot) || may_match_node(entry.old_placement.parent);
    }
    [[nodiscard]] bool may_match(const SubtreeDestroyed& entry) const {
        return may_match_subtree(entry);
    }
    [[nodiscard]] bool may_match(const SubtreeRestored& entry) const {
        return may_match_subtree(entry);
    }
    [[nodiscard]] static bool may_match(const GlobalStateChanged& /*entry*/) { return false; }
    [[nodiscard]] static bool may_match(const ReceiptChanged& /*entry*/) { return false; }
    [[nodiscard]] bool may_match(const auto& entry) const { return may_match_node(entry.slot); }

    /// Calls `visitor(slot)` for `slot` and each ancestor that may be the node of a topic with
    /// `key`.
    template <class Visitor>
    void for_each_topic_node(Slot slot, Symbol key, const Visitor& visitor) const {
        (key == no_symbol ? unkeyed_nodes_ : keyed_nodes_)
            .find_covering(graph_, slot, [&](Slot node) {
                visitor(node);
                return false;
            });
    }
    /// Whether `slot` may be the node of a topic without a key.
    [[nodiscard]] bool is_topic_node(Slot slot) const {
        return unkeyed_nodes_.slots.contains(slot);
    }

private:
    struct TopicNodes {
        static constexpr std::uint8_t no_kind = 0xff;

        IndexSet slots;
        /// No topic that includes descendants is on a node of a lower kind, or above such a node.
        std::uint8_t min_kind = no_kind;

        void add_node(const Graph& graph, const ChangeTopic& topic) {
            slots.insert(topic.slot);
            if (topic.includes_descendants) {
                const Kind kind = std::min(graph.get_header(topic.slot).kind, Kind::item);
                min_kind = std::min(min_kind, static_cast<std::uint8_t>(kind));
            }
        }
        void clear() noexcept {
            slots.clear();
            min_kind = no_kind;
        }
        /// Whether `predicate` is true for a member that is `slot` or one of its ancestors.
        bool find_covering(const Graph& graph, Slot slot, const auto& predicate) const {
            do {
                if (slots.contains(slot) && predicate(slot)) {
                    return true;
                }
                slot = graph.get_header(slot).parent;
            } while (slot != no_slot &&
                     static_cast<std::uint8_t>(graph.get_header(slot).kind) >= min_kind);
            return false;
        }
        [[nodiscard]] bool may_cover(const Graph& graph, Slot slot) const {
            return min_kind == no_kind
                       ? slots.contains(slot)
                       : find_covering(graph, slot, [](Slot /*member*/) { return true; });
        }
    };

    [[nodiscard, gnu::noinline]] bool may_match_observed_write(Slot slot, Symbol key) const {
        return may_match_node(slot) || may_match_key(slot, key);
    }
    [[nodiscard]] bool may_match_subtree(const SubtreeSlots& subtree) const {
        return may_match_node(subtree.slot) ||
               std::ranges::any_of(subtree.members, [&](Slot slot) { return is_topic_node(slot); });
    }

    const Graph& graph_;
    bool matches_all_ = false;
    TopicNodes unkeyed_nodes_;
    TopicNodes keyed_nodes_;
    IndexSet tree_keys_;
    IndexSet node_keys_;
};

}  // namespace worldtree::detail
