#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "worldtree/object.hpp"

namespace worldtree {

class NodeList;
struct Content;

/// A named template. Its instances and derived prototypes inherit its properties, tags, guards and
/// modifiers, unless they override them. It is not a node of the tree.
///
/// A restricted handle to a prototype can read its name, kind and UUID, and can be spawned.
class Prototype : public Object {
public:
    /// Unique among prototypes, such as `iron-sword`.
    [[nodiscard]] std::string name() const;
    void rename(std::string_view name) const;

    /// The default name of instances, such as "iron sword". If no prototype in the chain has one,
    /// instances use their prototype's `name`.
    [[nodiscard]] std::string instance_name() const;
    void set_instance_name(std::string_view name) const;

    /// The children spawned inside each instance. A prototype with an empty list uses its parent's
    /// list, but this returns only its own.
    [[nodiscard]] std::vector<Content> contents() const;
    /// Throws if `contents` would make the prototype contain itself.
    void set_contents(const std::vector<Content>& contents) const;

    /// The number of unparked nodes that have exactly this prototype. O(1).
    [[nodiscard]] std::size_t instance_count() const;
    /// Those nodes, in address order.
    [[nodiscard]] NodeList instances() const;

    /// Throws while a node, parked or not, or another prototype uses this prototype.
    void destroy() const;

private:
    friend struct detail::HandleAccess;
    using Object::Object;
};

/// One entry of a prototype's contents.
struct Content {
    Prototype prototype;
    std::uint32_t count = 1;
    std::string compartment = "inside";

    friend bool operator==(const Content&, const Content&) = default;
};

}  // namespace worldtree
