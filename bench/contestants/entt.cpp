#include <algorithm>
#include <array>
#include <charconv>
#include <entt/entity/registry.hpp>
#include <string>
#include <vector>

#include "contestants/uuid_index.hpp"
#include "tree_rows.hpp"

namespace worldtree::bench {
namespace {

/// EnTT with a hand-written hierarchy. Caches the component pools, which saves a lookup per call.
class EnttContestant {
public:
    using Handle = entt::entity;
    using Uuid = PeerUuid;

    explicit EnttContestant(std::size_t capacity) {
        registry_.storage<entt::entity>().reserve(capacity + 1);
        parent_links_.reserve(capacity + 1);
        names_.reserve(capacity);
        numbers_.reserve(capacity);
        uuids_.reserve(capacity + 1);
        uuid_index_.reserve(capacity);
        uuids_.emplace(root_);
    }

    [[nodiscard]] Handle get_root() const { return root_; }
    Handle add_node(Handle parent, const NodeSpec& spec) {
        const Handle node = registry_.create();
        parent_links_.emplace(node, attach_child(node, parent));
        names_.emplace(node, spec.name);
        numbers_.emplace(node, spec.numbers);
        uuid_index_.emplace(uuids_.emplace(node, generate_uuid_()), node);
        return node;
    }

    [[nodiscard]] std::size_t size() const { return uuid_index_.size(); }
    [[nodiscard]] Handle find_node(const Uuid& uuid) const { return uuid_index_.at(uuid); }
    [[nodiscard]] Uuid get_uuid(Handle node) const { return uuids_.get(node); }
    [[nodiscard]] Handle get_parent(Handle node) const { return parent_links_.get(node).parent; }
    [[nodiscard]] std::int64_t get_serial(Handle node) const { return numbers_.get(node).serial; }

    [[nodiscard]] Handle resolve_address(const std::string& address) const {
        Handle node = root_;
        const char* const address_end = address.data() + address.size();
        for (const char* cursor = address.data(); cursor != address_end;) {
            std::uint32_t id = 0;
            cursor = std::from_chars(cursor + 1, address_end, id, 16).ptr;
            node = children_.get(node).children_by_id.at(id);
        }
        return node;
    }

    [[nodiscard]] std::string format_address(Handle node) const {
        std::array<char, 256> text;
        char* text_begin = text.end();
        while (node != root_) {
            const ParentLink& link = parent_links_.get(node);
            std::uint32_t id = link.id;
            do {
                *--text_begin = "0123456789abcdef"[id % 16];
            } while ((id /= 16) != 0);
            *--text_begin = ':';
            node = link.parent;
        }
        return {text_begin, text.end()};
    }

    [[nodiscard]] std::int64_t sum_child_serials(Handle node) const {
        std::int64_t sum = 0;
        for_each_child(node, [&](Handle child) { sum += get_serial(child); });
        return sum;
    }

    void move_node(Handle node, Handle parent) {
        ParentLink& link = parent_links_.get(node);
        detach_child(link);
        link = attach_child(node, parent);
    }

    void destroy_node(Handle subtree_root) {
        detach_child(parent_links_.get(subtree_root));
        std::vector<Handle> subtree{subtree_root};
        for (std::size_t index = 0; index < subtree.size(); ++index) {
            uuid_index_.erase(uuids_.get(subtree[index]));
            for_each_child(subtree[index], [&](Handle child) { subtree.push_back(child); });
        }
        registry_.destroy(subtree.begin(), subtree.end());
    }

    static void start_tracking() {}

private:
    struct ParentLink {
        Handle parent;
        std::uint32_t id;
    };
    struct ChildTable {
        std::vector<Handle> children_by_id;
        std::uint32_t lowest_free_id = 0;
    };
    struct NameComponent {
        std::string text;
    };

    ParentLink attach_child(Handle node, Handle parent) {
        auto& [children_by_id, lowest_free_id] =
            children_.contains(parent) ? children_.get(parent) : children_.emplace(parent);
        while (lowest_free_id < children_by_id.size() &&
               children_by_id[lowest_free_id] != entt::null) {
            ++lowest_free_id;
        }
        if (lowest_free_id == children_by_id.size()) {
            children_by_id.push_back(node);
        } else {
            children_by_id[lowest_free_id] = node;
        }
        return {parent, lowest_free_id++};
    }

    void detach_child(const ParentLink& link) {
        ChildTable& siblings = children_.get(link.parent);
        siblings.children_by_id[link.id] = entt::null;
        siblings.lowest_free_id = std::min(siblings.lowest_free_id, link.id);
    }

    template <class Visitor>
    void for_each_child(Handle node, Visitor visitor) const {
        if (!children_.contains(node)) {
            return;
        }
        for (const Handle child : children_.get(node).children_by_id) {
            if (child != entt::null) {
                visitor(child);
            }
        }
    }

    entt::registry registry_;
    entt::storage_for_t<ParentLink>& parent_links_ = registry_.storage<ParentLink>();
    entt::storage_for_t<ChildTable>& children_ = registry_.storage<ChildTable>();
    entt::storage_for_t<NameComponent>& names_ = registry_.storage<NameComponent>();
    entt::storage_for_t<NumericProperties>& numbers_ = registry_.storage<NumericProperties>();
    entt::storage_for_t<Uuid>& uuids_ = registry_.storage<Uuid>();
    Handle root_ = registry_.create();
    UuidIndex<Handle> uuid_index_;
    UuidGenerator generate_uuid_;
};

const RowRegistrar row_registrar([] { add_tree_rows<EnttContestant>("entt"); });

}  // namespace
}  // namespace worldtree::bench
