#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "harness.hpp"
#include "workload.hpp"
#include "worldtree/store.hpp"
#include "worldtree/tree.hpp"

namespace worldtree::bench {

/// worldtree through its public API, as a game would use it.
class WorldtreeContestant {
public:
    using Handle = Node;
    using Uuid = worldtree::Uuid;

    explicit WorldtreeContestant(std::size_t capacity) { tree.reserve(capacity); }

    [[nodiscard]] Node get_root() const { return tree.root(); }
    Node add_node(const Node& parent, const NodeSpec& spec) const {
        const Node node = parent.add(spec.kind, spec.name);
        node.set(serial_key, spec.numbers.serial);
        node.set(durability_key, spec.numbers.durability);
        node.set(level_key, spec.numbers.level);
        node.set(weight_key, spec.numbers.weight);
        return node;
    }

    [[nodiscard]] std::size_t size() const { return tree.size(); }
    [[nodiscard]] Node find_node(const Uuid& uuid) const { return tree.find(uuid).value(); }
    [[nodiscard]] Node resolve_address(const std::string& text) const {
        return tree.find(text).value();
    }
    static Uuid get_uuid(const Node& node) { return node.uuid(); }
    static Node get_parent(const Node& node) { return node.parent().value(); }
    static std::string format_address(const Node& node) { return node.address().text(); }
    [[nodiscard]] std::int64_t get_serial(const Node& node) const {
        return node.integer(serial_key);
    }
    [[nodiscard]] std::int64_t sum_child_serials(const Node& node) const {
        std::int64_t sum = 0;
        for (const Node child : node.children()) {
            sum += get_serial(child);
        }
        return sum;
    }

    static void move_node(const Node& node, const Node& parent) { node.move_to(parent); }
    static void destroy_node(const Node& node) { node.destroy(); }

    /// Saves the tree, so that a store is attached and must track every node's next change.
    void start_tracking() {
        if (!store_) {
            store_ = Store::create(directory_.emplace() / "world.db");
        }
        store_->save(tree);
    }

    Tree tree;
    Key serial_key = tree.key("serial");
    Key durability_key = tree.key("durability");
    Key level_key = tree.key("level");
    Key weight_key = tree.key("weight");

private:
    std::optional<ScratchDirectory> directory_;
    std::optional<Store> store_;
};

using WorldtreeFixture = PopulatedFixture<WorldtreeContestant>;

}  // namespace worldtree::bench
