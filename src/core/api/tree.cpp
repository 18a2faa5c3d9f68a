#include "worldtree/tree.hpp"

#include "core/api/checked_handle.hpp"
#include "core/api/destruction.hpp"
#include "core/tree/addressing.hpp"

namespace worldtree {

using namespace detail;

Tree::Tree() : state_(std::make_unique<TreeState>()), root_(state_->root) {}
Tree::Tree(Tree&& other) noexcept = default;
Tree& Tree::operator=(Tree&& other) noexcept = default;
Tree::~Tree() = default;

NodeList Tree::parked() const {
    Graph& graph = state_->graph;
    std::vector<Slot> subtree_roots = graph.select_children(parking_slot, {});
    std::ranges::sort(subtree_roots, {}, [&](Slot slot) { return graph.get_uuid(slot); });
    return HandleAccess::make_list(*state_, subtree_roots);
}

std::size_t Tree::size() const {
    std::size_t size = 0;
    for (const Kind kind : all_kinds) {
        size += kind == Kind::root ? 0 : count(kind);
    }
    return size;
}

std::size_t Tree::count(Kind kind) const {
    return kind <= all_kinds.back() ? state_->graph.get_kind_count(kind) : 0;
}

void Tree::reserve(std::size_t node_count) {
    if (node_count > limits::nodes) {
        throw_error(ErrorCode::limit, "Tree::reserve: node_count must not exceed {}, got {}",
                    limits::nodes, node_count);
    }
    state_->journal.check_writable();
    state_->graph.reserve(node_count + prototype_count());
}

// Without `flatten`, `resolve_address` takes 5-22% longer.
[[gnu::flatten]] Ref Tree::find_ref(std::string_view reference) const {
    const Graph& graph = state_->graph;
    if (!reference.starts_with(':')) {
        return graph.get_ref_or_null(find_reference(graph, reference, no_slot));
    }
    AddressReader reader(reference);
    return resolve_ids(graph, root_.get_ref(), reader);
}

[[gnu::flatten]] Ref Tree::find_ref(const Uuid& uuid) const {
    return state_->graph.get_table().find_node(uuid);
}

Node Tree::at(std::string_view reference) const {
    if (const std::optional<Node> node = find(reference)) {
        return *node;
    }
    throw_error(ErrorCode::not_found, "the node {} does not exist", in_quotes(reference));
}

Key Tree::key(std::string_view path) const {
    SymbolTable& symbols = state_->graph.symbols;
    Key key = symbols.make_key(symbols.intern_symbol(path));
    key.tree_ = state_.get();
    key.may_be_outdated_ = &symbols.get_outdated_flag(key.symbol_);
    key.property_column_ = &state_->graph.get_table().get_property_column();
    return key;
}

Prototype Tree::define_prototype(std::string_view name, Kind kind) {
    return HandleAccess::make_prototype(
        {state_.get(), state_->editor.define_prototype(name, kind, no_slot), {}});
}

Prototype Tree::define_prototype(std::string_view name, const Prototype& parent,
                                 std::optional<Kind> kind) {
    const Slot parent_slot = CheckedHandle(root()).resolve_argument(parent);
    const Ref created =
        state_->editor.define_prototype(name, kind.value_or(parent.kind()), parent_slot);
    return HandleAccess::make_prototype({state_.get(), created, {}});
}

std::optional<Prototype> Tree::find_prototype(std::string_view name) const {
    return HandleAccess::make_optional_prototype(*state_, state_->graph.find_prototype(name));
}

std::optional<Prototype> Tree::find_prototype(const Uuid& uuid) const {
    const Slot slot = state_->graph.get_table().find_object(uuid);
    const bool is_prototype = slot != no_slot && state_->graph.get_header(slot).is_prototype;
    return HandleAccess::make_optional_prototype(*state_, is_prototype ? slot : no_slot);
}

std::vector<Prototype> Tree::prototypes() const {
    Graph& graph = state_->graph;
    std::vector<Slot> slots = graph.select_children(prototype_root_slot, {});
    std::ranges::sort(slots, {}, [&](Slot slot) { return graph.get_label(slot); });
    std::vector<Prototype> results;
    results.reserve(slots.size());
    for (const Slot slot : slots) {
        results.push_back(HandleAccess::make_prototype({state_.get(), graph.get_ref(slot), {}}));
    }
    return results;
}

std::size_t Tree::prototype_count() const {
    return state_->graph.get_child_count(prototype_root_slot);
}

void Tree::run_transaction(const std::function<void()>& function) {
    state_->journal.run_transaction(function);
}

bool Tree::in_transaction() const { return state_->journal.is_in_transaction(); }

void Tree::set_undo_limit(std::size_t max_steps, std::size_t max_bytes) {
    state_->journal.set_undo_limit(max_steps, max_bytes);
}

std::size_t Tree::undo_steps() const { return state_->journal.get_undo_step_count(); }

bool Tree::undo() {
    if (state_->is_advancing) {
        throw_error(ErrorCode::conflict, "cannot undo while the clock is advancing");
    }
    detail::notify_destruction_by_undo(*state_);
    return state_->journal.undo_commit();
}

void Tree::define_timer_handler(std::string_view name, TimerHandler handler) {
    state_->timer_handlers.define_function(name, std::move(handler));
}

void Tree::define_interceptor(std::string_view name, Interceptor interceptor) {
    SlotInterceptor slot_interceptor;
    if (interceptor) {
        slot_interceptor = [&state = *state_, interceptor = std::move(interceptor)](
                               Slot node, Slot viewer, std::string_view path, const Value& value) {
            return interceptor({HandleAccess::make_node(state, node),
                                HandleAccess::make_optional_node(state, viewer), path, value});
        };
    }
    state_->interceptors.define_function(name, std::move(slot_interceptor));
}

void Tree::define_effect_method(std::string_view name, EffectMethod method) {
    state_->effect_methods.define_function(name, std::move(method));
}

void Tree::define_stat_method(std::string_view name, StatMethod method) {
    state_->stats.define_method(name, std::move(method));
}

std::uint64_t Tree::stat_cache_misses() const { return state_->stats.get_miss_count(); }

}  // namespace worldtree
