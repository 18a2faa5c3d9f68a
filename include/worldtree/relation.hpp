#pragma once

namespace worldtree {

/// The behaviour of the links at one property path. See `Tree::define_relation`.
struct RelationOptions {
    /// The targets of the links that a node stores itself are destroyed and cloned with that node.
    bool owning = false;

    friend bool operator==(const RelationOptions&, const RelationOptions&) = default;
};

}  // namespace worldtree
