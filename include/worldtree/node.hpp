#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "worldtree/address.hpp"
#include "worldtree/detail/class_id.hpp"
#include "worldtree/error.hpp"
#include "worldtree/object.hpp"

namespace worldtree {

class Exit;
class NodeList;
class Receipt;
class Subscription;
struct ActiveBoost;
struct Boost;
struct Change;
struct Effect;
struct StatReport;
struct Timer;

/// The default compartment.
inline constexpr std::string_view inside = "inside";

/// Whether a viewer needs light to see in a dark room. Scripts do not.
enum class Light : std::uint8_t { needed, not_needed };

/// A filter on children. An unset field matches every child.
struct ChildFilter {
    std::optional<std::string_view> compartment{};
    std::optional<Kind> kind{};
    std::optional<std::string_view> tag{};
    std::optional<std::string_view> name{};
};

/// A label that resolves to another node when used from inside a copy. See `Node::clone`.
struct Alias {
    std::string label;
    Uuid node;

    friend bool operator==(const Alias&, const Alias&) = default;
};

/// `Node`, a class of `nodes.hpp`, or one that derives from `NodeClass`. Other subclasses are
/// excluded: a tree cannot distinguish their instances from those of the base class.
template <class T>
concept NodeHandle = std::same_as<std::remove_cv_t<T>, typename T::HandleClass>;

/// A node class that `add` can create: `Room` or `Item`, but not `GameObject`.
template <class T>
concept SingleKindHandle = NodeHandle<T> && T::first_kind == T::last_kind;

/// A handle to any node of a tree. `nodes.hpp` has a class for each kind.
class Node : public Object {
public:
    // Identity

    [[nodiscard]] std::string name() const;
    /// With an empty `name`, an instance inherits its prototype's name.
    void rename(std::string_view name) const;
    /// The author's unique name for the node, without the `@`.
    [[nodiscard]] std::optional<std::string> label() const;
    /// Engine only. A leading `@` is dropped, and an empty label removes it.
    void set_label(std::string_view label) const;

    using HandleClass = Node;
    static constexpr bool matches_kind(Kind /*kind*/) { return true; }
    template <NodeHandle T>
    [[nodiscard]] bool is() const {
        return detail::UserClass<T> ? has_class(detail::get_class_id<T>())
                                    : T::matches_kind(kind());
    }
    /// Downcasts this handle to `T`. Throws `ErrorCode::type_mismatch` unless `is<T>()`.
    template <NodeHandle T>
    [[nodiscard]] T to() const {
        expect_class(detail::get_class_id<T>());
        return cast_unchecked<T>(*this);
    }

    // Position

    /// `nullopt` for the tree's root and for the root of a parked subtree.
    [[nodiscard]] std::optional<Node> parent() const;
    /// The nearest node of `kind` among this node and its ancestors.
    [[nodiscard]] std::optional<Node> enclosing(Kind kind) const;
    /// Whether this node is a proper descendant of `ancestor`.
    [[nodiscard]] bool is_within(const Node& ancestor) const;
    /// The compartment of the parent that contains this node.
    [[nodiscard]] std::string compartment() const;
    /// The value on this node or else on its nearest ancestor that has one.
    [[nodiscard]] std::optional<Value> inherited(const Key& key) const;

    /// Engine only. Throws for a parked node. O(depth).
    [[nodiscard]] Address address() const;
    /// This node's address relative to `start`. For a viewer, throws if it starts above its room.
    [[nodiscard]] Address address_from(const Node& start) const;

    // Lookups. Lists are snapshots, so the tree may be changed during iteration.

    /// In id order.
    [[nodiscard]] NodeList children() const;
    [[nodiscard]] NodeList children(const ChildFilter& filter) const;
    /// Only the children of class `T`.
    template <NodeHandle T>
    [[nodiscard]] std::vector<T> children(const ChildFilter& filter = {}) const;
    [[nodiscard]] std::size_t child_count() const;
    [[nodiscard]] std::optional<Node> child(ChildId id) const;
    /// The first child whose name equals `name`.
    [[nodiscard]] std::optional<Node> child_named(std::string_view name) const;
    /// The exit named `name`. A viewer can find an open hidden exit here, although lists omit it.
    [[nodiscard]] std::optional<Exit> exit(std::string_view name) const;
    /// All descendants in address order, which is preorder.
    [[nodiscard]] NodeList descendants() const;
    /// The compartments that have children or state under `compartments/`, sorted by name.
    [[nodiscard]] std::vector<std::string> compartments() const;

    /// Resolves an absolute address, an address relative to this node, a UUID, a short UUID or a
    /// `@label`. Throws `ErrorCode::syntax` if `reference` is none of these.
    [[nodiscard]] std::optional<Node> find(std::string_view reference) const;
    [[nodiscard]] std::optional<Node> find(const Uuid& uuid) const;
    /// The descendants that satisfy `rule`, in address order: `tag weapon and damage > 5`.
    [[nodiscard]] NodeList query(std::string_view rule) const;

    // Structure

    Node add(Kind kind, std::string_view name, std::string_view compartment = inside) const {
        return Node(get_handle().with_ref(add_child(kind, name, compartment)));
    }
    /// For a user class, spawns its prototype. An empty `name` is then inherited.
    template <SingleKindHandle T>
    T add(std::string_view name, std::string_view compartment = inside) const {
        return detail::make_handle<T>(get_handle().with_ref(
            detail::UserClass<T> ? add_instance(detail::get_class_id<T>(), name, compartment)
                                 : add_child(T::first_kind, name, compartment)));
    }
    /// Adds an instance of `prototype`, with the contents that it lists.
    Node spawn(const Prototype& prototype, std::string_view compartment = inside) const;

    /// Moves this node into `compartment` of `parent`, which assigns a new address and unparks it.
    /// O(depth of `parent`), independent of the size of this subtree.
    void move_to(const Node& parent, std::string_view compartment = inside) const;
    /// Destroys this node, its descendants, and what they own (see `Tree::define_relation`).
    void destroy() const;

    /// Copies this subtree into `parent`. Internal links are remapped to the copies, and external
    /// `twin` links are cleared. Copies have no labels, but `find("@label")` from inside the copy
    /// returns the corresponding copy. A viewer needs control, and copies only visible nodes.
    Node clone(const Node& parent, std::string_view compartment = inside) const;
    /// Engine only. The labels that this node redirects for its subtree, sorted by label.
    [[nodiscard]] std::vector<Alias> aliases() const;
    /// Engine only. `clone` does this for the labels it copies. An unset `node` removes the alias.
    void set_alias(std::string_view label, const std::optional<Node>& node) const;

    /// Engine only. Detaches this subtree from the world until it is moved back. It is kept and
    /// saved, but has no address, is outside every scope and aura, and its timers are paused.
    /// Parking and unparking are linear in the size of the subtree.
    void park() const;
    /// True for everything in a parked subtree.
    [[nodiscard]] bool is_parked() const;

    // Viewpoints

    /// A handle to this node restricted to `viewer`: reads require sight, changes require reach,
    /// and guards, locks and capacity apply. Scope is evaluated on each call. Every handle obtained
    /// through the result is restricted too, and its viewer cannot be changed.
    [[nodiscard]] Node as(const Node& viewer, Light light = Light::needed) const;
    /// The current access level of this handle to its node.
    [[nodiscard]] Access access() const;
    /// The nodes visible to this node, itself included, in address order. On a restricted handle,
    /// throws unless this node is the viewer.
    [[nodiscard]] NodeList scope() const;
    /// The nodes of `scope()` that satisfy `rule`, with this node as its `actor`.
    [[nodiscard]] NodeList query_scope(std::string_view rule) const;
    /// Whether this node is in a dark room with no light. Restricted as `scope` is.
    [[nodiscard]] bool is_in_darkness() const;

    /// Checks whether this handle may perform `action` on its node: `read`, `write`, `move`, `add`,
    /// `destroy`, a door operation, `go`, `take`, `see`, `reach`, or a custom action, which needs
    /// reach and its guards. `detail` is the path for `read` and `write`, and the compartment for
    /// `add` and door operations. Never throws.
    Verdict can(std::string_view action, std::string_view detail = {}) const;
    Verdict can_move_to(const Node& parent, std::string_view compartment = inside) const;
    /// Checks whether this node could perform `action` on `target`. From an engine handle, `reason`
    /// is the actual cause, whereas `target.as(*this).can(action)` omits what the viewer cannot
    /// see.
    Verdict why(std::string_view action, const Node& target, std::string_view detail = {}) const;

    /// Engine only. Adds `node` and its visible contents to this viewer's scope.
    void expose(const Node& node, Access access = Access::sight) const;
    /// Engine only. Removes `node` and its contents from this viewer's scope.
    void conceal(const Node& node) const { expose(node, Access::none); }
    /// Engine only. Reverts an `expose` or a `conceal` of `node`.
    void reset_exposure(const Node& node) const;
    /// Engine only. In order of UUID.
    [[nodiscard]] std::vector<Exposure> exposures() const;

    // Doors and locks. Any node with a `closed` property is a door; an exit's twin is kept in sync.
    // A viewer needs a matching key that it carries and can reach: `key`, or else any such key.

    void open(std::string_view compartment = inside) const;
    void close(std::string_view compartment = inside) const;
    void lock(std::string_view compartment = inside) const;
    void lock(const Node& key, std::string_view compartment = inside) const;
    void unlock(std::string_view compartment = inside) const;
    void unlock(const Node& key, std::string_view compartment = inside) const;
    /// Whether the `key` of `door` links to this node, or to a prototype that it inherits from.
    [[nodiscard]] bool is_key_for(const Node& door, std::string_view compartment = inside) const;
    /// Moves this node to the destination of `exit`. A viewer needs reach only to `exit`.
    void go(const Node& exit) const;

    // Stats

    /// The stored value at `key` with all applicable modifiers. Modifiers apply to 0 if no value is
    /// stored. `nullopt` if there is neither a value nor a modifier.
    [[nodiscard]] std::optional<Value> stat(const Key& key) const;
    /// As above, with `base` as the default if no value is stored.
    [[nodiscard]] Value stat(const Key& key, const Value& base) const;
    /// The derivation of `stat(key)`. Carriers that a viewer cannot see are not disclosed.
    [[nodiscard]] StatReport explain_stat(const Key& key) const;

    /// Applies `effect` if its conditions are met. The receipt reports that, and can revert it.
    Receipt apply(const Effect& effect) const;

    void grant_boost(const Boost& boost) const;
    /// Adds `extension`, which may be negative, to an active boost, up to its `max_duration`. The
    /// boost expires if no time remains. Returns false if it is not active.
    bool extend_boost(std::string_view id, std::chrono::milliseconds extension) const;
    void cancel_boost(std::string_view id) const;
    /// In order of id.
    [[nodiscard]] std::vector<ActiveBoost> boosts() const;

    // Time and events. A viewer needs control to use a node's timers.

    /// Replaces the timer of the same name.
    void start_timer(const Timer& timer) const;
    void cancel_timer(std::string_view name) const;
    /// Sorted by name, with the remaining time as `delay`.
    [[nodiscard]] std::vector<Timer> timers() const;

    /// Queues an event for listeners. It is delivered on commit, and discarded on rollback.
    void emit(std::string_view name, Value value = {}) const;
    /// As `Tree::listen`, for changes in this subtree and for nodes that leave it. Through a
    /// restricted handle it reports only what the viewer can see after the commit.
    [[nodiscard]] Subscription listen(
        std::function<void(const std::vector<Change>&)> listener) const;

protected:
    explicit Node(const detail::Handle& handle) noexcept : Object(handle) {}
    template <class T>
    static T cast_unchecked(const Node& node) {
        return T(node.get_handle());
    }

private:
    friend struct detail::HandleAccess;
    friend class NodeList;
    friend class Tree;
    friend Node detail::make_handle<Node>(const detail::Handle&);
    [[nodiscard]] detail::Ref add_child(Kind kind, std::string_view name,
                                        std::string_view compartment) const;
    [[nodiscard]] detail::Ref add_instance(detail::ClassId id, std::string_view name,
                                           std::string_view compartment) const;
    [[nodiscard]] bool has_class(detail::ClassId id) const;
    void expect_class(detail::ClassId id) const;
    [[nodiscard]] NodeList select_children(detail::ClassId id, const ChildFilter& filter) const;
};

/// The name and short UUID, or "(gone)".
std::ostream& operator<<(std::ostream& out, const Node& node);

/// The result of a lookup. Iteration skips the nodes that have been destroyed since; `size`
/// and `operator[]` include them. A short list needs no allocation.
class NodeList {
public:
    class Iterator {
    public:
        using iterator_concept = std::forward_iterator_tag;
        using iterator_category = std::input_iterator_tag;
        using value_type = Node;
        using difference_type = std::ptrdiff_t;
        using reference = Node;
        using pointer = void;

        Iterator() = default;
        Iterator(const NodeList* list, const detail::Ref* position)
            : list_(list), position_(position), end_(list->get_refs() + list->size_) {
            skip_destroyed_nodes();
        }

        Node operator*() const { return Node(list_->origin_.with_ref(*position_)); }
        Iterator& operator++() {
            ++position_;
            skip_destroyed_nodes();
            return *this;
        }
        Iterator operator++(int) {
            const Iterator previous = *this;
            ++*this;
            return previous;
        }
        friend bool operator==(Iterator left, Iterator right) {
            return left.position_ == right.position_;
        }

    private:
        void skip_destroyed_nodes() {
            while (position_ != end_ && (*list_->property_column_)[position_->slot].generation !=
                                            position_->generation) [[unlikely]] {
                ++position_;
            }
        }

        const NodeList* list_ = nullptr;
        const detail::Ref* position_ = nullptr;
        const detail::Ref* end_ = nullptr;
    };
    using value_type = Node;

    [[nodiscard]] Iterator begin() const { return {this, get_refs()}; }
    [[nodiscard]] Iterator end() const { return {this, get_refs() + size_}; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    /// Throws `ErrorCode::not_found` if `index` is out of range.
    Node operator[](std::size_t index) const;
    [[nodiscard]] bool contains(const Node& node) const;
    [[nodiscard]] std::vector<Node> to_vector() const { return {begin(), end()}; }

private:
    friend struct detail::HandleAccess;
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only `size_` inline refs are read.
    NodeList(const detail::Handle& origin, detail::PropertyMap* const& property_column)
        : origin_(origin), property_column_(&property_column) {}
    [[nodiscard]] const detail::Ref* get_refs() const {
        return heap_refs_.empty() ? inline_refs_.data() : heap_refs_.data();
    }

    detail::Handle origin_;  // Provides the tree and the viewpoint.
    const detail::PropertyMap* const* property_column_;
    std::size_t size_ = 0;
    std::vector<detail::Ref> heap_refs_;
    std::array<detail::Ref, 40> inline_refs_;
};

template <NodeHandle T>
std::vector<T> Node::children(const ChildFilter& filter) const {
    std::vector<T> matches;
    for (const Node& node : select_children(detail::get_class_id<T>(), filter)) {
        matches.push_back(cast_unchecked<T>(node));
    }
    return matches;
}

}  // namespace worldtree

// Iteration may yield fewer than `size()` nodes, so range adaptors must not rely on the size.
template <>
inline constexpr bool std::ranges::disable_sized_range<worldtree::NodeList> = true;
