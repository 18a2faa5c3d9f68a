#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#include "worldtree/kind.hpp"
#include "worldtree/node.hpp"

namespace worldtree {

namespace detail {

/// Whether some kind of class `Parent` can contain some kind of class `Child`.
template <class Parent, class Child>
constexpr bool can_nest() {
    for (const Kind parent : all_kinds) {
        for (const Kind child : all_kinds) {
            if (Parent::matches_kind(parent) && Child::matches_kind(child) &&
                can_contain(parent, child)) {
                return true;
            }
        }
    }
    return false;
}

/// CRTP base of `Self`, the class of the kinds `FirstKind` to `LastKind`. Its methods preserve the
/// handle class and check nesting at compile time.
template <class Self, class Base, Kind FirstKind, Kind LastKind = FirstKind>
class TypedNode : public Base {
public:
    using HandleClass = Self;
    static constexpr Kind first_kind = FirstKind;
    static constexpr Kind last_kind = LastKind;
    static constexpr bool matches_kind(Kind kind) { return FirstKind <= kind && kind <= LastKind; }

    /// Internal. Use `Node::to`.
    explicit TypedNode(const Handle& handle) noexcept : Base(handle) {}

    Node add(Kind kind, std::string_view name, std::string_view compartment = inside) const {
        return Node::add(kind, name, compartment);
    }
    template <SingleKindHandle T>
        requires(can_nest<Self, T>())
    T add(std::string_view name, std::string_view compartment = inside) const {
        return Node::add<T>(name, compartment);
    }
    template <std::derived_from<Node> Parent>
        requires(can_nest<Parent, Self>())
    void move_to(const Parent& parent, std::string_view compartment = inside) const {
        Node::move_to(parent, compartment);
    }
    template <std::derived_from<Node> Parent>
        requires(can_nest<Parent, Self>())
    Self clone(const Parent& parent, std::string_view compartment = inside) const {
        return Node::cast_unchecked<Self>(Node::clone(parent, compartment));
    }
    [[nodiscard]] Self as(const Node& viewer, Light light = Light::needed) const {
        return Node::cast_unchecked<Self>(Node::as(viewer, light));
    }
};

}  // namespace detail

/// The root of a tree, at the address `:`. It cannot be moved, cloned or destroyed.
class Root : public detail::TypedNode<Root, Node, Kind::root> {
    using TypedNode::TypedNode;
};

/// A structural node: realms contain worlds, worlds contain areas, and areas contain rooms.
class WorldObject : public detail::TypedNode<WorldObject, Node, Kind::realm, Kind::room> {
    using TypedNode::TypedNode;
};
class Realm : public detail::TypedNode<Realm, WorldObject, Kind::realm> {
    using TypedNode::TypedNode;
};
class World : public detail::TypedNode<World, WorldObject, Kind::world> {
    using TypedNode::TypedNode;
};
class Area : public detail::TypedNode<Area, WorldObject, Kind::area> {
    using TypedNode::TypedNode;
};
class Room : public detail::TypedNode<Room, WorldObject, Kind::room> {
    using TypedNode::TypedNode;

public:
    /// Adds an exit to `destination`. If `reverse_direction` is set, also adds its twin there.
    Exit connect(std::string_view direction, const Room& destination,
                 std::string_view reverse_direction = {}) const;
    /// The exits whose `destination` is this room, as `find_backlinks` orders and filters them.
    /// Parked exits are included only if this room is parked.
    [[nodiscard]] NodeList find_incoming_exits() const;
};

/// A node in a room, or nested in another game object to any depth.
class GameObject : public detail::TypedNode<GameObject, Node, Kind::item, Kind::exit> {
    using TypedNode::TypedNode;
};
class Item : public detail::TypedNode<Item, GameObject, Kind::item> {
    using TypedNode::TypedNode;
};
class Container : public detail::TypedNode<Container, GameObject, Kind::container> {
    using TypedNode::TypedNode;
};
/// Other viewers see only an actor's worn and held items, not the rest of its inventory.
class Actor : public detail::TypedNode<Actor, GameObject, Kind::actor> {
    using TypedNode::TypedNode;
};
/// A connection to another room, named by a direction or a custom word.
class Exit : public detail::TypedNode<Exit, GameObject, Kind::exit> {
    using TypedNode::TypedNode;

public:
    /// The target room of the `destination` link.
    [[nodiscard]] std::optional<Room> destination() const;
    /// The reverse exit: the target of the `twin` link.
    [[nodiscard]] std::optional<Exit> twin() const;
};

}  // namespace worldtree
