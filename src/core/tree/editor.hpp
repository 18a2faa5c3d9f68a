#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/tree/graph.hpp"
#include "core/tree/journal.hpp"
#include "worldtree/error.hpp"
#include "worldtree/limits.hpp"

namespace worldtree::detail {

/// The single path for changes: each call validates the tree's invariants, mutates the graph and
/// appends a journal entry. It performs no access checks. Slot arguments must be alive.
class Editor {
public:
    Editor(Graph& graph, Journal& journal) : graph_(graph), journal_(journal) {}

    Ref create_node(Kind kind, std::string_view name, Slot parent, Symbol compartment,
                    Slot prototype = no_slot);
    void move_node(Slot slot, Slot parent, Symbol compartment) {
        journal_.check_writable();
        if (!can_move(slot, parent)) {
            throw_invalid_move(slot, parent);
        }
        relocate_node(slot, parent, compartment);
    }
    void park_node(Slot slot);
    void destroy_node(Slot slot);

    /// Stores `value` at `key`. `Value()` stores a mask, and `nullopt` removes the key.
    void write_value(Slot slot, Symbol key, std::optional<Value> value) {
        journal_.check_writable();
        if (graph_.get_table().get_properties(slot).is_full()) {
            check_property_limit(slot, key);
        }
        if (graph_.symbols[key].domain != nullptr) {
            convert_field_value(slot, key, value);
        }
        graph_.exchange_value(slot, key, value);
        journal_.append_entry(ValueWritten{slot, key, std::move(value)});
    }
    /// Removes the value at `key`, or stores a mask if the prototype has a value there.
    void erase_value(Slot slot, Symbol key);
    void set_name(Slot slot, std::string_view name);
    /// Sets a node's label or a prototype's name.
    void set_label(Slot slot, std::string_view label);
    /// Adds or replaces a record. A null `record` removes it.
    void set_record(Slot slot, RecordType type, std::string_view name, RecordPtr record);
    void set_global_state(GlobalState global_state);
    void emit_event(Slot slot, std::string_view name, Value value);

    [[nodiscard]] bool can_move(Slot slot, Slot parent) const {
        const NodeHeader& header = graph_.get_header(slot);
        return can_contain(graph_.get_header(parent).kind, header.kind) &&
               (header.children ? !graph_.is_in_subtree(parent, slot) : parent != slot);
    }
    /// The reason why `can_move` is false. The message uses `name` and `parent_name`.
    Verdict check_move(Slot slot, Slot parent, std::string_view name,
                       std::string_view parent_name) const;
    /// Checks that `parent` can contain a node of `kind`.
    Verdict check_parent_kind(Kind kind, Slot parent, std::string_view name,
                              std::string_view parent_name) const;

    // Prototypes

    Ref define_prototype(std::string_view name, Kind kind, Slot parent);
    void set_prototype(Slot slot, Slot prototype);
    void set_contents(Slot prototype, std::vector<ContentsRecord::ContentEntry> entries);
    void destroy_prototype(Slot prototype);
    Ref spawn_instance(Slot prototype, Slot parent, Symbol compartment, std::string_view name = {});

    // Cloning

    /// Copies `members`: a subtree's root, then any of its descendants, each after its parent.
    /// Further disjoint subtrees may follow; each is copied into the parent of its original.
    Ref clone_subtree(const std::vector<Slot>& members, Slot parent, Symbol compartment,
                      bool include_data);

    // Timers

    /// Starts `timer`, whose `due` is relative to the current time.
    void start_timer(Slot slot, TimerRecord timer);
    [[nodiscard]] Duration get_remaining_time(const TimerRecord& timer) const {
        return timer.paused ? timer.due : timer.due - graph_.global_state.now;
    }
    /// A copy of `timer` that fires on `slot` after `delay`. It is paused if `slot` is parked.
    [[nodiscard]] RecordPtr make_rescheduled_timer(Slot slot, TimerRecord timer,
                                                   Duration delay) const;

private:
    void relocate_node(Slot slot, Slot parent, Symbol compartment) {
        const NodeHeader& header = graph_.get_header(slot);
        if (header.is_parked != graph_.get_header(parent).is_parked) [[unlikely]] {
            return relocate_across_parking(slot, parent, compartment);
        }
        reinsert_node(slot, parent, compartment);
    }
    void reinsert_node(Slot slot, Slot parent, Symbol compartment) {
        const NodeHeader& header = graph_.get_header(slot);
        // A move between compartments of one parent keeps the child id, and so the address.
        const ChildId id = header.parent == parent ? header.id : find_free_id(parent);
        graph_.reserve_child(parent, id);
        const Placement old_placement = graph_.remove_from_parent(slot);
        graph_.insert_into_parent(slot, {parent, id, compartment});
        journal_.append_entry(NodeMoved{slot, old_placement});
    }
    void relocate_across_parking(Slot slot, Slot parent, Symbol compartment);
    [[nodiscard]] ChildId find_free_id(Slot parent) const {
        const ChildId id = graph_.get_lowest_free_id(parent);
        if (id >= limits::children) {
            throw_child_limit_exceeded();
        }
        return id;
    }
    void throw_invalid_move(Slot slot, Slot parent) const;
    [[noreturn]] static void throw_child_limit_exceeded();
    /// Applies `FieldDomain::convert_value`. Throws for a value that the field `key` rejects.
    void convert_field_value(Slot slot, Symbol key, std::optional<Value>& value) const;
    void check_property_limit(Slot slot, Symbol key) const;
    void check_nesting(Kind kind, std::string_view name, Slot parent) const {
        if (!can_contain(graph_.get_header(parent).kind, kind)) {
            throw_invalid_nesting(kind, name, parent);
        }
    }
    void throw_invalid_nesting(Kind kind, std::string_view name, Slot parent) const;
    static void check_not_root(Slot slot, std::string_view participle);
    /// Creates an object at `placement` without appending a journal entry.
    Slot insert_new_object(const Graph::NodeDefinition& definition, const Placement& placement,
                           Slot prototype);

    Graph& graph_;
    Journal& journal_;
};

}  // namespace worldtree::detail
