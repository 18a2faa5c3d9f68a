#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/tree/journal.hpp"

namespace worldtree::detail {

/// Caches derived stats, and never returns a stale value.
///
/// A change evicts only the entries of the changed node and of its parent. An aura may cover a
/// million nodes, so it causes no eviction: each entry stores the version of every ancestor that
/// carries modifiers, and is validated against them on lookup. The cost of toggling an aura or
/// moving a subtree is therefore independent of the size of the world.
class StatCache final : public ChangeObserver {
public:
    StatCache(const Graph& graph, Journal& journal) : graph_(graph), journal_(journal) {}

    /// The cached result for `stat` and `base`, or null if it is absent or stale. O(depth).
    [[nodiscard]] const std::optional<Value>* find_result(Slot node, Symbol stat,
                                                          const std::optional<Value>& base);
    /// `inputs` are the node's own properties and tags that the result depends on.
    void store_result(Slot node, Symbol stat, const std::optional<Value>& base,
                      const std::vector<Symbol>& inputs, const std::optional<Value>& result);
    void clear();

    void on_change(const JournalEntry& entry) noexcept override;

private:
    /// The version of an ancestor that may have an aura or a label alias.
    struct AncestorVersion {
        Ref carrier;
        std::uint64_t version;

        friend bool operator==(const AncestorVersion&, const AncestorVersion&) = default;
    };
    struct CacheEntry {
        Symbol stat;
        std::uint64_t validated_revision;
        std::optional<Value> base;
        std::optional<Value> result;
        std::vector<std::pair<Symbol, std::optional<Value>>> inputs;
        std::vector<AncestorVersion> ancestors;
    };

    template <class Visitor>
    void for_each_ancestor_version(Slot node, Visitor&& visitor) const;
    [[nodiscard]] bool is_entry_valid(Slot node, const CacheEntry& entry) const;
    void invalidate_carrier(Slot slot);
    void invalidate_holder(Slot slot, Slot holder);

    const Graph& graph_;
    Journal& journal_;
    boost::unordered_flat_map<Slot, std::vector<CacheEntry>> entries_by_node_;
    boost::unordered_flat_map<Slot, std::uint64_t> versions_;  ///< 0 if absent.
};

}  // namespace worldtree::detail
