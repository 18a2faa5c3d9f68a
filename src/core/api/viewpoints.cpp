// Viewpoints, verdicts, guards, exposures and doors.

#include "core/access/doors.hpp"
#include "core/access/obstacles.hpp"
#include "core/access/permissions.hpp"
#include "core/access/query.hpp"
#include "core/api/checked_handle.hpp"
#include "worldtree/principal.hpp"

namespace worldtree {
using namespace detail;
namespace {

/// The viewpoint of `viewer`. A restricted handle cannot change its viewer or drop `needs_light`.
Viewpoint make_viewpoint(const CheckedHandle& checked, Slot viewer, Light light) {
    Viewpoint view{.needs_light = light == Light::needed ? 1U : 0U,
                   .generation = checked.graph.get_header(viewer).generation};
    view.slot = viewer & (limits::nodes - 1);
    if (!checked.is_engine() &&
        (view.slot != checked.view.slot || view.needs_light < checked.view.needs_light)) {
        throw_error(ErrorCode::denied, "a restricted handle cannot take another viewpoint");
    }
    return view;
}

/// The viewpoint whose viewer is the node of `checked`.
Viewpoint make_node_viewpoint(const CheckedHandle& checked) {
    return make_viewpoint(
        checked, checked.slot,
        checked.is_engine() || checked.view.needs_light != 0 ? Light::needed : Light::not_needed);
}

Verdict check_named_action(const Viewer& viewer, std::string_view action, Slot node,
                           std::string_view detail) {
    const auto intern_compartment = [&] {
        return viewer.context.graph.symbols.intern_compartment(detail.empty() ? inside : detail);
    };
    if (const auto door_action = parse_door_action(action)) {
        return check_door_action(viewer, *door_action, {node, intern_compartment()});
    }
    if (action == "see" || action == "reach") {
        return check_access(viewer, node, action == "see" ? Access::sight : Access::reach);
    }
    if (action == "read") {
        return check_read_permission(viewer, node, detail);
    }
    if (action == "write") {
        return check_write_permission(viewer, node, detail);
    }
    if (action == "add") {
        const Kind kind = viewer.context.graph.get_header(node).kind;
        const Kind child_kind =
            kind >= Kind::room ? Kind::item : static_cast<Kind>(static_cast<int>(kind) + 1);
        return check_add_permission(viewer, node, intern_compartment(), child_kind);
    }
    if (action == "move") {
        return check_detach_permission(viewer, node);
    }
    if (action == "take") {
        return check_take_permission(viewer, node);
    }
    if (action == "destroy") {
        return check_destroy_permission(viewer, node);
    }
    if (action == "go") {
        return check_go_permission(viewer, viewer.get_slot(), node);
    }
    validate_identifier("action", action);
    return check_action_permission(viewer, node, action);
}

/// Runs `check`, and converts an `Error` that it throws to a denial.
template <class Check>
Verdict catch_as_verdict(Check&& check) {
    try {
        return std::forward<Check>(check)();
    } catch (const Error& error) {
        return Verdict::deny(error.code(), error.what());
    }
}

void perform_door_action(const Node& node, DoorAction action, std::string_view compartment,
                         const Node* key = nullptr) {
    const CheckedHandle checked(node);
    const Door door{checked.slot, checked.graph.symbols.intern_compartment(compartment)};
    check_door_action(checked.get_viewer(), action, door,
                      key != nullptr ? checked.resolve_argument(*key) : no_slot)
        .throw_if_error();
    apply_door_action(checked.get_viewer(), action, door);
}

}  // namespace

Node Node::as(const Node& viewer, Light light) const {
    // The node is not validated here: scope is evaluated on each use of the handle.
    const Handle& current_handle = get_handle();
    const auto checked = CheckedHandle::check_argument(current_handle, viewer);
    return Node({current_handle.state, current_handle.get_ref(),
                 make_viewpoint(checked, checked.slot, light)});
}

Access Node::access() const {
    return exists() ? CheckedHandle(*this).get_viewer().get_access(get_handle().get_ref().slot)
                    : Access::none;
}

NodeList Node::scope() const {
    const CheckedHandle checked(*this);
    return checked.make_list(
        checked.state.scope.collect_listed_nodes(make_node_viewpoint(checked)));
}

NodeList Node::query_scope(std::string_view rule) const {
    const CheckedHandle checked(*this);
    const Viewer viewer(checked.state.access_context, make_node_viewpoint(checked));
    return checked.make_list(run_scope_query(viewer, rule));
}

bool Node::is_in_darkness() const {
    const CheckedHandle checked(*this);
    return checked.state.scope.is_in_darkness(make_node_viewpoint(checked));
}

Verdict Node::can(std::string_view action, std::string_view detail) const {
    return catch_as_verdict([&] {
        const CheckedHandle checked(*this);
        return check_named_action(checked.get_viewer(), action, checked.slot, detail);
    });
}

Verdict Node::can_move_to(const Node& parent, std::string_view compartment) const {
    return catch_as_verdict([&] {
        const CheckedHandle checked(*this);
        return check_move_permission(checked.get_viewer(), checked.slot,
                                     checked.resolve_argument(parent),
                                     checked.graph.symbols.intern_compartment(compartment));
    });
}

Verdict Node::why(std::string_view action, const Node& target, std::string_view detail) const {
    return catch_as_verdict([&] {
        const CheckedHandle checked(*this);
        const Viewer viewer(checked.state.access_context, make_node_viewpoint(checked),
                            checked.is_engine());
        return check_named_action(viewer, action, checked.resolve_argument(target), detail);
    });
}

void Node::expose(const Node& node, Access access) const {
    const auto checked = CheckedHandle::require_engine(*this, "edit exposures");
    if (access > Access::control) {
        throw_error(ErrorCode::invalid_argument, "unknown access {}", static_cast<int>(access));
    }
    checked.set_record(RecordType::exposure, checked.resolve_uuid(node).text(),
                       std::make_shared<ExposureRecord>(access));
}

void Node::reset_exposure(const Node& node) const {
    const auto checked = CheckedHandle::require_engine(*this, "edit exposures");
    checked.set_record(RecordType::exposure, checked.resolve_uuid(node).text(), nullptr);
}

std::vector<Exposure> Node::exposures() const {
    const auto checked = CheckedHandle::require_engine(*this, "list exposures");
    std::vector<Exposure> results;
    checked.for_each_record<ExposureRecord>([&](const std::string& text, const auto& exposure) {
        const Uuid uuid = Uuid::parse(text).value_or(Uuid());
        if (checked.graph.find_node(uuid) != no_slot) {
            results.push_back({uuid, exposure.access});
        }
    });
    return results;
}

Loan Tree::lend(const Node& restricted_node, Access access) {
    const Handle& handle = HandleAccess::get_handle(restricted_node);
    const Slot node = CheckedHandle(root()).resolve_argument(restricted_node);
    if (handle.has_engine_viewpoint() || access > Access::control) {
        throw_error(
            ErrorCode::invalid_argument,
            "Tree::lend: expected a restricted handle and a valid access, got {} handle and {}",
            handle.has_engine_viewpoint() ? "an engine" : "a restricted", to_string(access));
    }
    return {state_.get(),
            state_->scope.add_grant(handle.get_viewpoint(), state_->graph.get_uuid(node), access)};
}

Loan::~Loan() {
    if (state_ != nullptr) {
        state_->scope.remove_grant(id_);
    }
}

Principal::Principal(const Tree& tree, const std::optional<Link>& actor)
    : state_(&HandleAccess::get_state(tree)),
      previous_actor_(std::exchange(state_->access_context.principal, actor)) {}

Principal::~Principal() { state_->access_context.principal = previous_actor_; }

void Node::open(std::string_view compartment) const {
    perform_door_action(*this, DoorAction::open, compartment);
}

void Node::close(std::string_view compartment) const {
    perform_door_action(*this, DoorAction::close, compartment);
}

void Node::lock(std::string_view compartment) const {
    perform_door_action(*this, DoorAction::lock, compartment);
}

void Node::lock(const Node& key, std::string_view compartment) const {
    perform_door_action(*this, DoorAction::lock, compartment, &key);
}

void Node::unlock(std::string_view compartment) const {
    perform_door_action(*this, DoorAction::unlock, compartment);
}

void Node::unlock(const Node& key, std::string_view compartment) const {
    perform_door_action(*this, DoorAction::unlock, compartment, &key);
}

bool Node::is_key_for(const Node& door, std::string_view compartment) const {
    const CheckedHandle checked(*this);
    const Door lock{checked.resolve_argument(door),
                    checked.graph.symbols.find_symbol(SymbolType::compartment, compartment)};
    return lock.compartment != no_symbol &&
           checked.get_viewer().is_compartment_known(lock.node, lock.compartment) &&
           is_matching_key(checked.graph, checked.slot, lock);
}

void Node::go(const Node& exit) const {
    const CheckedHandle checked(*this);
    const Slot exit_slot = checked.resolve_argument(exit);
    check_go_permission(checked.get_viewer(), checked.slot, exit_slot).throw_if_error();
    checked.state.editor.move_node(
        checked.slot, checked.graph.resolve_link(exit_slot, symbol::destination), symbol::inside);
}

void Object::set_guard(std::string_view name, const Guard& guard) const {
    const auto checked = CheckedHandle::require_engine(*this, "edit guards");
    validate_identifier("guard name", name);
    checked.set_record(RecordType::guard, name, make_guard(guard));
}

void Object::remove_guard(std::string_view name) const {
    const auto checked = CheckedHandle::require_engine(*this, "edit guards");
    checked.set_record(RecordType::guard, name, nullptr);
}

std::vector<NamedGuard> Object::guards() const {
    const auto checked = CheckedHandle::require_engine(*this, "list guards");
    std::vector<NamedGuard> results;
    checked.for_each_record<GuardRecord>([&](const std::string& name, const auto& record) {
        results.push_back({name, record.guard});
    });
    return results;
}

}  // namespace worldtree
