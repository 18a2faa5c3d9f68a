#include "worldtree/recovery.hpp"

#include <map>

#include "core/api/state.hpp"
#include "storage/file/file_errors.hpp"
#include "storage/file/temporary_database.hpp"
#include "storage/recover/row_salvage.hpp"

namespace worldtree {
namespace {

using detail::no_slot, detail::root_slot, detail::Slot;
using storage::RowId;

/// The tag of the nodes that hold orphans, and the label of their area.
constexpr std::string_view recovery_marker = "recovered";

/// Lists the losses, and inserts each orphan under a new node of the kind that it can nest in.
class RecoveryHandler final : public storage::DamageHandler {
public:
    RecoveryHandler(detail::Graph& graph, std::vector<std::string>& losses)
        : graph_(graph), losses_(losses) {}

    void record_loss(std::string description) override {
        losses_.push_back(std::move(description));
    }

    void insert_orphan(Slot orphan, RowId parent_id) override {
        const Kind kind = graph_.get_header(orphan).kind;
        append_child(is_game_object(kind) ? ensure_room(parent_id) : ensure_parent_for(kind),
                     orphan);
    }

private:
    /// The root, or the new realm, world or area, for a child of the world object `kind`.
    Slot ensure_parent_for(Kind kind) {
        while (ancestors_.size() < static_cast<std::size_t>(kind)) {
            ancestors_.push_back(create_marked_node(ancestors_.back(),
                                                    all_kinds.at(ancestors_.size()), "Recovered"));
        }
        return ancestors_.at(static_cast<std::size_t>(kind) - 1);
    }

    /// Former siblings share a room.
    Slot ensure_room(RowId parent_id) {
        Slot& room = rooms_by_parent_id_.try_emplace(parent_id, no_slot).first->second;
        if (room == no_slot) {
            room = create_marked_node(ensure_parent_for(Kind::room), Kind::room,
                                      parent_id == storage::RowIds::none
                                          ? "Orphans"
                                          : fmt::format("Orphans of row {}", parent_id));
        }
        return room;
    }

    Slot create_marked_node(Slot parent, Kind kind, std::string_view name) {
        const Slot slot = graph_.create_object({kind, name});
        append_child(parent, slot);
        std::optional<Value> tag_value = Value(true);
        graph_.exchange_value(
            slot, graph_.symbols.intern_symbol(detail::SymbolType::tag, recovery_marker),
            tag_value);
        if (kind == Kind::area && graph_.find_label(recovery_marker) == no_slot) {
            std::string label(recovery_marker);
            graph_.exchange_label(slot, label);
        }
        return slot;
    }

    void append_child(Slot parent, Slot child) {
        graph_.insert_into_parent(
            child, {parent, graph_.get_lowest_free_id(parent), detail::symbol::inside});
    }

    detail::Graph& graph_;
    std::vector<std::string>& losses_;
    std::vector<Slot> ancestors_{root_slot};  ///< Indexed by `Kind`.
    std::map<RowId, Slot> rooms_by_parent_id_;
};

}  // namespace

RecoveryReport recover_world(const std::filesystem::path& file,
                             const std::filesystem::path& output) {
    using namespace storage;
    const Path path = with_file_context("recover", file, [&] { return resolve_real_path(file); });
    with_file_context("create", output,
                      [&] { check_distinct_destination(path, resolve_real_path(output)); });
    Store store = Store::create(output);
    RecoveryReport report;
    Tree tree;
    with_file_context("recover", file, [&] {
        detail::Graph& graph = detail::HandleAccess::get_state(tree).graph;
        RecoveryHandler handler(graph, report.losses);
        SQLite::Database rows = salvage_rows(path, handler);
        if (rows.execAndGet("SELECT count(*) FROM nodes").getInt64() == 0) {
            throw_file_damaged("no row of nodes can be read; restore a backup");
        }
        load_rows(rows, graph, LongDataMode::parse, &handler);
        for (const auto& [key, value] : load_private_records(rows, &handler)) {
            store.put_private(key, value);
        }
    });
    store.save(tree);
    report.node_count = tree.size();
    return report;
}

}  // namespace worldtree
