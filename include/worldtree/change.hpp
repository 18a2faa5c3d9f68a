#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "worldtree/node.hpp"
#include "worldtree/uuid.hpp"
#include "worldtree/value.hpp"

namespace worldtree {

/// One change that a commit made to a node. Listeners are notified after the commit, so `node`
/// reads the current state, and may have been destroyed.
struct Change {
    enum class Type : std::uint8_t {
        created,    ///< Also a destroyed node that an undo restored.
        destroyed,  ///< Reported for the root of the subtree, or for the subscribed node if
                    ///< that is a descendant. `from` is its last parent.
        moved,      ///< `from` is the old parent and `name` the old compartment. Parking is a move.
        property,   ///< `name` is the path, and `value` the node's old stored value, if any.
        tag,        ///< `name` was added or removed.
        renamed,    ///< `value` is the old stored name.
        other,      ///< Its label, prototype, guards, modifiers, exposures, timers or data.
        event,      ///< `Node::emit` with `name` and `value`.
    };

    Type type;
    Node node;
    Uuid uuid;
    std::string name{};
    Value value{};
    std::optional<Node> from{};
    bool has_tag = false;  ///< For `Type::tag`: whether `node` has the tag after the commit.
};

using Listener = std::function<void(const std::vector<Change>&)>;

/// Keeps a listener registered until it is destroyed or cancelled. It may outlive the tree.
class Subscription {
public:
    Subscription() = default;
    explicit Subscription(std::shared_ptr<const void> listener) : listener_(std::move(listener)) {}

    void cancel() noexcept { listener_.reset(); }

private:
    std::shared_ptr<const void> listener_;
};

}  // namespace worldtree
