// Creating, renaming, moving, cloning and destroying nodes.

#include "core/access/capacity.hpp"
#include "core/access/obstacles.hpp"
#include "core/access/permissions.hpp"
#include "core/api/checked_handle.hpp"
#include "core/api/destruction.hpp"
#include "core/tree/ownership.hpp"

namespace worldtree {
using namespace detail;
namespace {

std::string_view strip_at_sign(std::string_view label) {
    return label.size() > 1 && label.front() == '@' ? label.substr(1) : label;
}

/// Runs `create_node`, which creates a node of `kind` in `parent`, if the viewer has permission.
template <class Factory>
Ref create_checked_node(const CheckedHandle& checked, Slot parent, Symbol compartment, Kind kind,
                        Factory&& create_node) {
    if (checked.is_engine()) {
        return create_node();
    }
    check_add_permission(checked.get_viewer(), parent, compartment, kind).throw_if_error();
    Ref created{};
    checked.state.journal.run_transaction([&] {
        created = create_node();
        check_weight_capacity(checked.get_viewer(), created.slot, parent, compartment, true)
            .throw_if_error();
    });
    return created;
}

/// The nodes that a restricted clone copies: the visible part of the subtree. Throws if any has a
/// read guard, because the copy would not be covered by the guards of the original's ancestors.
std::vector<Slot> collect_copyable_nodes(const CheckedHandle& checked) {
    const Viewer viewer = checked.get_viewer();
    check_access(viewer, checked.slot, Access::control).throw_if_error();
    std::vector<Slot> members;
    checked.graph.walk_subtree(checked.slot, [&](Slot slot) {
        if (viewer.can_see(slot)) {
            members.push_back(slot);
        }
        return viewer.can_see(slot);
    });
    if (std::ranges::any_of(members,
                            [&](Slot slot) { return has_read_guard(checked.graph, slot); })) {
        throw_error(ErrorCode::denied, "{} cannot be copied, because reading it is guarded",
                    checked.describe_object());
    }
    return members;
}

/// The roots of the subtrees outside that of `checked` that are cloned with it.
std::vector<Slot> collect_owned_subtrees(const CheckedHandle& checked) {
    std::vector<Slot> subtree_roots = collect_ownership_closure(checked.graph, checked.slot);
    if (!subtree_roots.empty() && std::erase(subtree_roots, checked.slot) == 0) {
        throw_error(ErrorCode::cycle,
                    "{} cannot be copied, because it owns a node that contains it",
                    checked.describe_object());
    }
    return subtree_roots;
}

/// Appends the copyable nodes of `owned_subtrees` to `members`. Throws unless the viewer can copy
/// every owned node, since the copy would otherwise own an original.
void append_copyable_owned_nodes(const CheckedHandle& checked, std::span<const Slot> owned_subtrees,
                                 std::vector<Slot>& members) {
    const Viewer viewer = checked.get_viewer();
    const auto throw_denied = [&] {
        throw_error(ErrorCode::denied, "{} cannot be copied: it owns something that {} cannot copy",
                    checked.describe_object(), viewer.format_definite_name(viewer.get_slot()));
    };
    for (const Slot subtree_root : owned_subtrees) {
        const Placement placement = checked.graph.get_header(subtree_root).get_placement();
        if (viewer.get_access(subtree_root) != Access::control ||
            !checked.graph.is_node(placement.parent) ||
            !check_add_permission(viewer, placement.parent, placement.compartment,
                                  checked.graph.get_header(subtree_root).kind)) {
            throw_denied();
        }
        const std::vector<Slot> owned_members = collect_copyable_nodes(
            CheckedHandle(checked.make_node(checked.graph.get_ref(subtree_root))));
        members.insert(members.end(), owned_members.begin(), owned_members.end());
    }
    const std::vector<Slot> owned_nodes = collect_owned_nodes(checked.graph, members);
    if (!owned_nodes.empty()) {
        const SlotSet member_set(members.begin(), members.end());
        if (!std::ranges::all_of(owned_nodes,
                                 [&](Slot slot) { return member_set.contains(slot); })) {
            throw_denied();
        }
    }
}

/// Throws if the copy of an owned subtree, which is beside its original, exceeds a capacity.
void check_owned_copy_capacity(const CheckedHandle& checked, Slot original) {
    const Viewer viewer = checked.get_viewer();
    const auto [parent, id, compartment] = checked.graph.get_header(original).get_placement();
    if (is_game_object(checked.graph.get_header(original).kind)) {
        check_child_capacity(viewer, parent, compartment, no_slot, 0).throw_if_error();
    }
    check_weight_capacity(viewer, original, parent, compartment, true).throw_if_error();
}

}  // namespace

void Node::rename(std::string_view name) const {
    const CheckedHandle checked(*this);
    const Value authorized_value = checked.authorize_write("name", name);
    checked.state.editor.set_name(checked.slot,
                                  authorized_value.is_none() ? "" : authorized_value.as_text());
}

void Node::set_label(std::string_view label) const {
    const auto checked = CheckedHandle::require_engine(*this, "change labels");
    checked.state.editor.set_label(checked.slot, strip_at_sign(label));
}

Ref Node::add_child(Kind kind, std::string_view name, std::string_view compartment) const {
    const CheckedHandle checked(*this);
    const Symbol compartment_symbol = checked.graph.symbols.intern_compartment(compartment);
    return create_checked_node(checked, checked.slot, compartment_symbol, kind, [&] {
        return checked.state.editor.create_node(kind, name, checked.slot, compartment_symbol);
    });
}

Ref Node::add_instance(ClassId id, std::string_view name, std::string_view compartment) const {
    const CheckedHandle checked(*this);
    const Slot prototype = ResolvedClass::resolve_id(checked.graph, id).prototype;
    const Symbol compartment_symbol = checked.graph.symbols.intern_compartment(compartment);
    return create_checked_node(checked, checked.slot, compartment_symbol, id.first_kind, [&] {
        return checked.state.editor.spawn_instance(prototype, checked.slot, compartment_symbol,
                                                   name);
    });
}

Node Node::spawn(const Prototype& prototype, std::string_view compartment) const {
    const CheckedHandle checked(*this);
    const Slot prototype_slot = checked.resolve_argument(prototype);
    const Symbol compartment_symbol = checked.graph.symbols.intern_compartment(compartment);
    const Kind kind = checked.graph.get_header(prototype_slot).kind;
    return checked.make_node(
        create_checked_node(checked, checked.slot, compartment_symbol, kind, [&] {
            return checked.state.editor.spawn_instance(prototype_slot, checked.slot,
                                                       compartment_symbol);
        }));
}

// Without `flatten`, `move_leaf` takes 28% longer.
[[gnu::flatten]] void Node::move_to(const Node& parent, std::string_view compartment) const {
    const CheckedHandle checked(*this);
    const Slot parent_slot = checked.resolve_argument(parent);
    const Symbol compartment_symbol = checked.graph.symbols.intern_compartment(compartment);
    if (!checked.is_engine()) {
        check_move_permission(checked.get_viewer(), checked.slot, parent_slot, compartment_symbol)
            .throw_if_error();
    }
    checked.state.editor.move_node(checked.slot, parent_slot, compartment_symbol);
}

void Node::destroy() const {
    const CheckedHandle checked(*this);
    if (!checked.is_engine()) {
        check_destroy_permission(checked.get_viewer(), checked.slot).throw_if_error();
    }
    destroy_with_owned_nodes(checked.state, checked.slot);
}

Node Node::clone(const Node& parent, std::string_view compartment) const {
    const CheckedHandle checked(*this);
    const Slot parent_slot = checked.resolve_argument(parent);
    const Symbol compartment_symbol = checked.graph.symbols.intern_compartment(compartment);
    std::vector<Slot> members = checked.is_engine() ? checked.graph.collect_subtree(checked.slot)
                                                    : collect_copyable_nodes(checked);
    const std::vector<Slot> owned_subtrees = collect_owned_subtrees(checked);
    if (checked.is_engine()) {
        for (const Slot subtree_root : owned_subtrees) {
            const std::vector<Slot> owned_members = checked.graph.collect_subtree(subtree_root);
            members.insert(members.end(), owned_members.begin(), owned_members.end());
        }
    } else {
        append_copyable_owned_nodes(checked, owned_subtrees, members);
    }
    return checked.make_node(create_checked_node(
        checked, parent_slot, compartment_symbol, checked.get_header().kind, [&] {
            const Ref copy = checked.state.editor.clone_subtree(
                members, parent_slot, compartment_symbol, checked.is_engine());
            if (!checked.is_engine()) {
                for (const Slot original : owned_subtrees) {
                    check_owned_copy_capacity(checked, original);
                }
            }
            return copy;
        }));
}

std::vector<Alias> Node::aliases() const {
    const auto checked = CheckedHandle::require_engine(*this, "list aliases");
    std::vector<Alias> results;
    checked.for_each_record<AliasRecord>([&](const std::string& label, const auto& alias) {
        results.push_back({label, alias.node});
    });
    return results;
}

void Node::set_alias(std::string_view label, const std::optional<Node>& node) const {
    const auto checked = CheckedHandle::require_engine(*this, "change labels");
    validate_label(strip_at_sign(label));
    checked.set_record(RecordType::alias, strip_at_sign(label),
                       node ? std::make_shared<AliasRecord>(checked.resolve_uuid(*node)) : nullptr);
}

void Node::park() const {
    const auto checked = CheckedHandle::require_engine(*this, "park a node");
    checked.state.editor.park_node(checked.slot);
}

bool Node::is_parked() const {
    const CheckedHandle checked(*this);
    return checked.get_header().is_parked;
}

Exit Room::connect(std::string_view direction, const Room& destination,
                   std::string_view reverse_direction) const {
    const CheckedHandle checked(*this);
    const Node destination_room = checked.make_node(checked.resolve_argument(destination));
    std::optional<Exit> forward_exit;
    checked.state.journal.run_transaction([&] {
        forward_exit = add<Exit>(direction);
        forward_exit->set("destination", destination_room.link());
        if (!reverse_direction.empty()) {
            const Exit reverse_exit = destination_room.add<Exit>(reverse_direction);
            reverse_exit.set("destination", link());
            reverse_exit.set("twin", forward_exit->link());
            forward_exit->set("twin", reverse_exit.link());
        }
    });
    return forward_exit.value();
}

}  // namespace worldtree
