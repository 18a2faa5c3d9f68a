#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "worldtree/callbacks.hpp"
#include "worldtree/change.hpp"
#include "worldtree/detail/component_type.hpp"
#include "worldtree/detail/pass_loop.hpp"
#include "worldtree/limits.hpp"
#include "worldtree/loan.hpp"
#include "worldtree/node_class.hpp"
#include "worldtree/nodes.hpp"
#include "worldtree/prototype.hpp"
#include "worldtree/query.hpp"
#include "worldtree/relation.hpp"
#include "worldtree/timer.hpp"

namespace worldtree {

/// One game world: its nodes, prototypes, clock and history. Trees share nothing, so a process may
/// have many. One thread at a time may use a tree, since reads fill caches.
///
/// Its handles have the engine's viewpoint, which ignores scope, locks, capacity and permissions.
/// They stay valid when the tree is moved.
class Tree {
public:
    Tree();
    Tree(Tree&& other) noexcept;
    Tree& operator=(Tree&& other) noexcept;
    ~Tree();

    [[nodiscard]] Root root() const { return Root(root_); }
    /// The roots of the parked subtrees, sorted by UUID.
    [[nodiscard]] NodeList parked() const;

    /// The number of nodes, including parked ones and excluding the root.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::size_t count(Kind kind) const;
    /// Reserves capacity for `node_count` nodes in total.
    void reserve(std::size_t node_count);

    /// Resolves an absolute address, a UUID, a short UUID or a `@label`. Throws `ErrorCode::syntax`
    /// if `reference` is none of these.
    [[nodiscard]] std::optional<Node> find(std::string_view reference) const {
        return make_optional_node(find_ref(reference));
    }
    [[nodiscard]] std::optional<Node> find(const Address& address) const {
        return find(address.text());
    }
    [[nodiscard]] std::optional<Node> find(const Uuid& uuid) const {
        return make_optional_node(find_ref(uuid));
    }
    /// As `find`, but throws `ErrorCode::not_found`.
    [[nodiscard]] Node at(std::string_view reference) const;
    /// As `Node::query`, over all unparked nodes.
    [[nodiscard]] NodeList query(std::string_view rule) const { return root().query(rule); }
    /// Parses `rule` once, for repeated use. Its labels and prototypes are resolved on each use.
    [[nodiscard]] Query compile_query(std::string_view rule,
                                      const QueryOptions& options = {}) const;
    /// Indexes the values at `path`, for queries that compare it with a constant. The index is not
    /// saved or rolled back: define it after each load. Defining it again has no effect.
    void define_index(const Key& path);

    /// Interns `path`, so that accesses through the returned key skip the string lookup.
    [[nodiscard]] Key key(std::string_view path) const;

    /// Grants the viewer of `restricted_node` the level `access` on that node until the returned
    /// guard is destroyed. Reach to an actor includes its inventory. The grant is not journaled,
    /// saved or rolled back, and does not apply to the same viewer with another `Light`.
    Loan lend(const Node& restricted_node, Access access);

    // Prototypes

    /// `kind` is the kind of its instances. With a `parent`, it defaults to the parent's kind.
    Prototype define_prototype(std::string_view name, Kind kind = Kind::item);
    Prototype define_prototype(std::string_view name, const Prototype& parent,
                               std::optional<Kind> kind = {});
    [[nodiscard]] std::optional<Prototype> find_prototype(std::string_view name) const;
    [[nodiscard]] std::optional<Prototype> find_prototype(const Uuid& uuid) const;
    /// In order of name.
    [[nodiscard]] std::vector<Prototype> prototypes() const;
    [[nodiscard]] std::size_t prototype_count() const;

    // Classes and components. Define them after each load, outside a transaction. A definition
    // cannot be undone, and ends the undo history at the last step that would contradict it.

    /// Binds the user class `T` to the prototype `name`, which is created unless it exists. It can
    /// then not be renamed or destroyed. A base class of `T` must be defined first.
    template <detail::UserClass T>
    Prototype define_class(std::string_view name) {
        static_assert(NodeHandle<T> && sizeof(T) == sizeof(Node),
                      "a class derives from NodeClass<Self, Base>, and has no data members");
        return define_class(name, detail::get_class_id<T>(),
                            detail::get_class_id<typename T::BaseClass>());
    }
    /// Stores the properties `prefix/NAME` of `fields` in a dense column of `Component`, and saves
    /// their types, which every later write must have. Throws, naming the field, if the world has
    /// other types or another definition. O(node count).
    template <class Component, class... Structs, class... Members>
    void define_component(std::string_view prefix,
                          const ComponentField<Structs, Members>&... fields) {
        static_assert(sizeof...(fields) > 0, "a component needs at least one field");
        define_component(prefix, detail::make_component_type<Component>(fields...));
    }

    /// Calls `callback(components&...)` or `callback(node, components&...)` for each unparked node
    /// that has all the components, in creation order and in one transaction. A `const` component
    /// is read-only. `First` may be a node class instead, to visit only that class.
    ///
    /// The callback may use the tree, which shows its writes so far. A node that it creates is not
    /// visited, nor is one that it has destroyed. A reference is valid only during its call.
    template <class First, class... Components, class Callback>
    void for_each(Callback&& callback) const {
        detail::PassLoopFor<First, Components...>::run(root_, nullptr, nullptr, callback);
    }
    /// As above, for the nodes that match `filter` when the pass begins.
    template <class First, class... Components, class Callback>
    void for_each(const NodeFilter& filter, Callback&& callback) const {
        detail::PassLoopFor<First, Components...>::run(root_, &filter, nullptr, callback);
    }
    /// As above, for the elements of `nodes`, parked or not, in their order.
    template <class First, class... Components, class Callback>
    void for_each(const NodeList& nodes, Callback&& callback) const {
        detail::PassLoopFor<First, Components...>::run(root_, nullptr, &nodes, callback);
    }

    // Relations

    /// Sets the options of the links at `path`. They are saved, and rolled back as any change is.
    /// Repeating a definition changes nothing. `find_backlinks` needs no definition.
    void define_relation(std::string_view path, const RelationOptions& options);
    [[nodiscard]] RelationOptions get_relation_options(std::string_view path) const;

    // Transactions

    /// Runs `function` as one atomic change and returns its result. If it throws, its changes are
    /// rolled back and the exception propagates. Transactions nest.
    template <std::invocable Function>
    std::invoke_result_t<Function> transact(Function&& function) {
        using Result = std::invoke_result_t<Function>;
        if constexpr (std::is_void_v<Result>) {
            run_transaction(std::ref(function));
        } else {
            std::optional<Result> result;
            run_transaction([&] { result.emplace(std::forward<Function>(function)()); });
            return std::move(result).value();
        }
    }
    [[nodiscard]] bool in_transaction() const;

    /// Keeps the last `max_steps` outermost commits for `undo`. The default of 0 disables undo.
    /// The oldest are also dropped while the history retains more than about `max_bytes`, except
    /// for the newest step.
    void set_undo_limit(std::size_t max_steps, std::size_t max_bytes = limits::undo_bytes);
    [[nodiscard]] std::size_t undo_steps() const;
    /// Reverses the latest commit, as a commit that cannot itself be undone. Returns false if there
    /// is none. Throws inside a transaction.
    bool undo();

    /// Calls `listener` after each outermost commit, until the subscription ends. It may change
    /// the tree; all listeners are then notified of that commit after this one.
    [[nodiscard]] Subscription listen(Listener listener);

    // Time and random numbers

    [[nodiscard]] Duration now() const;
    /// Advances the clock by `duration`, stopping at each timer and expiry in order, so one long
    /// step equals many short ones. `on_elapsed` is called for each interval between stops, for
    /// continuous accrual; if it throws, the clock stays at the start of that interval.
    std::vector<TimerFailure> advance(Duration duration,
                                      const std::function<void(Duration)>& on_elapsed = {});
    /// As `advance`, but calls `should_stop` with the timer's name after each firing, and returns
    /// as soon as that returns true. Timers that are still due fire first in the next call.
    std::vector<TimerFailure> advance_until(
        Duration duration, const std::function<bool(std::string_view timer)>& should_stop);

    /// A random integer from `low` to `high` inclusive. The generator state is saved and rolled
    /// back with the world. A new tree has a random seed.
    std::int64_t random(std::int64_t low, std::int64_t high);
    void seed_random(std::uint64_t seed);

    // Functions that saved data refers to by name. They are not saved: define them after each load.

    void define_timer_handler(std::string_view name, TimerHandler handler);
    void define_interceptor(std::string_view name, Interceptor interceptor);
    void define_effect_method(std::string_view name, EffectMethod method);
    void define_stat_method(std::string_view name, StatMethod method);

    /// The number of derived stats that were computed rather than served from the cache.
    [[nodiscard]] std::uint64_t stat_cache_misses() const;

private:
    friend struct detail::HandleAccess;
    Prototype define_class(std::string_view name, detail::ClassId id, detail::ClassId base_id);
    void define_component(std::string_view prefix, detail::ComponentType type);
    void run_transaction(const std::function<void()>& function);

    // A `Ref` is returned in a register. Its generation is 0 if there is no match.
    [[nodiscard]] detail::Ref find_ref(std::string_view reference) const;
    [[nodiscard]] detail::Ref find_ref(const Uuid& uuid) const;
    [[nodiscard]] std::optional<Node> make_optional_node(detail::Ref ref) const {
        if (ref.generation == 0) {
            return std::nullopt;
        }
        return Node(root_.with_ref(ref));
    }

    std::unique_ptr<detail::TreeState> state_;
    detail::Handle root_;
};

}  // namespace worldtree
