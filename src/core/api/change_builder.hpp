#pragma once

#include <optional>
#include <string>

#include "core/access/guards.hpp"
#include "core/api/state.hpp"

namespace worldtree::detail {

/// Converts a journal entry for one node to a `Change`, or to `nullopt` if it is not visible to the
/// viewer.
class ChangeBuilder {
public:
    using Result = std::optional<Change>;
    using Type = Change::Type;

    ChangeBuilder(TreeState& state, Viewpoint view)
        : state_(state), graph_(state.graph), viewer_(state.access_context, view) {}

    Result operator()(const ObjectCreated& entry) const {
        return make_change(entry.slot, Type::created);
    }
    Result operator()(const SubtreeRestored& entry) const {
        return make_change(entry.slot, Type::created);
    }
    Result operator()(const SubtreeDestroyed& entry) const {
        return add_origin(make_change(entry.slot, Type::destroyed),
                          graph_.get_header(entry.slot).get_placement());
    }
    Result operator()(const NodeMoved& entry) const {
        return add_origin(make_change(entry.slot, Type::moved), entry.old_placement);
    }
    Result operator()(const ValueWritten& entry) const {
        const bool is_tag = graph_.symbols[entry.key].type == SymbolType::tag;
        const std::string name(graph_.symbols.get_text(entry.key));
        Result change = make_change(entry.slot, is_tag ? Type::tag : Type::property);
        if (!change || !is_write_visible(entry, is_tag ? make_tag_path(name) : name)) {
            return std::nullopt;
        }
        change->name = name;
        change->has_tag = is_tag && graph_.find_value(entry.slot, entry.key) != nullptr;
        change->value = is_tag || !can_read_old_values(entry.slot)
                            ? Value()
                            : entry.old_value.value_or(Value());
        return change;
    }
    Result operator()(const Renamed& entry) const {
        Result change = make_change(entry.slot, Type::renamed);
        if (change && can_read_old_values(entry.slot)) {
            change->value = entry.old_name.get_view();
        }
        return change;
    }
    Result operator()(const EventEmitted& entry) const {
        Result change = entry.name.is_none() ? std::nullopt : make_change(entry.slot, Type::event);
        if (change) {
            change->name = entry.name.as_text();
            change->value = entry.value;
        }
        return change;
    }
    Result operator()(const auto& entry) const {
        return viewer_.is_engine() ? make_change(entry.slot, Type::other) : std::nullopt;
    }

private:
    /// The node's handle. For a destroyed node, the handle that it had while alive.
    [[nodiscard]] Node make_handle(Slot slot) const {
        const NodeHeader& header = graph_.get_header(slot);
        return HandleAccess::make_node(
            {&state_,
             {slot, header.is_alive() ? header.generation : header.generation - 1},
             viewer_.view});
    }
    [[nodiscard]] Result make_change(Slot slot, Type type) const {
        if (!graph_.is_node(slot) || !viewer_.is_listed(slot)) {
            return std::nullopt;
        }
        return Change{type, make_handle(slot), graph_.get_uuid(slot)};
    }
    [[nodiscard]] Result add_origin(Result change, Placement old_placement) const {
        if (change && graph_.is_node(old_placement.parent) &&
            viewer_.can_see(old_placement.parent) &&
            viewer_.is_compartment_known(old_placement.parent, old_placement.compartment)) {
            change->from = make_handle(old_placement.parent);
            change->name = graph_.symbols.get_text(old_placement.compartment);
        }
        return change;
    }
    /// Whether the viewer can read what was written, or could have read what was erased.
    [[nodiscard]] bool is_write_visible(const ValueWritten& entry, const std::string& path) const {
        if (viewer_.is_read_unfiltered(entry.slot, entry.key)) {
            return true;
        }
        Value value =
            graph_.get_value(entry.slot, entry.key).value_or(entry.old_value.value_or(Value()));
        return graph_.get_header(entry.slot).is_alive() &&
               try_read([&] { return viewer_.filter_value(entry.slot, path, std::move(value)); });
    }
    [[nodiscard]] bool can_read_old_values(Slot slot) const {
        return viewer_.is_engine() || !has_read_guard(graph_, slot);
    }

    TreeState& state_;
    const Graph& graph_;
    Viewer viewer_;
};

}  // namespace worldtree::detail
