#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "worldtree/kind.hpp"
#include "worldtree/uuid.hpp"

namespace worldtree {
class Tree;
}

// Read access to the journal of the open transaction, for policies that validate before a commit.
namespace worldtree::detail {

/// One uncommitted change. Nodes are identified by UUID, because they may have been destroyed.
struct PendingChange {
    enum class Type : std::uint8_t {
        created,
        destroyed,
        moved,
        renamed,
        property,
        tag,
        modifiers,  ///< Includes boosts and collectibles.
        timer,
        data,
        other,  ///< A label, prototype, guard, alias or exposure.
    };

    Type type = Type::other;
    Uuid node{};
    Kind kind = Kind::item;
    std::string name{};  ///< The property path, tag or record name.
    /// The property paths that the change writes, modifies or will write periodically.
    std::vector<std::string> paths{};
    /// The actors that contain the node, now or before the move.
    std::vector<Uuid> containing_actors{};
    /// The actors inside a node that was moved or destroyed.
    std::vector<Uuid> contained_actors{};
};

/// The journal's length, which is the `first_index` of the next change.
[[nodiscard]] std::size_t count_journal_entries(const Tree& tree);

/// The changes to nodes in the journal entries from `first_index` on, oldest first.
[[nodiscard]] std::vector<PendingChange> list_pending_changes(const Tree& tree,
                                                              std::size_t first_index);

}  // namespace worldtree::detail
