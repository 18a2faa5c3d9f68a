// The saved state that the nodes' records omit, as JSON lines.

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "core/api/state.hpp"
#include "storage/json/json_writer.hpp"
#include "storage/schema/record_json.hpp"
#include "worldtree/json.hpp"

namespace worldtree {
namespace {

using namespace detail;

/// Every prototype and node, in an order that does not depend on which slots they have.
std::vector<Slot> collect_sorted_objects(const Graph& graph) {
    const auto collect_sorted_children = [&](Slot parent, const auto& key) {
        std::vector<Slot> children;
        graph.for_each_child(parent, [&](Slot child) { children.push_back(child); });
        std::ranges::sort(children, {}, key);
        return children;
    };
    std::vector<Slot> objects = collect_sorted_children(
        prototype_root_slot, [&](Slot slot) { return graph.get_label(slot); });
    std::vector<Slot> subtree_roots =
        collect_sorted_children(parking_slot, [&](Slot slot) { return graph.get_uuid(slot); });
    subtree_roots.insert(subtree_roots.begin(), root_slot);
    for (const Slot subtree_root : subtree_roots) {
        std::ranges::copy(graph.collect_subtree(subtree_root), std::back_inserter(objects));
    }
    return objects;
}

class StateWriter {
public:
    StateWriter(std::ostream& out, const Graph& graph) : out_(out), graph_(graph) {}

    void write_state() {
        write_line("world", no_slot, [&](JsonWriter& json) {
            json.add_value("clock", graph_.global_state.now.count());
            json.add_text("random", fmt::format("{:016x}", graph_.global_state.random_state));
        });
        const std::vector<Slot> objects = collect_sorted_objects(graph_);
        for (const Slot slot : objects) {
            graph_.for_each_record<TimerRecord>(slot, [&](const auto& /*name*/, const auto& timer) {
                sequences_.push_back(timer.sequence);
            });
        }
        std::ranges::sort(sequences_);
        for (const Slot slot : objects) {
            write_object(slot);
            write_records(slot);
        }
    }

private:
    void write_object(Slot slot) const {
        const NodeHeader& header = graph_.get_header(slot);
        if (header.is_prototype) {
            write_line("prototype", slot, [&](JsonWriter& json) {
                json.add_text("name", graph_.get_label(slot));
                json.add_text("spawns", to_string(header.kind));
                const Slot parent = header.prototype;
                json.add_text_or_null("parent", parent == no_slot ? "" : graph_.get_label(parent));
            });
        }
        if (header.parent == parking_slot) {
            write_line("parked", slot, [](JsonWriter& /*json*/) {});
        }
        // For any other node, the node's record already contains all stored values.
        if (header.is_prototype || header.prototype != no_slot || has_mask(slot) ||
            slot == root_slot) {
            write_line("overrides", slot, [&](JsonWriter& json) {
                json.add_text("name", graph_.get_table().get_name(slot));
                add_own_values(json, "tags", slot, SymbolType::tag);
                add_own_values(json, "properties", slot, SymbolType::path);
            });
        }
    }

    void write_records(Slot slot) const {
        for (const auto& entry : graph_.get_records(slot)) {
            write_line(storage::to_string(entry.first.type), slot, [&](JsonWriter& json) {
                const auto& [key, record] = entry;
                std::string& line = json.add_text("name", key.name).begin_member("value");
                if (key.type == RecordType::timer) {
                    const auto timer = normalize_sequence(static_cast<const TimerRecord&>(*record));
                    storage::append_record(line, graph_, key.type, timer);
                } else {
                    storage::append_record(line, graph_, key.type, *record);
                }
            });
        }
    }

    /// Replaces the sequence with its rank: only the order is state, and gaps depend on history.
    [[nodiscard]] TimerRecord normalize_sequence(TimerRecord timer) const {
        timer.sequence = static_cast<std::uint64_t>(
            std::ranges::lower_bound(sequences_, timer.sequence) - sequences_.begin());
        return timer;
    }

    [[nodiscard]] bool has_mask(Slot slot) const {
        bool is_masked = false;
        graph_.get_own_values(slot).for_each(
            [&](Symbol /*key*/, const Value& value) { is_masked |= value.is_none(); });
        return is_masked;
    }

    void add_own_values(JsonWriter& json, std::string_view member_name, Slot slot,
                        SymbolType symbol_type) const {
        std::map<std::string_view, Value> sorted;
        graph_.get_own_values(slot).for_each([&](Symbol key, const Value& value) {
            if (graph_.symbols[key].type == symbol_type) {
                sorted.emplace(graph_.symbols.get_text(key), value);
            }
        });
        json.add_object(member_name, [&](JsonWriter& values) {
            for (const auto& [key, value] : sorted) {
                values.add_value(key, value);
            }
        });
    }

    /// `owner` is omitted if it is `no_slot`.
    void write_line(std::string_view state, Slot owner, const auto& write_members) const {
        std::string line;
        JsonWriter(line).write_object([&](JsonWriter& json) {
            json.add_text("state", state);
            if (owner != no_slot) {
                json.add_text("owner", graph_.get_uuid(owner).text());
            }
            write_members(json);
        });
        out_ << line << '\n';
    }

    std::ostream& out_;
    const Graph& graph_;
    std::vector<std::uint64_t> sequences_;
};

}  // namespace

void write_saved_state(std::ostream& out, const Tree& tree) {
    StateWriter(out, HandleAccess::get_state(tree).graph).write_state();
}

}  // namespace worldtree
