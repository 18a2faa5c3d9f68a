// User classes and their behaviours.

#include "core/api/classes.hpp"

#include <algorithm>

#include "core/api/checked_handle.hpp"
#include "core/values/identifier_validation.hpp"
#include "core/values/type_lookup.hpp"
#include "worldtree/behavior.hpp"

namespace worldtree::detail {
namespace {

/// Whether reversing `entry` would create, destroy, rename or re-parent a prototype.
bool changes_prototype_structure(const Graph& graph, const JournalEntry& entry) {
    return std::visit(
        [&]<class Entry>(const Entry& typed_entry) {
            if constexpr (std::is_same_v<Entry, ObjectCreated> ||
                          std::is_base_of_v<SubtreeSlots, Entry> ||
                          std::is_same_v<Entry, Relabelled> ||
                          std::is_same_v<Entry, PrototypeChanged>) {
                return bool{graph.get_header(typed_entry.slot).is_prototype};
            } else {
                return false;
            }
        },
        entry);
}

void check_adoptable(const Graph& graph, Slot prototype, ClassId id, const ResolvedClass& base) {
    const std::string type_name = format_type_name(*id.user_type);
    graph.classes.check_unbound(graph, prototype, "bound to " + type_name);
    if (const Kind kind = graph.get_header(prototype).kind; !base.matches_kind(kind)) {
        throw_error(ErrorCode::type_mismatch,
                    "cannot define the class {}: {} has the kind {}, expected {}", type_name,
                    graph.describe_object(prototype), to_string(kind), to_string(base.first_kind));
    }
    if (!base.matches_node(graph, prototype)) {
        throw_error(ErrorCode::type_mismatch,
                    "cannot define the class {}: {} does not inherit from {}", type_name,
                    graph.describe_object(prototype), graph.describe_object(base.prototype));
    }
}

void check_signature(const BehaviorTable& table, BehaviorId id) {
    if (*table.signature != id.signature) {
        throw_error(ErrorCode::type_mismatch, "the behavior {} is defined as {}, not {}",
                    in_quotes(id.name), format_type_name(*table.signature),
                    format_type_name(id.signature));
    }
}

int get_kind_span(const ResolvedClass& node_class) {
    return static_cast<int>(node_class.last_kind) - static_cast<int>(node_class.first_kind);
}

/// The implementation for the most derived class of `slot` that is a proper base of
/// `overriding_class`, if set.
std::shared_ptr<const void> find_implementation(
    const Graph& graph, const BehaviorTable& table, Slot slot,
    const std::optional<ResolvedClass>& overriding_class) {
    const bool skips_user_classes = overriding_class && overriding_class->prototype == no_slot;
    Slot prototype =
        skips_user_classes
            ? no_slot
            : graph.get_header(overriding_class ? overriding_class->prototype : slot).prototype;
    for (;; prototype = graph.get_header(prototype).prototype) {
        for (const auto& [node_class, function] : table.implementations) {
            if (node_class.prototype == prototype &&
                node_class.matches_kind(graph.get_header(slot).kind) &&
                (!skips_user_classes ||
                 get_kind_span(node_class) > get_kind_span(*overriding_class))) {
                return function;
            }
        }
        if (prototype == no_slot) {
            return nullptr;
        }
    }
}

}  // namespace

ResolvedClass ResolvedClass::resolve_id(const Graph& graph, ClassId id) {
    const Slot prototype =
        id.user_type != nullptr ? graph.classes.find_prototype(*id.user_type) : no_slot;
    if (id.user_type != nullptr && prototype == no_slot) {
        throw_error(ErrorCode::not_found,
                    "the class {} is not defined: call Tree::define_class after each load",
                    format_type_name(*id.user_type));
    }
    return {id.first_kind, id.last_kind, prototype};
}

void define_behavior(const Tree& tree, BehaviorId id, ClassId node_class,
                     std::shared_ptr<const void> function) {
    TreeState& state = HandleAccess::get_state(tree);
    validate_identifier("behavior name", id.name);
    const ResolvedClass resolved_class = ResolvedClass::resolve_id(state.graph, node_class);
    BehaviorTable& table =
        state.behaviors.try_emplace(std::string(id.name), BehaviorTable{&id.signature, {}})
            .first->second;
    check_signature(table, id);
    table.implementations.reserve(table.implementations.size() + 1);
    std::erase_if(table.implementations,
                  [&](const auto& entry) { return entry.first == resolved_class; });
    const auto position = std::ranges::find_if(table.implementations, [&](const auto& entry) {
        return get_kind_span(entry.first) > get_kind_span(resolved_class);
    });
    table.implementations.emplace(position, resolved_class, std::move(function));
}

std::shared_ptr<const void> get_behavior(const Node& node, BehaviorId id,
                                         const ClassId* overriding_class) {
    const CheckedHandle checked(node);
    if (const auto iterator = checked.state.behaviors.find(id.name);
        iterator != checked.state.behaviors.end()) {
        check_signature(iterator->second, id);
        const auto resolved_class =
            overriding_class != nullptr
                ? std::optional(ResolvedClass::resolve_id(checked.graph, *overriding_class))
                : std::nullopt;
        if (auto function = find_implementation(checked.graph, iterator->second, checked.slot,
                                                resolved_class)) {
            return function;
        }
    }
    throw_error(ErrorCode::not_found, "the behavior {} is not defined for {} class of {}",
                in_quotes(id.name), overriding_class != nullptr ? "a base" : "any",
                checked.describe_object());
}

}  // namespace worldtree::detail

namespace worldtree {

Prototype Tree::define_class(std::string_view name, detail::ClassId id, detail::ClassId base_id) {
    using detail::Slot;
    detail::Graph& graph = state_->graph;
    state_->journal.check_outside_transaction("Tree::define_class");
    const auto base = detail::ResolvedClass::resolve_id(graph, base_id);
    Slot prototype = graph.find_prototype(name);
    if (const Slot bound_prototype = graph.classes.find_prototype(*id.user_type);
        bound_prototype == detail::no_slot) {
        graph.classes.bindings.reserve(graph.classes.bindings.size() + 1);
    } else if (bound_prototype == prototype) {
        return detail::HandleAccess::make_prototype(root_.with_ref(graph.get_ref(prototype)));
    } else {
        detail::throw_error(ErrorCode::duplicate,
                            "cannot define the class {} as {}: it is already {}",
                            detail::format_type_name(*id.user_type), in_quotes(name),
                            graph.describe_object(bound_prototype));
    }
    if (prototype != detail::no_slot) {
        detail::check_adoptable(graph, prototype, id, base);
    }
    state_->journal.drop_conflicting_undo_steps([&](const detail::JournalEntry& entry) {
        return detail::changes_prototype_structure(graph, entry);
    });
    if (prototype == detail::no_slot) {
        const Kind kind = base.prototype != detail::no_slot ? graph.get_header(base.prototype).kind
                                                            : id.first_kind;
        state_->journal.run_permanent_transaction(
            [&] { prototype = state_->editor.define_prototype(name, kind, base.prototype).slot; });
    }
    graph.classes.bindings.push_back({id.user_type, prototype, base.prototype});
    return detail::HandleAccess::make_prototype(root_.with_ref(graph.get_ref(prototype)));
}

bool Node::has_class(detail::ClassId id) const {
    const detail::CheckedHandle checked(*this);
    return detail::ResolvedClass::resolve_id(checked.graph, id)
        .matches_node(checked.graph, checked.slot);
}

void Node::expect_class(detail::ClassId id) const {
    if (!has_class(id)) {
        const std::string expected_class =
            id.user_type != nullptr ? detail::format_type_name(*id.user_type)
            : id.first_kind == id.last_kind
                ? std::string(to_string(id.first_kind))
                : fmt::format("{} to {}", to_string(id.first_kind), to_string(id.last_kind));
        detail::throw_error(ErrorCode::type_mismatch, "{} is not of the class {}",
                            detail::CheckedHandle(*this).describe_object(), expected_class);
    }
}

NodeList Node::select_children(detail::ClassId id, const ChildFilter& filter) const {
    const detail::CheckedHandle checked(*this);
    const auto node_class = detail::ResolvedClass::resolve_id(checked.graph, id);
    std::vector<detail::Slot> slots;
    for (const Node& child : children(filter)) {
        if (const detail::Slot slot = child.get_handle().get_ref().slot;
            node_class.matches_node(checked.graph, slot)) {
            slots.push_back(slot);
        }
    }
    return detail::HandleAccess::make_list(checked.state, slots, checked.view);
}

}  // namespace worldtree
