#include "storage/load/loader.hpp"

#include <bit>
#include <boost/container/static_vector.hpp>
#include <limits>
#include <map>
#include <unordered_map>

#include "core/tree/prototype_rules.hpp"
#include "core/values/identifier_validation.hpp"
#include "storage/file/file_errors.hpp"
#include "storage/load/row_reader.hpp"
#include "storage/schema/record_json.hpp"
#include "storage/schema/unused_ids.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/text.hpp"

namespace worldtree::storage {
using namespace detail;
namespace {

constexpr std::int64_t max_integer = std::numeric_limits<std::int64_t>::max();
/// No object's row is smaller, so a file's size bounds the memory that is reserved for it.
constexpr std::int64_t min_row_bytes = 48;
/// How far above the highest saved child id an SQL edit may set one.
constexpr std::int64_t child_id_margin = 65'536;
/// Below this size, parsing data is cheaper than deferring it.
constexpr std::size_t min_deferred_bytes = 256;

template <class... Args>
[[noreturn]] void throw_invalid_row(fmt::format_string<Args...> format, Args&&... args) {
    throw_error(ErrorCode::file_damaged, format, std::forward<Args>(args)...);
}

void check_row_count(std::string_view table, std::int64_t actual_count, std::int64_t saved_count,
                     DamageHandler* damage_handler) {
    if (actual_count < saved_count && damage_handler != nullptr) {
        damage_handler->record_loss(fmt::format("table {}: {} of the {} saved rows are missing",
                                                table, saved_count - actual_count, saved_count));
    } else if (actual_count < saved_count) {
        throw_file_damaged(
            "table {0} has {1} of the {2} rows that were saved; if the others were deleted "
            "intentionally, run UPDATE world SET {0} = {1}",
            table, actual_count, saved_count);
    }
}

[[noreturn]] void throw_checksum_mismatch(std::string_view row_name) {
    throw_file_damaged(
        "{}: it does not match its checksum, so a faulty disk or a program with triggers turned "
        "off has changed it; restore a backup, or set its checksum to NULL to accept it as it is",
        row_name);
}

/// Whether `damage_handler` exists and has recorded the loss of `row`, whose checksum mismatches.
bool skip_mismatched_row(const RowReader& row, DamageHandler* damage_handler) {
    if (damage_handler == nullptr || row.matches_checksum()) {
        return false;
    }
    damage_handler->record_loss(fmt::format(
        "{}: it does not match its checksum; the row is omitted", row.format_row_name()));
    return true;
}

std::int64_t read_file_size(SQLite::Database& database) {
    return database.execAndGet("PRAGMA page_count").getInt64() *
           database.execAndGet("PRAGMA page_size").getInt64();
}

RowId read_optional_row_id(const RowReader& row, int column) {
    return row.is_null(column) ? RowIds::none : row.get_integer(column, 1, RowIds::max_id);
}

/// Maps row ids to slots. Ids are dense unless most of a world has been deleted.
class RowSlotMap {
public:
    void reserve(std::size_t row_count) { dense_slots_.assign(2 * row_count, no_slot); }

    /// `no_slot` if it has not been set.
    Slot& operator[](RowId id) {
        return id < std::ssize(dense_slots_) ? dense_slots_[static_cast<std::size_t>(id)]
                                             : sparse_slots_.try_emplace(id, no_slot).first->second;
    }

private:
    std::vector<Slot> dense_slots_;
    boost::unordered_flat_map<RowId, Slot> sparse_slots_;
};

class GraphLoader {
public:
    GraphLoader(SQLite::Database& database, Graph& graph, LongDataMode long_data_mode,
                DamageHandler* damage_handler)
        : graph_(graph),
          long_data_mode_(long_data_mode),
          damage_handler_(damage_handler),
          max_object_count_(read_file_size(database) / min_row_bytes),
          reader_(database, {&world_table, &prototype_table, &node_table, &record_table}) {}

    RowIds load() && {
        if (const std::int64_t row_count = read_rows(&GraphLoader::read_world); row_count != 1) {
            report_damage("table world",
                          row_count == 0 ? "it has no row" : "it has more than one row",
                          row_count == 0 ? "the clock restarts at 0" : "the last row is used");
        }
        reserve_capacity();
        const std::int64_t prototype_count = read_rows(&GraphLoader::read_prototype);
        link_prototypes();
        const std::int64_t node_count = read_rows(&GraphLoader::read_node);
        index_uuids();
        link_nodes();
        const std::int64_t record_count = read_rows(&GraphLoader::read_record);
        // Checked last, since an error that names one row is more useful.
        check_row_count("prototypes", prototype_count, saved_counts_.prototypes, damage_handler_);
        check_row_count("nodes", node_count, saved_counts_.nodes, damage_handler_);
        check_row_count("records", record_count, saved_counts_.records, damage_handler_);
        if (!first_mismatched_row_.empty()) {
            throw_checksum_mismatch(first_mismatched_row_);
        }
        return std::move(row_ids_);
    }

private:
    /// An object that is not yet linked to its parent.
    struct PendingLink {
        RowId parent;
        Slot slot;
        ChildId id = 0;
        Symbol compartment = symbol::inside;
    };

    /// Throws `file_damaged`, or else passes the error and its `consequence` to the handler.
    void report_damage(std::string_view row_name, std::string_view cause,
                       std::string_view consequence) const {
        if (damage_handler_ == nullptr) {
            throw_file_damaged("{}: {}", row_name, cause);
        }
        damage_handler_->record_loss(fmt::format("{}: {}; {}", row_name, cause, consequence));
    }

    /// Calls `read_cell` for a part of the current row that its object can exist without.
    void read_optional_cell(std::string_view consequence, const auto& read_cell) const try {
        read_cell();
    } catch (const Error& error) {
        if (damage_handler_ == nullptr) {
            throw;
        }
        report_damage(reader_.format_row_name(), error.what(), consequence);
    }

    /// Calls `report_damage` for the detached `slot`, and queues it for the handler.
    void report_orphan(Slot slot, RowId parent, std::string_view cause) {
        if (slot == root_slot) {
            return report_damage(format_row_name(slot), cause, "its parent is omitted");
        }
        report_damage(format_row_name(slot), cause,
                      fmt::format("{} is moved", graph_.describe_object(slot)));
        orphans_.push_back({parent, slot});
    }

    void read_world(const RowReader& row) {
        graph_.global_state = {
            Duration(row.get_integer(0, 0, max_integer)),
            std::bit_cast<std::uint64_t>(row.get_integer(1, -max_integer - 1, max_integer))};
        saved_counts_ = {.nodes = row.get_integer(3, 0, limits::nodes),
                         .prototypes = row.get_integer(4, 0, limits::nodes),
                         .records = row.get_integer(5, -max_integer, max_integer),
                         .highest_child_id = row.get_integer(6, 0, limits::children - 1)};
    }

    void reserve_capacity() {
        const auto object_count = static_cast<std::size_t>(
            std::min(saved_counts_.nodes + saved_counts_.prototypes, max_object_count_));
        // Spare capacity, so that adding the first node does not reallocate.
        graph_.reserve(object_count + object_count / 16);
        slots_.reserve(object_count);
        row_ids_.grow_to(object_count);
    }

    std::int64_t read_rows(void (GraphLoader::*read_row)(const RowReader&)) {
        std::int64_t count = 0;
        for (; reader_.next_row(); ++count) {
            if (skip_mismatched_row(reader_, damage_handler_)) {
                continue;
            }
            try {
                (this->*read_row)(reader_);
            } catch (const Error& error) {
                report_damage(reader_.format_row_name(), error.what(), "the row is omitted");
            }
            record_checksum_mismatch();
        }
        return count;
    }

    void record_checksum_mismatch() {
        if (!reader_.matches_checksum() && first_mismatched_row_.empty()) {
            first_mismatched_row_ = reader_.format_row_name();
        }
    }

    void read_prototype(const RowReader& row) {
        std::string name(row.get_text(column::label));
        validate_identifier("prototype name", name);
        if (const Slot existing_slot = graph_.find_prototype(name); existing_slot != no_slot) {
            throw_invalid_row("its name {} is also that of {}", in_quotes(name),
                              format_row_name(existing_slot));
        }
        const Slot slot = read_object(row, true);
        graph_.exchange_label(slot, name);
        insert_under_hidden_parent(prototype_root_slot, slot);
        read_optional_cell("its parent is omitted", [&] {
            if (const RowId parent = read_optional_row_id(row, column::prototype);
                parent != RowIds::none) {
                pending_links_.push_back({parent, slot});
            }
        });
    }

    void read_node(const RowReader& row) {
        const Slot slot = read_object(row, false);
        read_optional_cell("its label is omitted", [&] { read_label(row, slot); });
        read_optional_cell("its prototype is omitted", [&] {
            if (const RowId id = read_optional_row_id(row, column::prototype); id != RowIds::none) {
                Slot prototype = resolve_row_id(prototype_table, id, "prototype");
                graph_.exchange_prototype(slot, prototype);
            }
        });
        try {
            read_placement(row, slot);
        } catch (const Error& error) {
            if (damage_handler_ == nullptr) {
                throw;
            }
            report_orphan(slot, RowIds::none, error.what());
        }
    }

    void read_label(const RowReader& row, Slot slot) {
        if (const std::string_view text = row.get_text(column::label); !text.empty()) {
            validate_label(text);
            if (const Slot existing_slot = graph_.find_label(text); existing_slot != no_slot) {
                throw_invalid_row("its label @{} is also that of {}", text,
                                  format_row_name(existing_slot));
            }
            std::string label(text);
            graph_.exchange_label(slot, label);
        }
    }

    void read_placement(const RowReader& row, Slot slot) {
        const RowId parent = read_optional_row_id(row, column::parent);
        if (parent == RowIds::none) {
            if (!row.is_null(column::child_id)) {
                throw_invalid_row("it is an orphan, with a child_id but no parent");
            }
            if (slot != root_slot) {
                parked_roots_.push_back(slot);
            }
            return;
        }
        if (slot == root_slot) {
            throw_invalid_row("the root cannot have a parent");
        }
        const std::int64_t max_child_id = std::min<std::int64_t>(
            saved_counts_.highest_child_id + child_id_margin, limits::children - 1);
        const PendingLink child{
            parent, slot, static_cast<ChildId>(row.get_integer(column::child_id, 0, max_child_id)),
            graph_.symbols.intern_compartment(row.get_text(column::compartment))};
        // Every cycle has a node that precedes its parent, and so includes a pending node.
        if (const Slot parent_slot = slots_[parent];
            parent_slot != no_slot && parent_slot != slot) {
            link_node(child);
        } else {
            pending_links_.push_back(child);
        }
    }

    /// Creates an object from the columns that nodes and prototypes share.
    Slot read_object(const RowReader& row, bool is_prototype) {
        const RowId id = row.get_integer(column::id, 1, RowIds::max_id);
        Slot& slot = slots_[id];
        if (slot != no_slot) {
            throw_invalid_row("its id is a duplicate: it is also that of {}",
                              format_row_name(slot));
        }
        slot = create_object(row, id, is_prototype);
        row_ids_.set_row_id(slot, id);
        std::size_t value_count = 0;
        boost::container::static_vector<int, 2> json_columns;
        for (const int json_column : {column::tags, column::properties}) {
            if (row.is_null(json_column)) {
                continue;
            }
            const bool is_tags = json_column == column::tags;
            read_optional_cell(
                is_tags ? "its tags are omitted" : "its properties are omitted", [&] {
                    const std::size_t member_count = row.get_json(json_column).get_member_count();
                    if (value_count + member_count > limits::properties) {
                        throw_invalid_row("it has more than {} properties and tags",
                                          limits::properties);
                    }
                    value_count += member_count;
                    json_columns.push_back(json_column);
                });
        }
        graph_.reserve_values(slot, value_count);
        for (const int json_column : json_columns) {
            const bool is_tags = json_column == column::tags;
            read_optional_cell(
                is_tags ? "its tags are incomplete" : "its properties are incomplete", [&] {
                    read_values(slot, is_tags ? SymbolType::tag : SymbolType::path,
                                row.get_json(json_column));
                });
        }
        return slot;
    }

    Slot create_object(const RowReader& row, RowId id, bool is_prototype) {
        const std::optional<Uuid> uuid = Uuid::parse(row.get_text(column::uuid));
        if (!uuid || *uuid == Uuid()) {
            throw_invalid_row("{} is not a UUID", row.format_cell(column::uuid));
        }
        const std::optional<Kind> kind = parse_kind(row.get_text(column::kind));
        if (!kind || (is_prototype && kind == Kind::root)) {
            throw_invalid_row("its kind cannot be {}", row.format_cell(column::kind));
        }
        const std::string_view name = row.get_text(column::name);
        validate_text("name", name, limits::name_bytes);
        if (damage_handler_ != nullptr) {  // `index_uuids` is too late to omit a row.
            const auto [entry, is_new] = row_ids_by_uuid_.try_emplace(uuid->shortened().bits, id);
            if (!is_new) {
                throw_invalid_row("its UUID is a duplicate of that of row {}", entry->second);
            }
        }
        return kind == Kind::root ? create_root(*uuid, id, name)
                                  : graph_.create_object({*kind, name, uuid, is_prototype, id});
    }

    Slot create_root(const Uuid& uuid, RowId id, std::string_view name) {
        if (row_ids_.get_row_id(root_slot) != RowIds::none) {
            throw_invalid_row("it is a second root, after {}", format_row_name(root_slot));
        }
        detail::CompactString name_copy(name);
        graph_.exchange_name(root_slot, name_copy);
        graph_.replace_root_uuid(uuid);
        graph_.set_sequence(root_slot, id);
        return root_slot;
    }

    void read_values(Slot slot, SymbolType symbol_type, JsonView json) {
        json.for_each_member([&](std::string_view key, JsonView member) {
            std::optional<Value> value = member.is_null() ? Value() : member.to_value();
            if (symbol_type == SymbolType::tag && !value->is_none() && *value != Value(true)) {
                throw_invalid_row("its tag {} is neither true nor null", in_quotes(key));
            }
            const Symbol symbol = graph_.symbols.intern_symbol(symbol_type, key);
            graph_.exchange_value(slot, symbol, value);
            if (value) {
                throw_invalid_row("it has {} twice", in_quotes(key));
            }
        });
    }

    void link_prototypes() {
        for (const PendingLink& child : pending_links_) {
            try {
                Slot parent = resolve_row_id(prototype_table, child.parent, "parent");
                check_parent_prototype(graph_, child.slot, parent);
                graph_.exchange_prototype(child.slot, parent);
            } catch (const Error& error) {
                report_damage(format_row_name(child.slot), error.what(), "its parent is omitted");
            }
        }
        pending_links_.clear();
    }

    void index_uuids() {
        if (const std::optional<Slot> duplicate_slot = graph_.reindex_uuids()) {
            const Uuid& uuid = graph_.get_uuid(*duplicate_slot);
            throw_file_damaged("{}: its UUID is a duplicate: that of {} also starts with {}",
                               format_row_name(*duplicate_slot),
                               format_row_name(graph_.get_table().find_object(uuid.shortened())),
                               uuid.short_text());
        }
    }

    void link_nodes() {
        if (row_ids_.get_row_id(root_slot) == RowIds::none) {
            report_damage("table nodes", "no row of nodes is the root", "the root is new");
            graph_.set_sequence(root_slot, graph_.get_table().get_next_sequence());
        }
        for (const PendingLink& child : pending_links_) {
            try {
                link_node(child);
            } catch (const Error& error) {
                report_orphan(child.slot, child.parent, error.what());
            }
        }
        check_parent_cycles();
        // Parked subtrees are inserted once complete, so that each is traversed only once.
        for (const Slot subtree_root : parked_roots_) {
            insert_under_hidden_parent(parking_slot, subtree_root);
        }
        for (const PendingLink& orphan : orphans_) {
            damage_handler_->insert_orphan(orphan.slot, orphan.parent);
        }
    }

    void link_node(const PendingLink& child) {
        const Slot parent = resolve_row_id(node_table, child.parent, "parent");
        if (!can_contain(graph_.get_header(parent).kind, graph_.get_header(child.slot).kind)) {
            throw_invalid_row("{} cannot be nested in {}, which is {}",
                              graph_.describe_object(child.slot), graph_.describe_object(parent),
                              format_row_name(parent));
        }
        if (const Slot existing_slot = graph_.get_child(parent, child.id);
            existing_slot != no_slot) {
            throw_invalid_row("its child_id {} is a duplicate of that of {}", child.id,
                              format_row_name(existing_slot));
        }
        const std::size_t id_count = graph_.get_child_refs(parent).size();
        const std::size_t added_id_count = child.id < id_count ? 0 : child.id + 1 - id_count;
        if (allocated_id_count_ + added_id_count > graph_.get_table().capacity() + max_unused_ids) {
            throw_invalid_row("its child_id {} leaves the world with more than {} unused ids",
                              child.id, max_unused_ids);
        }
        allocated_id_count_ += added_id_count;
        graph_.insert_into_parent(child.slot, {parent, child.id, child.compartment});
    }

    /// Follows parent links from each pending node up to the first visited node. O(node count).
    void check_parent_cycles() {
        std::vector<Slot> visited_from(graph_.get_table().get_slot_count(), no_slot);
        for (const PendingLink& start : pending_links_) {
            Slot ancestor = start.slot;
            for (; ancestor != no_slot && visited_from[ancestor] == no_slot;
                 ancestor = graph_.get_parent(ancestor)) {
                visited_from[ancestor] = start.slot;
            }
            if (ancestor != no_slot && visited_from[ancestor] == start.slot) {
                report_orphan(ancestor, RowIds::none,
                              fmt::format("its parents form a cycle, so {} is its own ancestor",
                                          graph_.describe_object(ancestor)));
                graph_.remove_from_parent(ancestor);
            }
        }
    }

    void read_record(const RowReader& row) {
        const Slot owner = slots_[row.get_integer(record_column::owner, 1, RowIds::max_id)];
        if (owner == no_slot) {
            throw_invalid_row("it is an orphan: no node or prototype has its owner's id");
        }
        const std::optional<RecordType> record_type =
            parse_record_type(row.get_text(record_column::record_type));
        if (!record_type) {
            throw_invalid_row("the facet {} is unknown",
                              row.format_cell(record_column::record_type));
        }
        const RecordKey key{*record_type, std::string(row.get_text(record_column::name))};
        RecordPtr record = make_record(row, owner, key);
        graph_.exchange_record(owner, key, record);
        if (record) {
            throw_invalid_row("it is a duplicate");
        }
    }

    RecordPtr make_record(const RowReader& row, Slot owner, const RecordKey& key) {
        const std::string_view json = row.get_text(record_column::value);
        if (key.type == RecordType::data && long_data_mode_ == LongDataMode::defer &&
            row.has_checksum() && json.size() >= min_deferred_bytes) {
            return make_deferred_data_record(key, json);
        }
        const auto parse_value = [&] {
            return parse_record(graph_, owner, key, row.get_json(record_column::value));
        };
        if (key.type != RecordType::source && key.type != RecordType::guard) {
            return parse_value();
        }
        // Sources and guards do not depend on their owner and are often equal, so they are shared.
        RecordPtr& shared_record = shared_records_[{key, std::string(json)}];
        if (!shared_record) {
            shared_record = parse_value();
        }
        return shared_record;
    }

    void insert_under_hidden_parent(Slot hidden_parent, Slot slot) {
        graph_.insert_into_parent(
            slot, {hidden_parent, graph_.get_lowest_free_id(hidden_parent), symbol::inside});
    }

    [[nodiscard]] Slot resolve_row_id(const TableDefinition& table, RowId id,
                                      std::string_view column_name) {
        const Slot slot = slots_[id];
        if (slot == no_slot || &get_table(slot) != &table) {
            throw_invalid_row("it is an orphan: its {}, row {} of {}, does not exist", column_name,
                              id, table.name);
        }
        return slot;
    }
    [[nodiscard]] const TableDefinition& get_table(Slot slot) const {
        return graph_.get_header(slot).is_prototype ? prototype_table : node_table;
    }
    [[nodiscard]] std::string format_row_name(Slot slot) const {
        return fmt::format("row {} of {}", row_ids_.get_row_id(slot), get_table(slot).name);
    }

    Graph& graph_;
    LongDataMode long_data_mode_;
    DamageHandler* damage_handler_;
    std::int64_t max_object_count_;
    RowReader reader_;
    struct {
        std::int64_t nodes, prototypes, records, highest_child_id;
    } saved_counts_{0, 0, 0, limits::children - 1};
    RowIds row_ids_;
    RowSlotMap slots_;
    std::vector<PendingLink> pending_links_;
    std::vector<Slot> parked_roots_;
    std::map<std::pair<RecordKey, std::string>, RecordPtr> shared_records_;
    std::size_t allocated_id_count_ = 0;
    std::string first_mismatched_row_;
    // Both are empty without a `damage_handler_`.
    std::vector<PendingLink> orphans_;
    std::unordered_map<std::uint64_t, RowId> row_ids_by_uuid_;
};

}  // namespace

RowIds load_rows(SQLite::Database& database, Graph& graph, LongDataMode long_data_mode,
                 DamageHandler* damage_handler) {
    database.exec("PRAGMA cache_size = 32");  // Each page is read just once.
    return GraphLoader(database, graph, long_data_mode, damage_handler).load();
}

PrivateRecords load_private_records(SQLite::Database& database, DamageHandler* damage_handler) {
    PrivateRecords records;
    RowReader row(database, {&private_table});
    std::int64_t skipped_count = 0;
    while (row.next_row()) {
        if (skip_mismatched_row(row, damage_handler)) {
            ++skipped_count;
            continue;
        }
        if (!row.matches_checksum()) {
            throw_checksum_mismatch(row.format_row_name());
        }
        records.emplace(row.get_text(0), row.get_text(1));
    }
    check_row_count("private_records", std::ssize(records) + skipped_count,
                    database.execAndGet("SELECT max(private_records) FROM world").getInt64(),
                    damage_handler);
    return records;
}

}  // namespace worldtree::storage
