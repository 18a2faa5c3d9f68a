#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/tree/slot.hpp"
#include "worldtree/value.hpp"

namespace worldtree::detail {

class Graph;

/// The reverse index of the links in properties: from a target's UUID and a path to the sources.
///
/// A path is indexed by its first lookup, which scans the node table. If an update runs out of
/// memory the index is discarded, and later lookups rebuild it. Only the values that objects store
/// themselves are indexed; a lookup expands a prototype to the nodes that inherit its value.
class BacklinkIndex {
public:
    explicit BacklinkIndex(Graph& graph);
    BacklinkIndex(const BacklinkIndex&) = delete;
    BacklinkIndex& operator=(const BacklinkIndex&) = delete;
    ~BacklinkIndex();

    /// The live nodes whose value at `path` contains a link to `target`, in creation order. The
    /// result points into the index or into `buffer`, and is valid until the next non-const call.
    [[nodiscard]] std::span<const Ref> find_sources(const Uuid& target, Symbol path,
                                                    std::vector<Ref>& buffer);
    /// Indexes all paths, present and future, and returns those that may have a link.
    [[nodiscard]] std::vector<Symbol> index_all_paths();
    /// A link to `target`. It does not allocate if the index has such a link at `path` to share.
    [[nodiscard]] Value make_link(const Uuid& target, Symbol path) const;

    /// If true, `Graph` must call the functions below: for each write to an indexed path, and each
    /// write of a value that may contain links.
    [[nodiscard]] bool is_active() const { return tables_ != nullptr; }
    /// Called after the own value of `slot` at `path` has replaced `old_value`.
    void update_value(Slot slot, Symbol path, const std::optional<Value>& old_value) noexcept;
    /// Adds the links of the live object in `slot` if `is_insertion`, and otherwise removes them.
    void update_object(Slot slot, bool is_insertion) noexcept;

private:
    class Tables;

    template <class Function>
    void update_or_discard(const Function& update) noexcept;
    /// Indexes `path`, or all paths if it is `no_symbol`.
    void build_index(Symbol path);

    Graph& graph_;
    std::unique_ptr<Tables> tables_;
};

}  // namespace worldtree::detail
