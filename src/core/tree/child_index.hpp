#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "core/tree/slot.hpp"
#include "worldtree/kind.hpp"

namespace worldtree::detail {

class Graph;

/// A filter on children. An unset field matches every child.
struct ChildQuery {
    std::optional<Symbol> compartment{};
    std::optional<Kind> kind{};
    std::optional<Symbol> tag{};
    std::optional<std::string_view> name{};

    [[nodiscard]] bool matches_child(const Graph& graph, Slot child) const;
};

/// Secondary indexes over the children of one large parent. The index for each attribute is built
/// on first use and then maintained incrementally.
class ChildIndex {
public:
    /// Below this number of child ids, a linear scan is faster.
    static constexpr std::size_t min_id_count = 256;

    void insert(const Graph& graph, Slot child);
    void erase(const Graph& graph, Slot child);

    /// Up to `max_count` matching children, in id order. `query` must have at least one field set.
    std::vector<Slot> select_children(const Graph& graph, Slot parent, const ChildQuery& query,
                                      std::size_t max_count);

private:
    enum class ChildAttribute : std::uint8_t { name, tag, compartment, kind };
    /// A symbol, a kind or the hash of a name.
    using AttributeKey = std::size_t;
    using AttributeIndex = boost::unordered_flat_map<AttributeKey, std::set<ChildId>>;

    static void update_index(AttributeIndex& index, const Graph& graph, Slot child,
                             ChildAttribute attribute, bool is_insertion);
    const AttributeIndex& get_or_build_index(const Graph& graph, Slot parent,
                                             ChildAttribute attribute);

    std::vector<std::pair<ChildAttribute, AttributeIndex>> indexes_;
};

}  // namespace worldtree::detail
