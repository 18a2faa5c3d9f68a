// A node's name and position, and lookups relative to it.

#include <ostream>

#include "core/access/query.hpp"
#include "core/api/checked_handle.hpp"
#include "core/tree/addressing.hpp"

namespace worldtree {
using namespace detail;
namespace {

void check_not_parked(const CheckedHandle& checked, Slot slot) {
    if (checked.graph.get_header(slot).is_parked) {
        throw_error(ErrorCode::no_address, "{} is parked, so it has no address",
                    checked.graph.describe_object(slot));
    }
}

/// Up to `max_count` children that match `filter`. For a viewer, only visible children, matched
/// against the names and tags that it can read.
std::vector<Slot> select_matching_children(const CheckedHandle& checked, const ChildFilter& filter,
                                           std::size_t max_count = SIZE_MAX) {
    const SymbolTable& symbols = checked.graph.symbols;
    const bool is_name_unguarded =
        checked.is_engine() || !checked.graph.any_may_have_feature(feature::has_guards);
    ChildQuery query{.kind = filter.kind, .name = is_name_unguarded ? filter.name : std::nullopt};
    if (filter.compartment) {
        query.compartment = symbols.find_symbol(SymbolType::compartment, *filter.compartment);
    }
    if (filter.tag) {
        query.tag = symbols.find_symbol(SymbolType::tag, *filter.tag);
    }
    if (checked.is_engine()) {
        return checked.graph.select_children(checked.slot, query, max_count);
    }
    const Viewer viewer = checked.get_viewer();
    std::vector<Slot> children = checked.graph.select_children(checked.slot, query);
    std::erase_if(children, [&](Slot child) {
        return !viewer.can_see(child) || (filter.name && viewer.get_name(child) != *filter.name) ||
               (filter.compartment && viewer.get_compartment_name(child) != *filter.compartment) ||
               (filter.tag && !try_read([&] { return viewer.has_tag(child, *filter.tag); }));
    });
    return children;
}

/// As `Object::follow`, but a value that is not a link to a `Target` counts as missing.
template <class Target>
std::optional<Target> follow_if_link(const Node& node, const Key& key) {
    const std::optional<Value> value = node.get(key);
    const auto target =
        value && value->is_link() ? node.find(value->as_link().target) : std::nullopt;
    return target && target->is<Target>() ? std::optional(target->to<Target>()) : std::nullopt;
}

}  // namespace

std::string Node::name() const {
    const CheckedHandle checked(*this);
    return checked.get_viewer().get_name(checked.slot);
}

std::optional<std::string> Node::label() const {
    const CheckedHandle checked(*this);
    const std::string_view label = checked.graph.get_label(checked.slot);
    return label.empty() ? std::nullopt : std::optional<std::string>(label);
}

std::optional<Node> Node::parent() const {
    const CheckedHandle checked(*this);
    return checked.make_node_if_visible(checked.graph.get_parent(checked.slot));
}

std::optional<Node> Node::enclosing(Kind kind) const {
    const CheckedHandle checked(*this);
    return checked.make_node_if_visible(checked.graph.find_enclosing(checked.slot, kind));
}

bool Node::is_within(const Node& ancestor) const {
    const CheckedHandle checked(*this);
    const Slot ancestor_slot = checked.resolve_argument(ancestor);
    return ancestor_slot != checked.slot &&
           checked.graph.is_in_subtree(checked.slot, ancestor_slot);
}

std::string Node::compartment() const {
    const CheckedHandle checked(*this);
    return std::string(checked.get_viewer().get_compartment_name(checked.slot));
}

std::optional<Value> Node::inherited(const Key& key) const {
    const CheckedHandle checked(*this);
    const Viewer viewer = checked.get_viewer();
    for (Slot slot = checked.slot; viewer.can_see(slot); slot = checked.graph.get_parent(slot)) {
        if (std::optional<Value> value = viewer.get_stored_value(slot, key)) {
            return value;
        }
    }
    return std::nullopt;
}

Address Node::address() const {
    const auto checked =
        CheckedHandle::require_engine(*this, "read an absolute address; use address_from");
    check_not_parked(checked, checked.slot);
    return get_relative_address(checked.graph, checked.slot, root_slot);
}

Address Node::address_from(const Node& start) const {
    const CheckedHandle checked(*this);
    const Slot start_slot = checked.resolve_argument(start);
    check_not_parked(checked, checked.slot);
    check_not_parked(checked, start_slot);
    const Slot origin = find_common_ancestor(checked.graph, start_slot, checked.slot);
    if (!checked.get_viewer().can_address_from(origin)) {
        throw_error(ErrorCode::denied, "a restricted handle cannot address from above its room");
    }
    return get_relative_address(checked.graph, checked.slot, origin);
}

NodeList Node::children() const {
    const CheckedHandle checked(*this);
    return checked.is_engine()
               ? HandleAccess::make_list(checked.state, checked.get_header().children)
               : checked.make_visible_list(checked.graph.select_children(checked.slot, {}));
}

NodeList Node::children(const ChildFilter& filter) const {
    const CheckedHandle checked(*this);
    return checked.make_visible_list(select_matching_children(checked, filter));
}

std::size_t Node::child_count() const {
    const CheckedHandle checked(*this);
    return checked.is_engine() ? checked.graph.get_child_count(checked.slot) : children().size();
}

std::optional<Node> Node::child(ChildId id) const {
    const CheckedHandle checked(*this);
    return checked.make_node_if_visible(checked.graph.get_child(checked.slot, id));
}

std::optional<Node> Node::child_named(std::string_view name) const {
    const CheckedHandle checked(*this);
    const std::vector<Slot> matches = select_matching_children(checked, {.name = name}, 1);
    return checked.make_node_if_visible(matches.empty() ? no_slot : matches.front());
}

std::optional<Exit> Node::exit(std::string_view name) const {
    const CheckedHandle checked(*this);
    const std::vector<Slot> matches =
        select_matching_children(checked, {.kind = Kind::exit, .name = name}, 1);
    return matches.empty()
               ? std::nullopt
               : std::optional(cast_unchecked<Exit>(checked.make_node(matches.front())));
}

NodeList Node::descendants() const {
    const CheckedHandle checked(*this);
    std::vector<Slot> slots = checked.is_engine() ? checked.graph.collect_subtree(checked.slot)
                                                  : checked.state.scope.collect_listed_subtree(
                                                        checked.view, checked.slot);
    std::erase(slots, checked.slot);
    return checked.make_list(slots);
}

std::vector<std::string> Node::compartments() const {
    const CheckedHandle checked(*this);
    const SymbolTable& symbols = checked.graph.symbols;
    const Viewer viewer = checked.get_viewer();
    boost::unordered_flat_set<Symbol> compartment_symbols;
    checked.graph.for_each_child(checked.slot, [&](Slot child) {
        if (viewer.is_listed(child)) {
            compartment_symbols.insert(checked.graph.get_header(child).compartment);
        }
    });
    if (checked.get_header().may_have_feature(feature::has_door)) {
        for (const auto& [key, value] :
             checked.graph.collect_values(checked.slot, SymbolType::path)) {
            compartment_symbols.insert(symbols[key].compartment);
        }
    }
    std::vector<std::string> names;
    for (const Symbol compartment : compartment_symbols) {
        if (compartment != no_symbol && viewer.is_compartment_known(checked.slot, compartment)) {
            names.emplace_back(symbols.get_text(compartment));
        }
    }
    std::ranges::sort(names);
    return names;
}

std::optional<Node> Node::find(std::string_view reference) const {
    const CheckedHandle checked(*this);
    return HandleAccess::make_optional_node(
        checked.state, checked.get_viewer().find_reference(reference, checked.slot), checked.view);
}

std::optional<Node> Node::find(const Uuid& uuid) const {
    const CheckedHandle checked(*this);
    return checked.make_node_if_visible(checked.graph.find_node(uuid));
}

NodeList Node::query(std::string_view rule) const {
    const CheckedHandle checked(*this);
    return checked.make_list(run_query(checked.get_viewer(), checked.slot, rule));
}

std::optional<Room> Exit::destination() const { return follow_if_link<Room>(*this, "destination"); }

std::optional<Exit> Exit::twin() const { return follow_if_link<Exit>(*this, "twin"); }

Node NodeList::operator[](std::size_t index) const {
    if (index >= size_) {
        throw_error(ErrorCode::not_found, "the index {} is out of range for a list of size {}",
                    index, size_);
    }
    return Node(origin_.with_ref(get_refs()[index]));
}

bool NodeList::contains(const Node& node) const {
    return std::any_of(get_refs(), get_refs() + size_,
                       [&](Ref ref) { return Node(origin_.with_ref(ref)) == node; });
}

std::ostream& operator<<(std::ostream& out, const Node& node) {
    return node.exists() ? out << in_quotes(node.name()) << ' ' << node.uuid().short_text()
                         : out << "(gone)";
}

}  // namespace worldtree
