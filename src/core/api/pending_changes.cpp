#include "worldtree/detail/pending_changes.hpp"

#include <optional>
#include <span>
#include <utility>
#include <variant>

#include "core/api/boosts.hpp"
#include "core/api/state.hpp"
#include "core/stats/source.hpp"

namespace worldtree::detail {
namespace {

/// Converts journal entries. A destroyed slot keeps its UUID, kind and parent until the commit.
class PendingChangeReader {
public:
    using Type = PendingChange::Type;
    using Result = std::optional<PendingChange>;

    explicit PendingChangeReader(const Graph& graph) : graph_(graph) {}

    Result operator()(const ObjectCreated& entry) const {
        return make_change(Type::created, entry.slot);
    }
    Result operator()(const SubtreeRestored& entry) const {
        return make_change(Type::created, entry.slot);
    }
    Result operator()(const Renamed& entry) const { return make_change(Type::renamed, entry.slot); }
    Result operator()(const Relabelled& entry) const {
        return make_change(Type::other, entry.slot);
    }
    Result operator()(const PrototypeChanged& entry) const {
        return make_change(Type::other, entry.slot);
    }
    Result operator()(const GlobalStateChanged& /*entry*/) const { return std::nullopt; }
    Result operator()(const EventEmitted& /*entry*/) const { return std::nullopt; }
    Result operator()(const ReceiptChanged& /*entry*/) const { return std::nullopt; }

    Result operator()(const ScalarsWritten& /*entry*/) const { return std::nullopt; }  // Unpacked.
    Result operator()(const SubtreeDestroyed& entry) const {
        PendingChange change = make_change(Type::destroyed, entry.slot);
        append_contained_actors(change, entry.slot, entry.get_members());
        return change;
    }

    Result operator()(const NodeMoved& entry) const {
        PendingChange change = make_change(Type::moved, entry.slot);
        append_containing_actors(change, entry.old_placement.parent);
        if (graph_.find_node(change.node) == entry.slot) {
            append_contained_actors(change, entry.slot, graph_.collect_subtree(entry.slot));
        }
        return change;
    }

    Result operator()(const ValueWritten& entry) const {
        const bool is_tag = graph_.symbols[entry.key].type == SymbolType::tag;
        PendingChange change = make_change(is_tag ? Type::tag : Type::property, entry.slot);
        change.name = graph_.symbols.get_text(entry.key);
        if (!is_tag) {
            change.paths.push_back(change.name);
        }
        return change;
    }

    Result operator()(const RecordChanged& entry) const {
        const RecordType facet = entry.key->type;
        const std::string& name = entry.key->name;
        PendingChange change = make_change(Type::other, entry.slot);
        change.name = name;
        if (facet == RecordType::data) {
            change.type = Type::data;
        } else if (facet == RecordType::timer) {
            change.type = is_boost_timer(name) ? Type::modifiers : Type::timer;
        } else if (facet == RecordType::source) {
            change.type = Type::modifiers;
            append_paths(change, static_cast<const SourceRecord*>(entry.old_record.get()));
            append_paths(change, graph_.find_record<SourceRecord>(entry.slot, name));
        }
        return change;
    }

private:
    [[nodiscard]] PendingChange make_change(Type type, Slot slot) const {
        PendingChange change{
            .type = type, .node = graph_.get_uuid(slot), .kind = graph_.get_header(slot).kind};
        if (!graph_.get_header(slot).is_prototype) {
            append_containing_actors(change, graph_.get_parent(slot));
        }
        return change;
    }

    void append_containing_actors(PendingChange& change, Slot parent) const {
        for (; parent != no_slot && parent != parking_slot; parent = graph_.get_parent(parent)) {
            if (graph_.get_header(parent).kind == Kind::actor) {
                change.containing_actors.push_back(graph_.get_uuid(parent));
            }
        }
    }

    void append_contained_actors(PendingChange& change, Slot subtree_root,
                                 std::span<const Slot> members) const {
        for (const Slot member : members) {
            if (member != subtree_root && graph_.get_header(member).kind == Kind::actor) {
                change.contained_actors.push_back(graph_.get_uuid(member));
            }
        }
    }

    static void append_paths(PendingChange& change, const SourceRecord* source) {
        if (source == nullptr) {
            return;
        }
        for (const Modifier& modifier : source->get_modifiers()) {
            change.paths.push_back(modifier.stat);
        }
        const auto* running_boost = std::get_if<RunningBoost>(&source->data);
        if (running_boost != nullptr && running_boost->boost.periodic) {
            const Effect& effect = *running_boost->boost.periodic;
            change.paths.push_back(effect.property);
            if (effect.write_base) {
                change.paths.push_back(effect.base_property);
            }
        }
    }

    const Graph& graph_;
};

}  // namespace

std::size_t count_journal_entries(const Tree& tree) {
    return HandleAccess::get_state(tree).journal.get_pending_entries().size();
}

std::vector<PendingChange> list_pending_changes(const Tree& tree, std::size_t first_index) {
    const TreeState& state = HandleAccess::get_state(tree);
    const std::span<const JournalEntry> entries = state.journal.get_pending_entries();
    std::vector<PendingChange> changes;
    for (std::size_t index = first_index; index < entries.size(); ++index) {
        if (const auto* packed = std::get_if<ScalarsWritten>(&entries[index])) {
            for (const ScalarWrite& write : packed->writes) {
                changes.push_back(
                    PendingChangeReader(state.graph)(packed->unpack_write(write)).value());
            }
        } else if (auto change = std::visit(PendingChangeReader(state.graph), entries[index])) {
            changes.push_back(std::move(*change));
        }
    }
    return changes;
}

}  // namespace worldtree::detail
