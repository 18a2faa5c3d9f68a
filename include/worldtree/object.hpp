#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "worldtree/detail/handle.hpp"
#include "worldtree/guard.hpp"
#include "worldtree/key.hpp"
#include "worldtree/kind.hpp"
#include "worldtree/uuid.hpp"
#include "worldtree/value.hpp"

namespace worldtree {

class Node;
class NodeList;
class Prototype;
struct Collectible;
struct Modifier;
struct ModifierSource;

/// The data that an object stores itself, excluding what it inherits from its prototype.
struct Overrides {
    std::string name{};  ///< Empty if the name is inherited.
    std::vector<Property> properties{};
    std::vector<std::string> masked_properties{};
    std::vector<std::string> tags{};
    std::vector<std::string> masked_tags{};

    friend bool operator==(const Overrides&, const Overrides&) = default;
};

/// The base of nodes and prototypes: identity, properties, tags, guards and modifiers.
///
/// A handle is a small value that must not outlive its tree. Its methods are const because they
/// never change the handle. Each call is atomic, and throws `Error` if it is denied or the object
/// is destroyed. Calls marked "engine only" throw on a restricted handle (see `Node::as`).
class Object {
public:
    /// False once the object is destroyed, or while a restricted handle's viewer cannot see it.
    [[nodiscard]] bool exists() const;
    [[nodiscard]] bool is_restricted() const noexcept { return !handle_.has_engine_viewpoint(); }

    [[nodiscard]] Uuid uuid() const;
    [[nodiscard]] Link link() const { return {uuid()}; }
    /// For a prototype, the kind of node that it spawns.
    [[nodiscard]] Kind kind() const;

    /// A node's prototype, or a prototype's parent.
    [[nodiscard]] std::optional<Prototype> prototype() const;
    /// Engine only. The object's overrides are preserved.
    void set_prototype(const std::optional<Prototype>& prototype) const;

    /// The stored value: the object's own, or else its prototype's. Modifiers are not applied.
    [[nodiscard]] std::optional<Value> get(const Key& key) const;
    [[nodiscard]] bool has(const Key& key) const { return get(key).has_value(); }
    /// These return `default_value` if there is no value, and throw if it has another type.
    /// `integer` accepts a real that equals an integer.
    [[nodiscard]] double number(const Key& key, double default_value = 0) const {
        const Value* value = find_inline_as_engine(key);
        return value != nullptr && value->is_number() ? value->as_number()
                                                      : read_number(handle_, key, default_value);
    }
    [[nodiscard]] std::int64_t integer(const Key& key, std::int64_t default_value = 0) const {
        const Value* value = find_inline_as_engine(key);
        return value != nullptr && value->is_integer() ? value->as_integer()
                                                       : read_integer(handle_, key, default_value);
    }
    [[nodiscard]] std::string text(const Key& key, std::string_view default_value = {}) const;
    /// Whether the value exists and `Value::is_on` is true.
    [[nodiscard]] bool flag(const Key& key) const;
    /// The target node of the link at `key`, unless it is destroyed or out of scope.
    [[nodiscard]] std::optional<Node> follow(const Key& key) const;
    /// The nodes whose own or inherited value at `key` is a link to this object, or contains one,
    /// in creation order. Parked nodes are included. A viewer gets the listed nodes whose link it
    /// can read. The first call for a path scans the tree to build an index.
    [[nodiscard]] NodeList find_backlinks(const Key& key) const;
    /// As above, for all paths. Each node is listed once.
    [[nodiscard]] NodeList find_backlinks() const;
    /// All stored values, the prototype's included, in order of path.
    [[nodiscard]] std::vector<Property> properties() const;

    void set(const Key& key, Value value) const;
    /// Stores `target.link()`. Throws if `target` belongs to another tree.
    void set(const Key& key, const Object& target) const;
    /// Removes the property, and masks the prototype's value if there is one.
    void erase(const Key& key) const;
    /// Removes the object's own value or mask, so that it inherits the prototype's value again.
    void reset(const Key& key) const;

    /// A copy of the component, or `nullopt` unless the object has all its fields, own or
    /// inherited. Each field is read as by `get`. Throws if `Component` is not defined in this
    /// tree.
    template <class Component>
    [[nodiscard]] std::optional<Component> get_component() const {
        if (const void* item = find_component_item(handle_, typeid(Component))) [[likely]] {
            return *static_cast<const Component*>(item);
        }
        Component component{};
        return read_component(typeid(Component), &component) ? std::optional(std::move(component))
                                                             : std::nullopt;
    }
    template <class Component>
    [[nodiscard]] bool has_component() const {
        return get_component<Component>().has_value();
    }
    /// Atomically sets the fields that differ, so the others still follow the prototype.
    template <class Component>
    void set_component(const Component& component) const {
        write_component(typeid(Component), &component);
    }
    /// Atomically erases every field.
    template <class Component>
    void remove_component() const {
        erase_component(typeid(Component));
    }

    [[nodiscard]] bool has_tag(std::string_view tag) const;
    /// In alphabetical order, the prototype's included.
    [[nodiscard]] std::vector<std::string> tags() const;
    void add_tag(std::string_view tag) const;
    /// Masks the tag if it comes from the prototype.
    void remove_tag(std::string_view tag) const;

    /// Engine only. Each list is in alphabetical order.
    [[nodiscard]] Overrides overrides() const;

    /// Engine only. Adds or replaces the guard `name`. Throws if its rule does not parse.
    void set_guard(std::string_view name, const Guard& guard) const;
    void remove_guard(std::string_view name) const;
    /// Engine only. The object's own guards, in order of name.
    [[nodiscard]] std::vector<NamedGuard> guards() const;

    /// Replaces this object's modifiers under `source`, and overrides the inherited ones. An empty
    /// list therefore masks an inherited source, and `reset_modifiers` restores it.
    void set_modifiers(std::string_view source, const std::vector<Modifier>& modifiers) const;
    /// Removes the object's own modifiers, boost or collectible under `source`.
    void reset_modifiers(std::string_view source) const;
    /// Engine only. The modifiers that `set_modifiers` stored on this object, sorted by source.
    [[nodiscard]] std::vector<ModifierSource> modifiers() const;

    /// Replaces the collectible with that id. `reset_modifiers("collectible:ID")` removes it.
    void set_collectible(const Collectible& collectible) const;
    /// Engine only. The object's own collectibles, sorted by id.
    [[nodiscard]] std::vector<Collectible> collectibles() const;

    /// Engine only. Data is for engines and tools, such as an area's respawn rules. It is saved,
    /// cloned and rolled back as properties are, but is not inherited, and no viewer can read it.
    [[nodiscard]] std::optional<Value> data(std::string_view name) const;
    /// Engine only. `Value()` removes it.
    void set_data(std::string_view name, Value value) const;
    /// Engine only. In order of name.
    [[nodiscard]] std::vector<Property> all_data() const;

    /// Compares object identity, and ignores the viewpoints.
    friend bool operator==(const Object& left, const Object& right) noexcept {
        return left.handle_.state == right.handle_.state &&
               left.handle_.get_ref() == right.handle_.get_ref();
    }
    /// An arbitrary order for containers. It survives the object's destruction, but not a reload.
    friend std::strong_ordering operator<=>(const Object& left, const Object& right) noexcept {
        if (left.handle_.state != right.handle_.state) {
            return std::compare_three_way()(left.handle_.state, right.handle_.state);
        }
        return left.handle_.get_ref() <=> right.handle_.get_ref();
    }
    [[nodiscard]] std::size_t hash() const noexcept { return handle_.get_ref().slot; }

protected:
    explicit Object(const detail::Handle& handle) noexcept : handle_(handle) {}
    [[nodiscard]] const detail::Handle& get_handle() const noexcept { return handle_; }

private:
    friend struct detail::HandleAccess;

    // The fast path is inline because it costs less than a call. The slow paths take the handle by
    // value, so that the caller can keep its copy in registers.
    [[nodiscard]] const Value* find_inline_as_engine(const Key& key) const {
        return is_restricted() ? nullptr : key.find_inline(handle_);
    }
    static const Value* find_inline_if_visible(const detail::Handle& handle, const Key& key);
    static double read_number(detail::Handle handle, const Key& key, double default_value);
    static std::int64_t read_integer(detail::Handle handle, const Key& key,
                                     std::int64_t default_value);

    static const void* find_component_item(detail::Handle handle, const std::type_info& id);
    bool read_component(const std::type_info& id, void* component) const;
    void write_component(const std::type_info& id, const void* component) const;
    void erase_component(const std::type_info& id) const;

    detail::Handle handle_;
};

}  // namespace worldtree

template <std::derived_from<worldtree::Object> HandleType>
struct std::hash<HandleType> {
    std::size_t operator()(const HandleType& handle) const noexcept { return handle.hash(); }
};
