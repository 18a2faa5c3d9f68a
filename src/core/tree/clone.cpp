#include <algorithm>

#include "core/tree/editor.hpp"
#include "utilities/link_traversal.hpp"

namespace worldtree::detail {
namespace {

/// Copies the contents of the originals into empty copies. The copies are new in this transaction,
/// so their `ObjectCreated` entries cover these changes.
class SubtreeCopier {
public:
    SubtreeCopier(Graph& graph, const Editor& editor) : graph_(graph), editor_(editor) {}

    boost::unordered_flat_map<Slot, Slot> copies;

    void copy_contents(Slot original, Slot copy, bool include_data) {
        graph_.get_own_values(original).for_each([&](Symbol key, const Value& value) {
            std::optional<Value> copied_value = remap_links(value);
            const bool is_external_twin =
                key == symbol::twin && value.is_link() && copied_value == value;
            if (!is_external_twin) {
                graph_.exchange_value(copy, key, copied_value);
            }
        });
        for (const auto& [key, record] : graph_.get_records(original)) {
            if (key.type == RecordType::timer) {
                timers_.emplace_back(copy, static_cast<const TimerRecord*>(record.get()));
            } else if (include_data || key.type != RecordType::data) {
                attach_record(copy, remap_links(key), remap_links(key.type, record));
            }
        }
    }

    /// Starts the copied timers in the order of the originals, with the same remaining time.
    void start_timers() {
        std::ranges::sort(timers_, {}, [](const auto& entry) { return entry.second->sequence; });
        for (const auto& [copy, original] : timers_) {
            TimerRecord timer = *original;
            timer.data = remap_links(timer.data);
            timer.sequence = graph_.get_timers().get_next_sequence();
            attach_record(
                copy, {RecordType::timer, timer.name},
                editor_.make_rescheduled_timer(copy, timer, editor_.get_remaining_time(*original)));
        }
    }

    /// Adds aliases so that, inside the copy, the label of each of `originals` resolves to its
    /// copy.
    void redirect_labels(Slot subtree_root, std::span<const Slot> originals) {
        const auto add_alias = [&](std::string_view label, Slot original) {
            if (!label.empty() && copies.contains(original) &&
                graph_.find_record<AliasRecord>(copies[subtree_root], label) == nullptr) {
                attach_record(copies[subtree_root], {RecordType::alias, std::string(label)},
                              std::make_shared<AliasRecord>(graph_.get_uuid(copies[original])));
            }
        };
        for (Slot ancestor = graph_.get_parent(subtree_root); ancestor != no_slot;
             ancestor = graph_.get_parent(ancestor)) {
            graph_.for_each_record<AliasRecord>(ancestor, [&](auto& label, auto& alias) {
                add_alias(label, graph_.find_node(alias.node));
            });
        }
        for (const Slot original : originals) {
            add_alias(graph_.get_label(original), original);
        }
    }

private:
    void attach_record(Slot copy, const RecordKey& key, RecordPtr record) {
        graph_.exchange_record(copy, key, record);
    }

    [[nodiscard]] Uuid remap_links(const Uuid& target) const {
        const auto iterator = copies.find(graph_.find_node(target));
        return iterator == copies.end() ? target : graph_.get_uuid(iterator->second);
    }

    [[nodiscard]] Value remap_links(const Value& value) const {
        return transform_links(value, [this](const Uuid& target) { return remap_links(target); });
    }

    [[nodiscard]] RecordKey remap_links(const RecordKey& key) const {
        const auto node = key.type == RecordType::exposure ? Uuid::parse(key.name) : std::nullopt;
        return node ? RecordKey{key.type, remap_links(*node).text()} : key;
    }

    [[nodiscard]] RecordPtr remap_links(RecordType type, const RecordPtr& record) const {
        if (type == RecordType::data) {
            return std::make_shared<DataRecord>(
                remap_links(static_cast<const DataRecord&>(*record).get_value()));
        }
        if (type == RecordType::alias) {
            return std::make_shared<AliasRecord>(
                remap_links(static_cast<const AliasRecord&>(*record).node));
        }
        return record;
    }

    Graph& graph_;
    const Editor& editor_;
    std::vector<std::pair<Slot, const TimerRecord*>> timers_;
};

}  // namespace

Ref Editor::clone_subtree(const std::vector<Slot>& members, Slot parent, Symbol compartment,
                          bool include_data) {
    const Slot subtree_root = members.front();
    journal_.check_writable();
    check_not_root(subtree_root, "cloned");
    check_nesting(graph_.get_header(subtree_root).kind, graph_.get_name(subtree_root), parent);

    Ref created{};
    journal_.run_transaction([&] {
        SubtreeCopier copier(graph_, *this);
        copier.copies.reserve(members.size());
        // For each further subtree: `subtree_root`, whose label it also redirects, then its
        // members.
        std::vector<std::vector<Slot>> owned_subtrees;
        for (const Slot original : members) {
            // Descendants keep their child ids, so relative addresses also resolve in the copy.
            const NodeHeader& header = graph_.get_header(original);
            Placement placement = header.get_placement();
            if (original == subtree_root) {
                placement = {parent, find_free_id(parent), compartment};
            } else if (copier.copies.contains(header.parent)) {
                placement.parent = copier.copies[header.parent];
            } else {
                placement.id = find_free_id(header.parent);
                owned_subtrees.push_back({subtree_root});
            }
            if (!owned_subtrees.empty()) {
                owned_subtrees.back().push_back(original);
            }
            const Slot copy = insert_new_object(
                {header.kind, graph_.get_table().get_name(original)}, placement, header.prototype);
            graph_.add_features(copy, graph_.get_header(original).features);  // For observers.
            journal_.append_entry(ObjectCreated{copy});
            copier.copies.emplace(original, copy);
        }
        for (const Slot original : members) {
            copier.copy_contents(original, copier.copies[original], include_data);
        }
        copier.start_timers();
        copier.redirect_labels(subtree_root, members);
        for (const std::vector<Slot>& originals : owned_subtrees) {
            copier.redirect_labels(originals[1], originals);
        }
        created = graph_.get_ref(copier.copies[subtree_root]);
    });
    return created;
}

}  // namespace worldtree::detail
