#pragma once

#include "worldtree/nodes.hpp"

namespace worldtree {

/// The base of a user class: a handle type for the instances of one prototype. `Base` is a built-in
/// class or another user class. `Self` adds methods but no data, since a handle is only a
/// reference:
///
///     struct Weapon : NodeClass<Weapon, Item> { using NodeClass::NodeClass; };
///
/// `Tree::define_class` binds it to its prototype.
template <class Self, NodeHandle Base>
class NodeClass : public detail::TypedNode<Self, Base, Base::first_kind, Base::last_kind> {
public:
    using BaseClass = Base;

    /// Internal. Use `Node::to`.
    explicit NodeClass(const detail::Handle& handle) noexcept
        : detail::TypedNode<Self, Base, Base::first_kind, Base::last_kind>(handle) {}
};

}  // namespace worldtree
