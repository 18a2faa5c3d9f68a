#include "core/tree/backlink_index.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <new>

#include "core/tree/graph.hpp"
#include "core/tree/index_set.hpp"
#include "core/values/sorted_prefix.hpp"
#include "utilities/link_traversal.hpp"

namespace worldtree::detail {
namespace {

struct BacklinkKey {
    Uuid target;
    Symbol path;

    friend bool operator==(const BacklinkKey&, const BacklinkKey&) = default;
};

struct BacklinkKeyHash {
    using is_avalanching = std::true_type;
    std::size_t operator()(const BacklinkKey& key) const {
        const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(key.target);
        return mix_bits(halves[0] + (halves[1] + key.path) * golden_gamma);
    }
};

/// The sources of one target at one path: a prefix in creation order, then a log of updates, in
/// which generation 0 is a removal. The last entry for a slot is the valid one.
class BacklinkSources {
public:
    Value link;  ///< To the target, for `BacklinkIndex::make_link`.

    [[nodiscard]] bool empty() const { return link_count_ == 0; }

    /// Amortized O(1). `scratch_slots` must be empty, and is left empty.
    void append_update(Ref source, bool is_insertion, IndexSet& scratch_slots) {
        if (entries_.size() > 2 * link_count_ + min_log_size) [[unlikely]] {
            compact_log(scratch_slots);
        }
        entries_.push_back({source.slot, is_insertion ? source.generation : 0});
        link_count_ = is_insertion ? link_count_ + 1 : link_count_ - 1;
    }

    [[nodiscard]] std::span<const Ref> get_sorted_refs(const Graph& graph,
                                                       IndexSet& scratch_slots) {
        if (sorted_count_ != entries_.size()) {
            compact_log(scratch_slots);
            const auto is_older = [&](Ref left, Ref right) {
                return graph.get_sequence(left.slot) < graph.get_sequence(right.slot);
            };
            sort_after_prefix(std::span(entries_.data(), entries_.size()), sorted_count_, is_older);
            sorted_count_ = entries_.size();
        }
        return {entries_.data(), entries_.size()};
    }

private:
    static constexpr std::size_t min_log_size = 8;

    /// Drops the removals and the superseded entries, and preserves the order of the rest.
    void compact_log(IndexSet& seen_slots) {
        const std::span<Ref> entries(entries_.data(), entries_.size());
        for (std::size_t index = entries.size(); index-- > 0;) {
            Ref& entry = entries[index];
            entry.generation = seen_slots.contains(entry.slot) ? 0 : entry.generation;
            seen_slots.insert(entry.slot);
        }
        std::size_t kept_count = 0;
        std::size_t kept_sorted_count = 0;
        for (std::size_t index = 0; index < entries.size(); ++index) {
            const Ref entry = entries[index];
            seen_slots.erase(entry.slot);
            entries[kept_count] = entry;
            kept_count += entry.generation != 0 ? 1 : 0;
            kept_sorted_count = index < sorted_count_ ? kept_count : kept_sorted_count;
        }
        entries_.resize(kept_count);
        sorted_count_ = kept_sorted_count;
    }

    boost::container::small_vector<Ref, 2> entries_;
    std::size_t sorted_count_ = 0;
    std::size_t link_count_ = 0;  ///< A source counts once for each of its links to the target.
};

/// Appends the nodes that inherit the value of `prototype` at `path`. Recurses at most
/// `limits::prototype_depth` deep.
void append_inheriting_nodes(const Graph& graph, Slot prototype, Symbol path,
                             std::vector<Ref>& nodes) {
    for (const Slot dependent : graph.get_dependents(prototype)) {
        if (graph.get_own_values(dependent).find(path) != nullptr) {
            continue;
        }
        if (graph.get_header(dependent).is_prototype) {
            append_inheriting_nodes(graph, dependent, path, nodes);
        } else {
            nodes.push_back(graph.get_ref(dependent));
        }
    }
}

}  // namespace

class BacklinkIndex::Tables {
public:
    using SourceMap = boost::unordered_flat_map<BacklinkKey, BacklinkSources, BacklinkKeyHash>;

    explicit Tables(Graph& graph) : graph_(graph) {}

    SourceMap node_sources;
    SourceMap prototype_sources;
    IndexSet indexed_paths;
    std::vector<Symbol> indexed_path_list;
    /// If true, no live object has a link at a path outside `indexed_paths`.
    bool covers_all_paths = false;

    void add_path(Symbol path) {
        if (!indexed_paths.contains(path)) {
            indexed_paths.insert(path);
            indexed_path_list.push_back(path);
            graph_.symbols.mark_indexed(path);
        }
    }

    /// Adds or removes the links in `value`, unless `path` is not indexed.
    void update_links(Slot slot, Symbol path, const Value& value, bool is_insertion) {
        if (!may_contain_links(value) || !(covers_all_paths || indexed_paths.contains(path))) {
            return;
        }
        SourceMap& map = graph_.get_header(slot).is_prototype ? prototype_sources : node_sources;
        for_each_link(value, [&](const Value& link) {
            const auto [iterator, is_new] = map.try_emplace({link.as_link().target, path});
            if (is_new) {
                add_path(path);
                iterator->second.link = link;
            }
            iterator->second.append_update(graph_.get_ref(slot), is_insertion, scratch_slots_);
            if (iterator->second.empty()) {
                map.erase(iterator);
            }
        });
    }

    [[nodiscard]] std::span<const Ref> find_refs(SourceMap& map, const BacklinkKey& key) {
        const auto iterator = map.find(key);
        if (iterator == map.end()) {
            return {};
        }
        scratch_slots_.reserve(
            graph_.get_table().get_slot_count());  // So that compaction cannot fail.
        return iterator->second.get_sorted_refs(graph_, scratch_slots_);
    }

private:
    Graph& graph_;
    IndexSet scratch_slots_;
};

BacklinkIndex::BacklinkIndex(Graph& graph) : graph_(graph) {}
BacklinkIndex::~BacklinkIndex() = default;

template <class Function>
void BacklinkIndex::update_or_discard(const Function& update) noexcept {
    try {
        update();
    } catch (const std::bad_alloc&) {
        tables_.reset();
    }
}

void BacklinkIndex::build_index(Symbol path) {
    if (!tables_) {
        tables_ = std::make_unique<Tables>(graph_);
    }
    if (tables_->covers_all_paths || (path != no_symbol && tables_->indexed_paths.contains(path))) {
        return;
    }
    update_or_discard([&] {
        const IndexSet previous_paths = tables_->indexed_paths;
        if (path == no_symbol) {
            tables_->covers_all_paths = true;
        } else {
            tables_->add_path(path);
        }
        for (Slot slot = 0; slot < graph_.get_table().get_slot_count(); ++slot) {
            if (!graph_.get_header(slot).is_alive()) {
                continue;
            }
            graph_.get_own_values(slot).for_each([&](Symbol key, const Value& value) {
                if (!previous_paths.contains(key)) {
                    tables_->update_links(slot, key, value, true);
                }
            });
        }
    });
    if (!tables_) {
        throw std::bad_alloc();
    }
}

std::span<const Ref> BacklinkIndex::find_sources(const Uuid& target, Symbol path,
                                                 std::vector<Ref>& buffer) {
    build_index(path);
    const std::span<const Ref> nodes = tables_->find_refs(tables_->node_sources, {target, path});
    const std::span<const Ref> prototypes =
        tables_->find_refs(tables_->prototype_sources, {target, path});
    if (prototypes.empty()) {
        return nodes;
    }
    buffer.assign(nodes.begin(), nodes.end());
    for (const Ref prototype : prototypes) {
        append_inheriting_nodes(graph_, prototype.slot, path, buffer);
    }
    std::ranges::sort(buffer, {}, [&](Ref node) { return graph_.get_sequence(node.slot); });
    return buffer;
}

std::vector<Symbol> BacklinkIndex::index_all_paths() {
    build_index(no_symbol);
    return tables_->indexed_path_list;
}

Value BacklinkIndex::make_link(const Uuid& target, Symbol path) const {
    if (tables_) {
        const auto iterator = tables_->node_sources.find({target, path});
        if (iterator != tables_->node_sources.end()) {
            return iterator->second.link;
        }
    }
    return Link{target};
}

void BacklinkIndex::update_value(Slot slot, Symbol path,
                                 const std::optional<Value>& old_value) noexcept {
    update_or_discard([&] {
        if (old_value) {
            tables_->update_links(slot, path, *old_value, false);
        }
        if (const Value* new_value = graph_.get_own_values(slot).find(path)) {
            tables_->update_links(slot, path, *new_value, true);
        }
    });
}

void BacklinkIndex::update_object(Slot slot, bool is_insertion) noexcept {
    update_or_discard([&] {
        graph_.get_own_values(slot).for_each([&](Symbol path, const Value& value) {
            tables_->update_links(slot, path, value, is_insertion);
        });
    });
}

}  // namespace worldtree::detail
