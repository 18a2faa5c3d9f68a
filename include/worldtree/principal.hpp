#pragma once

#include <optional>

#include "worldtree/tree.hpp"

namespace worldtree {

/// Sets the actor on whose behalf operations run, until the end of a block. Every operation of a
/// restricted handle of the tree must then pass the guards twice: as its viewer, and as this
/// principal. Only the viewer's scope applies, so the principal may be in any room or parked.
///
/// If the principal is destroyed, rules about `actor` are indeterminate and interceptors deny.
/// Instances nest, and the innermost applies. It is not journaled, and must not outlive the tree.
class Principal {
public:
    /// If `actor` is `nullopt`, guards are checked only for the viewer.
    Principal(const Tree& tree, const std::optional<Link>& actor);
    Principal(const Principal&) = delete;
    Principal& operator=(const Principal&) = delete;
    ~Principal();

private:
    detail::TreeState* state_;
    std::optional<Link> previous_actor_;
};

}  // namespace worldtree
